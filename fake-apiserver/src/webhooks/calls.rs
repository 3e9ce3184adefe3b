//! The answers that one request has had from webhooks.
//!
//! No webhook is called while the server is locked, since it may call back. Under the lock a request only recalls
//! answers. If it misses one it is undone, rehearsed on a fork with a [`Line`] open, and tried again.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use reapply_model::value::Value;
use ring::digest::{SHA256, digest};

use super::Address;
use crate::codec::json;
use crate::rules::Edit;

/// Posts a review, and gives the body of a successful answer or else the words of the failure.
pub(crate) type Line = Box<dyn FnMut(&Address, String) -> Result<Value, String> + Send>;

pub(crate) struct Call<'a> {
    /// Tells apart webhooks that share an address.
    pub(crate) webhook: String,
    pub(crate) address: &'a Address,
    /// With no `request.uid`.
    pub(crate) review: Value,
}

pub(crate) struct Answer {
    /// That of the request.
    pub(crate) uid: String,
    pub(crate) review: Value,
}

/// An answer, or the words of the failure.
type Answered = Result<Arc<Answer>, String>;

#[derive(Default)]
pub(crate) struct Calls {
    answers: Mutex<HashMap<Vec<u8>, Answered>>,
    line: Mutex<Option<Line>>,
    missed: AtomicBool,
}

impl Calls {
    pub(crate) fn answer(&self, Call { webhook, address, mut review }: Call) -> Answered {
        if let Err(why) = &address.sockets {
            return Err(address.unreached(why));
        }
        let key = key(&webhook, address, &review);
        if let Some(known) = self.answers.lock().get(&key) {
            return known.clone();
        }
        let mut line = self.line.lock();
        let Some(post) = line.as_mut() else {
            self.missed.store(true, Ordering::Relaxed);
            return Err("it has yet to be called".to_owned());
        };
        let uid = crate::store::uid(&mut fastrand::Rng::new());
        review.set("request.uid", uid.as_str());
        let answer = post(address, json::to_string(&review)).map(|review| Arc::new(Answer { uid, review }));
        self.answers.lock().insert(key, answer.clone());
        answer
    }

    /// Whether an answer was wanting since the last time that this was asked.
    pub(crate) fn take_missed(&self) -> bool {
        self.missed.swap(false, Ordering::Relaxed)
    }

    /// Runs `work`, whose calls are really made.
    pub(crate) fn over(&self, line: Line, work: impl FnOnce()) {
        *self.line.lock() = Some(line);
        work();
        *self.line.lock() = None;
    }
}

/// Any other write moves the resourceVersions that a request hands out, which is no reason to ask again.
fn key(webhook: &str, address: &Address, review: &Value) -> Vec<u8> {
    let mut request = review["request"].clone();
    for objects in ["object", "oldObject", "objects[]"] {
        request.each(objects, |object| _ = object.remove_at("metadata.resourceVersion"));
    }
    digest(&SHA256, format!("{webhook} {} {request}", address.url).as_bytes()).as_ref().to_vec()
}
