#![no_main]

use fake_apiserver::internal::Selector;
use fake_apiserver::internal::schema::Profile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Selector::parse(text, Profile::latest().release());
});
