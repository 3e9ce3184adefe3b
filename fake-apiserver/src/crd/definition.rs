//! A stored CustomResourceDefinition, compiled into the resources that it serves.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use reapply_model::crd::{self as declared, metadata_type, to_v1};
use reapply_model::value::Value;

use super::schema::Schema;
use crate::rules::Edit;
use crate::schema::{Profile, Release, Type, TypedResource};
use crate::store::Object;

/// What one CustomResourceDefinition defines.
#[derive(Debug)]
pub(crate) struct Definition {
    /// The definition in its `apiextensions.k8s.io/v1` form, whichever version it is stored in.
    pub(crate) source: Source,
    /// Its versions, served or not, in the order of `spec.versions`.
    pub(crate) versions: Vec<Arc<Version>>,
}

/// A definition that is shared with the store. One can take megabytes.
#[derive(Clone, derive_more::Debug)]
#[debug("{}", _0.name())]
pub(crate) struct Source(Arc<Object>);

impl Deref for Source {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0.body
    }
}

/// One version of a custom kind.
#[derive(Debug)]
pub(crate) struct Version {
    /// The resource, under its accepted names, with the type that server-side apply sees.
    pub(crate) typed: TypedResource,
    /// Whether requests for it are answered.
    pub(crate) served: bool,
    pub(super) release: Release,
    source: Source,
    schema: OnceLock<Option<Schema>>,
    /// False for a definition with `preserveUnknownFields`, which only v1beta1 can create.
    pub(super) prunes: bool,
    pub(super) metadata: Type,
    /// Its entry in `spec.versions`, less the schema.
    pub(super) entry: Value,
}

impl Definition {
    /// Reads a stored definition. Its types, schemas, patterns and rules each wait until an object needs them.
    pub(crate) fn compile(mut stored: Arc<Object>, profile: &'static Profile) -> Self {
        if stored.body.text("apiVersion").ends_with("/v1beta1") {
            to_v1(&mut Arc::make_mut(&mut stored).body);
        }
        let source = Source(stored);
        let entries = source.list("spec.versions").iter().zip(declared::Version::all_of(&source, profile));
        let versions = entries.map(|(entry, version)| Version::compile(&source, entry, version, profile));
        Self { versions: versions.map(Arc::new).collect(), source }
    }

    /// Whether the real server has begun to delete its objects and not finished, so that it takes no new ones.
    pub(crate) fn is_terminating(&self) -> bool {
        self.source.holds("Terminating")
    }

    /// Whether its names were accepted, so that its served versions are answered and listed in discovery.
    pub(crate) fn is_established(&self) -> bool {
        self.source.holds("Established")
    }

    /// Whether the real server would call a webhook to convert between its versions.
    pub(crate) fn converts_by_webhook(&self) -> bool {
        self.source.text("spec.conversion.strategy") == "Webhook"
    }
}

impl Version {
    pub(super) fn schema(&self) -> Option<&Schema> {
        let parse = || {
            let entry = self.source.list("spec.versions").iter().find(|entry| entry["name"] == self.entry["name"])?;
            Some(entry.at("schema.openAPIV3Schema")).filter(|schema| schema.is_object()).map(Schema::parse_root)
        };
        self.schema.get_or_init(parse).as_ref()
    }

    fn compile(crd: &Source, entry: &Value, declared: declared::Version, profile: &'static Profile) -> Self {
        let members = entry.members().filter(|(key, _)| *key != "schema");
        Self {
            typed: declared.typed,
            served: declared.served,
            release: profile.release(),
            source: crd.clone(),
            schema: OnceLock::new(),
            prunes: !crd.flag("spec.preserveUnknownFields"),
            metadata: metadata_type(profile),
            entry: members.map(|(key, value)| (key.clone(), value.clone())).collect(),
        }
    }
}
