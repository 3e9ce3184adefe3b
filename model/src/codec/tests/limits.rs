//! Deep, wide and self-multiplying input.

use itertools::Itertools;

use super::type_named;
use crate::codec::{MAX_DEPTH, json, may_be_deep, protobuf, typed, yaml};
use crate::schema::Profile;

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn bodies_nest_to_the_real_limit_on_a_large_stack() {
    stacker::grow(256 << 20, || {
        let (deepest, too_deep) = (nested(MAX_DEPTH), nested(MAX_DEPTH + 1));
        assert_eq!(json::to_string(&json::parse(deepest.as_bytes()).unwrap()), deepest);
        assert_eq!(json::parse(too_deep.as_bytes()), Err(json::Error::TooDeep('[')));
        for body in [deepest.clone(), "- ".repeat(MAX_DEPTH - 1) + "[]"] {
            assert_eq!(json::to_string(&yaml::parse(body.as_bytes()).unwrap().value), deepest);
        }
        for body in [too_deep, "- ".repeat(MAX_DEPTH + 1)] {
            assert_eq!(yaml::parse(body.as_bytes()).unwrap_err().to_string(), "yaml: exceeded max depth of 10000");
        }
    });
}

#[test]
fn deep_files_are_refused_on_an_ordinary_stack() {
    let through_aliases = format!("a: &a {}\nb: {}*a{}", nested(200), "[".repeat(200), "]".repeat(200));
    for text in [nested(100_000), format!(r#"{{"a": {}}}"#, nested(5000)), "- ".repeat(100_000), through_aliases] {
        assert!(yaml::documents(&text).unwrap_err().cause.starts_with("exceeded max depth"));
    }
}

#[test]
fn deep_protobuf_is_refused_on_an_ordinary_stack() {
    let name = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps";
    let ty = Profile::latest().definition(name).unwrap();
    let tag = ty.field("not").unwrap().proto[0] << 3 | 2;
    let two_bytes = |number: usize| [number as u8 | 0x80, (number >> 7) as u8];
    let schema = |depth: usize| -> Vec<u8> {
        (0..depth).rev().flat_map(|below| [two_bytes(tag as usize), two_bytes(4 * below)]).flatten().collect()
    };
    assert_eq!(json::to_string(&protobuf::decode(&ty, &schema(100)).unwrap()).matches("not").count(), 100);
    assert_eq!(protobuf::decode(&ty, &schema(4000)), Err(protobuf::Error::TooDeep));
}

#[test]
fn every_way_to_nest_is_seen_as_deep() {
    let stairs: String = (0..150).map(|indent| " ".repeat(indent) + "a:\n").collect();
    let aliases: String = (0..150).map(|level| format!("k{level}: &a{}\n- *a{level}\n", level + 1)).collect();
    let hidden_closers = ["[\"]\",", "[']',", "[ #]\n", "[a\"b,"].map(|level| level.repeat(150));
    for body in [nested(150), "- ".repeat(150), "? ".repeat(150), stairs, aliases].iter().chain(&hidden_closers) {
        assert!(may_be_deep(body.as_bytes()), "{body}");
    }
    for body in [format!("[{}1]", r#"{"a":["[[*&"]},"#.repeat(1000)), "- a:\n    b: 1\n".repeat(1000)] {
        assert!(!may_be_deep(body.as_bytes()));
    }
}

#[test]
fn alias_bombs_are_refused() {
    let level = |level: usize| format!("k{level}: &a{} [{}]\n", level + 1, format!("*a{level},").repeat(9));
    let laughs = "k: &a0 lol\n".to_owned() + &(0..30).map(level).collect::<String>();
    let long_text = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(100_000));
    for body in [laughs, long_text] {
        assert_eq!(yaml::parse(body.as_bytes()).unwrap_err().cause, "document contains excessive aliasing");
    }
}

#[test]
fn a_json_body_reports_a_hundred_fields_and_a_patch_all() {
    let body = format!("{{{}}}", (0..150).map(|index| format!(r#""u{index}":1"#)).join(","));
    let ty = type_named("v1 Secret");
    assert_eq!(typed::from_json(&ty, body.as_bytes()).unwrap().strict.len(), 100);
    assert_eq!(typed::from_value(&ty, json::parse(body.as_bytes()).unwrap()).unwrap().strict.len(), 150);
}
