//! Sends the same requests to the fake and to a real kube-apiserver, and compares the answers.
//!
//! `docs/differential.md` describes its use, its method and its masks.

mod compare;
mod exchange;
mod fake;
mod mask;
mod real;
pub mod recording;
mod report;
mod round;
mod scripts;
mod sequence;
mod session;
mod shrink;

pub use exchange::{Answer, Exchange, Request};
pub use fake::Fake;
pub use real::Real;
pub use report::Report;
pub use round::Round;
pub use session::{Endpoint, Session};

/// Why a comparison could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, written or understood.
    #[error("{path}: {cause}")]
    File {
        /// The file, with the line if there is one.
        path: String,
        /// What is wrong.
        cause: String,
    },
    /// The real server could not be reached.
    #[error("the real server did not answer: {0:?}")]
    Transport(#[from] reqwest::Error),
    /// The real server closed the connection in mid-request, as it does when it panics.
    #[error("the real server dropped the connection on {0}")]
    Dropped(String),
    /// The options, a request or the state of a server make no sense.
    #[error("{0}")]
    Unusable(String),
}

impl Error {
    pub(crate) fn file(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::File { path: path.display().to_string(), cause: cause.to_string() }
    }
}
