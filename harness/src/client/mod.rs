//! The one way to a server, in-process or over the network.

mod delete;
mod kubeconfig;
mod names;
mod patch;
mod remote;
mod resources;
mod seen;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::Method;
use parking_lot::Mutex;
use reapply_model::codec::{json, yaml};
use reapply_model::schema::Profile;
use reapply_model::status::{Reason, Status};
use reapply_model::value::Value;

pub(crate) use delete::Existing;
pub(crate) use kubeconfig::Kubeconfig;
pub(crate) use names::ObjectName;
pub(crate) use patch::{Patch, PatchType};
pub(crate) use remote::Remote;
pub(crate) use resources::Endpoint;
pub(crate) use seen::Seen;

use crate::input::ObjectId;
use crate::interrupt;

/// How often kubectl sends a request again when the server asks it to.
const RETRIES: usize = 10;

/// Carries a request to a server. An error means that no answer came.
pub(crate) trait Transport: Send + Sync {
    fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, String>;

    /// Lets time pass for the server.
    fn wait(&self, time: Duration) {
        interrupt::pause(time);
    }

    /// Whether the server records every request itself, so that a client need not.
    fn records(&self) -> bool {
        false
    }
}

impl Transport for fake_apiserver::Server {
    fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, String> {
        interrupt::check().map_err(|error| error.to_string())?;
        Ok(self.request(request).map(fake_apiserver::Body::into_bytes))
    }

    /// Nothing happens on the fake between requests.
    fn wait(&self, _: Duration) {}

    fn records(&self) -> bool {
        true
    }
}

/// A request that did not succeed.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum ApiError {
    /// The server answered with an error status.
    #[error("Error from server ({}): {}", reason(.0), .0.message)]
    Refused(Status),
    /// The server does not serve the object's kind.
    #[error("no matches for kind {kind:?} in version {api_version:?}")]
    NoSuchKind { api_version: String, kind: String },
    /// No answer came, or none that could be read.
    #[error("no answer from the server: {0}")]
    Unreachable(String),
}

impl ApiError {
    /// The server's answer, with its `details.causes`.
    pub fn status(&self) -> Option<&Status> {
        if let Self::Refused(status) = self { Some(status) } else { None }
    }

    pub fn code(&self) -> Option<u16> {
        self.status().map(|status| status.code)
    }
}

fn reason(status: &Status) -> String {
    match (status.reason, http::StatusCode::from_u16(status.code)) {
        (Reason::Unknown, Ok(code)) => code.to_string(),
        (reason, _) => format!("{reason:?}"),
    }
}

/// What an answer with an error code says. Something other than an API server may answer in plain text.
fn status_of(code: u16, answer: &[u8]) -> Status {
    let typed = yaml::parse(answer).ok().and_then(|body| Status::from_value(&body.value));
    typed.unwrap_or_else(|| Status::new(code, Reason::Unknown, String::from_utf8_lossy(answer).trim()))
}

/// The parameters of a write.
pub(crate) type Query<'a> = &'a [(&'a str, &'a str)];

/// A request's media type and content.
type Body<'a> = Option<(&'a str, &'a Value)>;

/// One request, as reports show it.
#[derive(Debug, Clone)]
pub(crate) struct Exchange {
    pub method: String,
    pub path: String,
    pub body: Bytes,
    pub status: u16,
    /// Why it was refused, if it is a write.
    pub refusal: Option<Status>,
}

impl Exchange {
    pub fn new(method: String, path: String, body: Bytes, (status, answer): (u16, &[u8])) -> Self {
        let refusal = (status >= 400 && method != "GET").then(|| status_of(status, answer));
        Self { method, path, body, status, refusal }
    }
}

/// A JSON client. It keeps what it sent to a real server, and the warnings that it got, until they are taken.
pub(crate) struct Client {
    transport: Arc<dyn Transport>,
    /// The built-in types of the server's release.
    pub profile: &'static Profile,
    /// The namespace of objects that name none.
    pub namespace: String,
    sent: Mutex<Vec<Exchange>>,
    warnings: Mutex<Vec<String>>,
}

impl Client {
    pub fn new(transport: Arc<dyn Transport>, profile: &'static Profile, namespace: &str) -> Self {
        Self { transport, profile, namespace: namespace.to_owned(), sent: Mutex::default(), warnings: Mutex::default() }
    }

    /// Another client of the same server, with nothing sent yet.
    pub fn fresh(&self) -> Self {
        Self::new(self.transport.clone(), self.profile, &self.namespace)
    }

    /// Lets time pass for the server. The fake needs none.
    pub fn wait(&self, time: Duration) {
        self.transport.wait(time);
    }

    pub fn take_sent(&self) -> Vec<Exchange> {
        std::mem::take(&mut self.sent.lock())
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }

    /// Sends any request. An error status is an answer too.
    pub fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, ApiError> {
        let sent = (!self.transport.records())
            .then(|| (request.method().to_string(), request.uri().to_string(), request.body().clone()));
        let response = self.transport.send(request).map_err(ApiError::Unreachable)?;
        if let Some((method, path, body)) = sent {
            let exchange = Exchange::new(method, path, body, (response.status().as_u16(), response.body()));
            self.sent.lock().push(exchange);
        }
        let warnings = response.headers().get_all(http::header::WARNING).iter();
        let warnings = warnings.map(|header| warning_text(&String::from_utf8_lossy(header.as_bytes())));
        self.warnings.lock().extend(warnings);
        Ok(response)
    }

    /// `None` if nothing is there.
    pub fn get(&self, path: &str) -> Result<Option<Value>, ApiError> {
        none_if_missing(self.call(Method::GET, path, &[], None))
    }

    /// As [`Self::get`], of an object.
    pub fn see(&self, path: &str) -> Result<Option<Seen>, ApiError> {
        none_if_missing(self.call_for_object(Method::GET, path, &[], None))
    }

    /// The items of a collection; none if it is not served.
    pub fn list(&self, path: &str, query: Query) -> Result<Vec<Value>, ApiError> {
        let list = none_if_missing(self.call(Method::GET, path, query, None))?;
        Ok(match list.and_then(|mut list| list.get_mut("items").map(Value::take)) {
            Some(Value::Array(items)) => items,
            _ => Vec::new(),
        })
    }

    /// The items of a collection, with the `apiVersion` and `kind` that a list leaves out.
    pub fn objects(&self, collection: &str, api_version: &str, kind: &str) -> Result<Vec<Value>, ApiError> {
        let mut objects = self.list(collection, &[])?;
        for object in objects.iter_mut().filter(|object| object.is_object()) {
            (object["apiVersion"], object["kind"]) = (api_version.into(), kind.into());
        }
        Ok(objects)
    }

    pub fn create(&self, collection: &str, query: Query, object: &Value) -> Result<Seen, ApiError> {
        self.call_for_object(Method::POST, collection, query, Some(("application/json", object)))
    }

    pub fn replace(&self, path: &str, query: Query, object: &Value) -> Result<Seen, ApiError> {
        self.call_for_object(Method::PUT, path, query, Some(("application/json", object)))
    }

    pub fn patch(&self, path: &str, query: Query, format: PatchType, patch: &Value) -> Result<Seen, ApiError> {
        self.call_for_object(Method::PATCH, path, query, Some((format.content_type(), patch)))
    }

    /// A server-side apply that takes what others own.
    pub fn force(&self, manager: &str, object: &Value) -> Result<(), ApiError> {
        let (endpoint, query) = (self.endpoint(&ObjectId::of(object))?, [("fieldManager", manager), ("force", "true")]);
        self.patch(&endpoint.path, &query, PatchType::Apply, &endpoint.scoped(object)).map(drop)
    }

    fn call(&self, method: Method, path: &str, query: Query, body: Body) -> Result<Value, ApiError> {
        json::parse(&self.answer(method, path, query, body)?).map_err(unreachable)
    }

    fn call_for_object(&self, method: Method, path: &str, query: Query, body: Body) -> Result<Seen, ApiError> {
        Seen::new(&self.answer(method, path, query, body)?).map_err(unreachable)
    }

    fn answer(&self, method: Method, path: &str, query: Query, body: Body) -> Result<Bytes, ApiError> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        let uri = if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") };
        let mut request = http::Request::builder().method(method).uri(uri).header("accept", "application/json");
        let mut bytes = Vec::new();
        if let Some((content_type, value)) = body {
            request = request.header("content-type", content_type);
            json::write(value, &mut bytes);
        }
        let request = request.body(Bytes::from(bytes)).map_err(unreachable)?;
        let mut response = self.send(request.clone())?;
        for _ in 0..RETRIES {
            let Some(delay) = retry_after(&response) else { break };
            self.transport.wait(delay);
            response = self.send(request.clone())?;
        }
        if response.status().is_success() {
            return Ok(response.into_body());
        }
        Err(ApiError::Refused(status_of(response.status().as_u16(), response.body())))
    }
}

/// The delay that a 429 or a server's error asks for.
fn retry_after(response: &http::Response<Bytes>) -> Option<Duration> {
    let seconds = response.headers().get(http::header::RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    (response.status() == 429 || response.status().is_server_error()).then_some(Duration::from_secs(seconds))
}

fn unreachable(cause: impl fmt::Display) -> ApiError {
    ApiError::Unreachable(cause.to_string())
}

pub(crate) fn none_if_missing<T>(answer: Result<T, ApiError>) -> Result<Option<T>, ApiError> {
    match answer {
        Err(error) if error.code() == Some(404) => Ok(None),
        answer => answer.map(Some),
    }
}

/// The text of a header such as `299 - "unknown field \"x\""`.
fn warning_text(header: &str) -> String {
    header
        .strip_prefix("299 - ")
        .and_then(|quoted| serde_json::from_str(quoted).ok())
        .unwrap_or_else(|| header.to_owned())
}
