//! Holds the field paths in the rules against the profiles. A misspelt one would read as a missing field, silently.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use regex::Regex;

use super::kind::Generation;
use super::{Subresource, built_in};
use crate::schema::{Profile, Resource, Shape, Type};

/// Names that messages, selectors or finalizers have, and no object.
const NO_FIELDS: [&str; 9] = [
    "cephFS",
    "downwarAPI",
    "foregroundDeletion",
    "matchResouces",
    "persistentvolumesource",
    "spec.host",
    "status.successful",
    "storageOS",
    "uID",
];

/// The fields of an AdmissionReview and of its JSON patch, which no server serves.
const OF_A_REVIEW: [&str; 11] = [
    "dryRun",
    "oldObject",
    "op",
    "patch",
    "patchType",
    "requestKind",
    "requestResource",
    "requestSubResource",
    "response",
    "subResource",
    "warnings",
];

fn served() -> impl Iterator<Item = (&'static Resource, Type)> {
    Profile::all().iter().flat_map(|profile| {
        profile.resources().iter().filter_map(|it| Some((it, profile.type_of(&it.api_version(), &it.kind)?)))
    })
}

#[test]
fn every_path_in_a_description_is_in_a_version_of_its_kind() {
    let mut found = HashMap::<_, bool>::new();
    for (resource, ty) in served() {
        let kind = built_in(&resource.group, &resource.kind);
        let raising = if let Generation::Of(paths) = kind.strategy.generation { paths } else { &[] };
        let kept = if Subresource::Status.is_of(resource) { kind.strategy.status_keeps } else { &[] };
        let printed = kind.columns.iter().filter_map(|column| column.path());
        for path in [raising, kept, kind.selectable, kind.pod_template.as_slice()].concat().into_iter().chain(printed) {
            *found.entry((&resource.kind, path)).or_default() |= has(&ty, path);
        }
    }
    assert!(found.len() > 200);
    found.retain(|_, exists| !*exists);
    assert!(found.is_empty(), "in no profile: {:?}", found.keys());
}

/// The last name may be a key of a map, as `storage` is in `resources.requests.storage`.
fn has(ty: &Type, path: &str) -> bool {
    let is_map = |(parent, _)| ty.at(parent).is_some_and(|node| matches!(node.shape, Shape::Map(_)));
    ty.at(path).is_some() || path.rsplit_once('.').is_some_and(is_map)
}

/// Every struct that a served kind can hold.
fn structs() -> Vec<Type> {
    let (mut pending, mut seen, mut found) =
        (served().map(|(_, ty)| ty).collect::<Vec<_>>(), HashSet::new(), Vec::new());
    while let Some(ty) = pending.pop() {
        match &ty.shape {
            Shape::List(list) => pending.push(list.items.clone()),
            Shape::Map(map) => pending.push(map.values.clone()),
            Shape::Struct(declared) if seen.insert(std::ptr::from_ref(declared)) => {
                pending.extend(declared.fields().iter().map(|field| field.ty.clone()));
                found.push(ty.clone());
            }
            _ => {}
        }
    }
    found
}

/// The paths in `source` that lead nowhere from any of `structs`. A path is a text that is given to a cursor, starts a
/// row of a table, starts at the top of an object, or is in camel case. The names that errors report are no paths.
fn unknown_paths(source: &str, structs: &[Type]) -> Vec<String> {
    const PATH: &str = r"([a-z]\w*(?:\[\])?(?:\.\w+(?:\[\])?)*)";
    const CURSORS: &str =
        "at|at_as|at_mut|present|forbid|has|text|int|flag|list|list_mut|set|fill|fill_zero|each|place|remove_at";
    let places = [
        format!(r#"(?:\.(?:{CURSORS})\(|[\w\])]\[|copy_from\([^")]*)"{PATH}""#),
        format!(r#"\(\s*"{PATH}",\s*(?:&\[|[A-Z][A-Z_]+\))"#),
        r#""((?:spec|status|metadata)\.[\w.\[\]]+|[a-z]+[A-Z][\w.\[\]]*)""#.to_owned(),
    ];
    let no_paths = Regex::new(r#"(at_as\([^,]*),\s*"[^"]*"|Called\("\w+"\)|"[\w.]+\.k8s\.io"|//.*"#).unwrap();
    let code = no_paths.replace_all(source.split("#[cfg(test)]\nmod tests {").next().unwrap(), "$1");
    let places = Regex::new(&places.join("|")).unwrap();
    let paths = places.captures_iter(&code).map(|found| found.extract::<1>().1[0]);
    paths
        .filter(|path| !NO_FIELDS.contains(path) && !OF_A_REVIEW.contains(path))
        .filter(|path| !structs.iter().any(|ty| has(ty, path)))
        .map(str::to_owned)
        .collect()
}

fn unknown_under(path: &Path, structs: &[Type]) -> Vec<String> {
    if let Ok(entries) = path.read_dir() {
        let files = entries.map(|entry| entry.unwrap().path()).filter(|file| !file.ends_with("tests.rs"));
        return files.flat_map(|file| unknown_under(&file, structs)).collect();
    }
    let unknown = unknown_paths(&std::fs::read_to_string(path).unwrap(), structs);
    unknown.into_iter().map(|field| format!("{}: {field}", path.display())).collect()
}

#[test]
fn every_path_in_a_rule_is_in_a_profile() {
    let structs = structs();
    let unknown = ["src/admission", "src/kinds", "src/rules"].map(|folder| unknown_under(folder.as_ref(), &structs));
    assert_eq!(unknown.concat(), [""; 0]);
}

#[test]
fn a_misspelt_path_is_found() {
    let planted = include_str!("workloads/deployment.rs")
        .replace(r#"("replicas", &["#, r#"("replica", &["#)
        .replace("\"spec.minReadySeconds\"", "\"status.minReadySeconds\"")
        .replace("\"collisionCount\"", "\"colisionCount\"");
    assert_eq!(unknown_paths(&planted, &structs()), ["replica", "colisionCount", "status.minReadySeconds"]);
}
