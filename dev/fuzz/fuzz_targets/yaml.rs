#![no_main]

use reapply_model::codec::{may_be_deep, yaml};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = yaml::documents(text);
    if !may_be_deep(text.as_bytes())
        && let Ok(decoded) = yaml::parse(text.as_bytes())
    {
        yaml::to_string(&decoded.value);
    }
});
