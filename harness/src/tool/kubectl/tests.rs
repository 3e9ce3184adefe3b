//! Odd files, against what the real kubectls made of them. `just record-manifest-files` records the answers.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use reapply_model::schema::Profile;
use reapply_model::value::Value;

use crate::client::Client;
use crate::input::{InputError, Location, Manifests, Reading};
use crate::tool::task::Reachable;
use crate::tool::{Task, Workspace, named};

/// kubectl exits 0 on these, and stores something else than an editor shows. They are refused as input.
const MISREAD: [&str; 4] =
    ["line separator in a literal", "last line of 4096 bytes", "Latin-1 value", "object with items"];

struct InProcess;

impl Reachable for InProcess {
    fn kubeconfig(&self) -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

fn records() -> impl Iterator<Item = (Value, Result<Manifests, InputError>)> {
    include_str!("answers.jsonl").lines().map(|line| {
        let record: Value = serde_json::from_str(line).unwrap();
        let bytes = match record["text"].as_str() {
            Some(text) => text.into(),
            None => BASE64_STANDARD.decode(record["base64"].as_str().unwrap()).unwrap(),
        };
        (record, Manifests::parse("file.yaml", &bytes, &Location::file("file.yaml")))
    })
}

fn data_by_name<'a>(objects: impl IntoIterator<Item = &'a Value>) -> BTreeMap<&'a str, Value> {
    objects
        .into_iter()
        .map(|object| (object["metadata"]["name"].as_str().unwrap_or(""), object["data"].clone()))
        .collect()
}

/// What is stored, and whether the tool failed.
fn apply(tool: &str, manifests: &Manifests) -> (Value, bool) {
    let server = Arc::new(fake_apiserver::Server::builder().start().unwrap());
    let (client, workspace) = (Client::new(server, Profile::latest(), "default"), &Workspace::default());
    let task = Task::new(client, &InProcess, workspace, manifests);
    let outcome = named(tool).unwrap().unwrap().apply(&task).unwrap();
    let stored = task.client.list("/api/v1/namespaces/default/configmaps", &[]).unwrap();
    (data_by_name(&stored).into_iter().collect(), outcome.error.is_some())
}

#[test]
fn the_built_in_tools_read_each_file_as_kubectl_does() {
    let mut differences = Vec::new();
    for (record, read) in records() {
        let name = record["name"].as_str().unwrap();
        for tool in ["client-side", "server-side"] {
            let real = (record[tool]["stored"].clone(), record[tool].get("error").is_some());
            match read.as_ref().map(|manifests| apply(tool, manifests)) {
                Ok(ours) if ours == real && !MISREAD.contains(&name) => {}
                Err(error) if (real.1 || MISREAD.contains(&name)) && error.at.line.is_some() => {}
                ours => differences.push(format!("{name}, {tool}: {ours:?}, but kubectl {real:?}")),
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// The judge can then tell what an older kubectl, which cuts files elsewhere, has dropped.
#[test]
fn whatever_any_kubectl_stores_is_among_the_objects_written() {
    for (record, read) in records() {
        let Ok(manifests) = read else { continue };
        let written = data_by_name(manifests.objects.iter().map(|object| &object.value));
        for client in ["client-side", "1.21", "1.20"] {
            for (name, data) in record[client]["stored"].as_object().unwrap() {
                assert_eq!(written.get(name.as_str()), Some(data), "{}, {client}", record["name"]);
            }
        }
    }
}

#[test]
fn an_object_that_kubectl_drops_is_known_with_its_line() {
    let dropped = |name: &str| -> Vec<_> {
        let manifests = records().find(|(record, _)| record["name"] == name).unwrap().1.unwrap();
        let dropped = manifests.documents().filter(|document| matches!(document.reading, Reading::Dropped(_)));
        dropped.flat_map(|it| &it.objects).map(|object| format!("{} {}", object.id.name, object.node.at)).collect()
    };
    assert_eq!(dropped("object after dots, then a separator"), ["b file.yaml:8"]);
    assert_eq!(dropped("carriage returns alone"), ["b file.yaml:8"]);
    assert_eq!(dropped("JSON stream after a separator"), ["b file.yaml:3"]);
    assert_eq!(dropped("indented object, then another"), ["b file.yaml:7"]);
    assert_eq!(dropped("no separator"), ["a file.yaml:1"]);
    assert_eq!(dropped("object with no items"), ["a file.yaml:1"]);
}

#[test]
fn files_mean_the_same_once_they_are_joined() {
    for (record, read) in records() {
        let Ok(mut manifests) = read else { continue };
        if manifests.documents().all(|document| document.problem().is_none()) {
            manifests.extend(manifests.clone());
            let joined = Manifests::parse("all.yaml", &manifests.joined(), &Location::file("all.yaml")).unwrap();
            let values = |all: &Manifests| all.objects.iter().map(|it| it.value.clone()).collect::<Vec<_>>();
            assert_eq!(values(&joined), values(&manifests), "{}", record["name"]);
            assert!(joined.documents().all(|document| document.problem().is_none()), "{}", record["name"]);
        }
    }
}
