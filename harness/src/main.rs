//! The command line.

/// The server is mostly small maps and strings, which this makes and frees much faster than the system's does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    reapply::command_line()
}
