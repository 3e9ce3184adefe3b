//! The choices to make before a port is opened.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use crate::kinds::User;

/// Where [`Server::listen_on`](crate::Server::listen_on) listens, and whom it knows besides the administrator.
#[derive(Clone, derive_more::Debug)]
#[must_use]
#[debug("Endpoint {{ address: {address:?}, .. }}")]
pub struct Endpoint {
    pub(crate) address: SocketAddr,
    pub(super) certificate: Option<(String, String)>,
    pub(super) client_authority: Option<String>,
    pub(super) tokens: Vec<(String, Arc<User>)>,
    pub(super) serves_anonymous: bool,
}

impl Endpoint {
    /// A port on 127.0.0.1, or any free one for 0.
    pub fn port(port: u16) -> Self {
        Self::at((Ipv4Addr::LOCALHOST, port).into())
    }

    /// An address, which must be on loopback.
    pub fn at(address: SocketAddr) -> Self {
        Self { address, certificate: None, client_authority: None, tokens: Vec::new(), serves_anonymous: true }
    }

    /// Serves this certificate `chain` with its private `key`, both in PEM, in place of a throw-away one.
    pub fn certificate(self, chain: impl Into<String>, key: impl Into<String>) -> Self {
        Self { certificate: Some((chain.into(), key.into())), ..self }
    }

    /// Takes client certificates that one of these authorities, in PEM, has signed. The common name is the user, and
    /// each organization a group.
    pub fn client_authority(self, pem: impl Into<String>) -> Self {
        Self { client_authority: Some(pem.into()), ..self }
    }

    /// Takes the bearer `token` for the user of this `name`, `uid` and `groups`.
    pub fn token(mut self, token: impl Into<String>, name: &str, uid: &str, groups: &[&str]) -> Self {
        let user = User { uid: uid.to_owned(), ..User::new(name, groups.iter().copied()) };
        self.tokens.push((token.into(), Arc::new(user.with_implied_group())));
        self
    }

    /// Whether a request with no credentials is `system:anonymous`'s, which is the default, or gets a 401.
    pub fn anonymous(self, served: bool) -> Self {
        Self { serves_anonymous: served, ..self }
    }
}
