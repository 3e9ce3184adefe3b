use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::map::MOST_IN_A_LIST;
use super::{Map, Value, json};

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_map_of_any_size_acts_as_a_sorted_one_and_leaves_its_clones_alone(
        edits in prop::collection::vec((0..8, "[a-cé]{0,6}", any::<i64>()), 0..6 * MOST_IN_A_LIST),
    ) {
        let (mut ours, mut standard) = (Map::new(), BTreeMap::new());
        let mut clones = Vec::new();
        for (step, (edit, name, number)) in edits.into_iter().enumerate() {
            match edit {
                0 => prop_assert_eq!(ours.remove(&name), standard.remove(&name)),
                1 => prop_assert_eq!(ours.get_mut(&name).map(Value::take), standard.get_mut(&name).map(Value::take)),
                2 => prop_assert_eq!(ours.place(&name), standard.entry(name).or_default()),
                3 if step % 64 == 0 => {
                    ours.retain(|key, _| key.len() != 2);
                    standard.retain(|key, _| key.len() != 2);
                }
                3 => prop_assert_eq!(ours.get(&name), standard.get(&name)),
                _ => prop_assert_eq!(ours.insert(&name, number.into()), standard.insert(name, number.into())),
            }
            clones.extend((step % 100 == 0).then(|| (ours.clone(), standard.clone())));
        }
        for (ours, standard) in clones.into_iter().chain([(ours, standard)]) {
            prop_assert!(ours.keys().eq(standard.keys()) && ours.values().rev().eq(standard.values().rev()));
            prop_assert_eq!(ours, standard.into_iter().collect::<Map>());
        }
    }
}

#[test]
fn a_literal_is_the_one_that_serde_json_makes() {
    let (name, items) = ("n".to_owned(), vec![Some("a"), None]);
    let ours = json!({"z": [null, -1, 1.0, {}, [], items.len() + 1,], (&name): {"items": items, "b": items.is_empty()}, "a": name});
    let theirs =
        serde_json::json!({"z": [null, -1, 1.0, {}, [], 3], "n": {"items": ["a", null], "b": false}, "a": "n"});
    assert_eq!(format!("{ours:#}"), format!("{theirs:#}"));
    assert_eq!(serde_json::Value::from(&ours), theirs);
    assert_eq!(ours, Value::from(theirs));
}
