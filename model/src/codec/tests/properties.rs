//! Laws that hold for any input. The seed is fixed, so a failure repeats.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::type_named;
use crate::codec::{Quantity, json, protobuf, typed, yaml};
use crate::value::Value;

fn text() -> impl Strategy<Value = String> {
    prop_oneof!["[ -~]{0,6}", "[a \n\t:#'\"\\\\é😀-]{0,8}", "[0-9.ex_:+-]{1,5}", "([a-z:]{1,9} {1,2}){15}z"]
}

fn value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_filter_map("not finite", json::rewritten),
        text().prop_map(Value::from),
    ];
    // Like the real server, the writer leaves the merge key unquoted.
    let key = || text().prop_filter("the merge key", |key| key != "<<");
    scalar.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map(key(), inner, 0..4).prop_map(Value::from_iter)
        ]
    })
}

const QUANTITY: &str = "-?[0-9]{1,7}(\\.[0-9]{1,5})?(n|u|m|k|M|Ki|Mi|Gi|e-?[0-9])?";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn json_reads_back_here_and_in_serde(value in value()) {
        let text = json::to_string(&value);
        prop_assert_eq!(&json::parse(text.as_bytes())?, &value);
        prop_assert_eq!(json::to_string(&serde_json::from_str(&text)?), text);
    }

    #[test]
    fn json_is_refused_when_serde_refuses_it(text in "[\\[\\]{},:\"01.a -]{0,8}") {
        prop_assert_eq!(json::check(text.as_bytes()).is_ok(), serde_json::from_str::<Value>(&text).is_ok());
    }

    #[test]
    fn yaml_reads_back(value in value()) {
        prop_assert_eq!(yaml::parse(yaml::to_string(&value).as_bytes())?.value, value);
    }

    #[test]
    fn json_shaped_yaml_reads_the_same_on_both_paths(value in value()) {
        let text = format!(r#"{{"a": 1, "a": [{}, 1.0, 1e3]}}"#, json::to_string(&value));
        prop_assert_eq!(yaml::parse(text.as_bytes())?, yaml::parse(format!("{text} # no longer JSON").as_bytes())?);
    }

    #[test]
    fn a_quantity_keeps_its_value_and_then_its_spelling(text in QUANTITY) {
        let quantity = Quantity::parse(&text)?;
        prop_assert_eq!(Quantity::respell(&text)?.unwrap_or(text), quantity.to_string());
        let again = Quantity::parse(&quantity.to_string())?;
        prop_assert_eq!(again.to_string(), quantity.to_string());
        prop_assert_eq!(again, quantity);
    }

    #[test]
    fn quantities_add_and_compare_as_integers_do(a in any::<i32>(), b in any::<i32>()) {
        let (kilo, milli) = (Quantity::parse(&format!("{a}k"))?, Quantity::parse(&format!("{b}m"))?);
        let (a, b) = (i64::from(a) * 1_000_000, i64::from(b));
        prop_assert_eq!(kilo.cmp(&milli), a.cmp(&b));
        prop_assert_eq!((kilo + milli).milli(), a + b);
    }

    #[test]
    fn a_decoded_message_is_settled(fields in vec((1_u8..13, vec(0_u8..0x14, 0..3)), 0..6)) {
        let ty = type_named("v1 Pod");
        let spec: Vec<u8> = fields.into_iter().flat_map(|(number, bytes)| [vec![number << 3 | 2, bytes.len() as u8], bytes]).flatten().collect();
        if let Ok(pod) = protobuf::decode(&ty, &[vec![0x12, spec.len() as u8], spec].concat()) {
            let mut text = Vec::new();
            typed::write(&ty, &pod, None, &mut text);
            prop_assert_eq!(typed::from_json(&ty, &text)?.value, pod);
        }
    }
}
