#![no_main]

use reapply_model::codec::{may_be_deep, typed};
use reapply_model::schema::Profile;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let pod = Profile::latest().type_of("v1", "Pod").expect("every release has pods");
    if !may_be_deep(body) {
        let _ = typed::from_json(&pod, body);
    }
});
