#![no_main]

use reapply_model::Selector;
use reapply_model::schema::Profile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Selector::parse(text, Profile::latest().release());
});
