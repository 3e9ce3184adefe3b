//! Moving objects between the versions of a resource.

use std::sync::Arc;

use reapply_model::value::Value;

use super::{Family, Registry, Served, Version};
use crate::codec::typed;
use crate::rules::{Edit, Status};
use crate::store::Object;

/// Stands in for a conversion webhook: takes an object and the wanted `apiVersion`.
pub(crate) type Conversion = Arc<dyn Fn(Value, &str) -> Result<Value, String> + Send + Sync>;

impl Registry {
    /// A stored object as a request in `served` sees it.
    pub(crate) fn read(&self, stored: &Arc<Object>, served: &Served) -> Result<Arc<Object>, Status> {
        if served.custom().is_none() && stored.body.text("apiVersion") == served.api_version {
            return Ok(stored.clone());
        }
        let mut body = stored.body.clone();
        if served.custom().is_some() {
            // The schema may have changed since the write, so a custom resource is pruned and defaulted on every read.
            let written_in = version_of(&served.family, &body)?;
            body = prune(body, written_in)?;
            self.api(written_in).default(&mut body);
        }
        if body.text("apiVersion") != served.api_version {
            body = prune(self.convert(body, &served.family, served)?, served)?;
        }
        Ok(Arc::new(Object { body, managers: stored.managers.clone() }))
    }

    /// A custom resource keeps the fields that `to` lacks until it is pruned.
    pub(super) fn convert(&self, mut object: Value, family: &Family, to: &Version) -> Result<Value, Status> {
        if object.text("apiVersion") == to.api_version {
            return Ok(object);
        }
        let from = version_of(family, &object)?;
        if let Some(definition) = family.definition.as_ref().filter(|definition| definition.converts_by_webhook()) {
            object = self.call_conversion(object, definition, to)?;
        } else {
            (to.kind.convert)(&mut object, self.api(from), self.api(to));
        }
        object.set("apiVersion", to.api_version.as_str());
        if to.custom().is_some() { Ok(object) } else { prune(object, to) }
    }
}

fn version_of<'a>(family: &'a Family, object: &Value) -> Result<&'a Version, Status> {
    let api_version = object.text("apiVersion");
    family.version(api_version).ok_or_else(|| {
        Status::unexplained(format!("request to convert CR from an invalid group/version: {api_version}"))
    })
}

/// Drops what `version` does not declare.
pub(super) fn prune(mut object: Value, version: &Version) -> Result<Value, Status> {
    match version.custom() {
        Some(custom) => custom.decode(object).map(|decoded| decoded.value).map_err(Status::unexplained),
        None => {
            typed::as_stored(&version.ty, &mut object);
            Ok(object)
        }
    }
}
