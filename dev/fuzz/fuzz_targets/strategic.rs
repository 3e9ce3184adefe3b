#![no_main]

use reapply_model::codec::{json, may_be_deep};
use reapply_model::merge::strategic;
use reapply_model::schema::Profile;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let live =
        br#"{"metadata":{"finalizers":["a","b"]},"spec":{"containers":[{"name":"a"}],"volumes":[{"name":"v"}]}}"#;
    let pod = Profile::latest().type_of("v1", "Pod").expect("every release has pods");
    if !may_be_deep(body)
        && let Ok(patch) = json::parse(body)
    {
        let _ = strategic::apply(&pod, json::parse(live).expect("valid JSON"), patch);
    }
});
