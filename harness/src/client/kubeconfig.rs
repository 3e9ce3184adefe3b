//! The current context of a user's kubeconfig.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use crate::input::{InputError, Location, Node, Source};

/// How to reach one server as one user. Files that it refers to are read in.
#[derive(Clone)]
pub(crate) struct Kubeconfig {
    pub file: Location,
    pub server: String,
    pub insecure: bool,
    pub authority: Option<Vec<u8>>,
    pub token: Option<String>,
    /// The client's certificate and key, in PEM.
    pub identity: Option<(Vec<u8>, Vec<u8>)>,
}

impl Kubeconfig {
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let root = source.document()?;
        let current = root.get("current-context").ok_or_else(|| root.error("it has no `current-context`"))?;
        let context = named(&root, "contexts", "context", current)?;
        let cluster = context.get("cluster").ok_or_else(|| context.error("the context has no `cluster`"))?;
        let cluster = named(&root, "clusters", "cluster", cluster)?;
        let server = cluster.get("server").ok_or_else(|| cluster.error("the cluster has no `server`"))?;
        let folder = source.parent();
        let mut config = Self {
            file: source.location(),
            server: server.text()?.trim_end_matches('/').to_owned(),
            insecure: cluster.get("insecure-skip-tls-verify").map(Node::boolean).transpose()?.unwrap_or(false),
            authority: pem(cluster, "certificate-authority", &folder)?,
            token: None,
            identity: None,
        };
        let Some(user) = context.get("user").filter(|name| name.text().is_ok_and(|name| !name.is_empty())) else {
            return Ok(config);
        };
        let user = named(&root, "users", "user", user)?;
        if let Some(other) = ["exec", "auth-provider", "username"].iter().find_map(|key| user.get(key)) {
            return Err(other.error("this way to log in is not supported; use a token or a client certificate"));
        }
        config.token = match (user.get("token"), user.get("tokenFile")) {
            (Some(token), _) => Some(token.text()?.to_owned()),
            (_, Some(file)) => Some(folder.join(file.text()?).text()?.trim().to_owned()),
            _ => None,
        };
        config.identity = pem(user, "client-certificate", &folder)?.zip(pem(user, "client-key", &folder)?);
        Ok(config)
    }

    /// A kubeconfig that holds this one context alone, with `namespace` as its default.
    pub fn text(&self, namespace: &str) -> String {
        let mut cluster = Map::from_iter([("server".to_owned(), self.server.as_str().into())]);
        if self.insecure {
            cluster.insert("insecure-skip-tls-verify".to_owned(), true.into());
        } else if let Some(authority) = &self.authority {
            cluster.insert("certificate-authority-data".to_owned(), STANDARD.encode(authority).into());
        }
        let mut user = Map::from_iter(self.token.iter().map(|token| ("token".to_owned(), Value::from(token.as_str()))));
        if let Some((certificate, key)) = &self.identity {
            user.insert("client-certificate-data".to_owned(), STANDARD.encode(certificate).into());
            user.insert("client-key-data".to_owned(), STANDARD.encode(key).into());
        }
        reapply_model::codec::yaml::to_string(&json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "reapply", "cluster": cluster}],
            "users": [{"name": "reapply", "user": user}],
            "contexts": [{"name": "reapply", "context": {"cluster": "reapply", "user": "reapply", "namespace": namespace}}],
            "current-context": "reapply",
        }))
    }
}

fn named<'a>(root: &'a Node, list: &str, key: &str, name: &Node) -> Result<&'a Node, InputError> {
    let wanted = name.text()?;
    let mut entries = root.get(list).map(Node::one_or_many).unwrap_or_default().iter();
    let entry =
        entries.find(|entry| entry.get("name").is_some_and(|name| name.text().is_ok_and(|name| name == wanted)));
    entry.and_then(|entry| entry.get(key)).ok_or_else(|| name.error(format_args!("there is no {key} named `{wanted}`")))
}

/// What `KEY-data` holds, or else the file that `KEY` names.
fn pem(owner: &Node, key: &str, folder: &Source) -> Result<Option<Vec<u8>>, InputError> {
    if let Some(data) = owner.get(&format!("{key}-data")) {
        return STANDARD
            .decode(data.text()?)
            .map(Some)
            .map_err(|error| data.error(format_args!("not base64: {error}")));
    }
    owner.get(key).map(|file| Ok(folder.join(file.text()?).bytes()?.into_owned())).transpose()
}
