//! The current context of a user's kubeconfig. Each of its keys is honoured, or refused by name.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reapply_model::codec::yaml;
use reapply_model::value::json;
use reqwest::Url;

use crate::input::{Fields, InputError, Location, Node, Source};

const KEYS: &[&str] =
    &["apiVersion", "kind", "preferences", "clusters", "users", "contexts", "current-context", "extensions"];
/// The `namespace` gives way to the scenario's own.
const CONTEXT_KEYS: &[&str] = &["cluster", "user", "namespace", "extensions"];
/// Nothing that we send asks for compression.
const CLUSTER_KEYS: &[&str] = &[
    "server",
    "tls-server-name",
    "insecure-skip-tls-verify",
    "certificate-authority",
    "certificate-authority-data",
    "proxy-url",
    "disable-compression",
    "extensions",
];
const USER_KEYS: &[&str] = &[
    "client-certificate",
    "client-certificate-data",
    "client-key",
    "client-key-data",
    "token",
    "tokenFile",
    "username",
    "password",
    "as",
    "as-uid",
    "as-groups",
    "as-user-extra",
    "exec",
    "auth-provider",
    "extensions",
];

/// How to reach one server as one user. Files that it refers to are read in.
pub(crate) struct Kubeconfig {
    pub file: Location,
    pub(super) cluster: ClusterEntry,
    pub(super) user: UserEntry,
}

pub(super) struct ClusterEntry {
    pub server: Url,
    pub tls_server_name: Option<String>,
    pub insecure: bool,
    pub authority: Option<Vec<u8>>,
    pub proxy: Option<Url>,
    pub disable_compression: bool,
}

#[derive(Default)]
pub(super) struct UserEntry {
    pub token: Option<String>,
    /// A name and a password.
    pub basic: Option<(String, String)>,
    /// The client's certificate and key, in PEM.
    pub identity: Option<(Vec<u8>, Vec<u8>)>,
    pub impersonation: Option<Impersonation>,
}

pub(super) struct Impersonation {
    pub user: String,
    pub uid: Option<String>,
    pub groups: Vec<String>,
    pub extra: BTreeMap<String, Vec<String>>,
}

impl Kubeconfig {
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let root = source.document()?;
        let root = Section::of(&root, "a kubeconfig", KEYS, source)?;
        let context = root.entry("contexts", "context", root.required("current-context")?, CONTEXT_KEYS)?;
        let cluster =
            ClusterEntry::read(&root.entry("clusters", "cluster", context.required("cluster")?, CLUSTER_KEYS)?)?;
        let mut user = match context.get("user") {
            Some(name) => UserEntry::read(&root.entry("users", "user", name, USER_KEYS)?)?,
            None => UserEntry::default(),
        };
        // kubectl sends no credentials in the clear.
        if cluster.server.scheme() == "http" {
            user = UserEntry { impersonation: user.impersonation, ..UserEntry::default() };
        }
        Ok(Self { file: source.location(), cluster, user })
    }

    /// A kubeconfig that holds this one context alone, with `namespace` as its default. It refers to no file.
    pub fn text(&self, namespace: &str) -> String {
        let ClusterEntry { server, tls_server_name, insecure, authority, proxy, disable_compression } = &self.cluster;
        let UserEntry { token, basic, identity, impersonation } = &self.user;
        let cluster = json!({
            "server": server.as_str().trim_end_matches('/'),
            "tls-server-name": tls_server_name,
            "insecure-skip-tls-verify": insecure.then_some(true),
            "certificate-authority-data": authority.as_ref().map(|pem| STANDARD.encode(pem)),
            "proxy-url": proxy.as_ref().map(|url| url.as_str().trim_end_matches('/')),
            "disable-compression": disable_compression.then_some(true),
        });
        let user = json!({
            "token": token,
            "username": basic.as_ref().map(|(name, _)| name),
            "password": basic.as_ref().map(|(_, password)| password),
            "client-certificate-data": identity.as_ref().map(|(certificate, _)| STANDARD.encode(certificate)),
            "client-key-data": identity.as_ref().map(|(_, key)| STANDARD.encode(key)),
            "as": impersonation.as_ref().map(|it| &it.user),
            "as-uid": impersonation.as_ref().map(|it| &it.uid),
            "as-groups": impersonation.as_ref().map(|it| &it.groups).filter(|groups| !groups.is_empty()),
            "as-user-extra": impersonation.as_ref().map(|it| &it.extra).filter(|extra| !extra.is_empty()),
        });
        yaml::to_string(&json!({
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "reapply", "cluster": cluster.without_nulls()}],
            "users": [{"name": "reapply", "user": user.without_nulls()}],
            "contexts": [{"name": "reapply", "context": {"cluster": "reapply", "user": "reapply", "namespace": namespace}}],
            "current-context": "reapply",
        }))
    }
}

impl ClusterEntry {
    fn read(section: &Section) -> Result<Self, InputError> {
        let flag = |key| section.get(key).map_or(Ok(false), Node::boolean);
        let cluster = Self {
            server: url(section.required("server")?, "server")?,
            tls_server_name: section.text("tls-server-name")?,
            insecure: flag("insecure-skip-tls-verify")?,
            authority: section.pem("certificate-authority")?,
            proxy: section.get("proxy-url").map(|node| url(node, "proxy-url")).transpose()?,
            disable_compression: flag("disable-compression")?,
        };
        if cluster.insecure && cluster.authority.is_some() {
            return Err(section.error("`insecure-skip-tls-verify` does not go with a `certificate-authority`"));
        }
        Ok(cluster)
    }
}

/// The URL may hold a password, so no message shows it.
fn url(node: &Node, key: &str) -> Result<Url, InputError> {
    let url = Url::parse(node.text()?).ok().filter(|url| matches!(url.scheme(), "https" | "http"));
    url.ok_or_else(|| node.error(format_args!("`{key}` must be a URL that starts with https:// or http://")))
}

impl UserEntry {
    fn read(section: &Section) -> Result<Self, InputError> {
        for key in ["exec", "auth-provider"] {
            if let Some(plugin) = section.get(key) {
                return Err(plugin.error(format_args!("`{key}` is not supported; use a token or a client certificate")));
            }
        }
        // As for kubectl, the file wins if it can be read.
        let token = match (section.file("tokenFile")?.map(|file| file.text()), section.text("token")?) {
            (None, token) | (Some(Err(_)), token @ Some(_)) => token,
            (Some(text), _) => Some(text?.trim().to_owned()),
        };
        let basic = match (section.text("username")?, section.text("password")?) {
            (None, None) => None,
            _ if token.is_some() => return Err(section.error("a user takes a `token` or a `username`, not both")),
            (name, password) => Some((name.unwrap_or_default(), password.unwrap_or_default())),
        };
        let identity = match (section.pem("client-certificate")?, section.pem("client-key")?) {
            (Some(_), None) => return Err(section.error("a `client-certificate` needs a `client-key`")),
            (certificate, key) => certificate.zip(key),
        };
        Ok(Self { token, basic, identity, impersonation: Impersonation::read(section)? })
    }
}

impl Impersonation {
    fn read(section: &Section) -> Result<Option<Self>, InputError> {
        let texts = |node: &Node| node.items()?.iter().map(|item| item.text().map(str::to_owned)).collect();
        let (uid, groups) = (section.text("as-uid")?, section.get("as-groups").map_or(Ok(Vec::new()), texts)?);
        let mut extra = BTreeMap::new();
        for (key, values) in section.get("as-user-extra").map_or(Ok(&[][..]), Node::entries)? {
            extra.insert(key.clone(), texts(values)?);
        }
        match section.text("as")? {
            Some(user) => Ok(Some(Self { user, uid, groups, extra })),
            None if uid.is_none() && groups.is_empty() && extra.is_empty() => Ok(None),
            None => Err(section.error("`as-uid`, `as-groups` and `as-user-extra` need `as`")),
        }
    }
}

/// A map of a kubeconfig, with only known keys. As for kubectl, `null` and empty text are the same as no key.
struct Section<'a> {
    node: &'a Node,
    file: &'a Source,
}

impl<'a> Section<'a> {
    fn of(node: &'a Node, what: &str, keys: &[&str], file: &'a Source) -> Result<Self, InputError> {
        if !node.is_null() {
            Fields::of(node, what, keys)?;
        }
        Ok(Self { node, file })
    }

    fn error(&self, cause: &str) -> InputError {
        self.node.error(cause)
    }

    fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key).filter(|node| !node.is_null() && !node.text().is_ok_and(str::is_empty))
    }

    fn required(&self, key: &str) -> Result<&'a Node, InputError> {
        self.get(key).ok_or_else(|| self.error(&format!("it has no `{key}`")))
    }

    fn text(&self, key: &str) -> Result<Option<String>, InputError> {
        self.get(key).map(|node| node.text().map(str::to_owned)).transpose()
    }

    /// A relative path starts from the kubeconfig's folder.
    fn file(&self, key: &str) -> Result<Option<Source>, InputError> {
        Ok(self.text(key)?.map(|path| self.file.parent().join(&path)))
    }

    /// What `KEY-data` holds, or else the file that `KEY` names.
    fn pem(&self, key: &str) -> Result<Option<Vec<u8>>, InputError> {
        match (self.get(&format!("{key}-data")), self.file(key)?) {
            (Some(data), Some(_)) => Err(data.error(format_args!("write `{key}` or `{key}-data`, not both"))),
            (Some(data), None) => {
                let bytes = STANDARD.decode(data.text()?.split_whitespace().collect::<String>());
                bytes.map(Some).map_err(|_| data.error(format_args!("`{key}-data` is not base64")))
            }
            (None, file) => file.map(|file| Ok(file.bytes()?.into_owned())).transpose(),
        }
    }

    /// The `key` of the entry of `list` that has this name.
    fn entry(&self, list: &str, key: &str, name: &Node, keys: &[&str]) -> Result<Self, InputError> {
        let wanted = name.text()?;
        let entries = self.get(list).map_or(Ok(&[][..]), Node::items)?.iter();
        let mut named = entries.filter(|it| it.get("name").is_some_and(|it| it.text().is_ok_and(|it| it == wanted)));
        let missing = || name.error(format_args!("there is no {key} named `{wanted}`"));
        let entry = named.next().ok_or_else(missing)?;
        if let Some(second) = named.next() {
            return Err(second.error(format_args!("two {list} are named `{wanted}`")));
        }
        Fields::of(entry, &format!("an entry of `{list}`"), &["name", key])?;
        Self::of(entry.get(key).ok_or_else(missing)?, &format!("a {key}"), keys, self.file)
    }
}
