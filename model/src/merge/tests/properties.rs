//! Laws that hold for any input, tried on seeded random ones.

use std::collections::BTreeSet;

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::thing::Thing;
use crate::Edit;
use crate::merge::{Element, FieldSet, json_patch, merge_patch, strategic};
use crate::schema::Profile;
use crate::value::{Value, json};

fn letter() -> impl Strategy<Value = &'static str> {
    select(&["a", "b", "c"][..])
}

fn letters() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(&["a", "b", "c", "d"][..], 1..=4).prop_shuffle()
}

fn named_items() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    (letters(), vec(letter(), 4)).prop_map(|(names, values)| names.into_iter().zip(values).collect())
}

fn spec() -> impl Strategy<Value = Value> {
    let keys = subsequence(&["text", "set", "map", "items"][..], 1..=4);
    (keys, letter(), letters(), btree_map(letter(), letter(), 1..3), named_items()).prop_map(
        |(keys, text, set, map, items)| {
            let items: Vec<_> = items.into_iter().map(|(name, a)| json!({"name": name, "a": a})).collect();
            let all = json!({"text": text, "set": set, "map": map, "items": items});
            keys.into_iter().map(|key| (key, all[key].clone())).collect()
        },
    )
}

fn pod() -> impl Strategy<Value = Value> {
    (named_items(), letters(), btree_map(letter(), letter(), 0..3)).prop_map(|(containers, mut finalizers, labels)| {
        // kubectl's patch misses a change of order that happens to sort a list of scalars.
        finalizers.sort_unstable();
        let containers: Vec<_> =
            containers.into_iter().map(|(name, image)| json!({"name": name, "image": image})).collect();
        json!({"metadata": {"finalizers": finalizers, "labels": labels}, "spec": {"containers": containers}})
    })
}

/// Any JSON, rich in the words that patches give a meaning to.
fn noise() -> impl Strategy<Value = Value> {
    const WORDS: &[&str] = &[
        "name",
        "containers",
        "$patch",
        "delete",
        "replace",
        "$retainKeys",
        "$setElementOrder/containers",
        "$deleteFromPrimitiveList/containers",
        "op",
        "path",
        "from",
        "move",
        "/spec/containers/-1",
        "/spec",
    ];
    let leaf = prop_oneof![Just(Value::Null), Just(json!(1)), select(WORDS).prop_map(Value::from)];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map(select(WORDS), inner, 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn paths() -> impl Strategy<Value = BTreeSet<Vec<Element>>> {
    let element =
        prop_oneof![letter().prop_map(Element::field), letter().prop_map(|text| Element::Value((&json!(text)).into()))];
    btree_set(vec(element, 1..4), 0..12)
}

fn set_of<'a>(paths: impl IntoIterator<Item = &'a Vec<Element>>) -> FieldSet {
    paths.into_iter().fold(FieldSet::default(), |all, path| all.union(&FieldSet::of(path)))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn field_sets_are_sets(left in paths(), right in paths()) {
        let (ours, theirs) = (set_of(&left), set_of(&right));
        prop_assert_eq!(&ours.paths().into_iter().collect::<BTreeSet<_>>(), &left);
        prop_assert_eq!(ours.intersection(&theirs), set_of(left.intersection(&right)));
        prop_assert_eq!(ours.difference(&theirs), set_of(left.difference(&right)));
        prop_assert_eq!(ours.is_subset(&theirs), left.is_subset(&right));
        prop_assert_eq!(ours.outside(&theirs), set_of(left.iter().filter(|path| !right.iter().any(|root| path.starts_with(root)))));
        prop_assert_eq!(FieldSet::from_value(&ours.to_value()), Some(ours));
    }

    #[test]
    fn a_lone_applier_gets_exactly_what_it_applied_last(specs in vec(spec(), 1..4)) {
        let mut thing = Thing::new();
        for spec in specs {
            thing.apply("a", spec.clone(), false).unwrap();
            prop_assert_eq!(thing.spec(), &spec);
        }
    }

    #[test]
    fn applying_again_changes_nothing_and_never_conflicts(writes in vec((letter(), spec()), 1..5)) {
        let mut thing = Thing::new();
        for (manager, spec) in writes {
            thing.apply(manager, spec.clone(), true).unwrap();
            let before = thing.clone();
            thing.apply(manager, spec, false).unwrap();
            prop_assert_eq!((&thing.live, &thing.managers), (&before.live, &before.managers));
        }
    }

    #[test]
    fn a_two_way_patch_leads_to_its_target(from in pod(), to in pod()) {
        let ty = Profile::latest().type_of("v1", "Pod").unwrap();
        let mut merged = from.clone();
        merge_patch::apply(&mut merged, merge_patch::two_way(&from, &to).unwrap());
        prop_assert_eq!(&merged, &to);
        prop_assert_eq!(strategic::apply(&ty, from.clone(), strategic::two_way(&ty, &from, &to).unwrap()), Ok(to));
    }

    #[test]
    fn a_three_way_patch_places_the_applied_items_and_spares_the_unknown(last in pod(), applied in pod(), live in pod()) {
        let ty = Profile::latest().type_of("v1", "Pod").unwrap();
        let patch = strategic::three_way(&ty, Some(&last), &applied, &live).unwrap();
        let result = strategic::apply(&ty, live.clone(), patch).unwrap();
        let named_in = |pod: &Value, item: &Value| pod.list("spec.containers").iter().any(|other| other["name"] == item["name"]);
        let (ours, theirs): (Vec<_>, Vec<_>) = result.list("spec.containers").iter().cloned().partition(|item| named_in(&applied, item));
        prop_assert_eq!(ours, applied.list("spec.containers"));
        let unknown = live.list("spec.containers").iter().filter(|item| !named_in(&last, item) && !named_in(&applied, item));
        prop_assert_eq!(theirs, unknown.cloned().collect::<Vec<_>>());
    }

    #[test]
    fn noise_as_a_patch_gives_an_object_or_a_refusal(mut live in pod(), noise in noise()) {
        let ty = Profile::latest().type_of("v1", "Pod").unwrap();
        let patched = strategic::apply(&ty, live.clone(), json!({"spec": noise}));
        prop_assert!(patched.map_or_else(|error| error.status().code >= 400, |pod| pod["metadata"] == live["metadata"]));
        let refusal = json_patch::apply(&mut live, noise.to_string().as_bytes(), true).err();
        prop_assert!(refusal.is_none_or(|status| [400, 422].contains(&status.code)));
    }
}
