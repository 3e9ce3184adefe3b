//! A server reached over the network.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue};
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use reqwest::{Certificate, Identity, Proxy, Url, redirect};

use super::kubeconfig::{Impersonation, UserEntry};
use super::{Kubeconfig, Transport};
use crate::input::InputError;

pub(crate) struct Remote {
    http: reqwest::blocking::Client,
    /// With no slash at its end.
    server: String,
    /// For every request. The default headers of `http` would keep only one of several groups.
    headers: HeaderMap,
}

impl Remote {
    pub fn new(config: &Kubeconfig) -> Result<Self, InputError> {
        // It fails only if the process has a provider already, and any will do.
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, which a disposable server can do without")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Self::configured(config).map_err(|error| config.file.error(with_causes(&*error)))
    }

    fn configured(Kubeconfig { cluster, user, .. }: &Kubeconfig) -> Result<Self, Box<dyn Error>> {
        let (mut server, mut headers) = (cluster.server.clone(), headers(user)?);
        let mut builder = reqwest::blocking::Client::builder()
            .user_agent("reapply")
            .redirect(redirect::Policy::none())
            .connect_timeout(Duration::from_secs(10))
            .timeout(Duration::from_secs(60))
            .tls_danger_accept_invalid_certs(cluster.insecure);
        // As for kubectl, HTTPS_PROXY and the like count unless there is a `proxy-url` or the server is local.
        if let Some(proxy) = &cluster.proxy {
            builder = builder.proxy(Proxy::all(proxy.clone())?);
        } else if is_loopback(&server) {
            builder = builder.no_proxy();
        }
        if let Some(name) = cluster.tls_server_name.as_deref().filter(|name| Some(*name) != server.host_str()) {
            // The certificate is held to the URL's host, so the name goes there, and resolves to the server.
            let has_proxy = ["HTTPS_PROXY", "https_proxy"].iter().any(|key| std::env::var_os(key).is_some());
            if name.parse::<IpAddr>().is_ok() || cluster.proxy.is_some() || has_proxy && !is_loopback(&server) {
                return Err("`tls-server-name` is supported only as a DNS name, and with no proxy".into());
            }
            headers.insert(http::header::HOST, server.authority().rsplit('@').next().unwrap_or_default().parse()?);
            builder = builder.no_proxy().resolve_to_addrs(name, &server.socket_addrs(|| None)?);
            server.set_host(Some(name)).map_err(|error| format!("`tls-server-name`: {error}"))?;
        }
        if let Some(authority) = &cluster.authority {
            builder = builder.tls_certs_only(Certificate::from_pem_bundle(authority)?);
        }
        if let Some((certificate, key)) = &user.identity {
            builder = builder.identity(Identity::from_pem(&[certificate.as_slice(), b"\n", key].concat())?);
        }
        Ok(Self { http: builder.build()?, headers, server: server.as_str().trim_end_matches('/').into() })
    }

    fn exchange(&self, request: http::Request<Bytes>) -> reqwest::Result<http::Response<Bytes>> {
        let (mut head, body) = request.into_parts();
        head.headers.extend(self.headers.clone());
        let request = self.http.request(head.method, format!("{}{}", self.server, head.uri)).headers(head.headers);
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
        // A URL's parser would resolve these, and so turn a request for `configmaps/..` into one for the namespace.
        let is_dots = |part| matches!(&*percent_decode_str(part).decode_utf8_lossy(), "." | "..");
        if request.uri().path().split(['/', '\\']).any(is_dots) {
            return Err(format!("{} was not sent: a name may not be `.` or `..`", request.uri().path()));
        }
        self.exchange(request).map_err(|error| with_causes(&error))
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Who each request is from.
fn headers(user: &UserEntry) -> Result<HeaderMap, Box<dyn Error>> {
    let mut headers = HeaderMap::new();
    let mut add = |key: &str, name: &str, value: &str| {
        let value = HeaderValue::from_str(value).map_err(|_| format!("`{key}` holds a control character"))?;
        headers.append(HeaderName::try_from(name)?, value);
        Ok::<_, Box<dyn Error>>(())
    };
    if let Some(token) = &user.token {
        add("token", "authorization", &format!("Bearer {token}"))?;
    }
    if let Some((name, password)) = &user.basic {
        add("username", "authorization", &format!("Basic {}", STANDARD.encode(format!("{name}:{password}"))))?;
    }
    if let Some(Impersonation { user, uid, groups, extra }) = &user.impersonation {
        add("as", "impersonate-user", user)?;
        uid.iter().try_for_each(|uid| add("as-uid", "impersonate-uid", uid))?;
        groups.iter().try_for_each(|group| add("as-groups", "impersonate-group", group))?;
        for (key, values) in extra {
            let name = format!("impersonate-extra-{}", utf8_percent_encode(key, NON_ALPHANUMERIC));
            values.iter().try_for_each(|value| add("as-user-extra", &name, value))?;
        }
    }
    Ok(headers)
}

fn with_causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).join(": ")
}
