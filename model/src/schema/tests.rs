use std::collections::HashSet;

use super::*;
use crate::value::json;

fn core(name: &str) -> Type {
    Profile::of("1.34").unwrap().definition(&format!("io.k8s.api.core.v1.{name}")).unwrap()
}

fn resource(release: &str, api_version: &str, plural: &str) -> &'static Resource {
    let resources = Profile::of(release).unwrap().resources();
    resources.iter().find(|resource| resource.api_version() == api_version && resource.plural == plural).unwrap()
}

fn relation(ty: &Type, field: &str) -> ListRelation {
    let Shape::List(list) = &ty.field(field).unwrap().ty.shape else { panic!("{field} is not a list") };
    list.relation.clone()
}

/// Loads everything under `ty`, and checks that no struct uses a protobuf number twice.
fn load(ty: &Type, seen: &mut HashSet<String>) {
    if ty.definition.as_ref().is_some_and(|name| !seen.insert(name.clone())) {
        return;
    }
    match &ty.shape {
        Shape::List(List { items: inner, .. }) | Shape::Map(Map { values: inner, .. }) => load(inner, seen),
        Shape::Struct(declared) => {
            let mut numbers = HashSet::new();
            for field in declared.fields() {
                assert!(field.proto.is_empty() || numbers.insert(&field.proto), "{ty:?}.{}", field.name);
                load(&field.ty, seen);
            }
        }
        _ => {}
    }
}

#[test]
fn every_type_and_object_of_every_release_loads() {
    for profile in Profile::all().iter() {
        let mut seen = HashSet::new();
        for resource in profile.resources() {
            let api_version = resource.api_version();
            let mut kinds = vec![&resource.kind[..], "Status", "DeleteOptions"];
            kinds.extend(resource.verbs.iter().any(|verb| verb == "list").then_some(&resource.list_kind[..]));
            for kind in kinds {
                let ty = profile.type_of(&api_version, kind);
                load(&ty.unwrap_or_else(|| panic!("{profile:?} lacks {api_version} {kind}")), &mut seen);
            }
            for sub in resource.subresources.iter().filter(|sub| !sub.kind.ends_with("Options")) {
                let ty = profile.type_of(&sub.api_version, &sub.kind);
                load(&ty.unwrap_or_else(|| panic!("{profile:?} lacks {sub:?}")), &mut seen);
            }
            let storage = super::api_version(&resource.storage.0, &resource.storage.1);
            assert!(profile.type_of(&storage, &resource.kind).is_some(), "{resource:?}");
            for object in profile.initial_objects(&resource.group, &resource.plural) {
                assert_eq!(object["apiVersion"], storage);
                assert!(object["metadata"].get("uid").is_none());
            }
        }
        assert!(seen.len() > 400, "{profile:?} has {} types", seen.len());
        assert_eq!(profile.initial_objects("", "namespaces").len(), 4, "{profile:?}");
    }
}

#[test]
fn a_release_is_named_with_or_without_its_patch() {
    for name in ["1.34", "v1.34", "1.34.0", "v1.34.3"] {
        assert_eq!(Profile::of(name).unwrap().release(), Release::new(34));
    }
    for name in ["", "1", "1.034", "2.34", "1.34.", "1.34.x", "1.34.3.1", "latest"] {
        let message = Profile::of(name).unwrap_err().to_string();
        assert!(message.starts_with(&format!("unknown Kubernetes release {name:?}; the known ones are 1.15, 1.21, ")));
    }
    for (name, nearest) in [("1.3", "is 1.15,"), ("v1.27.2", "are 1.21 and 1.29,"), ("1.99", "is 1.34,")] {
        assert!(Profile::of(name).unwrap_err().to_string().contains(&format!("; the nearest {nearest}")), "{name}");
    }
}

#[test]
fn go_types_tell_which_zeros_survive() {
    let (mount, context) = (core("VolumeMount"), core("SecurityContext"));
    let read_only = mount.field("readOnly").unwrap();
    assert!(read_only.omit_empty && !read_only.pointer);
    assert!(context.field("privileged").unwrap().pointer);
    assert!(mount.field("mountPath").unwrap().required);
}

#[test]
fn inlined_fields_keep_their_holders() {
    let volume = core("Volume");
    let secret = volume.field("secret").unwrap();
    assert_eq!((&secret.proto[..], &secret.inlined_in[..]), (&[2, 6][..], &["VolumeSource".to_owned()][..]));
    assert!(core("Pod").field("kind").unwrap().proto.is_empty());
}

#[test]
fn lists_have_both_kinds_of_merge_key() {
    let container = core("Container");
    assert_eq!(container.field("ports").unwrap().patch_merge_key.as_deref(), Some("containerPort"));
    assert_eq!(relation(&container, "ports"), ListRelation::Keyed(vec!["containerPort".into(), "protocol".into()]));
    assert_eq!(relation(&container, "args"), ListRelation::Atomic);
    assert_eq!(relation(&core("Pod").field("metadata").unwrap().ty, "finalizers"), ListRelation::Set);
    for release in ["1.21", "1.34"] {
        let port = Profile::of(release).unwrap().definition("io.k8s.api.core.v1.ContainerPort").unwrap();
        assert_eq!(port.field("protocol").unwrap().default, Some(json!("TCP")));
    }
}

#[test]
fn a_field_can_override_the_map_type_of_its_struct() {
    let atomic = |ty: &Type| matches!(&ty.shape, Shape::Struct(declared) if declared.atomic);
    assert!(atomic(&core("ObjectReference")));
    assert!(!atomic(&core("PersistentVolumeSpec").field("claimRef").unwrap().ty));
}

#[test]
fn versions_of_a_resource_share_their_storage() {
    let storage = |release, api_version, plural| {
        let (group, version) = &resource(release, api_version, plural).storage;
        super::api_version(group, version)
    };
    assert_eq!(storage("1.34", "autoscaling/v1", "horizontalpodautoscalers"), "autoscaling/v2");
    assert_eq!(storage("1.34", "events.k8s.io/v1", "events"), "v1");
    assert_eq!(storage("1.15", "extensions/v1beta1", "deployments"), "apps/v1");
}

#[test]
fn deprecated_resources_have_their_warning() {
    let warning = resource("1.21", "batch/v1beta1", "cronjobs").deprecation.as_deref().unwrap();
    assert_eq!(warning, "batch/v1beta1 CronJob is deprecated in v1.21+, unavailable in v1.25+; use batch/v1 CronJob");
    assert_eq!(resource("1.21", "batch/v1", "cronjobs").deprecation, None);
}
