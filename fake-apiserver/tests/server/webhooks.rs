//! Calling webhooks. `examples/operator/test/admission` holds the fake to the real server's words.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fake_apiserver::Mutation;
use rustls::pki_types::PrivatePkcs8KeyDer;

use super::*;

/// A webhook on loopback, which turns the `request` of each review into its `response`.
struct Hook {
    client_config: Value,
    connections: Arc<AtomicUsize>,
}

impl Hook {
    fn serve(answer: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Self {
        let (key, tcp) = (rcgen::KeyPair::generate().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let certificate = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().self_signed(&key).unwrap();
        let url = format!("https://{}//hook", tcp.local_addr().unwrap());
        socket::install_provider();
        let (chain, key) = (vec![certificate.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()));
        #[expect(deprecated, reason = "the one TLS back end that we build")]
        let tls = Arc::new(
            rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key.into()).unwrap(),
        );
        let (answer, connections) = (Arc::new(answer), Arc::<AtomicUsize>::default());
        let counted = connections.clone();
        std::thread::spawn(move || {
            for stream in tcp.incoming().flatten() {
                counted.fetch_add(1, Ordering::SeqCst);
                let mut stream = BufReader::new(rustls::StreamOwned::new(
                    rustls::ServerConnection::new(tls.clone()).unwrap(),
                    stream,
                ));
                let answer = answer.clone();
                std::thread::spawn(move || while converse(&mut stream, &*answer).is_some() {});
            }
        });
        Self { client_config: json!({"url": url, "caBundle": STANDARD.encode(certificate.pem())}), connections }
    }

    fn configuration(&self, kind: &str, resource: &str) -> String {
        let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": [resource]});
        let webhook = json!({
            "name": "hook.example.com", "clientConfig": self.client_config, "rules": [rule],
            "admissionReviewVersions": ["v1"], "sideEffects": "None",
        });
        let (version, kind) = ("admissionregistration.k8s.io/v1", format!("{kind}WebhookConfiguration"));
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": "hooks"}, "webhooks": [webhook]}).to_string()
    }
}

fn converse(stream: &mut BufReader<impl Read + Write>, answer: &dyn Fn(&Value) -> Value) -> Option<()> {
    let head: Vec<String> = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    assert!(head.first()?.starts_with("POST /hook?timeout="), "{head:?}");
    let mut body = vec![0; head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())?];
    stream.read_exact(&mut body).ok()?;
    let mut review: Value = serde_json::from_slice(&body).ok()?;
    review["response"] = answer(&review["request"]);
    review["response"]["uid"] = review["request"].take()["uid"].take();
    let text = review.to_string();
    stream
        .get_mut()
        .write_all(format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{text}", text.len()).as_bytes())
        .ok()
}

fn annotating(value: &str) -> Value {
    let patch = json!([{"op": "add", "path": "/metadata/annotations", "value": {"seen": value}}]);
    json!({"allowed": true, "patchType": "JSONPatch", "patch": STANDARD.encode(patch.to_string())})
}

fn calling() -> Server {
    Server::builder().webhooks(true).start().unwrap()
}

#[test]
fn until_webhooks_are_turned_on_one_that_matches_is_named_and_not_called() {
    let (server, hook) = (Server::start(), Hook::serve(|_| json!({"allowed": false})));
    server.apply("me", &hook.configuration("Validating", "configmaps")).unwrap();
    server.apply("me", &hook.configuration("Mutating", "secrets")).unwrap();
    create_config_map(&server.fork(), "a");
    let named: Vec<_> = server.uncalled_webhooks().iter().map(ToString::to_string).collect();
    let said = r#"the webhook hook.example.com of ValidatingWebhookConfiguration hooks matches CREATE configmaps "a", and was not called"#;
    assert_eq!(named, [said]);
    assert_eq!(hook.connections.load(Ordering::SeqCst), 0);
}

#[test]
fn a_webhook_is_asked_once_though_it_writes_to_the_server_through_its_one_port() {
    let (server, asked) = (calling(), Arc::new(AtomicUsize::new(0)));
    let listener = Arc::new(server.listen(0).unwrap());
    let post = move |path: &str| {
        let request =
            socket::trusting(&listener).build().unwrap().post(listener.url() + path).bearer_auth(listener.token());
        request.body(r#"{"metadata":{"generateName":"made-"}}"#).send().unwrap().text().unwrap()
    };
    let (inner, counted) = (post.clone(), asked.clone());
    let hook = Hook::serve(move |request| {
        counted.fetch_add(1, Ordering::SeqCst);
        assert!(inner("/api/v1/namespaces/default/secrets").contains("made-"));
        json!({"allowed": true, "warnings": [request["name"]]})
    });
    server.apply("me", &hook.configuration("Validating", "configmaps")).unwrap();
    assert!(post(CONFIG_MAPS).contains("made-"));
    assert_eq!(get(&server, CONFIG_MAPS).1["items"].as_array().unwrap().len(), 1);
    assert_eq!(asked.load(Ordering::SeqCst), 1);
}

#[test]
fn a_refusal_leaves_nothing_behind_and_a_webhook_that_keeps_changing_the_object_times_out() {
    let server = calling();
    create_config_map(&server, "a");
    let (path, meddler) = (format!("{CONFIG_MAPS}/a"), server.clone());
    let hook = Hook::serve(move |request| {
        if request["object"]["data"]["outer"].is_string() {
            meddler.patch(&format!("{CONFIG_MAPS}/a"), &json!({"data": {"inner": request["uid"]}})).unwrap();
        }
        json!({"allowed": request["object"]["data"]["refused"].is_null()})
    });
    server.apply("me", &hook.configuration("Validating", "configmaps")).unwrap();
    assert_eq!(server.patch(&path, &json!({"data": {"refused": "x"}})).unwrap_err().code(), Some(400));
    assert_eq!(server.patch(&path, &json!({"data": {"outer": "x"}})).unwrap_err().code(), Some(504));
    assert_eq!(get(&server, &path).1["data"].as_object().unwrap().keys().collect::<Vec<_>>(), ["inner"]);
}

#[test]
fn the_controllers_pods_meet_a_webhook_that_calls_back() {
    let server = Server::builder().webhooks(true).controllers(true).start().unwrap();
    let reader = server.clone();
    let hook =
        Hook::serve(move |_| annotating(reader.get("/api/v1/namespaces/default").unwrap()["kind"].as_str().unwrap()));
    server.apply("me", &hook.configuration("Mutating", "pods")).unwrap();
    let web = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {a: b}},
               template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}";
    server.apply("me", web).unwrap();
    let pods = server.get("/api/v1/pods").unwrap();
    let seen: Vec<_> =
        pods["items"].as_array().unwrap().iter().map(|pod| &pod["metadata"]["annotations"]["seen"]).collect();
    assert_eq!(seen, ["Namespace", "Namespace"]);
}

#[test]
fn a_conversion_webhook_that_calls_back_serves_writes_and_watches() {
    let server = calling();
    let reader = server.clone();
    let hook = Hook::serve(move |request| {
        reader.get("/api/v1/namespaces/default").unwrap();
        let mut widget = request["objects"][0].clone();
        widget["spec"]["through"] = request["desiredAPIVersion"].clone();
        widget["apiVersion"] = request["desiredAPIVersion"].clone();
        json!({"result": {"status": "Success"}, "convertedObjects": [widget]})
    });
    let mut definition = widget_definition();
    let webhook = json!({"clientConfig": hook.client_config, "conversionReviewVersions": ["v1"]});
    definition["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    server.load(&definition.to_string()).unwrap();
    let watch = http::Request::get("/apis/example.com/v2/widgets?watch=true").body("").unwrap();
    let mut watch = server.request(watch).into_body();
    server.apply("me", "{apiVersion: example.com/v2, kind: Widget, metadata: {name: w}, spec: {size: 1}}").unwrap();
    assert_eq!(get(&server, &format!("{WIDGETS}/w")).1["spec"], json!({"size": 1, "through": "example.com/v1"}));
    let event: Value = serde_json::from_slice(&watch.next_chunk(Duration::from_secs(60)).unwrap()).unwrap();
    assert_eq!(event["object"]["spec"], json!({"size": 1, "through": "example.com/v2"}));
}

#[test]
fn a_mutation_meets_what_it_names_and_nobody_owns_what_it_adds() {
    let once = [
        json!({"op": "test", "path": "/data/mode", "value": "plain"}),
        json!({"op": "add", "path": "/data/added", "value": "x"}),
    ];
    let builder = Server::builder().mutation(Mutation::json("ConfigMap", once.into()).on_update(false));
    let server = builder.mutation(Mutation::merge("ConfigMap", json!({"dta": {}})).name("slip")).start().unwrap();
    let apply = |name: &str, mode: &str| {
        let applied = server.apply(
            "me",
            &format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{mode: {mode}}}}}"),
        );
        applied.map(|mut objects| objects.remove(0))
    };
    let added = apply("a", "plain").unwrap();
    assert_eq!(added["data"]["added"], "x");
    assert!(!added["metadata"]["managedFields"].to_string().contains("added"));
    assert_eq!(apply("b", "fancy").unwrap()["data"], json!({"mode": "fancy"}));
    assert_eq!(apply("b", "plain").unwrap()["data"], json!({"mode": "plain"}));
    assert!(
        apply("slip", "plain")
            .unwrap_err()
            .to_string()
            .contains(r#"the mutation of ConfigMap slip: unknown field "dta""#)
    );
}
