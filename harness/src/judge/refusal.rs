//! Which objects a failed apply was refused, and why.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Cause, Finding, Kind, line};
use crate::assert::Path;
use crate::client::{ApiError, Client, Exchange};
use crate::input::{Manifest, Manifests, ObjectId};
use crate::stage::Act;

/// The field that a validation error or a conflict names first.
static FIELD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?:is invalid: \[?|\n- \.|: \.)([A-Za-z](?:[\w.\-]|\[[^\]\s]*\])*)(?::\s|\s|$)").ok()
});

/// Each refused object of a step that failed, with its error. There is at least one, if the step had objects.
pub(super) fn refused<'a>(manifests: &'a Manifests, act: &Act, client: &Client) -> Vec<(&'a Manifest, String)> {
    let Some(error) = &act.outcome.error else { return Vec::new() };
    let pairs = || manifests.objects.iter().zip(&act.objects);
    let unmoved = || pairs().filter(|(_, object)| !object.moved()).map(|(manifest, _)| manifest);
    let reason = |manifest: &'a Manifest| {
        let answer = last_write(&manifest.id, &act.requests, client)
            .and_then(|write| Some(write.refusal.as_ref()?.message.clone()));
        Some((manifest, answer.or_else(|| own_words(error, &manifest.id))?))
    };
    let mut refused: Vec<_> = unmoved().filter_map(reason).collect();
    if refused.is_empty() {
        let is_named = |manifest: &&Manifest| error.contains(&format!("{:?}", manifest.id.name));
        let has_kind = |manifest: &&Manifest| error.contains(&manifest.id.kind);
        let culprit = (unmoved().filter(is_named).find(has_kind).or_else(|| unmoved().find(is_named)))
            .or_else(|| unmoved().next())
            .or(manifests.objects.first());
        refused.extend(culprit.map(|manifest| (manifest, error.clone())));
    }
    refused
}

/// The error of one object, from a tool that begins a line with the object's name.
fn own_words(error: &str, id: &ObjectId) -> Option<String> {
    let label = format!("{id}: ");
    let line = error.lines().find_map(|line| line.strip_prefix(&label))?;
    // Had the server refused this very object, and not a namesake, its request would say so.
    (!line.starts_with("Error from server")).then(|| line.to_owned())
}

/// The last request that tried to write the object.
pub(super) fn last_write<'a>(id: &ObjectId, requests: &'a [Exchange], client: &Client) -> Option<&'a Exchange> {
    let endpoint = client.endpoint(id).ok()?;
    requests.iter().rev().find(|request| {
        let path = request.path.split('?').next().unwrap_or_default();
        let names_it = || {
            serde_json::from_slice::<Value>(&request.body)
                .is_ok_and(|body| body["metadata"]["name"] == id.name.as_str())
        };
        match request.method.as_str() {
            "GET" => false,
            "POST" => path == endpoint.collection && names_it(),
            _ => path == endpoint.path,
        }
    })
}

pub(super) fn finding(manifest: &Manifest, message: String) -> Finding {
    let field = FIELD.as_ref().and_then(|pattern| pattern.captures(&message)?.get(1));
    let path = field.and_then(|field| Path::parse(field.as_str()).ok()).unwrap_or_default();
    let finding = Finding::new(Kind::Refused, Cause::of_refusal(&message), manifest);
    Finding { at: line::nearest(manifest, &path), path, message, ..finding }
}

/// [`finding`], after asking the server about an error with no known cause. If it refuses the same field when the
/// manifest replaces the object whole, the merge is not at fault: the field cannot make that change.
pub(super) fn explained(manifest: &Manifest, message: String, client: &Client) -> Finding {
    let found = finding(manifest, message);
    let replace = || {
        let endpoint = client.endpoint(&manifest.id).ok()?;
        let mut object = endpoint.scoped(&manifest.value);
        object["metadata"]["resourceVersion"] = client.get(&endpoint.path).ok()??["metadata"]["resourceVersion"].take();
        client.replace(&endpoint.path, &[("dryRun", "All")], &object).err()
    };
    let is_the_same = |error: ApiError| {
        let error = error.to_string();
        error.contains(&format!(", {}: ", found.path)) || finding(manifest, error).path == found.path
    };
    let is_immutable = found.cause == Cause::Unknown && !found.path.0.is_empty() && replace().is_some_and(is_the_same);
    if is_immutable { Finding { cause: Cause::Immutable, ..found } } else { found }
}
