//! Writes the profile of a Kubernetes release from its real kube-apiserver. `docs/profiles.md` gives the format.

mod discovery;
mod elf;
mod objects;
mod openapi;
mod reflection;
mod server;
mod table;
mod types;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use serde_json::Value;

use crate::reflection::Reflection;
use crate::server::Server;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [binary, kubeconfig, profiles] = arguments.as_slice() else {
        eprintln!("usage: profile-gen KUBE_APISERVER KUBECONFIG PROFILES_DIR");
        eprintln!("KUBECONFIG names a fresh server on loopback that runs the binary KUBE_APISERVER.");
        return ExitCode::from(2);
    };
    match generate(binary, kubeconfig, profiles) {
        Ok(folder) => {
            println!("wrote {}", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("profile-gen: {error}");
            ExitCode::from(2)
        }
    }
}

fn generate(binary: &Path, kubeconfig: &Path, profiles: &Path) -> Result<PathBuf> {
    let server = Server::of(kubeconfig).map_err(about(kubeconfig))?;
    let image = fs::read(binary).map_err(about(binary))?;
    let reflection = Reflection::of(&image).map_err(about(binary))?;

    let version = server.get("/version")?;
    let minor: u16 = text(&version["minor"]).parse().map_err(|_| "/version has no plain minor release")?;
    let schemas = openapi::Schemas::fetch(&server)?;
    let kinds = schemas.kinds();
    let types = types::describe(&reflection, &schemas, &kinds, minor)?;
    let documents = discovery::documents(&server)?;
    let resources = discovery::resources(&server, &documents, &kinds)?;
    let objects = objects::initial(&server, &resources, text(&version["buildDate"]))?;

    let folder = profiles.join(format!("1.{minor}"));
    fs::create_dir_all(&folder).map_err(about(&folder))?;
    let files = [
        ("discovery.txt", table::render(&documents)),
        ("kinds.txt", table::render(&kinds)),
        ("objects.txt", table::render(&objects)),
        ("openapi-v2.txt", table::render(&schemas.v2)),
        ("openapi-v3.txt", table::render(&schemas.v3)),
        ("resources.jsonl", resources.iter().map(|resource| format!("{resource}\n")).collect()),
        ("types.txt", table::render(&types)),
    ];
    for (name, content) in files {
        let path = folder.join(name);
        fs::write(&path, content).map_err(about(&path))?;
    }
    list_releases(profiles).map_err(about(profiles))?;
    Ok(folder)
}

/// Rewrites the list of profiles that the library embeds.
fn list_releases(profiles: &Path) -> Result<()> {
    let mut minors = Vec::new();
    for entry in fs::read_dir(profiles)? {
        let name = entry?.file_name();
        minors.extend(name.to_str().and_then(|name| name.strip_prefix("1.")?.parse::<u16>().ok()));
    }
    minors.sort_unstable();
    let minors: Vec<String> = minors.iter().map(u16::to_string).collect();
    Ok(fs::write(profiles.join("releases.rs"), format!("// Written by profile-gen.\nembed![{}]\n", minors.join(", ")))?)
}

fn about<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

/// The text of a string; empty for anything else.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a list; none for anything else.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
