//! A folder to run `reapply` in.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use fake_apiserver::{Listener, Server};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: one, b: two}\n";
pub const FEWER: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: one}\n";
pub const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app.kubernetes.io/name: web}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: 'web:1', args: [a, b], ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]}
        - {name: side, image: 'side:1'}
";
pub const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd]}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}
";
pub const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: demo}\nspec: {size: 1}\n";
pub const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n";

/// `client-side` passes it.
pub const PASSES: &str = "steps:\n  - apply: settings.yaml\n    expect: created\n";
/// `client-side` fails it at step 3.
pub const FAILS: &str =
    "steps:\n  - create: settings.yaml\n  - apply: fewer.yaml\n  - assert: {object: cm/settings, absent: [data.b]}\n";

pub struct Sandbox(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// With the manifests above in it. Its path has a space and an accent.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::Builder::new().prefix("café box").tempdir().unwrap());
        fs::create_dir(sandbox.path(".tmp")).unwrap();
        for (name, text) in [("settings", SETTINGS), ("fewer", FEWER), ("web", WEB), ("crd", CRD), ("widget", WIDGET)] {
            sandbox.write(&format!("{name}.yaml"), text);
        }
        sandbox
    }

    /// With `files` committed to a repository whose origin is `fleet`.
    pub fn committed(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
        for arguments in
            ["init -q -b main .", "remote add origin git@git.example.test:fleet", "add .", "commit -qm one"]
        {
            sandbox.git(arguments);
        }
        sandbox
    }

    /// With a server that listens on loopback, and its kubeconfig in `k`.
    pub fn with_server() -> (Self, Server, Listener) {
        let (sandbox, server) = (Self::new(), Server::start());
        let listener = server.listen(0).unwrap();
        listener.write_kubeconfig(sandbox.path("k")).unwrap();
        (sandbox, server, listener)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.test", "-c", "protocol.file.allow=always"]);
        git.args(arguments.split(' ')).current_dir(self.path("")).env_clear();
        Ran::of(git.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.path(".tmp"))).exits(0).stdout
    }

    /// Writes `tool.yaml`, whose `apply` is a shell script. `$OUT` is the sandbox, and `more` goes on with the file.
    pub fn tool(&self, script: &str, more: &str) -> &Self {
        self.write(
            "tool.yaml",
            format!("name: mine\napply: [sh, -c, {}]\nenv: {{OUT: '{{here}}'}}\n{more}", Value::from(script)),
        )
    }

    /// Makes `name` a program that does nothing. A link, since a file just written may be busy in a forked test.
    pub fn program(&self, name: &str) -> &Self {
        let is_program = |path: &&str| fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
        let idle = ["/usr/bin/true", "/bin/true"].into_iter().find(is_program).unwrap();
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(idle, self.path(name)).unwrap();
        self
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reapply"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
            .env("KUBECONFIG", self.path("no-cluster"))
            .env("TMPDIR", self.path(".tmp"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn reapply(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs one scenario with one tool. Its result is in `out.json`.
    pub fn play(&self, scenario: &str, tool: &str) -> Ran {
        self.write("case.yaml", scenario).reapply(&format!("run case.yaml --tool {tool} --report out.json"))
    }

    /// Each result of a JSON report, as `scenario tool status step`.
    pub fn results(&self, report: &str) -> Vec<String> {
        let line = |result: &Value| {
            let words = ["scenario", "tool", "status"].map(|key| result[key].as_str().unwrap()).join(" ");
            result.get("step").map_or(words.clone(), |step| format!("{words} {step}"))
        };
        self.json(report)["results"].as_array().unwrap().iter().map(line).collect()
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert!(stdout.contains(text) || stderr.contains(text), "no {text:?} in:\n{stdout}\n{stderr}");
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text), "{text:?} is in:\n{}", self.stdout);
        self
    }
}

/// Checks the upgrade from the objects `old` to the objects `new`.
pub fn check(old: &[&str], new: &[&str], flags: &str) -> Ran {
    with_live(old, new, &[], flags)
}

pub fn with_live(old: &[&str], new: &[&str], live: &[&str], flags: &str) -> Ran {
    let sandbox = Sandbox::new();
    for (name, objects) in [("old.yaml", old), ("new.yaml", new), ("live.yaml", live)] {
        sandbox.write(name, objects.join("\n---\n"));
    }
    let live = if live.is_empty() { "" } else { "--live live.yaml" };
    sandbox.reapply(&format!("check old.yaml new.yaml {live} {flags}"))
}

/// Sends `signal`, and gives the exit status that follows.
pub fn end(mut child: Child, signal: Signal) -> Option<i32> {
    kill_process(Pid::from_child(&child), signal).unwrap();
    eventually(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

/// Waits for what another process does.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
