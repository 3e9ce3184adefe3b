//! Zero values, storage, field order and quantities' arithmetic.

use super::type_named;
use crate::codec::{Quantity, typed};
use crate::schema::{Profile, Shape, Type};
use crate::value::{Value, json};

fn round_trip(ty: &Type, object: Value) -> Value {
    typed::from_value(ty, object).unwrap().value
}

fn written(ty: &Type, object: &Value, managed_fields: &str) -> String {
    let mut out = Vec::new();
    typed::write(ty, object, Some(managed_fields.as_bytes()), &mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn a_zero_value_survives_only_behind_a_pointer_or_without_omitempty() {
    let container =
        json!({"tty": false, "args": [], "securityContext": {"privileged": false}, "ports": [{"hostPort": 0}]});
    let pod = round_trip(&type_named("v1 Pod"), json!({"spec": {"containers": [container]}}));
    let container =
        json!({"name": "", "resources": {}, "securityContext": {"privileged": false}, "ports": [{"containerPort": 0}]});
    assert_eq!(pod, json!({"metadata": {}, "spec": {"containers": [container]}, "status": {}}));
}

#[test]
fn older_releases_write_a_null_creation_timestamp() {
    for (release, metadata) in [("1.33", json!({"creationTimestamp": null})), ("1.34", json!({}))] {
        let ty = Profile::of(release).unwrap().type_of("v1", "ConfigMap").unwrap();
        assert_eq!(typed::zero(&ty), json!({"metadata": metadata}));
    }
}

#[test]
fn storage_turns_an_empty_list_into_null_unless_it_is_json() {
    let crd = "apiextensions.k8s.io/v1 CustomResourceDefinition";
    let cases = [
        ("rbac.authorization.k8s.io/v1 Role", json!({"rules": []}), "/rules", Value::Null),
        (crd, json!({"status": {"storedVersions": []}}), "/status/storedVersions", json!([])),
    ];
    for (name, object, at, stored) in cases {
        let mut object = round_trip(&type_named(name), object);
        assert_eq!(object.pointer(at), Some(&json!([])));
        typed::as_stored(&type_named(name), &mut object);
        assert_eq!(object.pointer(at), Some(&stored));
    }
}

#[test]
fn fields_are_written_in_declared_order_and_a_custom_kinds_sorted() {
    let object = json!({"apiVersion": "v1", "kind": "K", "data": {"a": "<"}, "metadata": {"name": "n", "labels": {}}});
    assert_eq!(
        written(&type_named("v1 ConfigMap"), &object, "[1]"),
        r#"{"kind":"K","apiVersion":"v1","metadata":{"name":"n","labels":{},"managedFields":[1]},"data":{"a":"\u003c"}}"#
    );
    assert_eq!(
        written(&Type::of(Shape::Any), &object, "[1]"),
        r#"{"apiVersion":"v1","data":{"a":"\u003c"},"kind":"K","metadata":{"labels":{},"managedFields":[1],"name":"n"}}"#
    );
}

#[test]
fn durations_are_respelt() {
    let cases =
        [("90m", "1h30m0s"), ("1.5s", "1.5s"), ("-1500us", "-1.5ms"), ("0", "0s"), ("10s", "10s"), ("60s", "1m0s")];
    for (text, respelt) in cases {
        assert_eq!(round_trip(&Type::of(Shape::Duration), text.into()), respelt);
    }
    let refusal = typed::from_value(&Type::of(Shape::Duration), "1d".into()).unwrap_err();
    assert_eq!(refusal.to_string(), r#"time: unknown unit "d" in duration "1d""#);
}

#[test]
fn quantities_add_compare_and_round_by_value() {
    let quantity = |text| Quantity::parse(text).unwrap();
    let sums = [
        ("1Gi", "512Mi", "1536Mi"),
        ("0", "1Ki", "1Ki"),
        ("1", "-1500m", "-500m"),
        ("1e2000000000", "1", "100e1999999998"),
    ];
    for (a, b, sum) in sums {
        assert_eq!((quantity(a) + quantity(b)).to_string(), sum);
    }
    assert!(["-1Ki", "-1k", "0", "1n", "999m", "1k", "1Ki", "1e2000000000"].map(quantity).is_sorted_by(|a, b| a < b));
    assert_eq!(quantity("1000m"), Quantity::of(&json!(1)));
    assert_eq!(["1001u", "-1u", "1e30"].map(|text| quantity(text).milli()), [2, -1, i64::MAX]);
    assert_eq!(["1001u", "+1"].map(|text| quantity(text).round_up_to_milli().to_string()), ["2m", "+1"]);
}
