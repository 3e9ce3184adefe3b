//! `reapply envtest`, and the two programs that it writes.

mod apiserver;
mod etcd;
mod flags;

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::{ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use reapply_model::schema::Profile;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use self::flags::Flags;
use super::profile;
use crate::Error;
use crate::output::page::Page;
use crate::output::{file, print, shell_word};

const EXAMPLES: &str = "\
Example:
  KUBEBUILDER_ASSETS=$(reapply envtest bin/fake) go test ./...";

/// How each script starts. A file that starts otherwise is never replaced.
const MARK: &str = "#!/bin/sh\n# Written by `reapply envtest`, which overwrites this file.\n";

/// Write a kube-apiserver and an etcd that stand in for envtest's, and print their folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Envtest {
    /// The folder to name in KUBEBUILDER_ASSETS; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The release to copy [default: the newest]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    kubernetes: Option<&'static Profile>,
}

/// What the scripts of `envtest` run
#[derive(clap::Args)]
pub(super) struct StandIn {
    program: Program,
    #[arg(value_parser = profile)]
    release: &'static Profile,
    #[arg(last = true)]
    flags: Vec<OsString>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Program {
    KubeApiserver,
    Etcd,
}

impl Envtest {
    pub fn run(self) -> Result<ExitCode, Error> {
        let own = std::env::current_exe().map_err(Error::io("cannot find this program's own path"))?;
        let own =
            shell_word(own.to_str().ok_or_else(|| Error::Usage(format!("the path {} is not UTF-8", own.display())))?);
        let release = self.kubernetes.unwrap_or_else(Profile::latest).release();
        let folder = std::path::absolute(&self.folder).map_err(file::cannot_write(&self.folder))?;
        let programs = ["kube-apiserver", "etcd"];
        programs.iter().try_for_each(|program| check_replaceable(&folder.join(program)))?;
        for program in programs {
            let path = folder.join(program);
            file::write(&path, &format!("{MARK}exec {own} stand-in {program} {release} -- \"$@\"\n"))?;
            fs::set_permissions(&path, Permissions::from_mode(0o755)).map_err(file::cannot_write(&path))?;
        }
        print(&Page::of(&format!("{}\n", folder.display()))).map(|()| ExitCode::SUCCESS)
    }
}

fn check_replaceable(path: &Path) -> Result<(), Error> {
    file::prepare(path)?;
    let mut start = Vec::new();
    match File::open(path).and_then(|found| found.take(MARK.len() as u64).read_to_end(&mut start)) {
        Ok(_) if start != MARK.as_bytes() => Err(Error::Usage(format!(
            "{} exists and was not written by reapply, so it is left alone; choose another folder",
            path.display()
        ))),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(file::cannot_write(path)(error)),
        _ => Ok(()),
    }
}

impl StandIn {
    pub fn run(self) -> Result<ExitCode, Error> {
        let (flags, release) = (Flags::parse(&self.flags), self.release.release());
        let (help, version) = match self.program {
            Program::KubeApiserver => (apiserver::help(), format!("Kubernetes v{release}, faked by reapply\n")),
            Program::Etcd => (etcd::HELP.to_owned(), "etcd, faked by reapply\n".to_owned()),
        };
        if let Some((_, text)) =
            [("help", &help), ("h", &help), ("version", &version)].iter().find(|(flag, _)| flags.has(flag))
        {
            return print(&Page::of(text)).map(|()| ExitCode::SUCCESS);
        }
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP]).map_err(Error::io("cannot catch signals"))?;
        match self.program {
            // The port closes with the process: a request that waits for a webhook must not hold up the end.
            Program::KubeApiserver => std::mem::forget(apiserver::start(&flags, self.release)?),
            Program::Etcd => etcd::start(&flags)?,
        }
        signals.forever().next();
        Ok(ExitCode::SUCCESS)
    }
}
