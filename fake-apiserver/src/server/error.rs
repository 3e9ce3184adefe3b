//! What can go wrong in a call to the library.

use std::path::PathBuf;

/// Why a server could not be started, loaded or reached, or why it refused a call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting that cannot be used, such as an unknown release or quirk. The message says what can.
    #[error("{0}")]
    Unknown(String),
    /// The port could not be opened.
    #[error("cannot listen on 127.0.0.1:{port}: {source}")]
    #[non_exhaustive]
    Listen {
        /// The port that was asked for.
        port: u16,
        /// The cause.
        source: std::io::Error,
    },
    /// The kubeconfig could not be written.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Kubeconfig {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
    /// Something else is where the kubeconfig should go.
    #[error("{} exists and was not written by fake-apiserver, so it is left alone; choose another path", path.display())]
    #[non_exhaustive]
    ForeignKubeconfig {
        /// The file.
        path: PathBuf,
    },
    /// A manifest could not be read, or the server refused it.
    #[error("line {line}: {message}")]
    #[non_exhaustive]
    Manifest {
        /// The line of the fault, or of the object that was refused.
        line: usize,
        /// The cause.
        message: String,
    },
    /// The server refused a request.
    #[error("{request}: {code}: {message}")]
    #[non_exhaustive]
    Refused {
        /// Its method and path.
        request: String,
        /// The status code of the answer.
        code: u16,
        /// The server's words.
        message: String,
    },
    /// A snapshot does not fit the server.
    #[error("cannot restore a snapshot of Kubernetes {snapshot} on a server of {server}")]
    #[non_exhaustive]
    OtherRelease {
        /// The server's release.
        server: String,
        /// The snapshot's release.
        snapshot: String,
    },
}

impl Error {
    /// The status code, if this is a refused request.
    pub fn code(&self) -> Option<u16> {
        if let Self::Refused { code, .. } = self { Some(*code) } else { None }
    }
}
