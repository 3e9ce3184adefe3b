//! The running real server.

use std::fs;
use std::path::Path;

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Method, Url};
use saphyr_parser::{Event, Parser};
use serde_json::Value;

use crate::Result;

pub(crate) struct Server {
    client: Client,
    url: Url,
    token: String,
}

impl Server {
    /// The first server and token of a kubeconfig. Its certificate is not checked, so it has to be on loopback.
    pub(crate) fn of(kubeconfig: &Path) -> Result<Self> {
        let source = fs::read_to_string(kubeconfig)?;
        let url = Url::parse(&setting(&source, "server")?)?;
        if !matches!(url.host_str(), Some("127.0.0.1" | "[::1]" | "localhost")) {
            return Err(format!("{url} is not on loopback: a profile comes from a fresh local server").into());
        }
        #[expect(deprecated, reason = "ring has no post-quantum key exchange, which loopback does not need")]
        let provider = rustls::crypto::ring::default_provider();
        provider.install_default().ok();
        let client = Client::builder().no_proxy().danger_accept_invalid_certs(true).build()?;
        Ok(Self { client, url, token: setting(&source, "token")? })
    }

    fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        Ok(self.client.request(method, self.url.join(path)?).bearer_auth(&self.token))
    }

    pub(crate) fn get(&self, path: &str) -> Result<Value> {
        Ok(self.get_as(path, "application/json")?.ok_or(format!("the server does not serve {path}"))?)
    }

    /// None if this release does not have the path, or not in this form.
    pub(crate) fn get_as(&self, path: &str, accept: &str) -> Result<Option<Value>> {
        let response = self.request(Method::GET, path)?.header("accept", accept).send()?;
        if matches!(response.status().as_u16(), 404 | 406) {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&response.error_for_status()?.bytes()?)?))
    }

    /// The warning that a request with no body gets.
    pub(crate) fn warning(&self, method: Method, path: &str) -> Result<Option<String>> {
        let response = self.request(method, path)?.send()?;
        let Some(header) = response.headers().get("warning") else { return Ok(None) };
        Ok(Some(serde_json::from_str(header.to_str()?.trim_start_matches("299 - "))?))
    }
}

/// The scalar that follows the first `key`.
fn setting(yaml: &str, key: &str) -> Result<String> {
    let mut follows_key = false;
    for event in Parser::new_from_str(yaml) {
        match event?.0 {
            Event::Scalar(value, ..) if follows_key => return Ok(value.into_owned()),
            Event::Scalar(value, ..) => follows_key = value == key,
            _ => follows_key = false,
        }
    }
    Err(format!("it has no `{key}`").into())
}
