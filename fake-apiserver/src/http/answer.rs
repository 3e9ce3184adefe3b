//! From JSON to an HTTP response, in the form that the client asked for.

use std::collections::HashSet;

use http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER, WARNING};
use http::{HeaderValue, Response, StatusCode};
use reapply_model::value::Value;

use super::Body;
use super::negotiate::Form;
use crate::codec::{json, typed, yaml};
use crate::rules::Status;
use crate::schema::Profile;

/// Past this many characters of warnings, the real server cuts each to [`WARNING_LENGTH`] and drops the rest.
const WARNINGS_LENGTH: usize = 4096;
const WARNING_LENGTH: usize = 256;

/// A status code with a JSON body.
pub(super) struct Answer {
    code: u16,
    json: Json,
    retry_after: Option<u32>,
}

#[derive(derive_more::From)]
pub(super) enum Json {
    Written(Vec<u8>),
    /// Left for the thread that sends it, so that the next request need not wait.
    #[from(skip)]
    Unwritten(Box<dyn FnOnce() -> Vec<u8> + Send + Sync>),
}

impl Answer {
    pub(super) fn json(code: u16, json: impl Into<Json>) -> Self {
        Self { code, json: json.into(), retry_after: None }
    }

    pub(super) fn status(code: u16, status: &Value, profile: &'static Profile) -> Self {
        Self::json(code, status_json(status, profile))
    }

    pub(super) fn refusal(status: &Status, profile: &'static Profile) -> Self {
        let retry_after = status.details.as_ref().and_then(|details| details.retry_after_seconds);
        Self { retry_after, ..Self::status(status.code, &status.to_value(), profile) }
    }

    pub(super) fn into_response(self, form: Form) -> Response<Body> {
        let body = match self.json {
            Json::Written(json) => Body::from_bytes(in_form(json, form)),
            Json::Unwritten(write) => Body::unwritten(Box::new(move || in_form(write(), form).into())),
        };
        let mut response = respond(self.code, if form.yaml { "application/yaml" } else { "application/json" }, body);
        response.headers_mut().extend(self.retry_after.map(|seconds| (RETRY_AFTER, seconds.into())));
        response
    }
}

fn in_form(mut json: Vec<u8>, form: Form) -> Vec<u8> {
    if form.yaml {
        yaml::to_string(&json::parse(&json).unwrap_or_default()).into_bytes()
    } else if form.pretty {
        json::indent(&String::from_utf8_lossy(&json), 2).into_bytes()
    } else {
        json.push(b'\n');
        json
    }
}

pub(super) fn status_json(status: &Value, profile: &'static Profile) -> Vec<u8> {
    let mut out = Vec::new();
    match profile.type_of("v1", "Status") {
        Some(ty) => typed::write(&ty, status, None, &mut out),
        None => json::write(status, &mut out),
    }
    out
}

pub(super) fn plain(code: u16, text: &'static str) -> Response<Body> {
    respond(code, "text/plain; charset=utf-8", Body::from_bytes(text))
}

pub(super) fn respond(code: u16, content_type: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = StatusCode::from_u16(code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache, private"));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub(super) fn add_warnings(response: &mut Response<Body>, mut warnings: Vec<String>) {
    let mut seen = HashSet::new();
    warnings.retain(|warning| !warning.chars().any(char::is_control) && seen.insert(warning.clone()));
    let total: usize = warnings.iter().map(|warning| warning.chars().count()).sum();
    let each = if total > WARNINGS_LENGTH { WARNING_LENGTH } else { usize::MAX };
    let mut written = 0;
    for warning in warnings {
        if written >= WARNINGS_LENGTH {
            break;
        }
        let text: String = warning.chars().take(each).collect();
        written += text.chars().count();
        let header = format!("299 - \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        response.headers_mut().extend(HeaderValue::from_bytes(header.as_bytes()).map(|value| (WARNING, value)));
    }
}
