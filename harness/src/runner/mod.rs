//! Playing scenarios: each with each tool, on a server of its own.

mod expect;
mod faults;
mod freshness;
mod inspect;
mod plan;
mod play;
mod recreation;
mod slips;
pub(crate) mod trial;

pub(crate) use plan::{Case, Plan, Servers};
