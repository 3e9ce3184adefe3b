//! `reapply serve`.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use fake_apiserver::Server;
use reapply_model::codec::json;
use reapply_model::schema::Profile;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::{note, profile};
use crate::Error;
use crate::input::{Manifests, Source};

const EXAMPLES: &str = "\
Examples:
  reapply serve --kubeconfig kubeconfig.yaml                      Serve until Ctrl-C
  reapply serve --kubeconfig kubeconfig.yaml --load crds/ -- go test ./...
                                                                  Serve for one command, and exit with its status
  reapply serve --kubeconfig kubeconfig.yaml --controllers -- helm install web ./chart --wait
                                                                  Let rollouts finish";

/// Start a throw-away fake API server on loopback
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Serve {
    /// Where to write the kubeconfig once the server is ready; a file that reapply did not write is never replaced
    #[arg(long, value_name = "FILE")]
    kubeconfig: PathBuf,
    /// The release to copy [default: the newest]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    kubernetes: Option<&'static Profile>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Manifests to create first: a file or a folder
    #[arg(long, value_name = "PATH")]
    load: Vec<PathBuf>,
    /// Collect garbage, empty deleted namespaces, roll out workloads and report their Pods ready
    #[arg(long)]
    controllers: bool,
    /// Turn on a past server fault
    #[arg(long, value_name = "NAME")]
    quirk: Vec<String>,
    /// Run this with KUBECONFIG set, then stop
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Serve {
    pub fn run(self) -> Result<ExitCode, Error> {
        let release = self.kubernetes.unwrap_or_else(Profile::latest).release().to_string();
        let builder =
            self.quirk.iter().fold(Server::builder().kubernetes(&release), |builder, quirk| builder.quirk(quirk));
        let server = builder.controllers(self.controllers).start()?;
        self.load(&server)?;
        // Caught before the kubeconfig tells anyone that the server is there.
        let mut signals =
            Signals::new([SIGINT, SIGTERM, SIGHUP, SIGCHLD]).map_err(Error::io("cannot catch signals"))?;
        let listener = server.listen(self.port.unwrap_or(0))?;
        listener.write_kubeconfig(&self.kubeconfig)?;
        if let Some((program, arguments)) = self.command.split_first() {
            return supervise(Command::new(program).args(arguments), &self.kubeconfig, &mut signals);
        }
        note(&format!(
            "Kubernetes {release} is at {}; its kubeconfig is {}",
            listener.url(),
            self.kubeconfig.display()
        ));
        signals.forever().find(|signal| *signal != SIGCHLD);
        Ok(ExitCode::SUCCESS)
    }

    /// Namespaces and CRDs go first, wherever they are written.
    fn load(&self, server: &Server) -> Result<(), Error> {
        let mut objects = Vec::new();
        for source in self.load.iter().cloned().map(Source::Disk) {
            let read = Manifests::read(&source)?.objects;
            if read.is_empty() {
                return Err(source.location().error("it holds no object").into());
            }
            objects.extend(read);
        }
        objects.sort_by_key(|object| !object.id.is_namespace() && !object.id.is_crd());
        for object in objects {
            server.load(&json::to_string(&object.value)).map_err(|error| match error {
                fake_apiserver::Error::Manifest { message, .. } => object.node.error(message),
                other => object.node.error(other),
            })?;
        }
        Ok(())
    }
}

/// Runs the command to its end, passes signals on to it, and gives its status as a shell would.
fn supervise(command: &mut Command, kubeconfig: &Path, signals: &mut Signals) -> Result<ExitCode, Error> {
    let cannot_run = format!("cannot run {}", command.get_program().display());
    let kubeconfig = std::path::absolute(kubeconfig).map_err(Error::io(&cannot_run))?;
    let mut child = command.env("KUBECONFIG", kubeconfig).spawn().map_err(Error::io(&cannot_run))?;
    // A terminal sends Ctrl-C to the command too, and to many programs a second one means "stop at once".
    let is_in_foreground =
        || rustix::termios::tcgetpgrp(std::io::stdin()).is_ok_and(|group| group == rustix::process::getpgrp());
    loop {
        if let Some(status) = child.try_wait().map_err(Error::io(&cannot_run))? {
            let code = status.code().or(status.signal().map(|signal| 128 + signal));
            return Ok(ExitCode::from(code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1)));
        }
        let to_pass_on =
            signals.wait().filter(|signal| *signal != SIGCHLD && !(*signal == SIGINT && is_in_foreground()));
        for signal in to_pass_on.filter_map(Signal::from_named_raw) {
            // It fails only if the command has just ended.
            let _ = kill_process(Pid::from_child(&child), signal);
        }
    }
}
