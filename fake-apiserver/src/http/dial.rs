//! Posting a review to a webhook, with the real server's words for what can go wrong.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytes::Bytes;
use http::Request;
use http::header::{ACCEPT, CONTENT_TYPE, HOST, USER_AGENT};
use http_body_util::{BodyExt, Limited};
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use reapply_model::value::Value;
use rustls::client::danger::{ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use super::tls::{Verified, provider};
use crate::codec::json;
use crate::rules::quote;
use crate::webhooks::{Address, Line};

const MAX_ANSWER: usize = 16 << 20;

/// Open connections, by their authority and what they trust.
type Connections = HashMap<(String, String), SendRequest<String>>;

/// A line that keeps its connections until it is dropped. It blocks, so it is for a thread that runs no async code.
pub(super) fn line() -> Line {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let mut connections = Connections::new();
    Box::new(move |address, review| {
        let runtime = runtime.as_ref().map_err(|error| address.unreached(&error.to_string()))?;
        let timeout = Duration::from_secs(address.timeout_seconds);
        let (code, body) = runtime
            .block_on(async { tokio::time::timeout(timeout, post(&mut connections, address, review)).await })
            .unwrap_or_else(|_| Err("context deadline exceeded".to_owned()))
            .map_err(|why| address.unreached(&why))?;
        read(code, &body)
    })
}

async fn post(connections: &mut Connections, address: &Address, review: String) -> Result<(u16, Bytes), String> {
    let key = (address.authority.clone(), address.ca_bundle.clone());
    let mut kept = connections.remove(&key);
    if let Some(connection) = &mut kept
        && connection.ready().await.is_err()
    {
        kept = None;
    }
    let mut connection = match kept {
        Some(connection) => connection,
        None => connect(address).await?,
    };
    let request = Request::post(&address.path)
        .header(HOST, &address.authority)
        .header(USER_AGENT, "kube-apiserver-admission")
        .header(ACCEPT, "application/json, */*")
        .header(CONTENT_TYPE, "application/json")
        .body(review)
        .map_err(|error| error.to_string())?;
    let broken = |error: hyper::Error| if error.is_parse() { error.to_string() } else { "EOF".to_owned() };
    let (head, body) = connection.send_request(request).await.map_err(broken)?.into_parts();
    let body = Limited::new(body, MAX_ANSWER).collect().await.map_err(|error| error.to_string())?;
    connections.insert(key, connection);
    Ok((head.status.as_u16(), body.to_bytes()))
}

async fn connect(address: &Address) -> Result<SendRequest<String>, String> {
    let name = ServerName::try_from(address.server_name.clone()).map_err(|error| error.to_string())?;
    let connector = trusting(&address.ca_bundle).map_err(|error| error.to_string())?;
    let stream = open(address.sockets.as_ref().map_err(String::clone)?).await?;
    let stream = connector.connect(name, stream).await.map_err(|error| handshake_failure(&error, address))?;
    let (sender, connection) = http1::handshake(TokioIo::new(stream)).await.map_err(|error| error.to_string())?;
    tokio::spawn(connection);
    Ok(sender)
}

async fn open(sockets: &[SocketAddr]) -> Result<TcpStream, String> {
    let mut first_failure = None;
    for socket in sockets {
        match TcpStream::connect(socket).await.and_then(|stream| stream.set_nodelay(true).map(|()| stream)) {
            Ok(stream) => return Ok(stream),
            Err(error) => _ = first_failure.get_or_insert(format!("dial tcp {socket}: connect: {}", error.kind())),
        }
    }
    Err(first_failure.unwrap_or_default())
}

fn handshake_failure(error: &io::Error, address: &Address) -> String {
    use CertificateError::{
        Expired, ExpiredContext, NotValidForName, NotValidForNameContext, NotValidYet, NotValidYetContext,
    };
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(fault)) => {
            let why = match fault {
                NotValidForName | NotValidForNameContext { .. } => format!("is not valid for {}", address.server_name),
                Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. } => {
                    "has expired or is not yet valid".to_owned()
                }
                _ => "signed by unknown authority".to_owned(),
            };
            format!("tls: failed to verify certificate: x509: certificate {why}")
        }
        Some(rustls::Error::InvalidMessage(_)) => "http: server gave HTTP response to HTTPS client".to_owned(),
        _ if error.kind() == ErrorKind::UnexpectedEof => "EOF".to_owned(),
        _ => error.to_string(),
    }
}

fn read(code: u16, body: &[u8]) -> Result<Value, String> {
    let text = || String::from_utf8_lossy(&body[..body.len().min(2048)]).trim().to_owned();
    let said = match code {
        200..=206 if body.is_empty() => return Err(format!("0-length response with status code: {code}")),
        200..=206 => {
            return json::parse(body).map_err(|error| format!("couldn't get version/kind; json parse error: {error}"));
        }
        400 => "the server rejected our request for an unknown reason",
        401 => "the server has asked for the client to provide credentials",
        403 => return Err(text()),
        404 => "the server could not find the requested resource",
        405 => "the server does not allow this method on the requested resource",
        429 => "the server has received too many requests and has asked us to try again later",
        503 => "the server is currently unable to handle the request",
        500.. => {
            return Err(format!(
                "an error on the server ({}) has prevented the request from succeeding",
                quote(&text())
            ));
        }
        _ => {
            return Err(format!(
                "the server responded with the status code {code} but did not return more information"
            ));
        }
    };
    Err(said.to_owned())
}

fn trusting(ca_bundle: &str) -> Result<TlsConnector, rustls::Error> {
    let pem = STANDARD.decode(ca_bundle).unwrap_or_default();
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(&pem).flatten().collect();
    let (mut roots, provider) = (RootCertStore::empty(), provider());
    roots.add_parsable_certificates(certificates.iter().cloned());
    let bundle = Bundle { certificates, roots, algorithms: provider.signature_verification_algorithms };
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let config = builder.dangerous().with_custom_certificate_verifier(Arc::new(bundle)).with_no_client_auth();
    Ok(Arc::new(config).into())
}

/// Trusts what a `caBundle` has signed and, as Go does, what it holds: envtest puts the webhook's own certificate there.
#[derive(Debug)]
struct Bundle {
    certificates: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Bundle {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let parsed = ParsedCertificate::try_from(own)?;
        if !self.certificates.iter().any(|held| held.as_ref() == own.as_ref()) {
            verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, self.algorithms.all)?;
        }
        verify_server_name(&parsed, name).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(&self, message: &[u8], own: &CertificateDer, signed: &DigitallySignedStruct) -> Verified {
        verify_tls12_signature(message, own, signed, &self.algorithms)
    }

    fn verify_tls13_signature(&self, message: &[u8], own: &CertificateDer, signed: &DigitallySignedStruct) -> Verified {
        verify_tls13_signature(message, own, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
