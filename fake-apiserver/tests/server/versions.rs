use super::*;

fn definition_with_webhook() -> String {
    let mut definition = widget_definition();
    let webhook =
        json!({"conversionReviewVersions": ["v1"], "clientConfig": {"service": {"namespace": "a", "name": "b"}}});
    definition["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    let widget =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": {"size": 3}});
    format!("{definition}\n{widget}")
}

const IN_V2: &str = "/apis/example.com/v2/namespaces/default/widgets/w";

#[test]
fn a_conversion_webhook_with_no_stand_in_is_a_clear_error() {
    let server = Server::start();
    server.load(&definition_with_webhook()).unwrap();
    let (code, refusal) = get(&server, IN_V2);
    assert_eq!(code, 501);
    assert!(refusal["message"].as_str().unwrap().contains("Builder::conversion"), "{refusal}");
}

#[test]
fn a_registered_function_converts_in_both_directions() {
    let rename = |mut widget: Value, to: &str| {
        let (from, to) = if to.ends_with("v2") { ("size", "width") } else { ("width", "size") };
        widget["spec"] = json!({to: widget["spec"][from]});
        Ok(widget)
    };
    let server = Server::builder().conversion("widgets.example.com", rename).start().unwrap();
    server.load(&definition_with_webhook()).unwrap();
    assert_eq!(get(&server, IN_V2).1["spec"], json!({"width": 3}));
    assert_eq!(send(&server, "PATCH", IN_V2, json!({"spec": {"width": 4}})).0, 200);
    assert_eq!(get(&server, &format!("{WIDGETS}/w")).1["spec"], json!({"size": 4}));
}

#[test]
fn an_unknown_release_or_quirk_is_refused_with_the_known_ones() {
    let release = Server::builder().kubernetes("1.99").start().unwrap_err().to_string();
    assert!(["1.15", "1.21", "1.32", "1.33", "1.34"].iter().all(|known| release.contains(known)), "{release}");
    assert!(Server::builder().quirk("nope").start().unwrap_err().to_string().contains("init-container-annotations"));
}

#[test]
fn a_bundle_that_is_no_pem_delays_a_definition_and_cannot_replace_a_sound_one() {
    const DEFINITION: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com";
    let server = Server::start();
    let broken = definition_with_webhook().replace(r#""clientConfig":{"#, r#""clientConfig":{"caBundle":"eA==","#);
    server.load(broken.lines().next().unwrap()).unwrap();
    assert_eq!(get(&server, DEFINITION).1["status"]["conditions"][1]["reason"], "InvalidCABundle");
    let with_bundle = |bundle: &str| {
        let conversion = json!({"webhook": {"clientConfig": {"caBundle": bundle}}});
        send(&server, "PATCH", DEFINITION, json!({"spec": {"conversion": conversion}}))
    };
    assert_eq!(with_bundle("").0, 200);
    assert_eq!(get(&server, DEFINITION).1["status"]["conditions"][1]["status"], "True");
    assert_eq!(
        with_bundle("eA==").1["details"]["causes"][0]["message"],
        r#"Invalid value: "eA==": unable to load root certificates: unable to parse bytes as PEM block"#
    );
}
