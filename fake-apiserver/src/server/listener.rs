//! A server's port, and the kubeconfig that reaches it.

use std::io::{ErrorKind, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Error;
use crate::http::Socket;

/// The first line of a kubeconfig that we may overwrite.
const MARK: &str = "# Written by fake-apiserver, which overwrites this file.\n";

/// A loopback port with TLS and a bearer token. Dropping it closes the port and its connections.
#[derive(derive_more::Debug)]
#[debug("Listener {{ url: {:?}, .. }}", self.url())]
pub struct Listener(pub(super) Socket);

impl Listener {
    /// `https://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("https://{}", self.0.address)
    }

    /// The random bearer token of the administrator.
    pub fn token(&self) -> &str {
        &self.0.token
    }

    /// A kubeconfig with the URL, the certificate authority and the token.
    pub fn kubeconfig(&self) -> String {
        let (url, authority, token) = (self.url(), STANDARD.encode(&self.0.authority), self.token());
        format!(
            "{MARK}apiVersion: v1
kind: Config
clusters:
- name: fake-apiserver
  cluster:
    server: {url}
    certificate-authority-data: {authority}
users:
- name: admin
  user:
    token: \"{token}\"
contexts:
- name: fake-apiserver
  context: {{cluster: fake-apiserver, user: admin, namespace: default}}
current-context: fake-apiserver
"
        )
    }

    /// Writes [`Self::kubeconfig`] atomically, for its owner's eyes only.
    ///
    /// # Errors
    /// If the file cannot be written, or holds something that this function did not write.
    pub fn write_kubeconfig(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let failed = |source| Error::Kubeconfig { path: path.to_owned(), source };
        match std::fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(failed(error)),
            Ok(found)
                if found.is_file()
                    && (found.len() == 0 || std::fs::read(path).map_err(failed)?.starts_with(MARK.as_bytes())) => {}
            Ok(_) => return Err(Error::ForeignKubeconfig { path: path.to_owned() }),
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder).map_err(failed)?;
        let mut file = tempfile::NamedTempFile::new_in(folder).map_err(failed)?;
        file.write_all(self.kubeconfig().as_bytes()).map_err(failed)?;
        file.persist(path).map(drop).map_err(|error| failed(error.error))
    }
}
