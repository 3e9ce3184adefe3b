//! `kube-apply FOLDER`: applies the manifests in a folder server-side, the way most programs over the kube crate do.
//!
//! It asks discovery for each object's kind, forces conflicts, and neither prunes nor tries anything twice.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kube::api::{DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::discovery::{self, Scope};
use kube::{Api, Client, ResourceExt};
use serde_json::Value;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = match Vec::from_iter(std::env::args_os().skip(1)).as_slice() {
        [flag] if flag == "--version" => {
            println!("kube-apply {} over kube 5", env!("CARGO_PKG_VERSION"));
            Ok(())
        }
        [folder] => apply_folder(Path::new(folder)).await,
        _ => Err("usage: kube-apply FOLDER".into()),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

async fn apply_folder(folder: &Path) -> Outcome {
    let client = Client::try_default().await?;
    let about = |path: &Path, error: &dyn std::error::Error| format!("{}: {error}", path.display());
    for file in files(folder).map_err(|error| about(folder, &error))? {
        apply_file(&client, &file).await.map_err(|error| about(&file, &*error))?;
    }
    Ok(())
}

fn files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if path.metadata()?.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let nested = path.read_dir()?.map(|entry| files(&entry?.path())).collect::<Result<Vec<_>, _>>()?;
    let mut files = nested.concat();
    files.retain(|file| file.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "json"));
    files.sort();
    Ok(files)
}

async fn apply_file(client: &Client, file: &Path) -> Outcome {
    for document in serde_saphyr::from_multiple::<Value>(&std::fs::read_to_string(file)?)? {
        let items = document["items"].as_array().filter(|_| document["kind"] == "List");
        for manifest in items.map_or(std::slice::from_ref(&document), Vec::as_slice) {
            apply(client, manifest).await?;
        }
    }
    Ok(())
}

async fn apply(client: &Client, manifest: &Value) -> Outcome {
    let object: DynamicObject = serde_json::from_value(manifest.clone())?;
    let kind = GroupVersionKind::try_from(object.types.as_ref().ok_or("an object has no apiVersion and kind")?)?;
    let (resource, capabilities) = discovery::pinned_kind(client, &kind).await?;
    let api: Api<DynamicObject> = match (capabilities.scope, object.namespace()) {
        (Scope::Cluster, _) => Api::all_with(client.clone(), &resource),
        (Scope::Namespaced, Some(namespace)) => Api::namespaced_with(client.clone(), &namespace, &resource),
        (Scope::Namespaced, None) => Api::default_namespaced_with(client.clone(), &resource),
    };
    let name = object.name_any();
    api.patch(&name, &PatchParams::apply("kube-apply").force(), &Patch::Apply(manifest)).await?;
    println!("{}/{name} applied", kind.kind.to_lowercase());
    Ok(())
}
