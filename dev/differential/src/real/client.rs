//! HTTPS to a server on loopback, with a bearer token.

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use reapply_model::codec::yaml;

use crate::{Answer, Error, Request};

pub(super) struct Client {
    http: reqwest::blocking::Client,
    server: String,
    token: String,
}

impl Client {
    pub(super) fn new(kubeconfig: &Path) -> Result<Self, Error> {
        let text = std::fs::read(kubeconfig).map_err(|error| Error::file(kubeconfig, error))?;
        let config = yaml::parse(&text).map_err(|error| Error::file(kubeconfig, error))?.value;
        let setting = |pointer: &str| {
            let found = config.pointer(pointer).and_then(|value| value.as_str()).map(str::to_owned);
            found.ok_or_else(|| Error::file(kubeconfig, format!("it has no {pointer}")))
        };
        let (server, token) = (setting("/clusters/0/cluster/server")?, setting("/users/0/user/token")?);
        let url = reqwest::Url::parse(&server).map_err(|error| Error::file(kubeconfig, error))?;
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        if host != "localhost" && !host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
            return Err(Error::file(kubeconfig, format!("{server} is not a disposable server on loopback")));
        }
        // It fails only if a provider is installed already.
        #[expect(deprecated, reason = "loopback needs no post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = reqwest::blocking::Client::builder()
            .danger_accept_invalid_certs(true)
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .user_agent("differential")
            .timeout(Duration::from_secs(90))
            .build()?;
        Ok(Self { http, server: server.trim_end_matches('/').to_owned(), token })
    }

    pub(super) fn send(&self, request: &Request) -> Result<Answer, Error> {
        self.send_accepting(request, request.accept())
    }

    pub(super) fn send_accepting(&self, request: &Request, media_type: &str) -> Result<Answer, Error> {
        let method = request.method.parse().map_err(|_| Error::Unusable(format!("{} is no method", request.method)))?;
        let builder = self.http.request(method, format!("{}{}", self.server, request.url));
        let response = request
            .impersonation()
            .fold(builder, |builder, (name, value)| builder.header(name, value))
            .bearer_auth(&self.token)
            .header("content-type", request.content_type())
            .header("accept", media_type)
            .body(request.text())
            .send()
            .map_err(|error| match error.is_request() && !error.is_connect() && !error.is_timeout() {
                true => Error::Dropped(format!("{} {}", request.method, request.url)),
                false => Error::Transport(error),
            })?;
        let (code, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Answer::new(code, &headers, &String::from_utf8_lossy(&response.bytes()?)))
    }
}
