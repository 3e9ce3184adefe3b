//! The wire: routing, negotiation, discovery, OpenAPI, tables and TLS. Only `socket` and `tls` touch the network.

mod answer;
mod body;
mod documents;
mod handler;
mod log;
mod negotiate;
mod options;
mod present;
mod query;
mod route;
mod socket;
mod tls;
mod verbs;
mod watch;

pub use body::Body;
pub(crate) use handler::Handler;
pub(crate) use log::Log;
pub use log::LoggedRequest;
pub(crate) use socket::Socket;
