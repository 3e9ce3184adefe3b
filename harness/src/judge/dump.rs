//! Objects as `kubectl get` prints them: telling what the installer wrote from what others did.

use reapply_model::Edit;
use reapply_model::merge::{Entry, FieldSet, Managers, Operation, fields_of};
use reapply_model::schema::Type;
use reapply_model::value::{Key, Map, Value};

use super::bookkeeping;
use crate::client::Client;
use crate::input::{Manifest, ObjectId};
use crate::tool::LAST_APPLIED;

/// Managers that write whole manifests.
const INSTALLERS: [&str; 11] = [
    "kubectl",
    "kubectl-create",
    "kubectl-replace",
    "kubectl-client-side-apply",
    "before-first-apply",
    "helm",
    "helm-controller",
    "kustomize-controller",
    "argocd-controller",
    "argocd-application-controller",
    "kapp",
];
/// What controllers and admission fill in, for a dump that does not say who wrote what.
const FILLED_IN: [&str; 7] =
    ["volumeName", "claimRef", "caBundle", "secrets", "finalizers", "ownerReferences", "nodeName"];

pub(super) struct Parts {
    /// The manifest that it was installed from, as far as the dump tells.
    pub installed: Value,
    /// The dump without what others wrote.
    pub without_others: Value,
}

/// Whether a server wrote it out, with its own fields.
pub(crate) fn is_live(object: &Value) -> bool {
    !object.list("metadata.managedFields").is_empty()
        || object.at("metadata.creationTimestamp").is_string() && object.has("metadata.uid")
        || object.annotation(LAST_APPLIED).is_some()
}

pub(crate) fn has_controller(object: &Value) -> bool {
    object.list("metadata.ownerReferences").iter().any(|owner| owner.flag("controller"))
}

/// Whether the dump shows that controllers alone wrote the object.
pub(crate) fn has_no_installer(dump: &Value) -> bool {
    let entries = dump["metadata"]["managedFields"].as_array();
    entries.is_some_and(|entries| entries.iter().all(|entry| INSTALLERS.iter().all(|name| entry["manager"] != *name)))
        && dump.annotation(LAST_APPLIED).is_none()
}

/// `managedFields` for a dump that has none: kubectl owns what it installed, with its defaults, and nobody the rest.
pub(crate) fn likely_owners(manifest: &Manifest, ty: &Type, client: &Client) -> Value {
    let anywhere = Manifest { id: ObjectId { namespace: None, ..manifest.id.clone() }, ..manifest.clone() };
    let Parts { installed, without_others } = take_apart(&anywhere, client);
    let mut owned = if ty.go_name.is_empty() { installed } else { without_others };
    forget_changed(&mut owned, &manifest.value);
    let was_applied = manifest.value.annotation(LAST_APPLIED).is_some();
    owned.remove_all("", &["apiVersion", "kind", "status"]);
    let metadata = owned.get_mut("metadata").and_then(Value::as_object_mut);
    metadata.into_iter().for_each(|all| all.retain(|key, _| ["labels", "annotations"].contains(&key.as_str())));
    let mut fields = fields_of(ty, &owned).difference(&FieldSet::of_fields(["metadata"]));
    if was_applied {
        fields = fields.union(&FieldSet::of_fields(["metadata", "annotations", LAST_APPLIED]));
    }
    let manager = if was_applied { "kubectl-client-side-apply" } else { "kubectl-create" };
    Managers::new(vec![Entry::new(manager, Operation::Update, &manifest.id.api_version, fields)]).to_value()
}

/// Whoever changed a value has taken it over.
fn forget_changed(owned: &mut Value, live: &Value) {
    match owned {
        Value::Object(members) => members.retain(|key, member| {
            forget_changed(member, &live[key]);
            member.is_object() || member.is_array() || live[key].is_null() || *member == live[key]
        }),
        Value::Array(items) => {
            for item in items {
                let twin = live.list("").iter().find(|it| it["name"].is_string() && it["name"] == item["name"]);
                twin.into_iter().for_each(|twin| forget_changed(item, twin));
            }
        }
        _ => {}
    }
}

/// The manifest that it was installed from, as far as the dump tells.
pub(crate) fn as_installed(manifest: &Manifest, client: &Client) -> Value {
    take_apart(manifest, client).installed
}

pub(super) fn take_apart(manifest: &Manifest, client: &Client) -> Parts {
    let dump = &manifest.value;
    let last_applied = dump.annotation(LAST_APPLIED);
    let last_applied = last_applied.and_then(|text| serde_json::from_str::<Value>(text).ok()).filter(Value::is_object);
    let (ours, theirs) = field_sets(dump);
    match last_applied {
        Some(installed) if ours.is_empty() => {
            let without_others = with_defaults(manifest, &installed, client).unwrap_or_else(|| dump.clone());
            Parts { installed, without_others }
        }
        _ if ours.is_empty() => {
            let without_others =
                without(dump, &|key, _| FILLED_IN.contains(&key) || bookkeeping::is_of_the_system(key));
            Parts { installed: without(&without_others, &is_derived), without_others }
        }
        _ => {
            let without_others = keep(dump, &ours, &theirs, true);
            let mut installed = without(&keep(dump, &ours, &theirs, false), &is_derived);
            if let Some(recorded) = last_applied {
                fill(&mut installed, recorded);
            }
            Parts { installed, without_others }
        }
    }
}

/// Whether a dump was made without an apply, as far as it tells.
pub(super) fn was_created(dump: &Value) -> bool {
    let (installers, makers) = (installers(dump), ["kubectl-create", "kubectl-replace", "before-first-apply"]);
    installers.is_empty() || installers.iter().any(|entry| makers.iter().any(|name| entry["manager"] == *name))
}

pub(super) fn is_installer(live: &Value, manager: &str) -> bool {
    manager == "before-first-apply" || installers(live).iter().any(|entry| entry["manager"] == manager)
}

/// The installers' field sets, and everyone else's.
fn field_sets(dump: &Value) -> (Vec<&Value>, Vec<&Value>) {
    let (installers, entries) = (installers(dump), dump.list("metadata.managedFields").iter());
    let others = entries.filter(|entry| !installers.contains(entry)).map(|entry| &entry["fieldsV1"]).collect();
    (installers.into_iter().map(|entry| &entry["fieldsV1"]).collect(), others)
}

/// Their entries of managedFields. With no known installer, the manager that owns most is one.
fn installers(dump: &Value) -> Vec<&Value> {
    let entries = || dump.list("metadata.managedFields").iter();
    let whole = || entries().filter(|entry| entry["subresource"].is_null());
    let annotation = format!("f:{LAST_APPLIED}");
    let is_known = |entry: &&Value| {
        INSTALLERS.iter().any(|name| entry["manager"] == *name)
            || entry["fieldsV1"]["f:metadata"]["f:annotations"][&annotation].is_object()
    };
    let mut installers: Vec<_> = whole().filter(is_known).collect();
    if installers.is_empty() {
        installers.extend(whole().max_by_key(|entry| entry["fieldsV1"].to_string().len()));
    }
    installers
}

/// What lies in `ours`, and if `unowned`, also what lies in no set at all.
fn keep(value: &Value, ours: &[&Value], theirs: &[&Value], unowned: bool) -> Value {
    let is_leaf = |set: &&Value| set.as_object().is_none_or(Map::is_empty);
    if ours.iter().chain(theirs).all(is_leaf) {
        return value.clone();
    }
    let inner = |value: &Value, names: &dyn Fn(&str) -> bool| {
        let [ours, theirs] = [ours, theirs].map(|sets| {
            let members = sets.iter().filter_map(|set| set.as_object()).flatten();
            members.filter(|(member, _)| names(member)).map(|(_, set)| set).collect::<Vec<_>>()
        });
        // A set may reach into a map that it does not own itself.
        let passes_through = value.is_object() && theirs.iter().all(|set| !is_leaf(set) && set.get(".").is_none());
        (!ours.is_empty() || unowned && (theirs.is_empty() || passes_through))
            .then(|| keep(value, &ours, &theirs, unowned))
    };
    match value {
        Value::Object(members) => {
            let member = |(key, value): (&Key, &Value)| {
                Some((key.clone(), inner(value, &|member| member.strip_prefix("f:") == Some(key))?))
            };
            members.iter().filter_map(member).collect()
        }
        Value::Array(items) => {
            items.iter().filter_map(|item| inner(item, &|member| crate::assert::names_item(member, item))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// A manager that creates an object owns its defaults too. These follow from a field beside them.
fn is_derived(key: &str, beside: &Map) -> bool {
    match key {
        "targetPort" => beside.get(key) == beside.get("port"),
        "imagePullPolicy" => {
            let image = beside.get("image").and_then(Value::as_str).unwrap_or_default();
            let floats = image.ends_with(":latest") || !image.rsplit('/').next().unwrap_or_default().contains(':');
            beside.get(key).and_then(Value::as_str) == Some(if floats { "Always" } else { "IfNotPresent" })
        }
        "ipFamilies" | "ipFamilyPolicy" => beside.get("ipFamilyPolicy").is_some_and(|policy| policy == "SingleStack"),
        "app.kubernetes.io/managed-by" => beside.get(key).is_some_and(|manager| manager == "Helm"),
        _ => bookkeeping::is_of_a_tool(key),
    }
}

fn without(value: &Value, goes: &dyn Fn(&str, &Map) -> bool) -> Value {
    match value {
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| !goes(key, members));
            kept.map(|(key, inner)| (key.clone(), without(inner, goes))).collect()
        }
        Value::Array(items) => items.iter().map(|item| without(item, goes)).collect(),
        scalar => scalar.clone(),
    }
}

/// Adds to `value` what only `more` has.
fn fill(value: &mut Value, more: Value) {
    match (value, more) {
        (Value::Object(members), Value::Object(more)) => {
            for (key, more) in more {
                match members.get_mut(&key) {
                    Some(inner) => fill(inner, more),
                    None => drop(members.insert(key, more)),
                }
            }
        }
        (Value::Array(items), Value::Array(more)) => {
            for more in more.into_iter().filter(|more| more["name"].is_string()) {
                if let Some(item) = items.iter_mut().find(|item| item["name"] == more["name"]) {
                    fill(item, more);
                }
            }
        }
        _ => {}
    }
}

/// What the server makes of `installed`, asked in a dry run under a name that is free.
fn with_defaults(manifest: &Manifest, installed: &Value, client: &Client) -> Option<Value> {
    let endpoint = client.endpoint(&manifest.id).ok()?;
    let mut object = endpoint.scoped(installed);
    object.get_mut("metadata")?.as_object_mut()?.insert("name", "reapply-dry-run".into());
    client.fresh().create(&endpoint.collection, &[("dryRun", "All")], &object).ok().map(|it| it.value())
}
