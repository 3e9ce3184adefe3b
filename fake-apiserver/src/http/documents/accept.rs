//! Which form of a document a request asks for.

use bytes::Bytes;
use http::Request;
use reapply_model::value::Value;
use serde::Serialize;

use super::JSON;
use crate::codec::yaml;
use crate::http::negotiate::{PROTOBUF, Range};
use crate::rules::{Feature, Reason, Status};
use crate::schema::Release;

const V2_PROTOBUF: &str = "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";
/// Not a valid media type, but the one that clients ask for.
const V2_PROTOBUF_WITH_AT: &str = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf";
const V3_PROTOBUF_START: &str = "application/com.github.proto-openapi.spec.v3";

/// The most wanted first. Of two that are wanted alike, that is the one with fewer wildcards.
fn ranges(request: &Request<Bytes>) -> Vec<Range<'_>> {
    let mut ranges = Range::all(request.headers());
    let stars = |range: &Range| range.media_type().matches('*').count();
    ranges.sort_by(|a, b| b.quality().total_cmp(&a.quality()).then(stars(a).cmp(&stars(b))));
    ranges
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Json,
    Yaml,
}

impl Encoding {
    pub(super) fn media_type(self) -> &'static str {
        match self {
            Self::Json => JSON,
            Self::Yaml => "application/yaml",
        }
    }

    /// Discovery documents are structs of text, which always serialize.
    pub(super) fn write(self, document: &impl Serialize) -> String {
        match self {
            Self::Json => serde_json::to_string(document).unwrap_or_default() + "\n",
            Self::Yaml => yaml::to_string(&Value::of(document)),
        }
    }
}

/// The form of a discovery document.
pub(super) struct Accepted<'a> {
    pub(super) encoding: Encoding,
    /// The version of aggregated discovery; None for the legacy document.
    pub(super) aggregated: Option<&'a str>,
}

impl<'a> Accepted<'a> {
    /// `serves` tells which versions of aggregated discovery the path has.
    pub(super) fn discovery(request: &'a Request<Bytes>, serves: impl Fn(&str) -> bool) -> Result<Self, Status> {
        let mut takes_protobuf = false;
        for range in ranges(request) {
            let aggregated = match ["as", "g", "v"].map(|name| range.parameter(name)) {
                [None, None, None] => None,
                [Some("APIGroupDiscoveryList"), Some("apidiscovery.k8s.io"), Some(v)] if serves(v) => Some(v),
                _ => continue,
            };
            match range.media_type() {
                _ if range.takes_json() => return Ok(Self { encoding: Encoding::Json, aggregated }),
                "application/yaml" => return Ok(Self { encoding: Encoding::Yaml, aggregated }),
                other => takes_protobuf |= other == PROTOBUF,
            }
        }
        if takes_protobuf {
            return Err(Status::not_implemented("discovery in protobuf"));
        }
        let message = format!("only the following media types are accepted: {JSON}, application/yaml, {PROTOBUF}");
        Err(Status::new(406, Reason::NotAcceptable, message))
    }

    pub(super) fn content_type(&self) -> String {
        let media_type = self.encoding.media_type();
        match self.aggregated {
            Some(version) => format!("{media_type};g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList"),
            None => media_type.to_owned(),
        }
    }
}

/// Whether to answer in protobuf, and under which content type. Old releases set none, and Go guesses one.
pub(super) fn openapi_v2(request: &Request<Bytes>, release: Release) -> Option<(bool, &'static str)> {
    let labelled = release.has(Feature::OpenApiContentType);
    ranges(request).iter().find_map(|range| match range.media_type() {
        _ if range.takes_json() => Some((false, if labelled { JSON } else { "text/plain; charset=utf-8" })),
        V2_PROTOBUF | V2_PROTOBUF_WITH_AT if labelled => Some((true, V2_PROTOBUF)),
        V2_PROTOBUF_WITH_AT => Some((true, "application/octet-stream")),
        _ => None,
    })
}

/// Whether the request takes JSON.
pub(super) fn openapi_v3(request: &Request<Bytes>) -> Result<bool, Status> {
    let ranges = ranges(request);
    let takes_json = ranges.iter().any(Range::takes_json);
    if !takes_json && ranges.iter().any(|range| range.media_type().starts_with(V3_PROTOBUF_START)) {
        return Err(Status::not_implemented("OpenAPI v3 in protobuf"));
    }
    Ok(takes_json)
}
