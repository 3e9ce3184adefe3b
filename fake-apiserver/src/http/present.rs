//! Objects and lists as JSON: whole, as a table, or as metadata alone.

use std::borrow::Cow;
use std::sync::Arc;

use reapply_model::value::{Value, json};
use serde::Serialize;

use super::answer::Json;
use super::negotiate::{Form, View};
use crate::codec::{json, typed};
use crate::registry::{Page, Registry, Served, go_package};
use crate::rules::{Edit, Feature, Reason, Status, quote};
use crate::store::Object;

pub(super) struct Presenter<'a> {
    pub(super) registry: &'a Registry,
    pub(super) served: &'a Served,
    pub(super) form: Form,
    /// The `includeObject` parameter of a table.
    pub(super) include: &'a str,
    /// The request's path.
    pub(super) path: &'a str,
    pub(super) of_subresource: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListMeta<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    self_link: Option<&'a str>,
    resource_version: String,
    #[serde(rename = "continue", skip_serializing_if = "Option::is_none")]
    resume: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remaining_item_count: Option<usize>,
}

impl Presenter<'_> {
    pub(super) fn object(&self, object: &Arc<Object>) -> Result<Json, Status> {
        let is_plain = matches!(self.form.view, View::Whole) && self.served.custom().is_none();
        if !is_plain || matches!(self.shown(object), Cow::Owned(_)) {
            return self.watched(object, true).map(Json::Written);
        }
        let (ty, object) = (self.served.ty.clone(), object.clone());
        Ok(Json::Unwritten(Box::new(move || {
            let mut out = Vec::with_capacity(4096);
            typed::write(&ty, &object.body, managed_fields(&object).as_deref(), &mut out);
            out
        })))
    }

    /// In a watch, only the first table has its columns.
    pub(super) fn watched(&self, object: &Arc<Object>, with_columns: bool) -> Result<Vec<u8>, Status> {
        let mut out = Vec::with_capacity(4096);
        match self.form.view {
            View::Whole => self.whole(object, &mut out),
            View::Metadata => self.metadata(object, &mut out),
            View::MetadataList => {
                return Err(self.mismatch("PartialObjectMetadataList", "is not a list", &self.served.resource.kind));
            }
            View::Table => {
                let revision = object.body.text("metadata.resourceVersion").parse().unwrap_or_default();
                self.table(&Page { items: vec![object.clone()], revision, ..Page::default() }, with_columns, &mut out)?;
            }
        }
        Ok(out)
    }

    pub(super) fn list(&self, page: &Page) -> Result<Vec<u8>, Status> {
        let (mut out, list_kind) = (Vec::new(), &self.served.resource.list_kind);
        match self.form.view {
            View::Metadata => return Err(self.mismatch("PartialObjectMetadata", "is a list", list_kind)),
            View::Table => self.table(page, true, &mut out)?,
            View::MetadataList => {
                self.open_list("PartialObjectMetadataList", self.form.meta_version, page, &mut out);
                if page.items.is_empty() {
                    out.extend(b",\"items\":null");
                } else {
                    items("items", page, &mut out, |object, out| self.metadata(object, out));
                }
                out.push(b'}');
            }
            View::Whole if self.served.custom().is_some() => {
                out.extend(format!("{{\"apiVersion\":{}", json!(self.served.api_version)).bytes());
                items("items", page, &mut out, |object, out| self.whole(object, out));
                let mut metadata = Value::of(&self.list_meta(page));
                metadata.fill("continue", "");
                out.extend(format!(",\"kind\":{},\"metadata\":{metadata}}}", json!(list_kind)).bytes());
            }
            View::Whole => {
                self.open_list(list_kind, &self.served.api_version, page, &mut out);
                // The items of a built-in list do not repeat their type, which is the first thing written of each.
                let type_meta = format!(
                    "\"kind\":\"{}\",\"apiVersion\":\"{}\",",
                    self.served.resource.kind, self.served.api_version
                );
                items("items", page, &mut out, |object, out| {
                    let start = out.len() + 1;
                    self.whole(object, out);
                    if out[start..].starts_with(type_meta.as_bytes()) {
                        out.drain(start..start + type_meta.len());
                    }
                });
                out.push(b'}');
            }
        }
        Ok(out)
    }

    fn mismatch(&self, wanted: &str, fault: &str, kind: &str) -> Status {
        let go_type = format!("*{}.{kind}", go_package(&self.served.resource.group));
        Status::new(
            406,
            Reason::NotAcceptable,
            format!("you requested {wanted}, but the requested object {fault} ({go_type})"),
        )
    }

    fn whole(&self, object: &Object, out: &mut Vec<u8>) {
        if self.served.custom().is_some() {
            // A custom resource is a plain map to the real server, so even its metadata and managers have sorted keys.
            let mut whole = object.to_value();
            whole.copy_from(&self.shown(object), "metadata.selfLink");
            return json::write(&whole, out);
        }
        typed::write(&self.served.ty, &self.shown(object), managed_fields(object).as_deref(), out);
    }

    fn metadata(&self, object: &Object, out: &mut Vec<u8>) {
        let partial = json!({"kind": "PartialObjectMetadata", "apiVersion": self.form.meta_version, "metadata": self.shown(object)["metadata"]});
        // Any built-in type knows the order of these three fields.
        match self.registry.settings.profile.type_of("v1", "ConfigMap") {
            Some(ty) => typed::write(&ty, &partial, managed_fields(object).as_deref(), out),
            None => json::write(&partial, out),
        }
    }

    fn has_self_links(&self) -> bool {
        self.registry.release().lacks(Feature::RemoveSelfLink)
    }

    /// The body with what the server adds or hides on the way out.
    fn shown<'a>(&self, object: &'a Object) -> Cow<'a, Value> {
        let mut body = Cow::Borrowed(&object.body);
        if self.has_self_links() && !object.name().is_empty() {
            let link = format!("{}/{}", self.served.resource.collection_path(object.namespace()), object.name());
            body.to_mut().set("metadata.selfLink", if self.of_subresource { self.path } else { &link });
        }
        if let Some(path) = (self.served.kind.hidden)(&object.body).filter(|_| !self.of_subresource) {
            body.to_mut().remove_at(path);
        }
        body
    }

    fn list_meta<'a>(&'a self, page: &'a Page) -> ListMeta<'a> {
        ListMeta {
            self_link: self.has_self_links().then_some(self.path),
            resource_version: page.revision.to_string(),
            resume: page.resume.as_deref(),
            remaining_item_count: page.remaining,
        }
    }

    fn open_list(&self, kind: &str, api_version: &str, page: &Page, out: &mut Vec<u8>) {
        let metadata = serde_json::to_string(&self.list_meta(page)).unwrap_or_default();
        out.extend(format!("{{\"kind\":\"{kind}\",\"apiVersion\":\"{api_version}\",\"metadata\":{metadata}").bytes());
    }

    fn table(&self, page: &Page, with_columns: bool, out: &mut Vec<u8>) -> Result<(), Status> {
        if !["", "Metadata", "Object", "None"].contains(&self.include) {
            return Err(Status::bad_request(format!(
                "Unable to convert to Table as requested: includeObject: Invalid value: {}: must be 'Metadata', 'Object', 'None', or empty",
                quote(self.include)
            )));
        }
        let (api, now) = (self.registry.api(self.served), self.registry.seconds());
        self.open_list("Table", self.form.meta_version, page, out);
        out.extend(b",\"columnDefinitions\":");
        out.extend(serde_json::to_vec(&with_columns.then(|| api.columns())).unwrap_or_default());
        items("rows", page, out, |object, out| {
            out.extend(b"{\"cells\":");
            json::write(&api.cells(&object.body, now).into(), out);
            if let Some(condition) = (api.kind.row_condition)(&object.body) {
                out.extend(b",\"conditions\":");
                json::write(&json!([condition]), out);
            }
            out.extend(b",\"object\":");
            match self.include {
                "None" => out.extend(b"null"),
                "Object" => self.whole(object, out),
                _ => self.metadata(object, out),
            }
            out.push(b'}');
        });
        out.push(b'}');
        Ok(())
    }
}

fn managed_fields(object: &Object) -> Option<Vec<u8>> {
    (!object.managers.is_empty()).then(|| {
        let mut json = Vec::with_capacity(2048);
        object.managers.write_json(&mut json);
        json
    })
}

/// A further member of an open JSON object: a list with an item for each object.
fn items(name: &str, page: &Page, out: &mut Vec<u8>, mut write: impl FnMut(&Object, &mut Vec<u8>)) {
    out.extend(format!(",\"{name}\":").bytes());
    json::write_list(&page.items, out, |object, out| write(object, out));
}
