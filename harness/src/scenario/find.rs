//! Telling scenarios from the manifests that lie beside them.

use std::collections::{BTreeMap, BTreeSet};

use super::Scenario;
use crate::input::{InputError, Node, Source, closest};

/// Keys that mark a file as a scenario, even if its `steps` is misspelt.
const MARKS: [&str; 5] = ["steps", "step", "description", "quirks", "requires"];
/// Keys of a step that do so too.
const STEP_MARKS: [&str; 3] = ["assert", "expect", "reports"];

/// The scenarios in these files and folders, sorted by name.
pub(crate) fn find(paths: &[Source]) -> Result<Vec<Scenario>, InputError> {
    let mut found = BTreeMap::<String, Scenario>::new();
    let mut seen = BTreeSet::new();
    for path in paths {
        let documents = if path.is_folder() { in_folder(path)? } else { vec![(path.clone(), path.document()?)] };
        if documents.is_empty() {
            return Err(path.error("no scenario in this folder; a scenario is a YAML file with `steps`"));
        }
        for (file, root) in documents.into_iter().filter(|(file, _)| seen.insert(file.canonical())) {
            let scenario = Scenario::parse(&file, &root)?;
            if let Some(other) = found.get(&scenario.name) {
                let cause = format!("two scenarios are named `{}`; the other is {}", other.name, other.file);
                return Err(scenario.file.error(cause));
            }
            found.insert(scenario.name.clone(), scenario);
        }
    }
    Ok(found.into_values().collect())
}

fn in_folder(folder: &Source) -> Result<Vec<(Source, Node)>, InputError> {
    let mut documents = Vec::new();
    for file in folder.files()?.into_iter().filter(Source::is_yaml) {
        if file.stem() == "scenario" {
            documents.push((file.clone(), file.document()?));
            continue;
        }
        let text = file.text()?;
        if !MARKS.iter().chain(&STEP_MARKS).any(|mark| text.contains(mark)) {
            continue;
        }
        match Node::document(&text, &file.location()) {
            Ok(root) => documents.extend(is_scenario(&root).then_some((file, root))),
            Err(error) => match Node::documents(&text, &file.location()) {
                Ok(roots) if roots.iter().any(is_scenario) => return Err(error),
                Err(_) if text.contains("steps") => return Err(error),
                // A manifest is checked when a step names it.
                _ => {}
            },
        }
    }
    Ok(documents)
}

fn is_scenario(root: &Node) -> bool {
    let has = |key| root.get(key).is_some();
    let is_tool_file = has("name") && has("apply");
    let is_step = |item: &Node| STEP_MARKS.into_iter().any(|key| item.get(key).is_some());
    let has_misspelt_steps = root
        .entries()
        .unwrap_or_default()
        .iter()
        .any(|(key, value)| closest(key, ["steps"]).is_some() && value.one_or_many().iter().any(is_step));
    (MARKS.into_iter().any(has) || has_misspelt_steps) && !has("apiVersion") && !is_tool_file
}
