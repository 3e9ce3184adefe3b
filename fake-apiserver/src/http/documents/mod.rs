//! What the server says about itself: its version, discovery and OpenAPI.

mod accept;
mod aggregated;
mod cache;
mod custom_schema;
mod discovery;
mod gnostic;
mod openapi;
mod operations;
#[cfg(test)]
mod tests;
mod version;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, EXPIRES, HOST, IF_NONE_MATCH, LOCATION, VARY};
use http::{HeaderName, HeaderValue, Method, Request, Response, StatusCode};
use reapply_model::value::{Map, json};
use serde::Serialize;

use self::accept::{Accepted, Encoding};
use self::cache::{Cache, Document};
use super::route::method_not_allowed;
use crate::codec::json;
use crate::crd::Definition;
use crate::rules::Status;
use crate::schema::{Profile, Resource};

const JSON: &str = "application/json";

type Answer = Result<Response<Bytes>, Status>;

/// The documents of one server.
pub(crate) struct Documents {
    profile: &'static Profile,
    cache: Cache,
    schemas_hash: OnceLock<String>,
}

impl Documents {
    pub(crate) fn new(profile: &'static Profile) -> Self {
        Self { profile, cache: Cache::default(), schemas_hash: OnceLock::new() }
    }

    /// None if the path is not a document's. `custom` is every stored definition, established or not; one that has
    /// not changed should stay in the same `Arc`, or the documents that show it are built again.
    pub(crate) fn get(&self, request: &Request<Bytes>, custom: &[Arc<Definition>]) -> Option<Answer> {
        let path = request.uri().path();
        if let Some(rest) = path.strip_prefix("/openapi/") {
            return self.openapi(request, rest, custom);
        }
        let path = path.strip_suffix('/').unwrap_or(path);
        let answer = match path.splitn(5, '/').collect::<Vec<_>>()[..] {
            ["", "version"] => Ok(respond(JSON, version::document(self.profile).into())),
            ["", "api" | "apis"] => self.root(request, path, custom),
            ["", "api", _] => encode(request, &discovery::resources(self.profile, path, &[])?),
            ["", "apis", group] => encode(request, &discovery::group(self.profile, group, custom)?),
            ["", "apis", _, _] => encode(request, &discovery::resources(self.profile, path, custom)?),
            _ => return None,
        };
        // The real handlers of the group list and of each group do not look at the method.
        let any_method = path.starts_with("/apis") && path.matches('/').count() < 3;
        Some(if any_method || request.method() == Method::GET { answer } else { Err(method_not_allowed()) })
    }

    /// `/api` or `/apis`.
    fn root(&self, request: &Request<Bytes>, path: &str, custom: &[Arc<Definition>]) -> Answer {
        let serves = |version: &str| self.profile.discovery.get(&format!("{path};{version}")).is_some();
        let accepted = Accepted::discovery(request, serves)?;
        let Some(version) = accepted.aggregated else {
            return match path {
                "/api" => encode(request, &discovery::core_versions(address(request))),
                _ => encode(request, &discovery::groups(self.profile, custom)),
            };
        };
        let content_type = accepted.content_type();
        let custom = if path == "/api" { &[] } else { custom };
        let document = self.cache.get(&format!("{path} {content_type}"), custom, || {
            Document::new(accepted.encoding.write(&aggregated::list(self.profile, path, version, custom)))
        });
        Ok(with(revalidated(request, &content_type, document), CACHE_CONTROL, "public"))
    }

    fn openapi(&self, request: &Request<Bytes>, path: &str, custom: &[Arc<Definition>]) -> Option<Answer> {
        match path {
            "v2" => Some(Ok(self.openapi_v2(request, custom))),
            _ if self.profile.openapi_v3.text().is_empty() => None,
            "v3" => Some(Ok(self.openapi_v3_index(custom))),
            _ => Some(self.openapi_v3(request, path.strip_prefix("v3/")?, custom)),
        }
    }

    fn openapi_v2(&self, request: &Request<Bytes>, custom: &[Arc<Definition>]) -> Response<Bytes> {
        let release = self.profile.release();
        let Some((protobuf, content_type)) = accept::openapi_v2(request, release) else {
            return empty(StatusCode::NOT_ACCEPTABLE);
        };
        let document = self.cache.get(content_type, custom, || {
            let document = openapi::v2(self.profile, custom);
            Document::new(if protobuf { gnostic::encode(&document) } else { json::to_string(&document).into() })
        });
        revalidated(request, content_type, document)
    }

    fn openapi_v3_index(&self, custom: &[Arc<Definition>]) -> Response<Bytes> {
        let document = self.cache.get("v3", custom, || {
            let resources = self.profile.resources().iter().chain(served(custom).map(|(_, resource)| resource));
            let mut paths = Map::new();
            for path in resources.map(Resource::root_path) {
                paths.get_or_insert_with(&path[1..], || json!({"serverRelativeURL": self.hashed_url(&path, custom)}));
            }
            Document::new(json::to_string(&json!({"paths": paths})))
        });
        respond("text/plain; charset=utf-8", document.body)
    }

    fn openapi_v3(&self, request: &Request<Bytes>, path: &str, custom: &[Arc<Definition>]) -> Answer {
        let path = format!("/{path}");
        let custom = serving(&path, custom);
        if custom.is_empty() && !self.profile.resources().iter().any(|resource| resource.root_path() == path) {
            return Ok(empty(StatusCode::NOT_FOUND));
        }
        if !accept::openapi_v3(request)? {
            return Ok(empty(StatusCode::NOT_ACCEPTABLE));
        }
        let hash = self.hash(&path, &custom);
        let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        let asked = query.into_iter().find_map(|(name, value)| (name == "hash" && !value.is_empty()).then_some(value));
        if asked.as_ref().is_some_and(|asked| *asked != hash) {
            return Ok(with(empty(StatusCode::MOVED_PERMANENTLY), LOCATION, &self.hashed_url(&path, &custom)));
        }
        let document = self.cache.get(&path, &custom, || {
            let document = openapi::GroupVersion::new(self.profile, &path, &custom).document();
            Document { body: json::to_string(&document).into(), hash }
        });
        let response = revalidated(request, JSON, document);
        if asked.is_none() {
            return Ok(response);
        }
        let expires = (chrono::Utc::now() + chrono::Days::new(365)).format("%a, %d %b %Y %T UTC").to_string();
        Ok(with(with(response, CACHE_CONTROL, "public, immutable"), EXPIRES, &expires))
    }

    fn hashed_url(&self, path: &str, custom: &[Arc<Definition>]) -> String {
        format!("/openapi/v3{path}?hash={}", self.hash(path, &serving(path, custom)))
    }

    /// Covers all that a v3 document is made from, so that the index need not build the documents.
    fn hash(&self, path: &str, custom: &[Arc<Definition>]) -> String {
        let schemas = self.schemas_hash.get_or_init(|| cache::hash(self.profile.openapi_v3.text().as_bytes()));
        let outline = || {
            let outline = json::to_string(&openapi::GroupVersion::new(self.profile, path, custom).outline());
            Document { body: Bytes::new(), hash: cache::hash((outline + schemas).as_bytes()) }
        };
        self.cache.get(&format!("hash {path}"), custom, outline).hash
    }
}

/// The custom resources that are answered, each with its definition.
fn served(custom: &[Arc<Definition>]) -> impl Iterator<Item = (&Arc<Definition>, &Resource)> {
    custom.iter().filter(|definition| definition.is_established()).flat_map(|definition| {
        let versions = definition.versions.iter().filter(|version| version.served);
        versions.map(move |version| (definition, &version.typed.resource))
    })
}

/// The definitions that serve a resource under `path`.
fn serving(path: &str, custom: &[Arc<Definition>]) -> Vec<Arc<Definition>> {
    let under = served(custom).filter(|(_, resource)| resource.root_path() == path);
    under.map(|(definition, _)| definition.clone()).collect()
}

fn address(request: &Request<Bytes>) -> &str {
    let host = request.headers().get(HOST).and_then(|host| host.to_str().ok());
    host.or(request.uri().authority().map(|authority| authority.as_str())).unwrap_or("127.0.0.1:6443")
}

fn encode(request: &Request<Bytes>, document: &impl Serialize) -> Answer {
    let encoding: Encoding = Accepted::discovery(request, |_| false)?.encoding;
    Ok(respond(encoding.media_type(), encoding.write(document).into()))
}

fn respond(content_type: &str, body: Bytes) -> Response<Bytes> {
    with(Response::new(body), CONTENT_TYPE, content_type)
}

fn empty(code: StatusCode) -> Response<Bytes> {
    let mut response = Response::default();
    *response.status_mut() = code;
    response
}

/// The document, or 304 if the client holds it.
fn revalidated(request: &Request<Bytes>, content_type: &str, document: Document) -> Response<Bytes> {
    let etag = format!("\"{}\"", document.hash);
    let held = request.headers().get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).unwrap_or_default();
    let unchanged = held.split(',').any(|tag| tag.trim().trim_start_matches("W/") == etag);
    let response = if unchanged { empty(StatusCode::NOT_MODIFIED) } else { respond(content_type, document.body) };
    with(with(response, ETAG, &etag), VARY, "Accept")
}

fn with(mut response: Response<Bytes>, name: HeaderName, value: &str) -> Response<Bytes> {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
    response
}
