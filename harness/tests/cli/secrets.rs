//! Canaries are planted in Secrets, sound and broken, and must show in nothing that the program prints or writes.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use serde_json::Value;

use crate::sandbox::Sandbox;

const REPORTS: &str = "--details --report out/r.json --report out/r.html --report out/r.md --report out/r.xml";
/// Repeats its manifests as they are, as one line, in base64 and cut short. Then it fails.
const ECHO: &str = r#"cat "$0"; tr -d '\n' <"$0"; base64 <"$0"; cut -c 1-40 "$0" >&2; exit 1"#;

/// Where a value goes, as `PLAIN` (in quotes), `BARE` or `BASE64`. Each is a whole Secret but for its head.
const SOUND: [&str; 7] = [
    "metadata: {name: s}\nstringData: {word: PLAIN}",
    "metadata: {name: s}\ndata: {word: BASE64}",
    "metadata: {name: s}\nimmutable: true\ndata:\n  word: |\n    WRAPPED",
    "metadata: {name: s, annotations: {copy: PLAIN, other: 'x BASE64'}}\ndata: {word: BASE64}",
    "metadata: {name: s, annotations: {old: '{\"data\": {\"word\": \"BASE64\"}}'}}",
    "metadata: {name: s}\nstringData:\n  file: |\n    a: b\n    BARE\n    c: d",
    "metadata: {name: s}\nstringData: {word: PLAIN}\n---\n\
     apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {url: 'db://u:BARE@db', word: PLAIN}",
];
const BROKEN: [&str; 16] = [
    "metadata: {name: s}\nstringData:\n  word: *BARE",
    "metadata: {name: s}\nstringData:\n  word: !!int BARE",
    "metadata: {name: s}\nstringData:\n  word: !!binary BARE-",
    "metadata: {name: s}\nstringData:\n  word: &BARE [*BARE]",
    "metadata: {name: s}\nstringData:\n  word: {{BARE}: a}",
    "metadata: {name: s}\nstringData:\n  ~: BARE",
    "metadata: {name: s}\nstringData:\n  word: \"BARE",
    "metadata: {name: s}\nstringData:\n  word: !BARE! a",
    "metadata: {name: s}\nstringData:\n  word: BARE\n  word: other",
    "metadata: {name: s}\nstringData:\n  word:BARE",
    "metadata: {name: s}\nstringData: {word:BARE}",
    "metadata: {name: s}\nstringData: [BARE]",
    "metadata: {name: s}\ndata: {word: PLAIN}",
    "metadata: {name: s}\ndta: {word: BASE64}",
    "metadata: {name: s, data: {word: BASE64}}",
    "metadata: {name: s}\nstringData:\nword: PLAIN",
];

/// Letters that nothing else has, and the value that holds them.
struct Canary {
    core: String,
    value: String,
}

impl Canary {
    fn new(rng: &mut Rng) -> Self {
        let length = rng.usize(14..60);
        let core: String = std::iter::repeat_with(|| rng.alphabetic()).take(length).collect();
        let ends = ["", "", " \"<é>&\\ '", "\n", "$%{}"];
        Self { value: format!("{core}{}", ends[rng.usize(..ends.len())]), core }
    }

    fn planted(&self, body: &str) -> String {
        let encoded = BASE64_STANDARD.encode(&self.value);
        let wrapped = format!("{}\n    {}", &encoded[..8], &encoded[8..]);
        let places = [("PLAIN", &Value::from(&*self.value).to_string()), ("BASE64", &encoded), ("WRAPPED", &wrapped)];
        let body = places.iter().fold(body.to_owned(), |body, (place, text)| body.replace(place, text));
        format!("apiVersion: v1\nkind: Secret\n{}\n", body.replace("BARE", &self.core))
    }

    /// Whether a piece of it is in `text`, plain or in base64.
    fn shows_in(&self, text: &str) -> bool {
        let forms = [self.core.clone(), BASE64_STANDARD.encode(&self.core)];
        forms.iter().any(|form| (0..form.len() - 12).any(|at| text.contains(&form[at..at + 12])))
    }
}

/// All that a command prints and writes.
fn output_of(sandbox: &Sandbox, command: &str) -> String {
    let ran = sandbox.reapply(command);
    assert!(matches!(ran.code, Some(0..=2)), "{}", ran.stderr);
    let files = fs::read_dir(sandbox.path("out")).into_iter().flatten();
    let written: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    fs::remove_dir_all(sandbox.path("out")).ok();
    ran.stdout + &ran.stderr + &written
}

fn no_canary_shows(bodies: &[&str], seed: u64) -> String {
    let (sandbox, mut rng, mut all) = (Sandbox::new(), Rng::with_seed(seed), String::new());
    sandbox.write("echo.yaml", format!("name: echo\napply: [sh, -c, {}, '{{file}}']", Value::from(ECHO)));
    sandbox.write("echoed.yaml", "steps: [{apply: new.yaml, expect: unchanged}]");
    sandbox.write(
        "compared.yaml",
        "steps: [create: old.yaml, apply: new.yaml, assert: {object: secret/s, fields: {data: {}}}]",
    );
    for body in bodies {
        let canaries = [Canary::new(&mut rng), Canary::new(&mut rng)];
        sandbox.write("old.yaml", canaries[0].planted(SOUND[rng.usize(..SOUND.len())]));
        sandbox.write("new.yaml", canaries[1].planted(body));
        let tool = ["client-side", "server-side", "echo.yaml"][rng.usize(..3)];
        for command in [
            format!("check old.yaml new.yaml --installed-with create --tool {tool} --out out {REPORTS}"),
            format!("run echoed.yaml compared.yaml --tool echo.yaml --tool client-side {REPORTS}"),
            "serve --kubeconfig kubeconfig --load new.yaml -- true".to_owned(),
        ] {
            let output = output_of(&sandbox, &command);
            let inputs = sandbox.read("old.yaml") + "---\n" + &sandbox.read("new.yaml");
            assert!(!canaries.iter().any(|canary| canary.shows_in(&output)), "{command}\n{inputs}\n{output}");
            all += &output;
        }
    }
    all
}

#[test]
fn no_value_of_a_sound_secret_is_printed_or_written() {
    let all = no_canary_shows(&SOUND, 1);
    assert_eq!(all.matches("FAILED echoed  (client-side").count(), 2 * SOUND.len(), "{all}");
    assert!(all.contains("word: (secret)") && all.contains("stand-in-"), "nothing came near a value:\n{all}");
}

#[test]
fn no_value_of_a_broken_secret_is_printed_or_written() {
    let all = no_canary_shows(&BROKEN, 2);
    assert!(all.contains("new.yaml:5: not valid YAML") && all.contains("(secret)"), "{all}");
}

#[test]
fn a_value_in_a_scenario_or_a_hunted_secret_is_hidden_too() {
    let (sandbox, canary) = (Sandbox::new(), Canary::new(&mut Rng::with_seed(3)));
    let (plain, encoded) = (&canary.core, BASE64_STANDARD.encode(&canary.core));
    for step in [
        format!("assert: {{object: secret/s, fields: {{data.a: {encoded}}}}}"),
        format!("patch: {{object: secret/s, merge: {{stringData: {{a: {plain}}}}}}}\n  expect: error"),
        format!(
            "patch: {{object: secret/s, json: [{{op: test, path: /data/a, value: {encoded}}}]}}\n  expect: changed"
        ),
    ] {
        let steps = format!("steps:\n- apply: {{apiVersion: v1, kind: Secret, metadata: {{name: s}}}}\n- {step}");
        let output = output_of(sandbox.write("case.yaml", steps), &format!("run case.yaml {REPORTS}"));
        assert!(output.contains("(secret)") && !canary.shows_in(&output), "{output}");
    }
    sandbox.write("own.yaml", canary.planted(SOUND[0]));
    let output = output_of(&sandbox, "hunt --tool client-side --from own.yaml --cases 30 --out out");
    assert!(output.contains("steps:") && !canary.shows_in(&output), "{output}");
}

#[test]
fn hiding_changes_no_verdict_and_the_saved_scenario_shows_it_too() {
    let sandbox = Sandbox::new();
    sandbox.write("wrapped.yaml", Canary::new(&mut Rng::with_seed(4)).planted(&SOUND[2].replace("true", "false")));
    sandbox.reapply("check wrapped.yaml wrapped.yaml --out found").exits(1).says("never-settles");
    sandbox.reapply("run found --tool client-side").exits(1);
    sandbox.reapply("run found --tool reference").exits(0);

    // Each value is short, and together they are too long for kubectl's annotation.
    let values: String = (0..2600).map(|number| format!("  k{number}: {number:0100}x\n")).collect();
    sandbox.write("small.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: s}}");
    sandbox.write("large.yaml", format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData:\n{values}"));
    assert_ne!(sandbox.reapply("check small.yaml large.yaml").says("262144").code, Some(0));
}
