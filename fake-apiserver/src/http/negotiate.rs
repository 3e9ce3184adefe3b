//! Media types: what a client sent, and what it will take.

use http::HeaderMap;
use http::header::{ACCEPT, CONTENT_TYPE, HeaderName, USER_AGENT};
use itertools::Itertools;

use super::query::Query;
use crate::registry::{Format, Version};
use crate::rules::{Details, Reason, Status};

pub(super) const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";

/// What an answer shows of its objects.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum View {
    #[default]
    Whole,
    Table,
    Metadata,
    MetadataList,
}

/// The form of an answer.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Form {
    pub(super) yaml: bool,
    pub(super) pretty: bool,
    pub(super) view: View,
    /// The `apiVersion` of a table or of partial metadata.
    pub(super) meta_version: &'static str,
}

pub(super) fn header<'a>(headers: &'a HeaderMap, name: &HeaderName) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub(super) fn content_type(headers: &HeaderMap) -> &str {
    header(headers, &CONTENT_TYPE).split(';').next().unwrap_or_default().trim()
}

/// The encoding of a `POST`, `PUT` or `DELETE` body. With no `Content-Type` it is JSON.
pub(super) fn body_format(headers: &HeaderMap) -> Result<Format, Status> {
    match content_type(headers) {
        "" | "application/json" => Ok(Format::Json),
        "application/yaml" => Ok(Format::Yaml),
        PROTOBUF => Ok(Format::Protobuf),
        _ => Err(unsupported(&["application/json", "application/yaml", PROTOBUF])),
    }
}

pub(super) fn unsupported(accepted: &[&str]) -> Status {
    let message = format!(
        "the body of the request was in an unknown format - accepted media types include: {}",
        accepted.join(", ")
    );
    Status::new(415, Reason::UnsupportedMediaType, message)
}

/// The first form in `Accept` that we can write. Protobuf is passed over: clients list JSON after it.
pub(super) fn form(headers: &HeaderMap, query: &Query, version: Option<&Version>) -> Result<Form, Status> {
    let agent = header(headers, &USER_AGENT);
    let pretty = match query.get("pretty") {
        "" => ["curl", "Wget", "Mozilla"].iter().any(|reader| agent.starts_with(reader)),
        wanted => ["1", "t", "T", "true", "True", "TRUE"].contains(&wanted),
    };
    let accept = header(headers, &ACCEPT);
    if let Some(form) = Range::all(headers).into_iter().find_map(offered) {
        return Ok(Form { pretty, ..form });
    }
    let available = format!("application/json, application/yaml, {PROTOBUF}");
    let refuse = |message: String| Status::new(406, Reason::NotAcceptable, message);
    Err(if accept.contains(PROTOBUF) {
        Status::not_implemented("answers in protobuf; list application/json in Accept too")
    } else if accept.contains("application/json") || version.is_some_and(|version| version.custom().is_some()) {
        refuse(format!("only the following media types are accepted: {available}"))
    } else {
        refuse(format!("406: Not Acceptable\n\nAvailable representations: {available}"))
            .with_details(Details::default())
    })
}

/// One alternative of an `Accept` header.
pub(super) struct Range<'a>(&'a str);

impl<'a> Range<'a> {
    /// The most wanted first.
    pub(super) fn all(headers: &'a HeaderMap) -> Vec<Self> {
        let accept = Some(header(headers, &ACCEPT)).filter(|accept| !accept.is_empty()).unwrap_or("*/*");
        accept.split(',').map(Range).sorted_by(|a, b| b.quality().total_cmp(&a.quality())).collect()
    }

    pub(super) fn media_type(&self) -> &'a str {
        self.0.split(';').next().unwrap_or_default().trim()
    }

    pub(super) fn parameter(&self, name: &str) -> Option<&'a str> {
        self.0.split(';').skip(1).find_map(|part| part.trim().strip_prefix(name)?.strip_prefix('='))
    }

    pub(super) fn quality(&self) -> f32 {
        self.parameter("q").and_then(|quality| quality.parse().ok()).unwrap_or(1.0)
    }

    pub(super) fn takes_json(&self) -> bool {
        matches!(self.media_type(), "application/json" | "application/*" | "*/*")
    }
}

fn offered(offer: Range) -> Option<Form> {
    let yaml = match offer.media_type() {
        "" | "*/*" | "application/*" | "application/json" => false,
        "application/yaml" => true,
        _ => return None,
    };
    let view = match offer.parameter("as") {
        None => return Some(Form { yaml, ..Form::default() }),
        Some("Table") => View::Table,
        Some("PartialObjectMetadata") => View::Metadata,
        Some("PartialObjectMetadataList") => View::MetadataList,
        Some(_) => return None,
    };
    let meta_version = match (offer.parameter("g")?, offer.parameter("v")?) {
        ("meta.k8s.io", "v1") => "meta.k8s.io/v1",
        ("meta.k8s.io", "v1beta1") => "meta.k8s.io/v1beta1",
        _ => return None,
    };
    Some(Form { yaml, pretty: false, view, meta_version })
}
