//! Replays Kubernetes apply bugs against any apply tool, offline.
//!
//! A [`Suite`] turns scenarios into `cargo test` cases, one for each scenario and tool. In a test target with
//! `harness = false`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     reapply::Suite::catalogue().tool_named("tests/my-tool.yaml").baseline("tests/baseline.json").main()
//! }
//! ```
//!
//! A tool written in Rust implements [`Tool`], and is passed to [`Suite::tool`].

mod assert;
mod check;
mod cli;
mod client;
mod error;
mod gitops;
mod hunt;
mod input;
mod interrupt;
mod judge;
mod output;
mod report;
mod runner;
mod scenario;
mod secrets;
mod stage;
mod suite;
mod tool;

#[doc(hidden)]
pub use cli::main as command_line;
use error::Error;
pub use suite::Suite;
pub use tool::{Claim, Outcome, Task, Tool, ToolError};
