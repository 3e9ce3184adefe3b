//! Files as format 1 first had them. They are never edited: every later version must read them the same way.

use crate::sandbox::{Ran, Sandbox};

#[test]
fn stored_scenarios_and_a_stored_tool_file_give_the_stored_baseline() {
    let (sandbox, stored) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"));
    let run = "run scenarios --tool client-side --tool tool.yaml --kubernetes 1.34 --baseline baseline.json --report";
    Ran::of(sandbox.command(run).arg(sandbox.path("now.json")).current_dir(stored)).exits(0);
    assert_eq!(sandbox.results("now.json"), sandbox.results(&format!("{stored}/baseline.json")));
}
