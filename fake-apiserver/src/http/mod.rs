//! The wire: routing, negotiation, discovery, OpenAPI, tables and TLS. Only `socket` and `dial` touch the network.

mod answer;
mod body;
mod conversions;
mod dial;
mod documents;
mod endpoint;
mod faults;
mod guard;
mod handler;
mod log;
mod negotiate;
mod options;
mod present;
mod query;
mod rehearsal;
mod requests;
mod route;
mod socket;
mod tls;
mod verbs;
mod watch;

pub use body::Body;
pub use endpoint::Endpoint;
pub use faults::{Fault, Injected};
pub(crate) use handler::{Handler, Sender};
pub(crate) use log::Log;
pub use log::{LoggedRequest, Recording};
pub use requests::Requests;
pub use route::Verb;
pub(crate) use socket::Socket;
