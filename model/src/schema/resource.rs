//! A served resource, as discovery describes it.

use super::Type;

/// One resource at one API version.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    /// Its API group; empty for the core group.
    pub group: String,
    /// Its version within the group.
    pub version: String,
    /// Its kind.
    pub kind: String,
    /// The kind of a list of them.
    pub list_kind: String,
    /// Its name in URLs.
    pub plural: String,
    /// Its singular name.
    pub singular: String,
    /// Whether its objects live in namespaces.
    pub namespaced: bool,
    /// The verbs that it serves.
    pub verbs: Vec<String>,
    /// Its short names.
    pub short_names: Vec<String>,
    /// Its categories, such as `all`.
    pub categories: Vec<String>,
    /// Its subresources.
    pub subresources: Vec<Subresource>,
    /// The group and version in which it is stored. Resources that share their objects share this and `plural`.
    pub storage: (String, String),
    /// The warning that every request for it gets, if it is deprecated.
    pub deprecation: Option<String>,
}

/// A subresource, such as `status` or `scale`.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Subresource {
    /// The last segment of its URL.
    pub name: String,
    /// The `apiVersion` of what it takes and returns.
    pub api_version: String,
    /// The kind of what it takes and returns.
    pub kind: String,
    /// The verbs that it serves.
    pub verbs: Vec<String>,
}

/// A resource with the type of its objects.
#[derive(Debug, Clone)]
pub struct TypedResource {
    /// The resource.
    pub resource: Resource,
    /// The type of its objects.
    pub ty: Type,
}

impl Resource {
    /// The `apiVersion` of its objects.
    pub fn api_version(&self) -> String {
        api_version(&self.group, &self.version)
    }

    /// Where its group's version is served, such as `/apis/apps/v1`.
    pub fn root_path(&self) -> String {
        format!("/{}/{}", if self.group.is_empty() { "api" } else { "apis" }, self.api_version())
    }

    /// Where its objects are served. `namespace` counts only if it has them, and is not escaped.
    pub fn collection_path(&self, namespace: &str) -> String {
        let scope = if self.namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        format!("{}{scope}/{}", self.root_path(), self.plural)
    }

    /// Whether it is that of `kind` in `api_version`.
    pub fn is(&self, api_version: &str, kind: &str) -> bool {
        self.kind == kind && (&*self.group, &*self.version) == group_version(api_version)
    }

    /// Whether it serves `verb`.
    pub fn can(&self, verb: &str) -> bool {
        self.verbs.iter().any(|served| served == verb)
    }

    /// The subresource `name`.
    pub fn subresource(&self, name: &str) -> Option<&Subresource> {
        self.subresources.iter().find(|subresource| subresource.name == name)
    }
}

/// Joins a group and a version.
pub fn api_version(group: &str, version: &str) -> String {
    if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") }
}

/// Splits an `apiVersion` into its group and version.
pub fn group_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}
