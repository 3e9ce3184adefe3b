//! Kubernetes' own fixtures, which set every field of every kind.

use std::path::Path;

use crate::codec::{json, protobuf, typed};
use crate::schema::{Profile, Type};

#[test]
#[ignore = "needs API_FIXTURES: the folder testdata/HEAD of kubernetes/api v0.34"]
fn each_protobuf_fixture_decodes_to_its_json() {
    let folder = std::env::var_os("API_FIXTURES").expect("API_FIXTURES is not set");
    let (mut checked, mut unserved, mut faults) = (0, 0, Vec::new());
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "pb") {
            continue;
        }
        let body = std::fs::read(&path).unwrap();
        let envelope = protobuf::unwrap(&body).unwrap();
        let Some(ty) = Profile::of("1.34").unwrap().type_of(&envelope.api_version, &envelope.kind) else {
            unserved += 1;
            continue;
        };
        checked += 1;
        faults.extend(check(&ty, &body, &path).err().map(|fault| format!("{}: {fault}", path.display())));
    }
    println!("{checked} fixtures checked; 1.34 does not serve the types of {unserved} more");
    assert!(checked > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

fn check(ty: &Type, body: &[u8], path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read(path.with_extension("json"))?;
    let (wanted, envelope) = (json::parse(&text)?, protobuf::unwrap(body)?);
    let mut decoded = protobuf::decode(ty, envelope.raw)?;
    decoded["apiVersion"] = envelope.api_version.into();
    decoded["kind"] = envelope.kind.into();
    let mut written = Vec::new();
    typed::write(ty, &wanted, None, &mut written);
    let packed = |text: &[u8]| text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    // An embedded object is written with sorted keys.
    let has_embedded = packed(&text).windows(12).any(|window| window == b"example.com/");
    let checks = [
        (decoded == wanted, "protobuf decodes to another object"),
        (typed::from_json(ty, &text)?.value == wanted, "the typed round trip changes it"),
        (has_embedded || packed(&written) == packed(&text), "its fields are written in another order"),
        (typed::stored_size(ty, &wanted) == body.len(), "its stored size is off"),
    ];
    checks.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, fault)| Err(fault.into()))
}
