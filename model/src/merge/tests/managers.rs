//! Times, order, the cap, encoding, the scale subresource, and kubectl's special cases.

use super::thing::{Thing, V1};
use crate::Edit;
use crate::facts::LAST_APPLIED;
use crate::merge::{Element, Entry, FieldSet, Managers, Operation, path_to, scale};
use crate::schema::{Profile, Release};
use crate::value::{Value, json};

/// Each entry's manager, and the second of its time.
fn timeline(managers: &Managers) -> Vec<(&str, &str)> {
    managers
        .entries()
        .iter()
        .map(|entry| (entry.manager.as_str(), entry.time.get(17..19).unwrap_or_default()))
        .collect()
}

#[test]
fn a_time_moves_only_when_the_object_changes_and_appliers_come_first() {
    let mut thing = Thing::new();
    thing.update("creator", json!({"text": "x", "flag": true}));
    thing.apply("b", json!({"number": 1}), false).unwrap();
    thing.apply("b", json!({"number": 1, "flag": true}), false).unwrap();
    thing.apply("c", json!({"text": "x"}), false).unwrap();
    thing.update("creator", thing.spec().clone());
    assert_eq!(timeline(&thing.managers), [("c", ""), ("b", "02"), ("creator", "01")]);
    thing.apply("c", json!({"text": "x", "list": ["x"]}), false).unwrap();
    assert_eq!(timeline(&thing.managers), [("b", "02"), ("c", "06"), ("creator", "01")]);
}

#[test]
fn the_oldest_updaters_are_folded_into_ancient_changes() {
    let mut thing = Thing::new();
    let mut spec = json!({});
    for number in 1..=12 {
        spec["map"][format!("k{number}")] = "x".into();
        thing.update(&format!("m{number}"), spec.clone());
    }
    assert_eq!(thing.managers.entries().len(), 10);
    assert_eq!(timeline(&thing.managers)[..2], [("ancient-changes", "03"), ("m4", "04")]);
    let owned = &thing.managers.entries()[0].fields.to_value()["f:spec"]["f:map"];
    assert_eq!(owned, &json!({".": {}, "f:k1": {}, "f:k2": {}, "f:k3": {}}));
}

#[test]
fn an_update_that_cannot_be_tracked_leaves_no_managers() {
    let mut thing = Thing::new();
    thing.apply("a", json!({"text": "x"}), false).unwrap();
    thing.update("b", json!({"text": "x", "items": [{"a": "no key"}]}));
    assert!(thing.managers.is_empty());
}

#[test]
fn live_duplicates_are_one_leaf_that_an_applied_item_replaces() {
    let mut thing = Thing::new();
    thing.update("u", json!({"items": [{"name": "d", "a": "1"}, {"name": "d", "b": "2"}]}));
    let owned = thing.managers.entries()[0].fields.to_value();
    assert_eq!(owned["f:spec"]["f:items"], json!({".": {}, r#"k:{"name":"d"}"#: {}}));
    thing.apply("a", json!({"text": "x"}), false).unwrap();
    assert_eq!(thing.spec().list("items").len(), 2);
    thing.apply("a", json!({"items": [{"name": "d"}]}), true).unwrap();
    assert_eq!(thing.spec(), &json!({"items": [{"name": "d"}]}));
}

#[test]
fn release_21_keeps_the_live_order_and_cannot_track_duplicates() {
    let mut thing = Thing::new();
    thing.release = Release::new(21);
    thing.update("u", json!({"set": ["a", "b"]}));
    thing.apply("a", json!({"set": ["c", "b", "a"]}), false).unwrap();
    assert_eq!(thing.spec(), &json!({"set": ["a", "b", "c"]}));
    thing.update("u", json!({"set": ["a", "a"]}));
    assert!(thing.managers.is_empty());
}

#[test]
fn release_21_gives_the_owner_of_an_empty_map_what_is_later_found_in_it() {
    let mut thing = Thing::new();
    thing.release = Release::new(21);
    thing.apply("a", json!({"map": {}}), false).unwrap();
    thing.update("u", json!({"map": {"k": "x"}}));
    thing.update("u", json!({"map": {"k": "x"}, "text": "x"}));
    assert_eq!(thing.managers.entries()[0].fields.to_value(), json!({"f:spec": {"f:map": {".": {}, "f:k": {}}}}));
}

#[test]
fn unowned_fields_and_managers_of_unknown_versions_are_left_out() {
    let mut thing = Thing::new();
    thing.update("old", json!({"text": "x"}));
    let gone = Entry::new("old", Operation::Update, "merge.example.com/v0", FieldSet::of_fields(["spec", "text"]));
    thing.managers = Managers::new(vec![gone]);
    thing.apply_object("a", thing.object(json!({"text": "z"})).set("status.text", "x").take(), false).unwrap();
    let [only] = thing.managers.entries() else { panic!("{:?}", thing.managers) };
    assert_eq!(only.fields, FieldSet::of_fields(["spec", "text"]));
}

#[test]
fn kubectl_alone_takes_what_client_side_apply_wrote_and_keeps_the_annotation_true() {
    let mut thing = Thing::new();
    let mut object = thing.object(json!({"text": "x", "number": 1}));
    object["metadata"]["annotations"][LAST_APPLIED] = object.to_string().into();
    object["spec"]["number"] = 2.into();
    thing.update_object("client-side", object, None);

    assert_eq!(thing.apply("other", json!({"text": "z"}), false).unwrap_err().code, 409);
    let drifted = thing.apply("kubectl", json!({"text": "z", "number": 3}), false).unwrap_err();
    assert_eq!(
        drifted.message,
        format!(r#"Apply failed with 1 conflict: conflict with "client-side" using {V1}: .spec.number"#)
    );
    thing.apply("kubectl", json!({"text": "z"}), false).unwrap();
    let annotation = &thing.live.as_ref().unwrap()["metadata"]["annotations"][LAST_APPLIED];
    assert_eq!(annotation, &json!(format!("{}\n", thing.object(json!({"text": "z"})))));
}

#[test]
fn entries_are_written_in_the_real_order_and_read_back() {
    let mut thing = Thing::new();
    thing.apply("a", json!({"ports": [{"port": 443}, {"port": 80}], "set": ["<"]}), false).unwrap();
    let mut written = Vec::new();
    thing.managers.write_json(&mut written);
    let expected = concat!(
        r#"[{"manager":"a","operation":"Apply","apiVersion":"merge.example.com/v1","time":"2026-01-01T00:00:01Z","#,
        r#""fieldsType":"FieldsV1","fieldsV1":{"f:spec":{"f:ports":{"#,
        r#""k:{\"port\":80,\"protocol\":\"TCP\"}":{".":{},"f:port":{}},"#,
        r#""k:{\"port\":443,\"protocol\":\"TCP\"}":{".":{},"f:port":{}}},"f:set":{"v:\"\\u003c\"":{}}}}}]"#,
    );
    assert_eq!(String::from_utf8(written).unwrap(), expected);
    let value: Value = serde_json::from_str(expected).unwrap();
    assert_eq!(thing.managers.to_value(), value);
    assert_eq!(Managers::from_value(&value), Some(thing.managers));
}

#[test]
fn a_scale_write_moves_the_count_and_leaves_the_rest() {
    let mut thing = Thing::new();
    thing.apply("a", json!({"number": 1, "text": "x"}), false).unwrap();
    let replicas = |_: &str| Some("spec.number");
    let seen = scale::to_scale(&thing.managers, replicas);
    assert_eq!(seen.entries()[0].fields, FieldSet::of_fields(["spec", "replicas"]));
    assert_eq!(scale::to_parent(&thing.managers, &seen, V1, replicas), thing.managers);

    let scaler = Entry::new("scaler", Operation::Update, "autoscaling/v1", FieldSet::of_fields(["spec", "replicas"]));
    let after = scale::to_parent(&thing.managers, &Managers::new(vec![scaler]), V1, replicas);
    let owners = |name| {
        after
            .owners(&[Element::field("spec"), Element::field(name)])
            .map(|entry| entry.manager.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!([owners("number"), owners("text")], [["scaler"], ["a"]]);
}

#[test]
fn a_place_is_owned_by_keys_and_with_the_atomic_value_around_it() {
    let ty = Profile::latest().type_of("v1", "Pod").unwrap();
    let pod = json!({"spec": {"containers": [{"name": "c", "args": ["x"]}]}});
    let shown =
        |steps: Value| Some(path_to(&ty, &pod, steps.list(""))?.iter().map(Element::to_string).collect::<String>());
    assert_eq!(shown(json!(["spec", "containers", 0, "args", 0])).unwrap(), r#".spec.containers[name="c"].args"#);
    assert_eq!(shown(json!(["spec", "containers", 1])), None);
}
