use super::*;

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// The answers are those of kube-apiserver 1.34.3.
#[test]
fn a_name_that_its_group_has_given_away_is_refused_until_it_is_free() {
    let server = Server::start();
    let verdict = |name: &str| {
        let conditions = get(&server, &format!("{DEFINITIONS}/{name}")).1["status"]["conditions"].take();
        let accepted = conditions.as_array().unwrap().iter().find(|it| it["type"] == "NamesAccepted").unwrap();
        format!("{} {}", accepted["reason"].as_str().unwrap(), accepted["message"].as_str().unwrap())
    };
    let define = |group: &str, names: Value| {
        let (mut definition, name) = (widget_definition(), format!("{}.{group}", names["plural"].as_str().unwrap()));
        definition["metadata"]["name"] = json!(name);
        (definition["spec"]["group"], definition["spec"]["names"]) = (json!(group), names);
        assert_eq!(send(&server, "POST", DEFINITIONS, definition).0, 201);
        verdict(&name)
    };
    let free = "NoConflicts no conflicts found";
    assert_eq!(define("a.example", json!({"plural": "ones", "kind": "One", "shortNames": ["x", "z"]})), free);
    assert_eq!(
        define("a.example", json!({"plural": "twos", "kind": "Two", "shortNames": ["x", "one", "free"]})),
        r#"ShortNamesConflict ["x" is already in use, "one" is already in use]"#
    );
    assert_eq!(
        define("a.example", json!({"plural": "threes", "kind": "OneList", "singular": "three"})),
        r#"KindConflict "OneList" is already in use"#
    );
    assert_eq!(define("b.example", json!({"plural": "ones", "kind": "One", "shortNames": ["x"]})), free);

    server.delete(&format!("{DEFINITIONS}/ones.a.example")).unwrap();
    assert_eq!(["twos.a.example", "threes.a.example"].map(verdict), [free; 2]);
}
