//! Figures of `check`, and of a long scenario: whole commands, on files that are written here.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use reapply_model::codec::yaml;
use reapply_model::value::{Map, Value, json};

use crate::servers::{Real, megabytes};
use crate::{Result, median, medians, seconds};

/// One command at two sizes.
struct Load {
    name: &'static str,
    /// The smaller size.
    size: usize,
    /// What `old.yaml` (release 1) and `new.yaml` (release 2) hold, at one place in the file.
    text: fn(usize, u8) -> String,
    arguments: &'static str,
    status: i32,
}

const PLAIN: Load = Load { name: "", size: 2000, text: settings, arguments: "check old.yaml new.yaml", status: 0 };
const LOADS: [Load; 7] = [
    Load { name: "ConfigMaps that change", ..PLAIN },
    Load { name: "Deployments that change", text: workload, ..PLAIN },
    Load { name: "Secrets that never settle", text: secret, status: 1, ..PLAIN },
    Load {
        name: "ConfigMaps that keep a key, with `--out`",
        text: fewer_settings,
        arguments: "check old.yaml new.yaml --installed-with create --out found",
        status: 1,
        ..PLAIN
    },
    Load { name: "CRDs of 10 fields", size: 100, text: |place, release| crd(place, release, [1, 10]), ..PLAIN },
    Load { name: "CRDs of 1,000 fields", size: 10, text: |place, release| crd(place, release, [40, 25]), ..PLAIN },
    Load {
        name: "`same-as-fresh` steps",
        size: 50,
        text: step,
        arguments: "run new.yaml --tool server-side",
        status: 0,
    },
];

fn small(kind: &str, place: usize, content: &str) -> String {
    format!("---\napiVersion: v1\nkind: {kind}\nmetadata: {{name: c{place}}}\n{content}\n")
}

fn settings(place: usize, release: u8) -> String {
    small("ConfigMap", place, &format!("data: {{a: v{release}, b: x}}"))
}

fn fewer_settings(place: usize, release: u8) -> String {
    small("ConfigMap", place, if release == 1 { "data: {a: x, b: x}" } else { "data: {a: x}" })
}

fn secret(place: usize, _: u8) -> String {
    small("Secret", place, "stringData: {a: b}")
}

fn workload(place: usize, release: u8) -> String {
    format!("---\n{}\n", crate::load::deployment(&format!("web-{place}"), release.into()))
}

fn crd(place: usize, release: u8, [groups, fields]: [usize; 2]) -> String {
    let object = |members: Map| json!({"type": "object", "properties": members});
    let field = |group, field| {
        let description = format!("Setting {field} of group {group} in kind {place}, as of release {release}. ");
        (format!("field{field}"), json!({"type": "string", "description": description.repeat(2)}))
    };
    let group = |group| (format!("group{group}"), object((0..fields).map(|it| field(group, it)).collect()));
    let schema = json!({"type": "object", "properties": {"spec": object((0..groups).map(group).collect())}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("k{place}s.example.com")},
        "spec": {"group": "example.com", "scope": "Namespaced",
                 "names": {"kind": format!("K{place}"), "plural": format!("k{place}s")},
                 "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}]},
    });
    format!("---\n{}", yaml::to_string(&crd))
}

fn step(place: usize, _: u8) -> String {
    let head = if place == 0 { "steps:\n" } else { "" };
    let object = crate::load::deployment("web", place as u64).replace('\n', "");
    format!("{head}- apply: {object}\n- assert: {{object: deployment/web, same-as-fresh: true}}\n")
}

impl Load {
    /// The seconds that the command takes in `folder`, and its peak memory.
    fn run(&self, reapply: &Path, folder: &Path) -> Result<[f64; 2]> {
        let (mut command, found, mut peak) = (Command::new(reapply), folder.join("found"), 0.0);
        if found.exists() {
            fs::remove_dir_all(found)?;
        }
        let started = Instant::now();
        let mut child = command.args(self.arguments.split(' ')).current_dir(folder).stdout(Stdio::null()).spawn()?;
        let status = loop {
            peak = megabytes(&child.id().to_string(), "VmHWM:").unwrap_or(peak);
            match child.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        if status.code() != Some(self.status) {
            return Err(format!("{command:?} ended with {status}").into());
        }
        Ok([started.elapsed().as_secs_f64(), peak])
    }
}

pub fn print_growth(reapply: &Path) -> Result<()> {
    let reapply = reapply.canonicalize()?;
    println!("\n| input | sizes | seconds | ratio | peak memory, MB |\n|---|---|---|---|---|");
    for load @ Load { name, size, .. } in &LOADS {
        let (folders, mut peaks) = ([tempfile::tempdir()?, tempfile::tempdir()?], [0.0_f64; 2]);
        for (folder, size) in folders.iter().zip([*size, 10 * size]) {
            for (file, release) in [("old.yaml", 1), ("new.yaml", 2)] {
                let text: String = (0..size).map(|place| (load.text)(place, release)).collect();
                fs::write(folder.path().join(file), text)?;
            }
        }
        let [small, large] = medians(3, |turn| {
            let [seconds, peak] = load.run(&reapply, folders[turn].path())?;
            peaks[turn] = peaks[turn].max(peak);
            Ok(seconds)
        })?;
        let ([low, high], ratio) = (peaks, large / small);
        println!("| {name} | {size}, {} | {small:.2}, {large:.2} | {ratio:.1} | {low:.0}, {high:.0} |", 10 * size);
    }
    Ok(())
}

/// The seconds that an upgrade takes with a real server and kubectl, and with `check`. Both apply on the server's side.
pub fn upgrade(reapply: &Path, folder: &Path) -> Result<[f64; 2]> {
    let files = ["old.yaml", "new.yaml"].map(|file| folder.join(file));
    let mut check = Command::new(reapply);
    check.args(["check", "--tool", "server-side", "--fail-on", "error"]).args(&files);
    let fake = median(5, || seconds(&mut check, 0))?;

    let kubectl = Command::new("dev/scripts/kube-tool").args(["kubectl", "1.34.3"]).output()?.stdout;
    let kubectl = PathBuf::from(String::from_utf8(kubectl)?.trim());
    let (scratch, real) = (tempfile::tempdir()?, Real::start()?);
    let mut total = real.ready_after.as_secs_f64();
    for file in &files {
        // These would have the real server call addresses beyond this machine.
        let calls_out = |object: &Value| {
            ["APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]
                .contains(&object["kind"].as_str().unwrap_or_default())
                || object["spec"]["conversion"]["strategy"] == "Webhook"
        };
        let documents = yaml::documents(&fs::read_to_string(file)?)?;
        let objects: Vec<_> = documents.iter().map(yaml::Node::to_value).filter(|it| !calls_out(it)).collect();
        // No custom resource can be written before its CRD is in effect. The wait for that is not counted.
        let (crds, rest): (Vec<_>, Vec<_>) = objects.iter().partition(|it| it["kind"] == "CustomResourceDefinition");
        for part in [crds, rest] {
            let path = scratch.path().join("part.yaml");
            fs::write(
                &path,
                part.iter().map(|object| format!("---\n{}", yaml::to_string(object))).collect::<String>(),
            )?;
            total += seconds(real.kubectl(&kubectl).args(["apply", "--server-side", "-f"]).arg(&path), 0)?;
            // kubectl fails at once on a CRD that has no conditions yet.
            let wait =
                || seconds(real.kubectl(&kubectl).args(["wait", "--for=condition=established", "crd", "--all"]), 0);
            (0..50).fold(wait(), |waited, _| waited.or_else(|_| wait()))?;
        }
    }
    Ok([total, fake])
}
