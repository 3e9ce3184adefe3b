//! What admission and conversion webhooks share: where they are, and their answers. Nothing here opens a connection.

mod address;
mod calls;
mod mutation;
mod uncalled;

pub(crate) use address::Address;
pub(crate) use calls::{Answer, Call, Calls, Line};
pub use mutation::Mutation;
pub(crate) use uncalled::Uncalled;
pub use uncalled::UncalledWebhook;
