//! A stored CustomResourceDefinition, compiled into the resources that it serves.

use std::sync::Arc;

use reapply_model::crd::{self as declared, condition, metadata_type};
use serde_json::Value;

use super::schema::Schema;
use crate::rules::Edit;
use crate::schema::{Profile, Release, Type, TypedResource};

/// What one CustomResourceDefinition defines.
#[derive(Debug)]
pub(crate) struct Definition {
    /// The definition in its `apiextensions.k8s.io/v1` form, whichever version it is stored in.
    pub(crate) source: Value,
    /// Its versions, served or not, in the order of `spec.versions`.
    pub(crate) versions: Vec<Arc<Version>>,
}

/// One version of a custom kind.
#[derive(Debug)]
pub(crate) struct Version {
    /// The resource, under its accepted names, with the type that server-side apply sees.
    pub(crate) typed: TypedResource,
    /// Whether requests for it are answered.
    pub(crate) served: bool,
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
    pub(crate) fn compile(stored_crd: &Value, profile: &'static Profile) -> Self {
        let declared::Definition { source, versions, .. } = declared::Definition::compile(stored_crd, profile);
        let entries = source.list("spec.versions").iter().zip(versions);
        let versions = entries.map(|(entry, version)| Version::compile(&source, entry, version, profile));
        Self { versions: versions.map(Arc::new).collect(), source }
    }

    /// Whether the real server has begun to delete its objects and not finished, so that it takes no new ones.
    pub(crate) fn is_terminating(&self) -> bool {
        condition(&self.source, "Terminating").text("status") == "True"
    }

    /// Whether its names were accepted, so that its served versions are answered and listed in discovery.
    pub(crate) fn is_established(&self) -> bool {
        condition(&self.source, "Established").text("status") == "True"
    }

    /// Whether the real server would call a webhook to convert between its versions.
    pub(crate) fn converts_by_webhook(&self) -> bool {
        self.source.text("spec.conversion.strategy") == "Webhook"
    }
}

impl Version {
    fn compile(crd: &Value, entry: &Value, declared: declared::Version, profile: &'static Profile) -> Self {
        let schema =
            Some(entry.at("schema.openAPIV3Schema")).filter(|schema| schema.is_object()).map(Schema::parse_root);
        let members = entry.as_object().into_iter().flatten().filter(|(key, _)| *key != "schema");
        Self {
            typed: declared.typed,
            served: declared.served,
            release: profile.release(),
            schema,
            prunes: !crd.flag("spec.preserveUnknownFields"),
            metadata: metadata_type(profile),
            entry: members.map(|(key, value)| (key.clone(), value.clone())).collect(),
        }
    }
}
