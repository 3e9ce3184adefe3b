//! A release as Helm stores it: one Secret for each revision.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::{Release, Values};
use crate::client::{ApiError, Client, Endpoint};

const TYPE: &str = "helm.sh/release.v1";

const MAX_BYTES: u64 = 256 << 20;

/// One revision.
pub(crate) struct Record(Value);

impl Record {
    /// The release that `object` is a Secret of, if it is one.
    pub fn release_of(object: &Value) -> Option<Release> {
        let name = object["metadata"]["labels"]["name"]
            .as_str()
            .filter(|_| object["kind"] == "Secret" && object["type"] == TYPE)?;
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
        Some(Release { name: name.to_owned(), namespace: namespace.to_owned() })
    }

    /// `None` if the Secret holds no release that can be read.
    pub fn read(secret: &Value) -> Option<Self> {
        let stored = BASE64_STANDARD.decode(BASE64_STANDARD.decode(secret.text("data.release")).ok()?).ok()?;
        let text = all_of(GzDecoder::new(&stored[..]).take(MAX_BYTES)).unwrap_or(stored);
        serde_json::from_slice(&text).ok().filter(Value::is_object).map(Self)
    }

    /// The Secret of a revision, with no data.
    pub(super) fn secret(release: &Release, revision: u64) -> Value {
        let name = format!("sh.helm.release.v1.{}.v{revision}", release.name);
        json!({"apiVersion": "v1", "kind": "Secret", "type": TYPE, "metadata": {"name": name, "namespace": release.namespace}})
    }

    /// The Secret of a deployed release that has `objects`.
    pub fn deployed(release: &Release, objects: &[Value], is_server_side: bool) -> Value {
        let record = json!({
            "name": release.name,
            "namespace": release.namespace,
            "version": 1,
            "info": {"status": "deployed"},
            "chart": {"metadata": {"apiVersion": "v2", "name": "inferred", "version": "0.0.0"}},
            "manifest": objects.iter().map(|object| format!("---\n{object}\n")).collect::<String>(),
            "apply_method": if is_server_side { "ssa" } else { "csa" },
        });
        let packed = all_of(GzEncoder::new(record.to_string().as_bytes(), Compression::default())).unwrap_or_default();
        let mut secret = Self::secret(release, 1);
        secret["metadata"]["labels"] =
            json!({"owner": "helm", "name": release.name, "status": "deployed", "version": "1"});
        secret["data"] = json!({"release": BASE64_STANDARD.encode(BASE64_STANDARD.encode(packed))});
        secret
    }

    pub fn revision_of(secret: &Value) -> u64 {
        secret.text("metadata.labels.version").parse().unwrap_or(0)
    }

    /// The release's Secrets on a server, oldest first.
    pub(super) fn history(client: &Client, release: &Release) -> Result<Vec<Value>, ApiError> {
        let secrets = Endpoint::new("v1", "secrets", Some(&release.namespace), "").collection;
        let mut all = client.list(&secrets, &[("labelSelector", &format!("owner=helm,name={}", release.name))])?;
        all.sort_by_key(Self::revision_of);
        Ok(all)
    }

    /// The values that it was given, if any.
    pub fn values(&self) -> Option<Values> {
        self.0["config"].is_object().then(|| Values::stored(&self.0["config"]))
    }

    /// Its objects and then its hooks, as `helm template` prints them.
    pub(super) fn rendered(&self) -> String {
        let hook = |hook: &Value| format!("\n---\n# Source: {}\n{}\n", hook.text("path"), hook.text("manifest"));
        self.0.text("manifest").to_owned() + &self.0.list("hooks").iter().map(hook).collect::<String>()
    }
}

fn all_of(mut reader: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).ok().map(|_| bytes)
}

#[test]
fn a_release_is_read_as_it_was_stored() {
    let release = Release { name: "shop".to_owned(), namespace: "web".to_owned() };
    let mut secret = Record::deployed(&release, &[json!({"kind": "A"})], false);
    assert_eq!((Record::release_of(&secret), Record::revision_of(&secret)), (Some(release), 1));
    assert_eq!(Record::read(&secret).unwrap().rendered(), "---\n{\"kind\":\"A\"}\n");
    secret["data"]["release"] = "(secret)".into();
    assert!(Record::read(&secret).is_none());
}
