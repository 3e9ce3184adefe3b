//! The body of a response.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body::{Frame, SizeHint};

use super::watch::Watch;

/// The body of a response: bytes, or the events of a watch, one JSON document a line.
///
/// Async code reads it as an [`http_body::Body`].
#[derive(derive_more::Debug)]
#[debug("Body {{ ready: {ready:?}, watch: {} }}", watch.is_some())]
pub struct Body {
    ready: Option<Bytes>,
    /// Work that needs no lock, and that [`Self::finished`] turns into `ready`.
    unwritten: Option<Unwritten>,
    watch: Option<Box<Watch>>,
    alarm: Option<Pin<Box<tokio::time::Sleep>>>,
}

/// Writes a body.
pub(super) type Unwritten = Box<dyn FnOnce() -> Bytes + Send + Sync>;

impl Body {
    pub(super) fn unwritten(write: Unwritten) -> Self {
        Self { ready: None, unwritten: Some(write), watch: None, alarm: None }
    }

    /// Every body comes through here before a client gets it.
    pub(super) fn finished(self) -> Self {
        match self.unwritten {
            Some(write) => Self::from_bytes(write()),
            None => self,
        }
    }

    pub(super) fn watching(watch: Watch) -> Self {
        Self { ready: None, unwritten: None, watch: Some(Box::new(watch)), alarm: None }
    }

    /// The whole body. For a watch, that is the events so far: it does not wait for more.
    pub fn into_bytes(mut self) -> Bytes {
        self.ready.take().unwrap_or_else(|| std::iter::from_fn(|| self.next_chunk(Duration::ZERO)).flatten().collect())
    }

    /// The next part, which for a watch is one or more whole lines. `None` at the end, or if none comes in `timeout`.
    pub fn next_chunk(&mut self, timeout: Duration) -> Option<Bytes> {
        let Some(watch) = &mut self.watch else { return self.ready.take() };
        let (started, waker) = (Instant::now(), Waker::from(Arc::new(Unpark(thread::current()))));
        loop {
            if let Poll::Ready(lines) = watch.poll(&waker) {
                return lines.map(Bytes::from);
            }
            let left = timeout.checked_sub(started.elapsed()).filter(|left| !left.is_zero())?;
            thread::park_timeout(
                watch.alarm().map_or(left, |alarm| left.min(alarm.saturating_duration_since(Instant::now()))),
            );
        }
    }

    /// All of it, unless it is a watch.
    pub(super) fn ready(&self) -> Option<&[u8]> {
        self.ready.as_deref()
    }

    pub(super) fn from_bytes(bytes: impl Into<Bytes>) -> Self {
        Self { ready: Some(bytes.into()), unwritten: None, watch: None, alarm: None }
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

impl http_body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let Self { ready, watch, alarm, .. } = self.get_mut();
        let Some(watch) = watch else { return Poll::Ready(ready.take().map(|bytes| Ok(Frame::data(bytes)))) };
        loop {
            if let Poll::Ready(lines) = watch.poll(context.waker()) {
                return Poll::Ready(lines.map(|lines| Ok(Frame::data(lines.into()))));
            }
            // Under another executor a watch still delivers, but times out only at the next write.
            let Some(due) = watch.alarm().filter(|_| tokio::runtime::Handle::try_current().is_ok()) else {
                return Poll::Pending;
            };
            let left = due.saturating_duration_since(Instant::now());
            std::task::ready!(alarm.insert(Box::pin(tokio::time::sleep(left))).as_mut().poll(context));
        }
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_none() && self.watch.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        match (&self.watch, &self.ready) {
            (Some(_), _) => SizeHint::default(),
            (None, ready) => SizeHint::with_exact(ready.as_ref().map_or(0, |bytes| bytes.len() as u64)),
        }
    }
}
