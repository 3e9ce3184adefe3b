//! The `reapply` program, as its users meet it.

mod assertions;
mod catalogue;
mod check;
mod clean_up;
mod faults;
mod faulty_files;
mod format_1;
mod gate;
mod hunt;
mod interrupts;
mod kubeconfig;
mod levels;
mod output;
mod reference;
mod reports;
mod sandbox;
mod saved_files;
mod secrets;
mod selectors;
mod serve;
mod server;
mod slips;
mod steps;
mod tool_files;
mod tools;
