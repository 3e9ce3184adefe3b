//! `dev/scripts/record-documents` wrote the recordings from real servers.

use data_encoding::HEXLOWER;
use reapply_model::value::Value;
use ring::digest::{SHA256, digest};

use super::*;
use crate::rules::Edit;
use crate::store::Object;

const RELEASES: [&str; 8] = ["1.15", "1.21", "1.29", "1.30", "1.31", "1.32", "1.33", "1.34"];

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
const V2_PROTOBUF: &str = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf";

/// The documents of a server that holds the recording's definitions.
struct Served {
    documents: Documents,
    custom: Vec<Arc<Definition>>,
    recording: Value,
}

impl Served {
    fn by(release: &str) -> Self {
        let path = format!("{}/src/http/documents/recorded/{release}.json", env!("CARGO_MANIFEST_DIR"));
        let recording: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let profile = Profile::of(release).unwrap();
        let custom = recording
            .list("definitions")
            .iter()
            .map(|crd| Arc::new(Definition::compile(Object::from_value(crd.clone()).into(), profile)));
        Self { documents: Documents::new(profile), custom: custom.collect(), recording }
    }

    fn ask(&self, path: &str, headers: &[(&str, &str)]) -> Option<Answer> {
        let request = headers.iter().fold(Request::get(path), |request, (name, value)| request.header(*name, *value));
        self.documents.get(&request.body(Bytes::new()).unwrap(), &self.custom)
    }

    fn get(&self, path: &str, headers: &[(&str, &str)]) -> Response<Bytes> {
        self.ask(path, headers).unwrap().unwrap()
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(self.get(path, &[]).body()).unwrap()
    }

    fn v3_url(&self, path: &str) -> Option<String> {
        self.json("/openapi/v3")["paths"][path]["serverRelativeURL"].as_str().map(str::to_owned)
    }
}

fn schemas(document: &Value) -> &Map {
    document.get("definitions").unwrap_or(document.at("components.schemas")).as_object().unwrap()
}

#[test]
fn discovery_equals_the_real_servers_byte_for_byte() {
    for release in RELEASES {
        let served = Served::by(release);
        for real in served.recording.list("discovery") {
            let (code, body) = match served.ask(real.text("path"), &[("accept", real.text("accept"))]) {
                Some(Ok(response)) => (response.status().as_u16(), Some(response.into_body())),
                Some(Err(status)) => (status.code, None),
                None => (404, None),
            };
            let digest = body.as_ref().map(|body| HEXLOWER.encode(&digest(&SHA256, body).as_ref()[..8]));
            assert_eq!(json!([code, digest]), json!([real["code"], real["digest"]]), "{release} {real}: {body:?}");
        }
    }
}

#[test]
fn custom_schemas_are_published_as_the_real_server_does() {
    for release in RELEASES {
        let served = Served::by(release);
        for recorded in served.recording.list("schemas").chunk_by(|a, b| a["path"] == b["path"]) {
            let document = served.json(recorded[0].text("path"));
            let ours: Vec<_> = schemas(&document).iter().filter(|(name, _)| name.starts_with("com.example.")).collect();
            assert_eq!(ours.len(), recorded.len(), "{release}");
            for ((name, schema), real) in ours.into_iter().zip(recorded) {
                // Two known differences: 1.21 has a second ObjectMeta, and 1.15 spells out a list's metadata.
                let mut real = json::parse(real.to_string().replace("Meta_v2", "Meta").as_bytes()).unwrap();
                if release == "1.15" && name.ends_with("List") {
                    real["schema"]["properties"]["metadata"] = openapi::Dialect::V2.meta("ListMeta");
                }
                assert_eq!(name, real.text("name"));
                assert_eq!(schema.to_string(), real["schema"].to_string(), "{release} {} {name}", real["path"]);
            }
        }
    }
}

#[test]
fn schemas_in_protobuf_have_the_real_bytes() {
    let served = Served::by("1.34");
    let ours = HEXLOWER.encode(served.get("/openapi/v2", &[("accept", V2_PROTOBUF)]).body());
    let recorded = served.recording.list("protobuf");
    assert!(recorded.len() > 20);
    for real in recorded {
        let (name, schema) = (HEXLOWER.encode(real.text("property").as_bytes()), real.text("hex"));
        let start = format!("0a{:02x}{name}12", name.len() / 2);
        let after_name = ours.split(&start).skip(1);
        // Its length, of one or two bytes, lies between.
        let found = after_name.flat_map(|rest| [&rest[2..], &rest[4..]]).any(|rest| rest.starts_with(schema));
        assert!(found, "{real}");
    }
}

#[test]
fn every_reference_resolves() {
    for release in RELEASES {
        let served = Served::by(release);
        let index = served.ask("/openapi/v3", &[]).map(|_| served.json("/openapi/v3")).unwrap_or_default();
        assert_eq!(index.is_object(), release > "1.21");
        let urls = index["paths"].members().map(|(_, entry)| entry.text("serverRelativeURL"));
        for url in urls.chain(["/openapi/v2"]) {
            let document = served.json(url);
            let text = document.to_string();
            let names: Vec<_> = text.split("\"$ref\":\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
            assert!(!names.is_empty(), "{url}");
            for name in names {
                assert!(schemas(&document).contains_key(name.rsplit('/').next().unwrap()), "{release} {url} {name}");
            }
        }
    }
}

#[test]
fn a_patch_operation_tells_what_the_release_takes() {
    let operation = |release, path: &str| Served::by(release).json("/openapi/v2")["paths"][path]["patch"].to_string();
    let deployment = "/apis/apps/v1/namespaces/{namespace}/deployments/{name}";
    let words = ["dryRun", "fieldValidation", "apply-patch", "strategic-merge-patch"];
    let has = |operation: String| words.map(|word| operation.contains(word));
    assert_eq!(has(operation("1.34", deployment)), [true, true, true, true]);
    assert_eq!(has(operation("1.21", deployment)), [true, false, true, true]);
    assert_eq!(has(operation("1.15", deployment)), [true, false, false, true]);
    assert_eq!(has(operation("1.34", "/apis/b.example.com/foo/opens/{name}")), [true, true, true, false]);
}

#[test]
fn a_hashed_url_is_immutable_and_a_stale_one_redirects() {
    let served = Served::by("1.34");
    let url = served.v3_url("apis/apps/v1").unwrap();
    assert_eq!(served.get(&url, &[]).headers()[CACHE_CONTROL], "public, immutable");
    assert!(!served.get("/openapi/v3/apis/apps/v1", &[]).headers().contains_key(EXPIRES));
    let stale = served.get("/openapi/v3/apis/apps/v1?hash=00", &[]);
    assert_eq!((stale.status().as_u16(), stale.headers()[LOCATION].to_str().unwrap()), (301, url.as_str()));
    assert_ne!(Served::by("1.33").v3_url("apis/apps/v1").unwrap(), url);
    assert_eq!(served.get("/openapi/v3/apis/apps/v9", &[]).status(), 404);
}

#[test]
fn an_etag_holds_until_a_definition_goes() {
    for (path, accept) in [("/apis", AGGREGATED), ("/openapi/v2", JSON), ("/openapi/v2", V2_PROTOBUF)] {
        let mut served = Served::by("1.34");
        let first = served.get(path, &[("accept", accept)]);
        let headers = [("accept", accept), ("if-none-match", first.headers()[ETAG].to_str().unwrap())];
        assert_eq!(served.get(path, &headers).status(), 304);
        served.custom.remove(0);
        assert_eq!(served.get(path, &headers).status(), 200);
    }
}

#[test]
fn a_changed_definition_changes_only_its_own_url() {
    let mut served = Served::by("1.34");
    let urls = |served: &Served| ["apis/b.example.com/v1", "apis/b.example.com/foo"].map(|path| served.v3_url(path));
    let before = urls(&served);
    served.json(before[0].as_deref().unwrap());
    let mut sink = Value::clone(&served.custom[0].source);
    sink["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "Changed.".into();
    served.custom[0] = Arc::new(Definition::compile(Object::from_value(sink).into(), served.documents.profile));
    let after = urls(&served);
    assert!(after[0] != before[0] && after[1] == before[1]);
    assert_eq!(
        schemas(&served.json(after[0].as_deref().unwrap())).get("com.example.b.v1.Sink").unwrap()["description"],
        "Changed."
    );
    served.custom.remove(0);
    assert_eq!(urls(&served)[0], None);
}

#[test]
fn the_most_wanted_form_that_is_served_wins() {
    let content_type = |release, accept: &str| match Served::by(release).ask("/apis", &[("accept", accept)]).unwrap() {
        Ok(response) => response.headers()[CONTENT_TYPE].to_str().unwrap().to_owned(),
        Err(status) => status.code.to_string(),
    };
    assert_eq!(content_type("1.34", &format!("{AGGREGATED},{JSON}")), AGGREGATED);
    assert_eq!(content_type("1.21", &format!("{AGGREGATED},{JSON}")), JSON);
    assert_eq!(content_type("1.34", "application/json;q=0.5, application/yaml"), "application/yaml");
    assert_eq!(content_type("1.34", "application/vnd.kubernetes.protobuf, */*"), JSON);
    assert_eq!(content_type("1.34", "application/vnd.kubernetes.protobuf"), "501");
    assert_eq!(content_type("1.34", "text/html"), "406");
}

#[test]
fn other_paths_are_left_to_the_router() {
    let served = Served::by("1.34");
    for path in
        ["/", "/api/v1/pods", "/api/v2", "/apis/apps/v1/deployments", "/apis/none", "/openapi/v2/", "/version/x"]
    {
        assert!(served.ask(path, &[]).is_none(), "{path}");
    }
}
