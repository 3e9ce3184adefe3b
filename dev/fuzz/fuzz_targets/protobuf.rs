#![no_main]

use reapply_model::codec::protobuf;
use reapply_model::schema::Profile;

libfuzzer_sys::fuzz_target!(|raw: &[u8]| {
    let _ = protobuf::unwrap(raw);
    for (api_version, kind) in [("v1", "Pod"), ("apiextensions.k8s.io/v1", "CustomResourceDefinition")] {
        let _ = protobuf::decode(&Profile::latest().type_of(api_version, kind).expect("a served kind"), raw);
    }
});
