//! Running Helm and kustomize so that they download nothing, and leave the user's files and cluster alone.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use itertools::Itertools;

use super::environment::Surroundings;
use super::process::{self, Finished};
use super::{ToolError, Workspace};
use crate::output::shell_word;

const TIMEOUT: Duration = Duration::from_secs(300);
/// Nothing can listen on port 0, so whatever a program would fetch fails at once.
pub(super) const NO_NETWORK: &str = "127.0.0.1:0";

/// A program on PATH.
#[derive(Debug, Clone)]
pub(crate) struct Program(String);

/// A home and a working folder for one run of a program.
#[derive(Default)]
pub(crate) struct Scratch(Workspace);

impl Program {
    pub fn find(name: &str) -> Option<Self> {
        process::find(name, None).map(Self)
    }

    /// With no `kubeconfig` it finds no cluster.
    pub fn run(
        &self,
        arguments: &[String],
        scratch: &Scratch,
        kubeconfig: Option<&Path>,
    ) -> Result<Finished, ToolError> {
        let (work, home) = (scratch.0.folder("work")?, scratch.0.folder("home")?);
        let proxies = ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name.to_owned(), format!("http://{NO_NETWORK}")));
        // Helm paces its requests for a server that others share.
        let others = [("GIT_ALLOW_PROTOCOL", "none"), ("HELM_QPS", "10000"), ("HELM_BURST_LIMIT", "10000")];
        let set = proxies.into_iter().chain(others.map(|(name, value)| (name.to_owned(), value.to_owned()))).collect();
        let none = home.join("no-cluster");
        let kubeconfig = kubeconfig.unwrap_or(&none);
        process::run(
            &self.0,
            arguments,
            &Surroundings { work: &work, home: &home, kubeconfig, inherited: &[], set },
            TIMEOUT,
        )
    }
}

impl Scratch {
    /// The path of `name` in the working folder.
    pub fn path(&self, name: &str) -> io::Result<PathBuf> {
        Ok(self.0.folder("work")?.join(name))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<()> {
        let path = self.path(name)?;
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, contents)
    }
}

/// A path as an argument. It starts with `/`, so no program takes it for an option, a URL or a repository's chart.
pub(crate) fn argument(path: &Path) -> io::Result<String> {
    let text = fs::canonicalize(path)?.into_os_string().into_string();
    text.map_err(|_| io::Error::other("its path is not UTF-8"))
}

/// What a program that failed said, without its warnings.
pub(crate) fn complaint(finished: &Finished) -> String {
    let lines: Vec<_> = finished.stderr.lines().filter(|line| !line.trim().is_empty()).collect();
    let start = lines.iter().position(|line| line.to_lowercase().starts_with("error:")).unwrap_or(0);
    let said = lines[start..].iter().filter(|line| !line.starts_with("Use --debug flag")).join("\n");
    if said.is_empty() { format!("it failed with no message ({})", finished.status) } else { said }
}

/// A path as a word of a command that the user is told to run.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shell_word(&if text.starts_with('-') || text.is_empty() { format!("./{text}") } else { text.into_owned() })
}

/// The start of the command that fetches a chart.
pub(crate) fn helm_pull(repository: &str, name: &str, version: &str) -> String {
    let word = |text: &str| shell_word(&text.trim_start_matches('-').replace(char::is_control, " "));
    let chart = match repository.starts_with("oci://") {
        true => word(&format!("{}/{name}", repository.trim_end_matches('/'))),
        false => format!("{} --repo {}", word(name), word(repository)),
    };
    if version.is_empty() {
        format!("helm pull {chart}")
    } else {
        format!("helm pull {chart} --version {}", word(version))
    }
}
