//! The variables that a program starts with.
//!
//! Every client has its own variable for finding a cluster, so no list of what to withhold could be complete.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

/// What every program inherits: how to find programs and libraries, the locale, and the tuning of Go's runtime.
const INHERITED: [&str; 12] = [
    "PATH",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "TMPDIR",
    "USER",
    "LOGNAME",
    "TZ",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "GOGC",
    "GOMAXPROCS",
];

/// What a program always gets of its own, and a tool file can neither set nor inherit.
pub(super) const OWN: [&str; 2] = ["KUBECONFIG", "HOME"];

/// Where a program runs.
pub(crate) struct Surroundings<'a> {
    pub work: &'a Path,
    pub home: &'a Path,
    pub kubeconfig: &'a Path,
    /// More variables to inherit.
    pub inherited: &'a [String],
    /// Variables to set. They beat inherited ones.
    pub set: Vec<(String, String)>,
}

impl Surroundings<'_> {
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.work);
        // A proxy that the tool file asks for must not come between the tool and the fake.
        let direct = ["NO_PROXY", "no_proxy"];
        command.envs(direct.map(|name| (name, "127.0.0.1,localhost")));
        for name in INHERITED.into_iter().chain(self.inherited.iter().map(String::as_str)) {
            let Some(mut value) = env::var_os(name) else { continue };
            if direct.contains(&name) {
                value.push(",127.0.0.1,localhost");
            }
            command.env(name, value);
        }
        command.envs(self.set.iter().map(|(name, value)| (name, value)));
        command.env("KUBECONFIG", self.kubeconfig).env("HOME", self.home).env("PWD", self.work);
        command
    }
}
