//! Putting what one server wrote out on another: a dump, or a whole cluster that moves to a later release.

use std::collections::BTreeSet;

use reapply_model::Edit;
use reapply_model::facts::GENERATED_LABELS;
use reapply_model::schema::Profile;
use reapply_model::value::{Map, Value, json};

use super::install::Installed;
use super::{Identity, Judge, NoVerdict, fresh};
use crate::client::{Client, Patch};
use crate::input::{Manifests, ObjectId};

/// The manager of writes that only put things back, and are nobody's edit.
pub(super) const RESTORER: &str = "reapply-restore";
/// What a server will not be told.
const ASSIGNED: [&str; 4] = ["resourceVersion", "selfLink", "deletionTimestamp", "deletionGracePeriodSeconds"];

pub(crate) fn make_creatable(id: &ObjectId, value: &mut Value) {
    value.remove_all("metadata", &ASSIGNED);
    // A Job's selector is made from its uid, which is another on each server.
    if id.kind == "Job" && id.group() == "batch" && value["spec"]["manualSelector"] != true {
        value.remove_at("spec.selector");
        value.remove_all("metadata.labels", &GENERATED_LABELS);
        value.remove_all("spec.template.metadata.labels", &GENERATED_LABELS);
    }
}

/// A create resets the status, and gives every field to its own manager. These put back what an upgrade depends on.
pub(crate) fn finishing_writes(id: &ObjectId, value: &Value, owners: Option<Value>) -> Vec<Patch> {
    let kept: &[&str] = match id.kind.as_str() {
        "PersistentVolumeClaim" => &["phase", "capacity"],
        "CustomResourceDefinition" => &["storedVersions"],
        "ResourceQuota" => &["hard", "used"],
        _ => &[],
    };
    let status: Map =
        kept.iter().filter_map(|key| Some(((*key).to_owned(), value["status"].get(key)?.clone()))).collect();
    let status = (!status.is_empty()).then(|| Patch::merge(RESTORER, json!({"status": status})));
    let owners = owners.map(|owners| Patch::merge(RESTORER, json!({"metadata": {"managedFields": owners}})));
    status.into_iter().chain(owners).collect()
}

impl Judge {
    /// Takes all that was written to a cluster of `earlier` over to one of this release, as a cluster's upgrade does.
    pub(super) fn carry(&self, earlier: &Self, installed: Installed) -> Result<Installed, NoVerdict> {
        let (from, stage) = (&installed.stage.cluster.client, self.stage());
        let mut objects = written_since(&earlier.stage().cluster.client, from, self.profile)?;
        objects.sort_by_key(|object| fresh::rank(&ObjectId::of(object)));
        let (to, mut remarks) = (&stage.cluster.client, installed.remarks);
        for object in objects {
            let owners = Some(object["metadata"]["managedFields"].clone()).filter(Value::is_array);
            let mut object = self.converted(&object).unwrap_or(object);
            let id = ObjectId::of(&object);
            make_creatable(&id, &mut object);
            let created = fresh::create(to, &id, &object).object.map(drop);
            let finish =
                || finishing_writes(&id, &object, owners).iter().try_for_each(|write| write.send(to, &id).map(drop));
            if let Err(error) = created.and_then(|()| finish()) {
                remarks.push(format!("{id} is not carried over to {} as it was: {error}", self.profile.release()));
            }
        }
        Ok(Installed { stage, remarks, ..installed })
    }

    /// An object in a version that this release lacks, as a release between the two converts it.
    fn converted(&self, object: &Value) -> Option<Value> {
        let id = ObjectId::of(object);
        let serves = |profile: &'static Profile, api_version: &str| profile.type_of(api_version, &id.kind).is_some();
        if id.is_custom() || serves(self.profile, &id.api_version) {
            return None;
        }
        let api_version = self.profile.resources().iter().find(|it| it.kind == id.kind)?.api_version();
        let between = Profile::all().iter().rev().find(|it| serves(it, &id.api_version) && serves(it, &api_version))?;
        let stage = Self::new(between, &[], Manifests::default()).ok()?.stage();
        let client = &stage.cluster.client;
        if let Some(name) = &id.namespace {
            let namespace = fresh::namespace(name);
            fresh::create(client, &ObjectId::of(&namespace), &namespace).object.ok()?;
        }
        fresh::create(client, &id, object).object.ok()?;
        client.live(&ObjectId { api_version, ..id }).ok()?
    }
}

/// The objects of `client` that `untouched` lacks or has otherwise, each once, in a version that `next` has if there is one.
fn written_since(untouched: &Client, client: &Client, next: &'static Profile) -> Result<Vec<Value>, NoVerdict> {
    let mut resources = client.profile.resources().to_vec();
    resources.retain(|resource| resource.can("list") && resource.can("create") && resource.kind != "Event");
    resources.sort_by_key(|resource| next.type_of(&resource.api_version(), &resource.kind).is_none());
    resources.extend(client.custom_resources()?.into_iter().map(|typed| typed.resource));
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for resource in resources {
        let [initial, objects] = [untouched, client].map(|it| it.all_of(&resource, None));
        let initial = initial?;
        let is_new =
            |object: &Value| !initial.contains(object) && seen.insert(Identity::of_placed(&ObjectId::of(object)));
        all.extend(objects?.into_iter().filter(is_new));
    }
    Ok(all)
}
