//! The handler on a loopback port, behind TLS.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::pin::Pin;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response};
use http_body::Body as _;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use ring::rand::SystemRandom;
use tokio::net::TcpStream;
use tokio::sync::oneshot;

use super::guard::Connection;
use super::handler::Sender;
use super::negotiate::Form;
use super::tls::Tls;
use super::verbs::MAX_BODY;
use super::{Body, Endpoint, Handler};
use crate::kinds::User;
use crate::registry::DEEP_STACK;
use crate::rules::Status;

/// How much of an oversized body is read and thrown away, so that its sender gets to see the 413.
const MAX_DRAINED: usize = 64 << 20;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) const STACK: usize = DEEP_STACK + (8 << 20);

/// Dropping it closes the port and its connections, and waits for its threads.
pub(crate) struct Socket {
    pub(crate) address: SocketAddr,
    pub(crate) token: String,
    /// In PEM.
    pub(crate) authority: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Socket {
    pub(crate) fn open(handler: Arc<Handler>, mut endpoint: Endpoint) -> io::Result<Self> {
        if !endpoint.address.ip().is_loopback() {
            return Err(io::Error::other(format!("{} is not a loopback address", endpoint.address.ip())));
        }
        let tcp = TcpListener::bind(endpoint.address)?;
        tcp.set_nonblocking(true)?;
        let address = tcp.local_addr()?;
        let tls = Tls::new(&endpoint).map_err(io::Error::other)?;
        let secret: [u8; 24] = ring::rand::generate(&SystemRandom::new())
            .map_err(|_| io::Error::other("no source of randomness"))?
            .expose();
        let (token, authority) = (data_encoding::HEXLOWER.encode(&secret), tls.authority.clone());
        endpoint.tokens.push((token.clone(), User::administrator()));

        let Endpoint { tokens, serves_anonymous, .. } = endpoint;
        let uncertified = Connection { known_tokens: tokens.into(), certified: None, serves_anonymous };
        let gate = Arc::new(Gate { handler, tls, uncertified });
        let (stop, stopped) = oneshot::channel();
        let (report, reported) = std::sync::mpsc::channel();
        // On a thread of its own, the runtime can be started and stopped from async code too.
        let thread =
            std::thread::Builder::new().name("fake-apiserver".to_owned()).stack_size(STACK).spawn(move || {
                let served = runtime(gate.handler.calls_webhooks).and_then(|runtime| {
                    runtime.block_on(async {
                        tokio::spawn(gate.accept(tokio::net::TcpListener::from_std(tcp)?));
                        _ = report.send(Ok(()));
                        _ = stopped.await;
                        Ok(())
                    })
                });
                _ = report.send(served);
            })?;
        reported.recv().map_err(io::Error::other)??;
        Ok(Self { address, token, authority, running: Some((stop, thread)) })
    }
}

/// One thread serves every connection and writes the answers. A second handles the requests, which take effect one at
/// a time anyway. Each keeps its own code warm in its core's cache.
///
/// A request that waits for a webhook keeps its thread, so with webhooks there may be as many as there are requests.
fn runtime(calls_webhooks: bool) -> io::Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let handlers = if calls_webhooks { 4096 } else { 1 };
    builder.max_blocking_threads(handlers).thread_name("fake-apiserver").thread_stack_size(STACK).enable_all().build()
}

impl Drop for Socket {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

struct Gate {
    handler: Arc<Handler>,
    tls: Tls,
    uncertified: Connection,
}

impl Gate {
    /// Each connection is a task, so that a silent client keeps nobody waiting.
    async fn accept(self: Arc<Self>, tcp: tokio::net::TcpListener) {
        loop {
            match tcp.accept().await {
                Ok((stream, _)) => _ = tokio::spawn(self.clone().converse(stream)),
                // Such as too many open files, which only time mends.
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    }

    async fn converse(self: Arc<Self>, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let stream = tokio::time::timeout(HANDSHAKE_TIMEOUT, self.tls.acceptor.accept(stream)).await??;
        let (gate, release) = (&*self, self.handler.profile.release());
        let certified = stream.get_ref().1.peer_certificates().map(|chain| self.tls.user(chain, release).map(Arc::new));
        let connection = Connection { certified, ..self.uncertified.clone() };
        let service = service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(connection.clone());
            async move { io::Result::Ok(gate.respond(request).await) }
        });
        http1::Builder::new().serve_connection(TokioIo::new(stream), service).await.map_err(io::Error::other)
    }

    async fn respond(&self, request: Request<Incoming>) -> Response<Body> {
        let (head, body) = request.into_parts();
        match read(body).await {
            Ok(body) => {
                let (handler, request) = (self.handler.clone(), Request::from_parts(head, body));
                let handled = tokio::task::spawn_blocking(move || handler.take_effect(Sender::Client, &request)).await;
                handled
                    .map(|response| response.map(Body::finished))
                    .unwrap_or_else(|panic| self.handler.refuse(&Status::internal(panic.to_string()), Form::default()))
            }
            Err(error) => self.handler.refuse(&Status::bad_request(error.to_string()), Form::default()),
        }
    }
}

/// The body, cut just past the limit.
async fn read(mut body: Incoming) -> hyper::Result<Bytes> {
    let (mut kept, mut seen) = (Vec::new(), 0);
    while let Some(frame) = std::future::poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
        let Ok(data) = frame?.into_data() else { continue };
        seen += data.len();
        kept.extend_from_slice(&data[..data.len().min(MAX_BODY + 1 - kept.len())]);
        if seen > MAX_DRAINED {
            break;
        }
    }
    Ok(kept.into())
}
