//! The fake, in this process.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use fake_apiserver::Server;
use reapply_model::value::json;

use crate::exchange::NAMESPACE;
use crate::{Answer, Endpoint, Error, Request, Session};

/// A fake server of its own for one sequence.
pub struct Fake(Server);

impl Fake {
    /// Starts a server of this release.
    pub fn open(release: &str) -> Result<Session, Error> {
        let server = Server::builder().kubernetes(release).start();
        let mut fake = Self(server.map_err(|error| Error::Unusable(error.to_string()))?);
        fake.send(&Request::new("POST", "/api/v1/namespaces", json!({"metadata": {"name": NAMESPACE}})))?;
        Ok(Session::new(fake))
    }
}

impl Endpoint for Fake {
    fn set_clock(&mut self, seconds: i64) {
        self.0.stop_clock(seconds);
    }

    fn pause(&mut self) {
        self.0.advance_clock(1);
    }

    fn send(&mut self, request: &Request) -> Result<Answer, Error> {
        let request = request
            .impersonation()
            .fold(http::Request::builder(), |builder, (name, value)| builder.header(name, value))
            .method(request.method.as_str())
            .uri(&request.url)
            .header("content-type", request.content_type())
            .header("accept", request.accept())
            .header("user-agent", "differential")
            .body(Bytes::from(request.text()))
            .map_err(|error| Error::Unusable(format!("{} {}: {error}", request.method, request.url)))?;
        // A panic is a difference like any other, and worth shrinking.
        let Ok(response) = catch_unwind(AssertUnwindSafe(|| self.0.request(request))) else {
            return Ok(Answer { body: json!({"message": "the fake panicked"}), ..Answer::default() });
        };
        let (head, body) = response.into_parts();
        Ok(Answer::new(head.status.as_u16(), &head.headers, &String::from_utf8_lossy(&body.into_bytes())))
    }
}
