//! The command line.

mod check;
mod envtest;
mod hunt;
mod list;
mod report;
mod run;
mod schema;
mod selection;
mod serve;
mod supervise;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use reapply_model::schema::Profile;

use crate::interrupt;
use crate::output::page::Page;
use crate::output::{self, note, print};

const AFTER_HELP: &str = "\
Examples:
  reapply run                                  Show the known apply bugs; needs nothing installed
  reapply run --tool kubectl                   Replay them against the kubectl on PATH
  reapply check old.yaml new.yaml              Learn whether your upgrade gives new.yaml
  reapply hunt --tool client-side              Search generated upgrades for bugs
  reapply serve --kubeconfig kubeconfig.yaml   Start a throw-away API server

Exit status: 0 if all is as it should be, 1 on a failure or a finding, 2 if it could not run.";

/// Finds where applying a changed Kubernetes manifest leaves the cluster holding something else.
#[derive(Parser)]
#[command(name = "reapply", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Serve(serve::Serve),
    Envtest(envtest::Envtest),
    #[command(hide = true)]
    StandIn(envtest::StandIn),
    Check(Box<check::Check>),
    Hunt(hunt::Hunt),
    List(list::List),
    Report(report::Join),
    Schema(schema::Schema),
    /// Print a shell's completions
    #[command(after_help = "Example:\n  source <(reapply completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// The `reapply` program.
pub fn main() -> ExitCode {
    output::take_over_panics();
    let finished = match Cli::parse().command {
        Command::Run(run) => run.run(),
        Command::Serve(serve) => serve.run(),
        Command::Envtest(envtest) => envtest.run(),
        Command::StandIn(program) => program.run(),
        Command::Check(check) => check.run(),
        Command::Hunt(hunt) => hunt.run(),
        Command::List(list) => list.run(),
        Command::Report(join) => join.run(),
        Command::Schema(schema) => schema.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "reapply", &mut script);
            print(&Page::of(&String::from_utf8_lossy(&script))).map(|()| ExitCode::SUCCESS)
        }
    };
    crate::tool::strays::end();
    // Whatever a command made of an interrupt, it is no verdict.
    if let Some(status) = interrupt::status() {
        note("interrupted; no file was written after that");
        return ExitCode::from(status);
    }
    finished.unwrap_or_else(|error| {
        note(&format!("error: {error}"));
        ExitCode::from(2)
    })
}

/// Reads the argument of `--kubernetes`.
fn profile(release: &str) -> Result<&'static Profile, String> {
    Profile::of(release).map_err(|error| error.to_string())
}
