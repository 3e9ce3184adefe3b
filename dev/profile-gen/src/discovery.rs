//! The discovery documents, and the resources that they list.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Method;
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use crate::server::Server;
use crate::table::Table;
use crate::{Result, items, text};

/// The documents by path. An aggregated one is under `PATH;VERSION`, and holds no items if they equal those of v2.
pub(crate) fn documents(server: &Server) -> Result<Table> {
    let mut documents = Table::new();
    for path in ["/version", "/apis"] {
        documents.insert(path.to_owned(), server.get(path)?);
    }
    for api_version in api_versions(&documents) {
        documents.insert(path_of(&api_version), server.get(&path_of(&api_version))?);
    }
    for root in ["/api", "/apis"] {
        for version in ["v2", "v2beta1"] {
            let accept = format!("application/json;g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList");
            let document = server.get_as(root, &accept)?.unwrap_or_default();
            if document["kind"] == "APIGroupDiscoveryList" {
                let repeats = documents.get(&format!("{root};v2")).is_some_and(|v2| v2["items"] == document["items"]);
                let entry = if repeats { json!({}) } else { json!({"items": document["items"]}) };
                documents.insert(format!("{root};{version}"), entry);
            }
        }
    }
    Ok(documents)
}

fn api_versions(documents: &Table) -> Vec<String> {
    let groups = documents.get("/apis").map_or(&[][..], |list| items(&list["groups"]));
    let versions = groups.iter().flat_map(|group| items(&group["versions"]));
    ["v1"].into_iter().chain(versions.map(|version| text(&version["groupVersion"]))).map(str::to_owned).collect()
}

pub(crate) fn path_of(api_version: &str) -> String {
    if api_version.contains('/') { format!("/apis/{api_version}") } else { format!("/api/{api_version}") }
}

pub(crate) fn api_version(group: &str, version: &str) -> String {
    if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") }
}

/// Every resource that has a type, in discovery order.
pub(crate) fn resources(server: &Server, documents: &Table, kinds: &Table) -> Result<Vec<Value>> {
    let api_versions = api_versions(documents);
    let mut resources = Vec::new();
    for api_version in &api_versions {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let listed = documents.get(&path_of(api_version)).map_or(&[][..], |list| items(&list["resources"]));
        for entry in listed {
            let (plural, kind) = (text(&entry["name"]), text(&entry["kind"]));
            if plural.contains('/') || !kinds.contains_key(&format!("{api_version}/{kind}")) {
                continue;
            }
            let singular = Some(text(&entry["singularName"])).filter(|name| !name.is_empty());
            let serves = |other: &&String| kinds.contains_key(&format!("{other}/{kind}"));
            let storage = storage(entry, api_version, &api_versions.iter().filter(serves).collect::<Vec<_>>());
            let mut resource = json!({
                "group": group, "version": version, "kind": kind, "listKind": format!("{kind}List"),
                "plural": plural, "singular": singular.map_or(kind.to_lowercase(), str::to_owned),
                "namespaced": entry["namespaced"], "verbs": entry["verbs"],
                "shortNames": entry["shortNames"], "categories": entry["categories"],
                "subresources": subresources(listed, plural, api_version),
                "storage": storage.split_once('/').unwrap_or(("", storage)),
                "deprecation": deprecation(server, api_version, entry)?,
            });
            if let Some(members) = resource.as_object_mut() {
                members.retain(|_, value| !value.is_null() && *value != json!([]));
            }
            resources.push(resource);
        }
    }
    Ok(resources)
}

fn subresources(listed: &[Value], plural: &str, parent_api_version: &str) -> Vec<Value> {
    let subresource = |entry: &Value| {
        let name = text(&entry["name"]).strip_prefix(plural)?.strip_prefix('/')?;
        let own = entry["version"].as_str().map(|version| api_version(text(&entry["group"]), version));
        let api_version = own.as_deref().unwrap_or(parent_api_version);
        Some(json!({"name": name, "apiVersion": api_version, "kind": entry["kind"], "verbs": entry["verbs"]}))
    };
    listed.iter().filter_map(subresource).collect()
}

/// Discovery names the storage version only by a hash, so each served version is tried. If the real server stores a
/// version that it does not serve, the group's preferred one stands in for it.
fn storage<'a>(entry: &Value, own: &'a str, served: &[&'a String]) -> &'a str {
    let Some(wanted) = entry["storageVersionHash"].as_str() else { return own };
    let group = |api_version: &'a str| api_version.split_once('/').map(|(group, _)| group);
    let hashed = served.iter().find(|api_version| {
        let slash = if group(api_version).is_some() { "" } else { "/" };
        let hash = digest(&SHA256, format!("{slash}{api_version}/{}", text(&entry["kind"])).as_bytes());
        STANDARD.encode(&hash.as_ref()[..8]) == wanted
    });
    hashed.or(served.iter().find(|other| group(other) == group(own))).map_or(own, |found| found.as_str())
}

/// A resource that cannot be listed is sent an empty create, which the server refuses after it has warned.
fn deprecation(server: &Server, api_version: &str, entry: &Value) -> Result<Option<String>> {
    let method = if items(&entry["verbs"]).contains(&json!("list")) { Method::GET } else { Method::POST };
    let scope = if entry["namespaced"] == true { "/namespaces/default" } else { "" };
    // Listing component statuses makes the server call the components, while an unknown name is refused at once.
    let name = if entry["name"] == "componentstatuses" { "/none" } else { "" };
    server.warning(method, &format!("{}{scope}/{}{name}", path_of(api_version), text(&entry["name"])))
}
