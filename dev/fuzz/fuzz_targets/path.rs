//! A scenario's paths: whatever parses must print as something that parses to the same path.
#![no_main]

#[allow(dead_code)]
#[path = "../../../harness/src/assert/path.rs"]
mod path;

/// The parser is private to the harness, so it is compiled in here, with the one thing that it takes from there.
mod input {
    pub(crate) fn closest<'a>(_: &str, _: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        None
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(parsed) = path::Path::parse(text) {
        parsed.lookup(&reapply_model::value::json!({"a": [{"b": 1}, {"b": 1}, {"b": "c"}, 2], "b": {"a": null}}));
        assert_eq!(path::Path::parse(&parsed.to_string()), Ok(parsed));
    }
});
