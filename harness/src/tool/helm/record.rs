//! A release as Helm stores it: one Secret for each revision.

use base64::prelude::{BASE64_STANDARD, Engine};
use reapply_model::Edit;
use serde_json::{Value, json};

use super::{Release, Values};
use crate::client::{ApiError, Client, Endpoint};

const TYPE: &str = "helm.sh/release.v1";
/// The start of a gzip header with no optional part, and the length of one.
const GZIP: ([u8; 4], usize) = ([0x1f, 0x8b, 8, 0], 10);
const MAX_BYTES: usize = 256 << 20;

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
        let text = match stored.starts_with(&GZIP.0) {
            true => miniz_oxide::inflate::decompress_to_vec_with_limit(stored.get(GZIP.1..)?, MAX_BYTES).ok()?,
            false => stored,
        };
        serde_json::from_slice(&text).ok().filter(Value::is_object).map(Self)
    }

    /// The Secret of a revision, with no data.
    pub(super) fn secret(release: &Release, revision: u64) -> Value {
        let name = format!("sh.helm.release.v1.{}.v{revision}", release.name);
        json!({"apiVersion": "v1", "kind": "Secret", "type": TYPE, "metadata": {"name": name, "namespace": release.namespace}})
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
