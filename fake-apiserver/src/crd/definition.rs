//! A stored CustomResourceDefinition, compiled into the resources that it serves.

use std::sync::Arc;

use serde_json::Value;

use super::kind::{condition, to_v1};
use super::object::{apply_type, metadata_type};
use super::schema::{Schema, strings};
use crate::rules::Edit;
use crate::schema::{Profile, Release, Resource, Subresource, Type, TypedResource, api_version};

const VERBS: [&str; 8] = ["delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"];
const TERMINATING_VERBS: [&str; 5] = ["delete", "deletecollection", "get", "list", "watch"];

/// What one CustomResourceDefinition defines.
#[derive(Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The definition in its `apiextensions.k8s.io/v1` form, whichever version it is stored in.
    pub source: Value,
    /// Its versions, served or not, in the order of `spec.versions`.
    pub versions: Vec<Arc<Version>>,
}

/// One version of a custom kind.
#[derive(Debug)]
#[non_exhaustive]
pub struct Version {
    /// The resource, under its accepted names, with the type that server-side apply sees.
    pub typed: TypedResource,
    /// Whether requests for it are answered.
    pub served: bool,
    /// Whether objects are stored in it.
    pub storage: bool,
    pub(super) release: Release,
    pub(super) schema: Option<Schema>,
    /// False for a definition with `preserveUnknownFields`, which only v1beta1 can create.
    pub(super) prunes: bool,
    pub(super) metadata: Type,
    /// Its entry in `spec.versions`, less the schema.
    pub(super) entry: Value,
}

impl Definition {
    /// Compiles a stored definition. Patterns and CEL rules wait until they are first needed.
    pub fn compile(stored_crd: &Value, profile: &'static Profile) -> Self {
        let mut source = stored_crd.clone();
        if source.text("apiVersion").ends_with("/v1beta1") {
            to_v1(&mut source);
        }
        let versions = source.list("spec.versions").iter().map(|entry| Version::compile(&source, entry, profile));
        Self { versions: versions.map(Arc::new).collect(), source }
    }

    /// Whether the real server has begun to delete its objects and not finished, so that it takes no new ones.
    pub(crate) fn is_terminating(&self) -> bool {
        condition(&self.source, "Terminating").text("status") == "True"
    }

    /// Whether its names were accepted, so that its served versions are answered and listed in discovery.
    pub fn is_established(&self) -> bool {
        condition(&self.source, "Established").text("status") == "True"
    }

    /// Whether the real server would call a webhook to convert between its versions.
    pub fn converts_by_webhook(&self) -> bool {
        self.source.text("spec.conversion.strategy") == "Webhook"
    }

    /// The version called `name`, such as `v1`.
    pub fn version(&self, name: &str) -> Option<&Arc<Version>> {
        self.versions.iter().find(|version| version.typed.resource.version == name)
    }

    /// The version that objects are stored in. A valid definition has one.
    pub fn storage_version(&self) -> Option<&Arc<Version>> {
        self.versions.iter().find(|version| version.storage)
    }
}

impl Version {
    fn compile(crd: &Value, entry: &Value, profile: &'static Profile) -> Self {
        let schema =
            Some(entry.at("schema.openAPIV3Schema")).filter(|schema| schema.is_object()).map(Schema::parse_root);
        let metadata = metadata_type(profile);
        let prunes = !crd.flag("spec.preserveUnknownFields");
        let members = entry.as_object().into_iter().flatten().filter(|(key, _)| *key != "schema");
        Self {
            typed: TypedResource { resource: resource(crd, entry), ty: apply_type(schema.as_ref(), prunes, &metadata) },
            served: entry.flag("served"),
            storage: entry.flag("storage"),
            release: profile.release(),
            schema,
            prunes,
            metadata,
            entry: members.map(|(key, value)| (key.clone(), value.clone())).collect(),
        }
    }
}

fn resource(crd: &Value, entry: &Value) -> Resource {
    let accepted = crd.at("status.acceptedNames");
    let names = if accepted.text("kind").is_empty() { crd.at("spec.names") } else { accepted };
    let (group, version, kind) = (crd.text("spec.group"), entry.text("name"), names.text("kind"));
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let subresources = [("status", api_version(group, version), kind), ("scale", "autoscaling/v1".to_owned(), "Scale")];
    let subresources = subresources.into_iter().filter(|(name, ..)| entry["subresources"].has(name));
    let storage = crd.list("spec.versions").iter().find(|entry| entry.flag("storage")).unwrap_or(entry);
    Resource {
        group: group.to_owned(),
        version: version.to_owned(),
        kind: kind.to_owned(),
        list_kind: names.text("listKind").to_owned(),
        plural: crd.text("spec.names.plural").to_owned(),
        singular: names.text("singular").to_owned(),
        namespaced: crd.text("spec.scope") == "Namespaced",
        verbs: owned(if condition(crd, "Terminating").text("status") == "True" { &TERMINATING_VERBS } else { &VERBS }),
        short_names: strings(names.list("shortNames")),
        categories: strings(names.list("categories")),
        subresources: subresources
            .map(|(name, api_version, kind)| Subresource {
                name: name.to_owned(),
                api_version,
                kind: kind.to_owned(),
                verbs: owned(&["get", "patch", "update"]),
            })
            .collect(),
        storage: (group.to_owned(), storage.text("name").to_owned()),
        deprecation: entry.flag("deprecated").then(|| deprecation(crd, entry)),
    }
}

fn deprecation(crd: &Value, entry: &Value) -> String {
    if let Some(warning) = entry["deprecationWarning"].as_str() {
        return warning.to_owned();
    }
    let (group, kind, name) = (crd.text("spec.group"), crd.text("spec.names.kind"), entry.text("name"));
    let current = crd.list("spec.versions").iter().filter(|other| other.flag("served") && !other.flag("deprecated"));
    let best = current.map(|other| other.text("name")).min_by_key(|other| version_priority(other));
    match best.filter(|best| version_priority(best) < version_priority(name)) {
        Some(best) => format!("{group}/{name} {kind} is deprecated; use {group}/{best} {kind}"),
        None => format!("{group}/{name} {kind} is deprecated"),
    }
}

/// A key that sorts version names with the preferred one first: `v2`, `v1`, `v1beta2`, `v1alpha1`, then any others.
pub fn version_priority(name: &str) -> (u8, i64, i64, &str) {
    let number = |digits: &str| digits.parse::<i64>().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let ranked = name.strip_prefix('v').and_then(|rest| {
        let (stage, (major, minor)) = match (rest.split_once("beta"), rest.split_once("alpha")) {
            (Some(parts), _) => (1, parts),
            (_, Some(parts)) => (2, parts),
            _ => (0, (rest, "0")),
        };
        Some((stage, -number(major)?, -number(minor)?, ""))
    });
    ranked.unwrap_or((3, 0, 0, name))
}
