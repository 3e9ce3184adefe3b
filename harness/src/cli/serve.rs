//! `reapply serve`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use fake_apiserver::{Endpoint, Server};
use reapply_model::codec::json;
use reapply_model::schema::Profile;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::supervise::supervise;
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
    /// Call the admission and conversion webhooks that are stored, if they are on loopback
    #[arg(long)]
    webhooks: bool,
    /// Also let in client certificates that an authority in this PEM file has signed
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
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
        let server = builder.controllers(self.controllers).webhooks(self.webhooks).start()?;
        self.load(&server)?;
        // Caught before the kubeconfig tells anyone that the server is there.
        let mut signals =
            Signals::new([SIGINT, SIGTERM, SIGHUP, SIGCHLD]).map_err(Error::io("cannot catch signals"))?;
        let mut endpoint = Endpoint::port(self.port.unwrap_or(0));
        if let Some(path) = &self.client_ca {
            let pem = std::fs::read_to_string(path).map_err(Error::io(format!("cannot read {}", path.display())))?;
            endpoint = endpoint.client_authority(pem);
        }
        let listener = server.listen_on(endpoint)?;
        listener.write_kubeconfig(&self.kubeconfig)?;
        if let Some((program, arguments)) = self.command.split_first() {
            let status = std::path::absolute(&self.kubeconfig).and_then(|kubeconfig| {
                supervise(Command::new(program).args(arguments).env("KUBECONFIG", kubeconfig), &mut signals)
            });
            return status.map_err(Error::io(format_args!("cannot run {}", program.display())));
        }
        note(&format!(
            "Kubernetes {release} is at {}; its kubeconfig is {}",
            listener.url(),
            self.kubeconfig.display()
        ));
        signals.forever().find(|signal| *signal != SIGCHLD);
        Ok(ExitCode::SUCCESS)
    }

    /// All the paths are one load, so that an owner, a namespace or a CRD may stand anywhere in them.
    fn load(&self, server: &Server) -> Result<(), Error> {
        let mut objects = Vec::new();
        for source in self.load.iter().cloned().map(Source::Disk) {
            let read = Manifests::read(&source)?;
            if let Some(problem) = read.documents().find_map(|document| document.problem()) {
                return Err(problem.clone().into());
            }
            if read.objects.is_empty() {
                return Err(source.error("it holds no object").into());
            }
            read.passed_over.iter().for_each(|why| note(&format!("note: passed over {why}")));
            objects.extend(read.objects);
        }
        let lines: String = objects.iter().map(|object| json::to_string(&object.value) + "\n").collect();
        server.load(&lines).map_err(|error| match error {
            fake_apiserver::Error::Manifest { line, message, .. } if let Some(object) = objects.get(line - 1) => {
                object.node.error(message).into()
            }
            other => Error::from(other),
        })?;
        Ok(())
    }
}
