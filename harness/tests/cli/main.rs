//! The `reapply` program, as its users meet it.

mod assertions;
mod catalogue;
mod faulty_files;
mod gate;
mod reports;
mod sandbox;
mod saved_files;
mod serve;
mod server;
mod steps;
mod tools;
