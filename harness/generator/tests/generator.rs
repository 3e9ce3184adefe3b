//! What callers rely on, as far as it shows without a server.

use reapply_generator::{Edit, Generator, KINDS, Reach};
use reapply_model::codec::typed;
use reapply_model::schema::{Profile, Type};
use reapply_model::value::{Value, json};

fn type_of(kind: &str) -> (Type, String) {
    let resource = Profile::latest().resources().iter().find(|resource| resource.kind == kind).unwrap();
    (Profile::latest().type_of(&resource.api_version(), kind).unwrap(), resource.api_version())
}

fn manifest(seed: u64, kind: &str) -> Value {
    let (ty, api_version) = type_of(kind);
    Generator::new(seed).manifest(&ty, &api_version, kind, "a")
}

fn fits(ty: &Type, object: &Value) -> bool {
    typed::from_json(ty, object.to_string().as_bytes()).is_ok_and(|decoded| decoded.strict.is_empty())
}

#[test]
fn the_same_seed_gives_the_same_manifest_and_another_seed_another() {
    assert_eq!(manifest(1, "Deployment"), manifest(1, "Deployment"));
    assert_ne!(manifest(1, "Deployment"), manifest(2, "Deployment"));
}

#[test]
fn manifests_and_valid_edits_fit_their_types() {
    for kind in KINDS {
        let (ty, _) = type_of(kind);
        for seed in 0..5 {
            let (mut object, mut generator) = (manifest(seed, kind), Generator::new(seed));
            for edit in Edit::VALID {
                let before = object.clone();
                let place = generator.edit(&ty, &mut object, edit);
                assert!(place.is_some() || object == before, "{edit:?} changed {kind} in silence");
                assert!(fits(&ty, &object), "{edit:?} at {place:?}: {object}");
                assert_eq!(object["metadata"]["name"], "a");
            }
        }
    }
}

#[test]
fn an_unknown_field_does_not_fit() {
    let (ty, mut object) = (type_of("Service").0, manifest(1, "Service"));
    Generator::new(1).edit(&ty, &mut object, Edit::UnknownField).unwrap();
    assert!(!fits(&ty, &object));
}

#[test]
fn a_collision_repeats_a_port_under_another_protocol() {
    let mut service = json!({"metadata": {"name": "dns"}, "spec": {"ports": [{"name": "dns", "port": 53}]}});
    let place = Generator::new(1).edit(&type_of("Service").0, &mut service, Edit::Collide);
    assert_eq!(place.as_deref(), Some("/spec/ports"));
    let ports = service["spec"]["ports"].as_array().unwrap();
    assert!(ports.len() == 2 && ports.contains(&json!({"name": "dns2", "port": 53, "protocol": "UDP"})), "{service}");
}

#[test]
fn switching_a_union_removes_its_old_member() {
    let mut budget = json!({"spec": {"minAvailable": 1}});
    Generator::new(1).edit(&type_of("PodDisruptionBudget").0, &mut budget, Edit::SwitchUnion).unwrap();
    assert_eq!(Vec::from_iter(budget["spec"].as_object().unwrap().keys()), ["maxUnavailable"]);
}

#[test]
fn malformed_objects_are_edited_without_a_panic() {
    let ty = type_of("Pod").0;
    for odd in [json!(null), json!([]), json!({"spec": 1}), json!({"spec": {"containers": [1, {"volumeMounts": [2]}]}})]
    {
        for edit in Edit::VALID.into_iter().chain(Edit::INVALID) {
            let mut object = odd.clone();
            let place = Generator::new(1).edit(&ty, &mut object, edit);
            assert_eq!(place.is_some(), object != odd);
        }
    }
}

#[test]
fn reach_counts_the_fields_seen_and_manifests_reach_most() {
    let mut reach = Reach::of(&type_of("Deployment").0);
    assert_eq!(reach.missed().len(), reach.total());
    reach.see(&json!({"spec": {"replicas": 1, "paused": null}}));
    assert_eq!(reach.missed().len(), reach.total() - 2);
    (0..300).for_each(|seed| reach.see(&manifest(seed, "Deployment")));
    assert!(reach.missed().len() * 4 < reach.total(), "{:?}", reach.missed());
}
