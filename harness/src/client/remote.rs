//! A server reached over the network.

use std::error::Error;
use std::time::Duration;

use bytes::Bytes;
use reqwest::{Certificate, Identity, redirect};

use super::{Kubeconfig, Transport};
use crate::input::InputError;

pub(crate) struct Remote {
    http: reqwest::blocking::Client,
    server: String,
    token: Option<String>,
}

impl Remote {
    pub fn new(config: &Kubeconfig) -> Result<Self, InputError> {
        // It fails only if the process has a provider already, and any will do.
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, which a disposable server can do without")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = http_client(config).map_err(|error| config.file.error(with_causes(&error)))?;
        Ok(Self { http, server: config.server.clone(), token: config.token.clone() })
    }

    fn exchange(&self, request: http::Request<Bytes>) -> reqwest::Result<http::Response<Bytes>> {
        let (head, body) = request.into_parts();
        let mut request = self.http.request(head.method, format!("{}{}", self.server, head.uri)).headers(head.headers);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let answer = request.body(body).send()?;
        let (status, headers) = (answer.status(), answer.headers().clone());
        let mut response = http::Response::new(answer.bytes()?);
        *response.status_mut() = status;
        *response.headers_mut() = headers;
        Ok(response)
    }
}

impl Transport for Remote {
    fn send(&self, request: http::Request<Bytes>) -> Result<http::Response<Bytes>, String> {
        self.exchange(request).map_err(|error| with_causes(&error))
    }
}

fn http_client(config: &Kubeconfig) -> reqwest::Result<reqwest::blocking::Client> {
    let mut builder = reqwest::blocking::Client::builder()
        .user_agent("reapply")
        .no_proxy()
        .redirect(redirect::Policy::none())
        .connect_timeout(Duration::from_secs(10))
        .timeout(Duration::from_secs(60))
        .tls_danger_accept_invalid_certs(config.insecure);
    if let Some(authority) = &config.authority {
        builder = builder.tls_certs_only(Certificate::from_pem_bundle(authority)?);
    }
    if let Some((certificate, key)) = &config.identity {
        builder = builder.identity(Identity::from_pem(&[certificate.as_slice(), b"\n", key].concat())?);
    }
    builder.build()
}

fn with_causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
