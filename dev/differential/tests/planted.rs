//! The tester can fail: the fake stands in for the real server, against a copy with one planted fault.

use differential::{Answer, Endpoint, Error, Fake, Report, Request, Round, Session, recording};
use reapply_model::value::Value;

struct Faulty(Session, fn(&mut Answer));

impl Endpoint for Faulty {
    fn send(&mut self, request: &Request) -> Result<Answer, Error> {
        let mut answer = self.0.send(request)?;
        self.1(&mut answer);
        Ok(answer)
    }
}

fn sound() -> Result<Session, Error> {
    Fake::open("1.34")
}

fn faulty(fault: fn(&mut Answer)) -> impl Fn() -> Result<Session, Error> {
    move || Ok(Session::new(Faulty(sound()?, fault)))
}

fn run(fault: fn(&mut Answer)) -> Report {
    let kinds = vec!["ConfigMap".to_owned()];
    let round = Round {
        kubernetes: "1.34".into(),
        seed: 1,
        requests: 100,
        kinds,
        custom: false,
        access: false,
        admission: None,
        jobs: 1,
    };
    round.run(&sound, &faulty(fault)).unwrap()
}

fn spoil(answer: &mut Answer, pointer: &str) {
    if let Some(value) = answer.body.pointer_mut(pointer) {
        *value = Value::from("planted");
    }
}

#[test]
fn equal_servers_agree_on_mostly_successful_writes() {
    let report = run(|_| {});
    assert_eq!((report.agreement(), report.differences(1)), (100.0, String::new()));
    assert!(report.to_string().contains("requests agree, and 100.0% of "), "{report}");
    assert!(report.successful_writes() >= 50.0, "{report}");
}

#[test]
fn a_fault_in_any_compared_part_is_found_and_named() {
    let finds = |cause: &str, fault: fn(&mut Answer)| {
        let report = run(fault);
        assert!(
            report.agreement() < 100.0 && report.differences(0).contains(cause),
            "{cause}: {}",
            report.differences(3)
        );
    };
    finds("200 for 201", |answer| answer.code = answer.code.min(200));
    finds("adds warnings", |answer| answer.warnings.push("299 - \"planted\"".into()));
    finds("alters reason", |answer| spoil(answer, "/reason"));
    finds("alters message", |answer| spoil(answer, "/message"));
    finds("causes", |answer| spoil(answer, "/details/causes/0/field"));
    finds("alters data.a", |answer| spoil(answer, "/data/a"));
    finds("managedFields", |answer| spoil(answer, "/metadata/managedFields/0/fieldsV1"));
    finds("alters metadata.uid", |answer| spoil(answer, "/metadata/uid"));
    finds("resourceVersion", |answer| spoil(answer, "/metadata/resourceVersion"));
}

#[test]
fn a_difference_shrinks_to_a_recording_that_only_the_faulty_server_fails() {
    let fault = |answer: &mut Answer| spoil(answer, "/binaryData/bin");
    let mut report = run(fault);
    report.shrink(1, 100, &sound, &faulty(fault)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sequence.jsonl");
    report.record_difference(&path).unwrap();

    let exchange: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    let fields = Vec::from_iter(exchange["request"]["body"].as_object().unwrap().keys());
    assert_eq!(fields, ["apiVersion", "binaryData", "kind", "metadata"]);
    assert_eq!(recording::replay(&path, &sound).unwrap(), Vec::<String>::new());
    assert_eq!(recording::replay(&path, &faulty(fault)).unwrap().len(), 1);
}

#[test]
fn a_broken_recording_is_refused_with_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "# a comment\n{\"request\": 1}\n").unwrap();
    let error = recording::replay(file.path(), &sound).unwrap_err().to_string();
    assert!(error.starts_with(&format!("{}:2: invalid type", file.path().display())), "{error}");
}
