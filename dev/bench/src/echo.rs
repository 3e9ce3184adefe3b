//! A bare axum server that sends each body back over TLS, on one thread: the ceiling for any handler.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::handler::HandlerWithoutStateExt;
use axum::serve::Listener;
use bytes::Bytes;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use crate::Result;
use crate::servers::Endpoint;

/// It runs until the process ends.
pub fn start() -> Result<Endpoint> {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let provider = rustls::crypto::CryptoProvider::get_default().ok_or("no TLS back end")?;
    let config = rustls::ServerConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key.into())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = Tls(runtime.block_on(TcpListener::bind("127.0.0.1:0"))?, Arc::new(config).into());
    let url = format!("https://{}", listener.local_addr()?);
    let echo = (|body: Bytes| async { body }).into_make_service();
    std::thread::spawn(move || runtime.block_on(async { axum::serve(listener, echo).await }));
    Ok(Endpoint { url, token: "unchecked".to_owned() })
}

struct Tls(TcpListener, TlsAcceptor);

impl Listener for Tls {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, peer) = Listener::accept(&mut self.0).await;
            if let (Ok(()), Ok(stream)) = (stream.set_nodelay(true), self.1.accept(stream).await) {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.0.local_addr()
    }
}
