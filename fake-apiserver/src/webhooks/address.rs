//! Where a `clientConfig` leads. Only loopback is ever reached, and no name is looked up.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use reapply_model::value::Value;

use crate::rules::{Edit, Subject, quote};

pub(crate) struct Address {
    /// As the real server's messages have it.
    pub(crate) url: String,
    /// With the query.
    pub(crate) path: String,
    /// The `Host` header.
    pub(crate) authority: String,
    /// What the certificate must be for.
    pub(crate) server_name: String,
    /// To be tried in order, or why there is none.
    pub(crate) sockets: Result<Vec<SocketAddr>, String>,
    /// PEM, in base64.
    pub(crate) ca_bundle: String,
    pub(crate) timeout_seconds: u64,
}

impl Address {
    /// `service` is the Service that `config` names, if there is one.
    pub(crate) fn of(config: &Value, service: Option<&Value>, timeout_seconds: u64) -> Self {
        let (authority, server_name, path, sockets) = match config["url"].as_str() {
            Some(url) => {
                let uri = url.parse::<http::Uri>().unwrap_or_default();
                let host = uri.host().unwrap_or_default().trim_matches(['[', ']']).to_owned();
                let sockets = loopback(&host, uri.port_u16().unwrap_or(443));
                (uri.authority().map(ToString::to_string).unwrap_or_default(), host, uri.path().to_owned(), sockets)
            }
            None => {
                let (name, port) = (config.text("service.name"), config.int("service.port").unwrap_or(443));
                let host = format!("{name}.{}.svc", config.text("service.namespace"));
                let sockets = match service {
                    None => Err(format!("{} not found", Subject { group: "", kind: "service", name })),
                    Some(service) => match service.text("spec.externalName") {
                        "" => loopback(service.text("spec.clusterIP"), 0),
                        external => loopback(external, u16::try_from(port).unwrap_or_default()),
                    },
                };
                (format!("{host}:{port}"), host, config.text("service.path").to_owned(), sockets)
            }
        };
        // The real server's client cleans the path, and envtest counts on that for a doubled slash.
        let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let path = format!("/{}?timeout={timeout_seconds}s", segments.join("/"));
        let (url, ca_bundle) = (format!("https://{authority}{path}"), config.text("caBundle").to_owned());
        Self { url, path, authority, server_name, sockets, ca_bundle, timeout_seconds }
    }

    /// A failure to get any answer.
    pub(crate) fn unreached(&self, why: &str) -> String {
        format!("Post {}: {why}", quote(&self.url))
    }
}

fn loopback(host: &str, port: u16) -> Result<Vec<SocketAddr>, String> {
    match host.parse::<IpAddr>() {
        Ok(ip) if ip.is_loopback() => Ok(vec![(ip, port).into()]),
        _ if host.eq_ignore_ascii_case("localhost") => {
            Ok(vec![(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()])
        }
        _ => Err(format!("fake-apiserver calls webhooks only on loopback, which {} is not", quote(host))),
    }
}

#[cfg(test)]
mod tests {
    use reapply_model::value::json;

    use super::*;

    #[test]
    fn only_loopback_has_a_socket() {
        let sockets = |url: &str| Address::of(&json!({"url": url}), None, 10).sockets;
        for near in ["https://127.0.0.1:9443/a", "https://127.8.8.8", "https://[::1]:1/", "https://LocalHost:1"] {
            assert!(sockets(near).unwrap().iter().all(|socket| socket.ip().is_loopback()), "{near}");
        }
        for far in
            ["https://192.0.2.1", "https://0.0.0.0:1", "https://localhost.invalid", "https://127.0.0.1.invalid", "%"]
        {
            assert!(sockets(far).unwrap_err().contains("only on loopback"), "{far}");
        }
    }

    #[test]
    fn a_service_leads_to_loopback_only_by_its_external_name() {
        let config = json!({"service": {"namespace": "a", "name": "b", "port": 9443, "path": "//hook/"}});
        let address = |spec: Value| Address::of(&config, Some(&json!({"spec": spec})), 5);
        assert!(address(json!({"clusterIP": "10.96.0.9"})).sockets.is_err());
        let near = address(json!({"externalName": "localhost"}));
        assert_eq!(
            (near.url.as_str(), near.sockets.unwrap()[0].port()),
            ("https://b.a.svc:9443/hook?timeout=5s", 9443)
        );
    }
}
