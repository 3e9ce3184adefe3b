//! Dependencies point one way. Each list runs from the top down, and an entry may use only those after it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

const CRATES: &[(&str, &str)] = &[
    ("reapply", "harness"),
    ("reapply-scenarios", "scenarios"),
    ("fake-apiserver", "fake-apiserver"),
    ("reapply-generator", "harness/generator"),
    ("reapply-model", "model"),
];

const SERVER: &[&str] = &[
    "server",
    "http",
    "controllers",
    "registry",
    "admission",
    "identity",
    "kinds",
    "crd",
    "webhooks",
    "store",
    "rules",
];

const HARNESS: &[&str] = &[
    "cli",
    "suite",
    "hunt",
    "gitops",
    "check",
    "runner",
    "judge",
    "report",
    "stage",
    "scenario",
    "assert",
    "tool",
    "client",
    "output",
    "error",
    "input",
    "secrets",
    "interrupt",
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The product's code under `path`, by file, without tests and comments.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|name| name.to_string_lossy().ends_with("tests")) {
        return Vec::new();
    } else if let Ok(entries) = path.read_dir() {
        return entries.flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let text = path.extension().filter(|it| *it == "rs").map(|_| fs::read_to_string(path).unwrap()).unwrap_or_default();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    vec![(path.to_owned(), lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))]
}

/// The first name of each path in `a::b` or in `{a::b, c::{d, e}}`, with which `text` starts.
fn first_names(text: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
    }
    let (mut names, mut depth) = (vec![name(text)], 0);
    for (at, letter) in text.char_indices() {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        match (depth, letter) {
            (0, _) => break,
            (1, '{' | ',') => names.push(name(&text[at + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What `code` takes from its crate's root, which is `depth` modules above it.
fn from_root(code: &str, depth: usize) -> Vec<&str> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new("crate::|(?:super::)+").unwrap());
    let rooted =
        PATH.find_iter(code).filter(|path| path.as_str() == "crate::" || path.len() == depth * "super::".len());
    rooted.flat_map(|path| first_names(&code[path.end()..])).collect()
}

fn upward_uses(source: &Path, layers: &[&str]) -> BTreeSet<String> {
    let lib = fs::read_to_string(source.join("lib.rs")).unwrap();
    let exports = Regex::new(r"(?m)^(?:pub(?:\(crate\))? )?use (?:crate::)?(\w+)::([^;]+)").unwrap();
    let exports = exports.captures_iter(&lib).map(|found| found.extract().1);
    let homes: HashMap<_, _> =
        exports.flat_map(|[module, names]| first_names(names).into_iter().map(move |name| (name, module))).collect();
    let rank = |name: &str| layers.iter().position(|layer| layer == homes.get(name).unwrap_or(&name));
    let mut faults = BTreeSet::new();
    for (path, code) in sources(source) {
        let file = path.strip_prefix(source).unwrap();
        let module = file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let depth = file.iter().count() - usize::from(file.ends_with("mod.rs"));
        match rank(module) {
            None if ["lib", "main"].contains(&module) => {}
            None => _ = faults.insert(format!("`{module}` is not listed")),
            Some(own) => {
                let above = from_root(&code, depth).into_iter().filter(|name| rank(name).is_some_and(|it| it < own));
                faults.extend(above.map(|name| format!("{} uses `{name}`, which is above it", file.display())));
            }
        }
    }
    faults
}

#[test]
fn a_module_uses_only_those_below_it() {
    for (folder, list, layers) in [("fake-apiserver/src", "SERVER", SERVER), ("harness/src", "HARNESS", HARNESS)] {
        let faults = Vec::from_iter(upward_uses(&root().join(folder), layers));
        assert!(
            faults.is_empty(),
            "in {folder}:\n  {}\nPut a new module in {list} in {}, after those that use it and before those that it \
             uses, and in docs/architecture.md. If no order fits, move what two modules share into the lower one.",
            faults.join("\n  "),
            file!(),
        );
    }
}

#[test]
fn a_planted_upward_use_is_found() {
    let code = "use crate::{a::{b, c}, d};\nuse super::e;\nfn f() { super::super::g::h(crate::I) }";
    assert_eq!(from_root(code, 2), ["a", "d", "g", "I"]);
    let reversed: Vec<_> = SERVER.iter().rev().copied().filter(|layer| *layer != "crd").collect();
    let faults = upward_uses(&root().join("fake-apiserver/src"), &reversed);
    assert!(
        faults.contains("`crd` is not listed") && faults.contains("registry/mod.rs uses `store`, which is above it")
    );
}

#[test]
fn a_crate_depends_only_on_those_below_it() {
    for (index, (name, folder)) in CRATES.iter().enumerate() {
        let manifest = fs::read_to_string(root().join(folder).join("Cargo.toml")).unwrap();
        let manifest = manifest.split("[dev-dependencies]").next().unwrap();
        for key in manifest.lines().filter_map(|line| line.split([' ', '.']).next()) {
            assert!(!CRATES[..index].iter().any(|(above, _)| *above == key), "{name} depends on {key}");
        }
        assert!(!manifest.contains("path = \".."), "{name} depends on a crate outside the workspace's list");
    }
}

#[test]
fn the_model_does_no_io_and_the_server_has_no_hidden_door() {
    let io = r"std::(fs|process|thread|env)|\b(Tcp|Udp)[A-Z]|(SystemTime|Instant|Utc)::now|async fn|print(ln)?!";
    for (folder, barred) in [("model/src", io), ("fake-apiserver/src", r"doc\(hidden\)")] {
        let barred = Regex::new(barred).unwrap();
        for (path, code) in sources(&root().join(folder)) {
            assert_eq!(barred.find(&code).map(|found| found.as_str()), None, "{}", path.display());
        }
    }
}
