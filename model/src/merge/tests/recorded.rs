//! Runs the recordings that hold the real server's and the real kubectl's answers.

use std::fs;
use std::path::Path;

use super::thing::Thing;
use crate::Edit;
use crate::codec::{typed, yaml};
use crate::merge::strategic;
use crate::schema::Profile;
use crate::value::{Map, Value, json};

/// Every recording in `folder`, by its file and name.
fn recordings(folder: &str) -> Vec<(String, Value)> {
    let mut recordings = Vec::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/merge/tests").join(folder)).unwrap() {
        let file = file.unwrap();
        let Value::Object(named) = yaml::parse(&fs::read(file.path()).unwrap()).unwrap().value else {
            panic!("{file:?}")
        };
        recordings.extend(
            named.into_iter().map(|(name, recording)| (format!("{}: {name}", file.file_name().display()), recording)),
        );
    }
    assert!(!recordings.is_empty());
    recordings
}

#[test]
fn writes_end_in_the_real_object_and_owners() {
    for (name, recording) in recordings("apply") {
        let mut thing = Thing::new();
        for step in recording.list("steps") {
            thing.api_version = format!("merge.example.com/{}", step["version"].as_str().unwrap_or("v1"));
            let spec = step["spec"].clone();
            if let Some(manager) = step["update"].as_str() {
                thing.update_object(manager, thing.object(spec), step.get("managedFields"));
            } else {
                let refusal = thing.apply(step.text("apply"), spec, step.flag("force")).err();
                assert_eq!(refusal.as_ref().map(|status| status.message.as_str()), step["refused"].as_str(), "{name}");
            }
        }
        let owners = thing.managers.entries().iter().map(|entry| {
            let version = entry.api_version.rsplit('/').next().unwrap();
            (format!("{} {} {version}", entry.manager, entry.operation.name()), entry.fields.to_value())
        });
        assert_eq!(thing.spec(), &recording["spec"], "{name}");
        assert_eq!(Value::Object(owners.collect()), recording["owners"], "{name}");
    }
}

/// The `PodTemplate`, or the patch of one, that a recording's short form stands for.
fn pod_template(short: &Value) -> Value {
    let mut object = json!({});
    for (key, value) in short.as_object().into_iter().flat_map(Map::iter) {
        let holder = if key.ends_with("finalizers") { "metadata" } else { "template.spec" };
        object.place(holder)[key] = value.clone();
    }
    object
}

#[test]
fn patches_are_those_of_kubectl_and_have_the_real_result() {
    let ty = Profile::latest().type_of("v1", "PodTemplate").unwrap();
    let whole = |short: &Value| pod_template(short).set("metadata.name", "pods").take();
    let stored = |object: Value| {
        let mut object = typed::from_value(&ty, object).unwrap().value;
        typed::as_stored(&ty, &mut object);
        object
    };
    for (name, recording) in recordings("kubectl") {
        let (last, live) = (recording.get("last").map(whole), whole(&recording["live"]));
        let patch = strategic::three_way(&ty, last.as_ref(), &whole(&recording["applied"]), &live).ok();
        assert_eq!(patch, recording.get("patch").map(pod_template), "{name}");
        let Some(patch) = patch else { continue };
        let result = strategic::apply(&ty, live, patch).map(stored).map_err(|error| error.to_string());
        let real =
            recording.get("result").map(|result| stored(whole(result))).ok_or(recording.text("refused").to_owned());
        assert_eq!(result, real, "{name}");
    }
}
