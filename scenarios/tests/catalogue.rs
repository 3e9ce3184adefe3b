//! Every scenario with every built-in tool. A failure that `baseline.json` knows must fail at its step.

fn main() -> std::process::ExitCode {
    reapply::Suite::catalogue().main()
}
