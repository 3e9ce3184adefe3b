//! Short ways to make the requests that tests need most. They are logged, and meet faults, like any other.

use http::Request;
use http::header::CONTENT_TYPE;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::load::{objects, served};
use super::{Error, Server};
use crate::codec::json;
use crate::rules::Edit;

impl Server {
    /// The object, list or document at `path`, such as `/api/v1/namespaces/default/pods?labelSelector=app%3Dweb`.
    ///
    /// # Errors
    /// If the server refuses, as it does with 404 for a missing object.
    pub fn get(&self, path: &str) -> Result<Value, Error> {
        self.call("GET", path, "application/json", String::new())
    }

    /// Changes the object or subresource at `path` by a JSON merge patch, and returns it.
    ///
    /// # Errors
    /// If the server refuses.
    pub fn patch(&self, path: &str, patch: &Value) -> Result<Value, Error> {
        self.call("PATCH", path, "application/merge-patch+json", patch.to_string())
    }

    /// Deletes what is at `path`, which may end in a query such as `?propagationPolicy=Foreground`.
    ///
    /// # Errors
    /// If the server refuses.
    pub fn delete(&self, path: &str) -> Result<(), Error> {
        self.call("DELETE", path, "application/json", String::new()).map(drop)
    }

    /// Applies YAML or JSON `manifests` server-side as `manager`, in order and without force, and returns the objects.
    ///
    /// # Errors
    /// If the text cannot be read, or the server refuses an object. Those before it stay applied.
    pub fn apply(&self, manager: &str, manifests: &str) -> Result<Vec<Value>, Error> {
        let escape = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string().replace("%2D", "-");
        let apply = |(line, object): (usize, reapply_model::value::Value)| {
            let (served, namespace) = served(&self.handler.state.lock().registry, &object)
                .map_err(|status| Error::Manifest { line, message: status.message.clone() })?;
            let name = escape(object.text("metadata.name"));
            if name.is_empty() {
                return Err(Error::Manifest { line, message: "metadata.name is missing".to_owned() });
            }
            let collection = served.resource.collection_path(&escape(namespace));
            let path = format!("{collection}/{name}?fieldManager={}", escape(manager));
            self.call("PATCH", &path, "application/apply-patch+yaml", object.to_string())
        };
        objects(manifests)?.into_iter().map(apply).collect()
    }

    fn call(&self, method: &str, path: &str, media_type: &str, body: String) -> Result<Value, Error> {
        let refused = |code, message| Error::Refused { request: format!("{method} {path}"), code, message };
        let request = Request::builder().method(method).uri(path).header(CONTENT_TYPE, media_type);
        let request = request.header("user-agent", "fake-apiserver").body(body);
        let response = self.request(request.map_err(|error| refused(400, error.to_string()))?);
        let (code, body) = (response.status(), response.into_body().into_bytes());
        let text = || String::from_utf8_lossy(&body).trim_end().to_owned();
        match json::parse(&body) {
            Ok(answer) if code.is_success() => Ok((&answer).into()),
            Err(_) if code.is_success() => Ok(text().into()),
            Ok(status) => Err(refused(code.as_u16(), status.text("message").to_owned())),
            Err(_) => Err(refused(code.as_u16(), text())),
        }
    }
}
