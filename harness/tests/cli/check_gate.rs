//! Severities, waivers, grouping and the reports of `check`.

use serde_json::json;

use crate::sandbox::{Sandbox, WEB};

fn secrets(count: usize) -> String {
    let secret =
        |at| format!("---\n{{apiVersion: v1, kind: Secret, metadata: {{name: s{at}}}, stringData: {{a: b}}}}\n");
    (0..count).map(secret).collect()
}

/// From `old.yaml` to `new.yaml`, three Secrets never settle and then a Deployment is refused.
fn with_both_severities() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", format!("{}---\n{WEB}", secrets(3)));
    sandbox.write("new.yaml", sandbox.read("old.yaml").replace("app: web}", "app: other}"));
    sandbox
}

#[test]
fn a_warning_fails_unless_only_errors_do() {
    let sandbox = with_both_severities();
    sandbox.reapply("check old.yaml old.yaml").exits(1).says("(warning)");
    sandbox.reapply("check old.yaml old.yaml --fail-on error --report out.json").exits(0).says("never-settles");
    assert!(sandbox.results("out.json").iter().all(|result| result.ends_with(" passed")));
    sandbox.reapply("check old.yaml new.yaml --fail-on error").exits(1);
    // A baseline that has the warning still holds.
    sandbox.reapply("check old.yaml old.yaml --baseline known.json --update-baseline").exits(0);
    sandbox.reapply("check old.yaml old.yaml --baseline known.json --fail-on error").exits(0);
}

#[test]
fn errors_come_first_and_one_cause_is_shown_once_but_results_keep_their_names() {
    let sandbox = with_both_severities();
    let ran = sandbox.reapply("check old.yaml new.yaml --report out.json").exits(1);
    let ran = ran.says("secret/s0, secret/s1, secret/s2\n").says("2 findings (1 error, 1 warning) in 4 objects");
    let starts: Vec<_> =
        ran.stdout.lines().filter_map(|line| line.split(' ').next()).filter(|it| !it.is_empty()).collect();
    assert_eq!(starts, ["refused", "never-settles", "client-side"]);
    assert_eq!(sandbox.results("out.json").iter().filter(|result| result.contains(" never-settles ")).count(), 3);
}

#[test]
fn a_waived_finding_passes_with_its_reason_and_an_idle_waiver_is_named() {
    let sandbox = with_both_severities();
    let waivers =
        "waivers:\n- {match: 'deployment*/web refused *', reason: By hand.}\n- {match: '* lost *', reason: Old.}\n";
    sandbox.write("waivers.yaml", waivers);
    let check = |more: &str| sandbox.reapply(&format!("check old.yaml new.yaml --waivers waivers.yaml {more}"));
    check("--fail-on error").exits(0).says("By hand.").says("waivers.yaml:3: the waiver `* lost *` matches nothing");
    check("").exits(1);
    for (text, words) in [
        ("waivers:\n- match: a\n", "waivers.yaml:2: a waiver needs `reason`"),
        ("waivers:\n- {match: a, reason: ' '}\n", "`reason` is empty"),
        ("waivers:\n- {mach: a, reason: b}\n", "did you mean `match`"),
        ("waivers:\n- match: * refused *\n  reason: b\n", "waivers.yaml:2"),
    ] {
        sandbox.write("waivers.yaml", text);
        check("").exits(2).says(words);
    }
    for empty in ["", "# none\n", "waivers:\n", "waivers: []\n"] {
        sandbox.write("waivers.yaml", empty);
        check("").exits(1);
    }
}

#[test]
fn sarif_has_each_finding_at_its_line_with_its_severity() {
    let sandbox = with_both_severities();
    sandbox.write("waivers.yaml", "waivers: [{match: 'secret/s2 *', reason: Known.}]");
    sandbox.reapply("check old.yaml new.yaml --report out.sarif --waivers waivers.yaml").exits(1);
    let sarif = sandbox.json("out.sarif");
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.iter().map(|it| &it["level"]).collect::<Vec<_>>(), ["error", "warning", "warning", "warning"]);
    let line = 1 + sandbox.read("new.yaml").lines().position(|line| line.contains("selector")).unwrap();
    let place = json!({"artifactLocation": {"uri": "new.yaml"}, "region": {"startLine": line}});
    assert_eq!(results[0]["locations"][0]["physicalLocation"], place);
    assert_eq!(results[3]["suppressions"][0]["justification"], "Known.");
    sandbox.reapply("run --report run.sarif").exits(2).says("only `check`");
}

#[test]
fn a_comment_has_errors_first_keeps_text_as_text_and_fits_on_github() {
    let sandbox = with_both_severities();
    sandbox.reapply("check old.yaml new.yaml --report out.md").exits(1);
    let page = sandbox.read("out.md");
    assert!(page.starts_with("## reapply check: failed"));
    assert!(page.find("### Errors").unwrap() < page.find("### Warnings").unwrap(), "{page}");

    let waiver = |at| format!("- {{match: 'x{at}{}<b>@someone', reason: a}}\n", "y".repeat(1000));
    sandbox.write("waivers.yaml", format!("waivers:\n{}", (0..100).map(waiver).collect::<String>()));
    sandbox.reapply("check old.yaml new.yaml --report out.md --waivers waivers.yaml").exits(1);
    let page = sandbox.read("out.md");
    assert!(page.len() < 65_536 && page.contains("more did not fit") && page.contains("**refused**"));
    assert!(page.contains("&lt;b&gt;@") && !page.contains("<b>") && !page.contains("@someone"));
}
