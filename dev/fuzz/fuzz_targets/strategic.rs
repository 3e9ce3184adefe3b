#![no_main]

use fake_apiserver::internal::codec::{json, may_be_deep};
use fake_apiserver::internal::merge::strategic;
use fake_apiserver::internal::schema::Profile;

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
