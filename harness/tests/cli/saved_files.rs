use crate::sandbox::{FAILS, FEWER, SETTINGS, Sandbox};

#[test]
fn files_as_people_save_them_give_the_clean_files_result() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("---\n# only a comment\n---\n{text}---\n").into(),
        |text| text.trim_end().into(),
    ];
    for save in ways {
        let sandbox = Sandbox::new();
        sandbox.write("my cases/é.yml", save(FAILS)).write("tool.yml", save("name: idle\napply: [sh, -c, exit]\n"));
        sandbox.write("my cases/settings.yaml", save(SETTINGS)).write("my cases/fewer.yaml", save(FEWER));
        sandbox.reapply("run . --tool client-side --tool tool.yml --report out.json").exits(1);
        assert_eq!(sandbox.results("out.json"), ["é client-side failed 3", "é idle failed 3"]);
    }
}

#[test]
fn json_lists_anchors_and_folders_all_hold_manifests() {
    let sandbox = Sandbox::new();
    let map = |name| format!(r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "{name}"}}}}"#);
    sandbox.write(
        "all/list.json",
        format!("{{\n\t\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [{}, {}]}}", map("a"), map("b")),
    );
    sandbox.write(
        "all/deep/c.yml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, labels: &l {x: z}}\ndata: {<<: *l}\n",
    );
    sandbox.write("all/README.md", "Not a manifest.");
    let scenario = r#"{"steps": [{"apply": "all"}, {"assert": [
        {"object": "cm/a", "gone": false}, {"object": "cm/b", "gone": false}, {"object": "cm/c", "fields": {"data.x": "z"}}]}]}"#;
    sandbox.write("case.json", scenario).reapply("run case.json").exits(0);
}
