//! Each verb: options and body in, the registry's answer out.

use bytes::Bytes;
use http::Request;
use reapply_model::value::json;

use super::answer::Answer;
use super::negotiate::{self, Form};
use super::present::Presenter;
use super::query::Query;
use crate::codec::json;
use crate::registry::{Deleted, Format, Proposal, Registry, Served, Target, Written, check_name, parse_revision};
use crate::rules::{Details, Edit, Reason, Status};

pub(super) const MAX_BODY: usize = 3 << 20;

pub(super) const JSON_PATCH: &str = "application/json-patch+json";
const MERGE_PATCH: &str = "application/merge-patch+json";
const STRATEGIC_PATCH: &str = "application/strategic-merge-patch+json";
const APPLY_PATCH: &str = "application/apply-patch+yaml";

/// A request for a resource.
pub(super) struct Call<'a> {
    pub(super) request: &'a Request<Bytes>,
    pub(super) query: &'a Query<'a>,
    pub(super) target: Target,
    pub(super) form: Form,
}

impl Call<'_> {
    pub(super) fn get(&self, registry: &Registry) -> Result<Answer, Status> {
        registry.check_reached(parse_revision(self.query.get("resourceVersion"))?)?;
        let object = registry.get(&self.target)?;
        self.answer(registry, &Written { object, created: false })
    }

    pub(super) fn list(&self, registry: &Registry) -> Result<Answer, Status> {
        let page = registry.list(&self.target, &self.list_options(registry, false)?)?;
        Ok(Answer::json(200, self.presenter(registry, &self.target.served).list(&page)?))
    }

    pub(super) fn create(&self, registry: &mut Registry) -> Result<Answer, Status> {
        let (format, body) = (self.format()?, self.body()?);
        let options = self.write_options("CreateOptions", false, registry.release())?;
        let served = registry.body_version(&self.target);
        let renamed = (served.api_version == "policy/v1").then(|| as_stable_eviction(body)).flatten();
        let object = registry.decode(&served, format, renamed.as_deref().unwrap_or(body), options.validation)?;
        match (served.custom(), served.resource.kind.as_str()) {
            (None, "Binding") => registry.create_binding(&self.target, object.value, &options)?,
            (None, "Eviction") => {
                let (deletion, _) = Self::read_delete_options(object.value["deleteOptions"].clone(), registry)?;
                registry.evict(&self.target, object.value, &options, deletion)?;
            }
            _ => return registry.create(&self.target, object, &options).and_then(|it| self.answer(registry, &it)),
        }
        let status = json!({"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success", "code": 201});
        Ok(Answer::status(201, &status, registry.settings.profile))
    }

    pub(super) fn update(&self, registry: &mut Registry) -> Result<Answer, Status> {
        let (format, body) = (self.format()?, self.body()?);
        let options = self.write_options("UpdateOptions", false, registry.release())?;
        let object = registry.decode(&registry.body_version(&self.target), format, body, options.validation)?;
        check_name(&object.value, &self.target)?;
        let written = registry.update(&self.target, Proposal::Replace(object), &options)?;
        self.answer(registry, &written)
    }

    pub(super) fn patch(&self, registry: &mut Registry) -> Result<Answer, Status> {
        let media_type = negotiate::content_type(self.request.headers());
        let custom = self.target.served.custom().is_some();
        let accepted = [
            (JSON_PATCH, true),
            (MERGE_PATCH, true),
            (STRATEGIC_PATCH, !custom),
            (APPLY_PATCH, registry.tracks_fields()),
        ];
        if !accepted.contains(&(media_type, true)) {
            return Err(if custom {
                negotiate::unsupported(
                    &accepted.iter().filter(|(_, served)| *served).map(|(name, _)| *name).collect::<Vec<_>>(),
                )
            } else {
                Status::new(415, Reason::UnsupportedMediaType, "415: Unsupported Media Type")
                    .with_details(Details::default())
            });
        }
        let body = self.body()?;
        let options = self.write_options("PatchOptions", media_type == APPLY_PATCH, registry.release())?;
        let proposal = match media_type {
            JSON_PATCH => Proposal::JsonPatch(body),
            MERGE_PATCH => Proposal::MergePatch(body),
            STRATEGIC_PATCH => Proposal::StrategicPatch(body),
            _ => Proposal::Apply(registry.decode_applied(body)?),
        };
        let written = registry.update(&self.target, proposal, &options)?;
        self.answer(registry, &written)
    }

    pub(super) fn delete(&self, registry: &mut Registry) -> Result<Answer, Status> {
        self.body()?;
        let (options, cascades) = self.delete_options(registry)?;
        let Deleted { object, gone } = registry.delete(&self.target, &options)?;
        let served = &self.target.served;
        if !gone || served.kind.strategy.returns_deleted {
            let code = if cascades && !gone { 202 } else { 200 };
            return Ok(Answer::json(code, self.presenter(registry, served).object(&object)?));
        }
        let mut details =
            json!({"name": object.name(), "kind": served.resource.plural, "uid": object.body.text("metadata.uid")});
        if !served.resource.group.is_empty() {
            details.set("group", served.resource.group.as_str());
        }
        let status =
            json!({"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success", "details": details});
        Ok(Answer::status(200, &status, registry.settings.profile))
    }

    pub(super) fn delete_collection(&self, registry: &mut Registry) -> Result<Answer, Status> {
        let page = registry.list(&self.target, &self.list_options(registry, false)?)?;
        self.body()?;
        let (options, _) = self.delete_options(registry)?;
        for object in &page.items {
            registry.delete(&Target { name: object.name().to_owned(), ..self.target.clone() }, &options)?;
        }
        Ok(Answer::json(200, self.presenter(registry, &self.target.served).list(&page)?))
    }

    fn format(&self) -> Result<Format, Status> {
        match negotiate::body_format(self.request.headers())? {
            Format::Protobuf if self.target.served.custom().is_some() => {
                Err(negotiate::unsupported(&["application/json", "application/yaml"]))
            }
            format => Ok(format),
        }
    }

    fn body(&self) -> Result<&[u8], Status> {
        if self.request.body().len() > MAX_BODY {
            return Err(Status::new(
                413,
                Reason::RequestEntityTooLarge,
                format!("Request entity too large: limit is {MAX_BODY}"),
            ));
        }
        Ok(self.request.body())
    }

    fn presenter<'a>(&'a self, registry: &'a Registry, served: &'a Served) -> Presenter<'a> {
        Presenter {
            registry,
            served,
            form: self.form,
            include: self.query.get("includeObject"),
            path: self.request.uri().path(),
            of_subresource: self.target.subresource.is_some(),
        }
    }

    fn answer(&self, registry: &Registry, written: &Written) -> Result<Answer, Status> {
        let body = self.presenter(registry, &registry.body_version(&self.target)).object(&written.object)?;
        Ok(Answer::json(if written.created { 201 } else { 200 }, body))
    }
}

/// An Eviction is still taken in its beta version, which has the same fields.
fn as_stable_eviction(body: &[u8]) -> Option<Vec<u8>> {
    let mut eviction =
        json::parse(body).ok().filter(|it| it["apiVersion"] == "policy/v1beta1" && it["kind"] == "Eviction")?;
    Some(json::to_string(eviction.set("apiVersion", "policy/v1")).into_bytes())
}
