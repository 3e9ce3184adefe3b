//! The two servers, as processes.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use reapply_model::Edit;
use reapply_model::codec::yaml;
use tempfile::TempDir;

use crate::Result;

#[derive(Clone)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
}

impl Endpoint {
    fn from_kubeconfig(path: &Path) -> Result<Self> {
        let config = yaml::parse(&std::fs::read(path)?)?.value;
        let (url, token) = (config["clusters"][0].text("cluster.server"), config["users"][0].text("user.token"));
        Ok(Self { url: url.to_owned(), token: token.to_owned() })
    }
}

pub struct Fake {
    child: Child,
    pub endpoint: Endpoint,
    /// From exec until it has answered a read of the `default` namespace over TLS.
    pub ready_after: Duration,
}

impl Fake {
    pub fn start(reapply: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let kubeconfig = folder.path().join("kubeconfig");
        let client = reqwest::blocking::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build()?;
        let started = Instant::now();
        let mut serve = Command::new(reapply);
        let mut child = serve
            .args(["serve", "--kubeconfig"])
            .arg(&kubeconfig)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        while !kubeconfig.exists() && child.try_wait()?.is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        let mut fake = Self { child, endpoint: Endpoint::from_kubeconfig(&kubeconfig)?, ready_after: Duration::ZERO };
        let Endpoint { url, token } = &fake.endpoint;
        client.get(format!("{url}/api/v1/namespaces/default")).bearer_auth(token).send()?.error_for_status()?;
        fake.ready_after = started.elapsed();
        Ok(fake)
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        resident_megabytes(&self.child.id().to_string())
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Real {
    folder: TempDir,
    pub endpoint: Endpoint,
    /// From etcd's exec until the API server has answered a read of the `default` namespace.
    pub ready_after: Duration,
}

impl Real {
    pub fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let status = Command::new("dev/scripts/real-apiserver")
            .args(["up", "1.34.3"])
            .arg(folder.path())
            .stdout(Stdio::null())
            .status()?;
        if !status.success() {
            return Err("the real server did not start".into());
        }
        // The script installs programs and makes a key first, which should not count against the real server.
        let ready_after = folder.path().join("etcd.pid").metadata()?.modified()?.elapsed()?;
        Ok(Self { endpoint: Endpoint::from_kubeconfig(&folder.path().join("kubeconfig"))?, folder, ready_after })
    }

    /// Runs the real kubectl, with a home of its own.
    pub fn kubectl(&self, program: &Path) -> Command {
        let mut kubectl = Command::new(program);
        kubectl.env_clear().env("HOME", self.folder.path()).env("KUBECONFIG", self.folder.path().join("kubeconfig"));
        kubectl
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        let of = |file: &str| resident_megabytes(std::fs::read_to_string(self.folder.path().join(file))?.trim());
        Ok(of("apiserver.pid")? + of("etcd.pid")?)
    }
}

impl Drop for Real {
    fn drop(&mut self) {
        _ = Command::new("dev/scripts/real-apiserver").arg("down").arg(self.folder.path()).status();
    }
}

pub fn resident_megabytes(pid: &str) -> Result<f64> {
    megabytes(pid, "VmRSS:")
}

/// The line of a process's status that starts with `label`.
pub fn megabytes(pid: &str, label: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(label)).ok_or("no such line")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}
