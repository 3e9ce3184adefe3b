//! Users' files.

use crate::codec::yaml::{self, Node};
use crate::value::{Value, json};

fn values(text: &str) -> Vec<Value> {
    yaml::documents(text).unwrap().iter().map(Node::to_value).collect()
}

#[test]
fn keys_and_items_have_lines_and_scalars_their_text() {
    let yaml = "# é\nrelease: 1.30\nsteps:\n  - a\n\n  - b\n";
    let json = "{\n\"release\": 1.30,\n\"steps\": [\n\"a\",\n\n\"b\"]}";
    for text in [yaml, &yaml.replace('\n', "\r\n"), json] {
        let root = yaml::documents(text).unwrap().remove(0);
        assert_eq!(root.entries().unwrap().iter().map(|entry| entry.line).collect::<Vec<_>>(), [2, 3]);
        assert_eq!(
            root.get("steps").unwrap().items().unwrap().iter().map(|item| item.line).collect::<Vec<_>>(),
            [4, 6]
        );
        assert_eq!(root.get("release").unwrap().text(), Some("1.30"));
    }
}

#[test]
fn empty_documents_are_skipped() {
    assert_eq!(values("\u{feff}# é\na: [\n1]\n---\n# nothing\n---\nb: 2\n...\n"), [json!({"a": [1]}), json!({"b": 2})]);
    assert_eq!(values("# nothing\n"), [] as [Value; 0]);
}

#[test]
fn json_files_are_read_as_json() {
    assert_eq!(values(r#"{"a": "\ud83d\ude00\/"} {"b": 1}"#), [json!({"a": "😀/"}), json!({"b": 1})]);
}

#[test]
fn utf16_is_read_by_its_mark() {
    let units = || "\u{feff}a: é".encode_utf16();
    for bytes in [units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), units().flat_map(u16::to_be_bytes).collect()]
    {
        assert_eq!(yaml::decode_text(&bytes).unwrap(), "a: é");
    }
    assert_eq!(yaml::decode_text(b"a\n\xff").unwrap_err().line, 2);
}

#[test]
fn a_repeated_key_is_listed_but_an_overridden_merge_is_not() {
    let root = yaml::documents("a: &a {x: 1}\nb:\n  <<: *a\n  x: 2\n  z: 1\n  z: 2\n").unwrap().remove(0);
    assert_eq!(root.duplicates.iter().map(|found| (found.key.as_str(), found.line)).collect::<Vec<_>>(), [("z", 6)]);
    assert_eq!(root.to_value()["b"], json!({"x": 2, "z": 2}));
}

#[test]
fn an_error_has_the_true_line() {
    let cases = [
        ("a:\n  b: 1\n c: 2\n", 3, "did not find expected key"),
        ("a: &x 1\n---\nb: *x\n", 3, "unknown anchor 'x' referenced"),
        ("a: 1\nb: \x01\n", 2, "control characters are not allowed"),
    ];
    for (text, line, cause) in cases {
        let error = yaml::documents(text).unwrap_err();
        assert_eq!((error.line, error.cause.as_str()), (line, cause));
    }
}
