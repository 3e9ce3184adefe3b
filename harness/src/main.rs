//! The command line.

fn main() -> std::process::ExitCode {
    reapply::command_line()
}
