//! The handler on a loopback port, behind TLS and a bearer token.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::pin::Pin;
use std::sync::Arc;
use std::thread::JoinHandle;

use axum::extract::Request;
use axum::handler::HandlerWithoutStateExt;
use bytes::Bytes;
use http::Response;
use http::header::AUTHORIZATION;
use http_body::Body as _;
use ring::rand::SystemRandom;
use tokio::sync::oneshot;

use super::handler::Sender;
use super::negotiate::{Form, header};
use super::tls::{TlsListener, certify};
use super::verbs::MAX_BODY;
use super::{Body, Handler};
use crate::registry::DEEP_STACK;
use crate::rules::{Reason, Status};

/// How much of an oversized body is read and thrown away, so that its sender gets to see the 413.
const MAX_DRAINED: usize = 64 << 20;

const STACK: usize = DEEP_STACK + (8 << 20);

/// Dropping it closes the port and its connections, and waits for its threads.
pub(crate) struct Socket {
    pub(crate) address: SocketAddr,
    pub(crate) token: String,
    /// In PEM.
    pub(crate) authority: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Socket {
    pub(crate) fn open(handler: Arc<Handler>, port: u16) -> io::Result<Self> {
        let tcp = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        tcp.set_nonblocking(true)?;
        let address = tcp.local_addr()?;
        let (acceptor, authority) = certify().map_err(io::Error::other)?;
        let secret: [u8; 24] = ring::rand::generate(&SystemRandom::new())
            .map_err(|_| io::Error::other("no source of randomness"))?
            .expose();
        let token: String = secret.iter().map(|byte| format!("{byte:02x}")).collect();

        let gate = Arc::new(Gate { handler, token: token.clone() });
        let (stop, stopped) = oneshot::channel();
        let (report, reported) = std::sync::mpsc::channel();
        // On a thread of its own, the runtime can be started and stopped from async code too.
        let thread =
            std::thread::Builder::new().name("fake-apiserver".to_owned()).stack_size(STACK).spawn(move || {
                let served = runtime().and_then(|runtime| {
                    runtime.block_on(async {
                        let listener = TlsListener::new(tokio::net::TcpListener::from_std(tcp)?, acceptor);
                        _ = report.send(Ok(()));
                        let service = (move |request: Request| gate.clone().answer(request)).into_make_service();
                        tokio::select! {
                            ended = axum::serve(listener, service).into_future() => ended,
                            _ = stopped => Ok(()),
                        }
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
fn runtime() -> io::Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.max_blocking_threads(1).thread_name("fake-apiserver").thread_stack_size(STACK).enable_all().build()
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
    token: String,
}

impl Gate {
    async fn answer(self: Arc<Self>, request: Request) -> Response<axum::body::Body> {
        self.respond(request).await.map(axum::body::Body::new)
    }

    async fn respond(&self, request: Request) -> Response<Body> {
        if !self.admits(header(request.headers(), &AUTHORIZATION)) {
            return self.handler.refuse(&Status::new(401, Reason::Unauthorized, "Unauthorized"), Form::default());
        }
        let (head, body) = request.into_parts();
        match read(body).await {
            Ok(body) => {
                let (handler, request) = (self.handler.clone(), http::Request::from_parts(head, body));
                let handled = tokio::task::spawn_blocking(move || handler.take_effect(Sender::Client, &request)).await;
                handled
                    .map(|response| response.map(Body::finished))
                    .unwrap_or_else(|panic| self.handler.refuse(&Status::internal(panic.to_string()), Form::default()))
            }
            Err(error) => self.handler.refuse(&Status::bad_request(error.to_string()), Form::default()),
        }
    }

    /// Takes the same time wherever a wrong token differs.
    fn admits(&self, authorization: &str) -> bool {
        let (scheme, token) = authorization.split_once(' ').unwrap_or_default();
        let difference =
            token.bytes().zip(self.token.bytes()).fold(0, |difference, (sent, known)| difference | (sent ^ known));
        scheme.eq_ignore_ascii_case("bearer") && token.len() == self.token.len() && difference == 0
    }
}

/// The body, cut just past the limit.
async fn read(mut body: axum::body::Body) -> Result<Bytes, axum::Error> {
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
