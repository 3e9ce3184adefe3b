//! Why a command could not run.

use std::{fmt, io};

use crate::input::InputError;

/// Any of these makes the exit status 2.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Server(#[from] fake_apiserver::Error),
    #[error(transparent)]
    Interrupted(#[from] crate::interrupt::Interrupted),
    #[error("{0}")]
    Usage(String),
    #[error("{doing}: {source}")]
    Io { doing: String, source: io::Error },
}

impl Error {
    pub fn io(doing: impl fmt::Display) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { doing: doing.to_string(), source }
    }
}
