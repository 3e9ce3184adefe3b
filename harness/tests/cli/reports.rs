use crate::sandbox::{FAILS, PASSES, Sandbox};

#[test]
fn joined_shards_are_the_whole_run_byte_for_byte() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("{name}-good.yaml"), PASSES).write(&format!("{name}-bad.yaml"), FAILS);
    }
    sandbox.reapply("run . --jobs 4 --report whole.json");
    for shard in 1..=4 {
        sandbox.reapply(&format!("run . --jobs 1 --shard {shard}/4 --details --report {shard}.json"));
    }
    sandbox.reapply("report 4.json 2.json 3.json 1.json --report joined.json --report joined.html").exits(0);
    assert_eq!(sandbox.read("joined.json"), sandbox.read("whole.json"));
    assert!(sandbox.read("joined.html").contains("PATCH /api/v1/namespaces/default/configmaps/settings"));

    sandbox.reapply("report 1.json 2.json 3.json 4.json --baseline whole.json").exits(0);
    sandbox.write("other.json", sandbox.read("whole.json").replace("\"step\": 3", "\"step\": 2"));
    sandbox.reapply("report 1.json 2.json 3.json 4.json --baseline other.json").exits(1);
    sandbox
        .reapply("report whole.json other.json")
        .exits(2)
        .says("failed at step 2 here, but failed at step 3 in whole.json");
}

#[test]
fn users_text_stays_text_in_every_report() {
    let sandbox = Sandbox::new();
    let about = r#"
description: "<script>alert(1)</script> \e[31m ]]> \0"
source: "javascript:alert(1)"
tags: ['"><img src=x>']
"#;
    sandbox.write(
        "<b>a|b.yaml",
        format!("{}{about}", FAILS.replace("absent: [data.b]", "fields: {data.b: '</pre><i>|'}")),
    );
    let ran = sandbox
        .reapply("run . --tool client-side --report r.html --report r.md --report r.xml --report r.json")
        .exits(1);
    assert_eq!(sandbox.results("r.json"), ["<b>a|b client-side failed 3"]);
    for report in ["r.html", "r.md", "r.xml"].map(|name| sandbox.read(name)) {
        for raw in
            ["<script>alert", "<img", "<b>a", "</pre><i>", "\"javascript:", "(javascript:", "]]>", "\u{1b}", "\0"]
        {
            assert!(!report.contains(raw), "{raw:?} in {report}");
        }
        assert!(report.contains("&lt;b&gt;a"));
    }
    assert!(sandbox.read("r.md").contains(r"| &lt;b&gt;a\|b | careful | **failed at step 3** |"));
    assert!(!ran.stdout.contains(['\u{1b}', '\0']));
}

#[test]
fn junit_is_red_where_the_exit_status_is() {
    let sandbox = Sandbox::new();
    sandbox.write("good.yaml", PASSES).write("bad.yaml", FAILS);
    sandbox.reapply("run . --tool client-side --report r.xml --report known.json").exits(1);
    assert_eq!(sandbox.read("r.xml").matches("<failure").count(), 1);
    sandbox.reapply("run . --tool client-side --report r.xml --baseline known.json").exits(0);
    assert!(!sandbox.read("r.xml").contains("<failure") && sandbox.read("r.xml").contains("known: failed at step 3"));
    sandbox.write("bad.yaml", PASSES).reapply("run . --tool client-side --report r.xml --baseline known.json").exits(1);
    assert!(sandbox.read("r.xml").contains("<failure message=\"unexpected pass"));
}
