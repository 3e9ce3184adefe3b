//! What the registry calls: each stage of a request, as the kind's description and the field facts have it.

use reapply_model::facts;

use super::pod::{defaults, gates, init_annotations};
use crate::kinds::prelude::*;

impl<'a> Api<'a> {
    pub(crate) fn default(self, object: &mut Value) {
        if let Some(path) = self.kind.pod_template {
            object.each(path, |template| defaults::template(template, self));
        }
        (self.kind.default)(object, self);
    }

    pub(crate) fn drop_disabled_fields(self, object: &mut Value) {
        let gated = facts::gated_fields(&self.resource.group, &self.resource.kind);
        for field in gated.iter().filter(|field| field.is_simply_dropped && self.release.lacks(field.gate)) {
            let (parent, name) = field.path.rsplit_once('.').unwrap_or(("", &field.path));
            object.each(parent, |parent| _ = parent.remove_at(name));
        }
        if let Some(path) = self.kind.pod_template {
            object.each(path, |template| gates::template(template, self.release));
        }
    }

    /// Whether only the `status` subresource writes `status`.
    pub(crate) fn resets_status(self) -> bool {
        self.kind.strategy.resets_status && Subresource::Status.is_of(self.resource)
    }

    /// The paths that a write to `subresource` does not come to own.
    pub(crate) fn unowned(self, subresource: Option<Subresource>) -> &'static [&'static str] {
        match subresource {
            Some(Subresource::Approval) => &["spec", "status.certificate"],
            Some(Subresource::Status) if !self.kind.strategy.owns_spec => &["spec", "status.conditions"],
            None if !self.kind.strategy.owns_spec => &["spec", "status"],
            Some(Subresource::Status) => self.kind.strategy.status_keeps,
            Some(Subresource::Resize | Subresource::EphemeralContainers) => &[],
            _ if Subresource::Status.is_of(self.resource) && !self.kind.strategy.owns_status => &["status"],
            _ => &[],
        }
    }

    /// The path of the replica count that `scale` writes.
    pub(crate) fn replicas_path(self) -> &'a str {
        self.custom.map_or("spec.replicas", |custom| custom.scale_path("specReplicasPath").trim_start_matches('.'))
    }

    /// What a field selector on `field` compares with.
    pub(crate) fn select(self, object: &Value, field: &str) -> Selected {
        let listed = self.kind.selectable;
        // A kind without namespaces that lists selectors of its own leaves the namespace out.
        let has_namespace = self.resource.namespaced || listed.is_empty();
        if field == "metadata.name" || field == "metadata.namespace" && has_namespace {
            return Ok(object.text(field).to_owned());
        }
        (self.kind.select)(object, field, self).unwrap_or_else(|| match listed {
            [] => Err(format!(
                r#"{} is not a known field selector: only "metadata.name", "metadata.namespace""#,
                quote(field)
            )),
            _ if listed.contains(&field) => Ok(object.text(field).to_owned()),
            _ => Err(format!("field label not supported: {field}")),
        })
    }
}

impl Write<'_> {
    /// Refuses an object that the real server cannot convert to its internal version.
    pub(crate) fn check_readable(&self, object: &Value) -> Result<(), Status> {
        (self.api.kind.readable)(object, self)?;
        self.api.kind.pod_template.map_or(Ok(()), |path| init_annotations::refuse_unreadable(object.at(path), self.api))
    }

    pub(crate) fn prepare(&self, object: &mut Value) -> Result<(), Status> {
        if (self.api.kind.is_gated)(self) {
            self.api.drop_disabled_fields(object);
        }
        (self.api.kind.prepare)(object, self)
    }

    pub(crate) fn validate(&self, object: &Check) {
        let validators = match (self.old, self.subresource) {
            (None, _) => self.api.kind.create,
            (_, None) => self.api.kind.update,
            _ => self.api.kind.subresource,
        };
        validators.iter().for_each(|validator| validator(object, self));
    }
}
