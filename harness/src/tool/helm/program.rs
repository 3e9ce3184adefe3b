//! The `helm` on PATH.

use std::sync::LazyLock;

use crate::tool::ToolError;
use crate::tool::offline::{Program, Scratch, complaint};

static INSTALLED: LazyLock<Result<Installed, String>> = LazyLock::new(find);

pub(super) struct Installed {
    pub program: Program,
    /// Such as `v3.19.0+g3d8990f`.
    pub version: String,
}

impl Installed {
    pub fn get() -> Result<&'static Self, ToolError> {
        INSTALLED.as_ref().map_err(|why| ToolError::Unavailable(why.clone()))
    }

    pub fn is_helm_3(&self) -> bool {
        self.version.starts_with("v3.")
    }
}

fn find() -> Result<Installed, String> {
    let program = Program::find("helm").ok_or("the program `helm` is not found on PATH; install Helm 3 or 4")?;
    let asked = program.run(&["version", "--short"].map(str::to_owned), &Scratch::default(), None);
    let finished = asked.map_err(|error| format!("`helm version` failed: {error}"))?;
    let version = finished.stdout.lines().next().unwrap_or_default().trim().to_owned();
    if version.starts_with("Client:") {
        Err(format!("the `helm` on PATH is Helm 2 ({version}); install Helm 3 or 4"))
    } else if !finished.status.success() {
        Err(format!("`helm version` failed: {}", complaint(&finished)))
    } else {
        Ok(Installed { program, version })
    }
}

/// The server's warnings, out of Helm's log.
pub(super) fn warnings(log: &str) -> impl Iterator<Item = String> {
    log.lines().filter_map(|line| match line.find("\"Warning: ") {
        Some(start) => {
            let quoted = serde_json::Deserializer::from_str(&line[start..]).into_iter::<String>().next()?.ok()?;
            Some(quoted.strip_prefix("Warning: ")?.to_owned())
        }
        None => Some(line.split_once(" warnings.go:")?.1.split_once("] ")?.1.to_owned()),
    })
}

#[test]
fn only_the_servers_warnings_are_taken_from_the_log() {
    let log = r#"I1229 13:39:54.1 7 warnings.go:110] "Warning: unknown field \"spec.a\""
W1229 13:39:54.1 7 warnings.go:70] spec.b is deprecated
WARNING: This chart is deprecated"#;
    assert_eq!(warnings(log).collect::<Vec<_>>(), ["unknown field \"spec.a\"", "spec.b is deprecated"]);
}
