//! Who wrote what to each object before the upgrade.

use std::collections::BTreeMap;

use reapply_model::Edit;
use reapply_model::merge::FieldSet;
use reapply_model::value::Value;

use super::dump;
use crate::client::Client;
use crate::input::{Manifest, Manifests, ObjectId};
use crate::stage::Act;

#[derive(Clone, Default)]
pub(crate) struct History(BTreeMap<Identity, Past>);

/// The same for one object in every API version, and whether or not a manifest spells out its namespace.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity([String; 4]);

#[derive(Clone, Default)]
pub(super) struct Past {
    /// Its manifests, oldest first.
    pub written: Vec<Manifest>,
    /// The live object before and after each write of another manager.
    pub foreign: Vec<[Value; 2]>,
    /// The managers that made those writes, where that is known.
    pub editors: Vec<String>,
    /// Whether one of its manifests was written without an apply.
    pub created: bool,
    /// Whether Helm took it from a chart's `crds/`.
    pub is_in_crds_folder: bool,
}

impl Identity {
    pub fn of(id: &ObjectId, client: &Client) -> Self {
        let namespace = client.endpoint(id).map_or_else(|_| id.namespace.clone(), |endpoint| endpoint.namespace);
        Self::in_namespace(id, namespace.as_deref())
    }

    /// For an `id` that has a namespace only if its kind has one, so that no server need be asked.
    pub fn of_placed(id: &ObjectId) -> Self {
        Self::in_namespace(id, id.namespace.as_deref())
    }

    fn in_namespace(id: &ObjectId, namespace: Option<&str>) -> Self {
        let group = match (id.group(), id.kind.as_str()) {
            ("extensions", "Ingress" | "NetworkPolicy") => "networking.k8s.io",
            ("extensions", "PodSecurityPolicy") => "policy",
            ("extensions", _) => "apps",
            (group, _) => group,
        };
        Self([group.to_owned(), id.kind.clone(), namespace.unwrap_or("default").to_owned(), id.name.clone()])
    }
}

/// The events at which Helm or Argo CD makes the object anew, if it is a hook.
pub(crate) fn hook(object: &Value) -> Option<&str> {
    ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().find_map(|key| object.annotation(key))
}

impl History {
    pub fn applied(&mut self, manifests: &Manifests, client: &Client) {
        for manifest in &manifests.objects {
            self.past(&manifest.id, client).written.push(manifest.clone());
        }
    }

    /// As [`History::applied`], with what Helm rendered in the place of `manifests` if it ran.
    pub fn applied_in(&mut self, act: &Act, manifests: &Manifests, client: &Client) {
        let Some(run) = &act.outcome.helm else { return self.applied(manifests, client) };
        self.applied(&run.manifests, client);
        run.crds_folder.iter().for_each(|crd| self.past(&crd.id, client).is_in_crds_folder = true);
    }

    /// An object that was dumped from a cluster is taken apart into what its installer wrote and what others did.
    pub fn created(&mut self, manifests: &[Manifest], client: &Client) {
        for manifest in manifests {
            let past = self.past(&manifest.id, client);
            past.created |= !dump::is_live(&manifest.value) || dump::was_created(&manifest.value);
            if !dump::is_live(&manifest.value) {
                past.written.push(manifest.clone());
                continue;
            }
            let dump::Parts { installed, without_others } = dump::take_apart(manifest, client);
            past.written.push(Manifest { value: installed, ..manifest.clone() });
            let managers = manifest.value.list("metadata.managedFields").iter().map(|entry| entry.text("manager"));
            past.editors.extend(managers.filter(|it| !dump::is_installer(&manifest.value, it)).map(str::to_owned));
            past.foreign.push([without_others, Value::clone(&manifest.value)]);
        }
    }

    /// A step of someone who is not the installer.
    pub fn edited(&mut self, act: &Act, client: &Client) {
        for object in &act.objects {
            match &object.values() {
                [Some(before), Some(after)] => {
                    let [old, new] = [before, after].map(|side| side.list("metadata.managedFields"));
                    // The other entries can only have lost fields.
                    let has_gained = |entry: &&Value| {
                        let fields = |entry: &Value| FieldSet::from_value(&entry["fieldsV1"]).unwrap_or_default();
                        let mut own = old.iter().filter(|old| old["manager"] == entry["manager"]);
                        !own.any(|old| fields(entry).is_subset(&fields(old)))
                    };
                    let past = self.past(&object.id, client);
                    past.editors.extend(new.iter().filter(has_gained).map(|entry| entry.text("manager").to_owned()));
                    past.foreign.push([before.clone(), after.clone()]);
                }
                _ => drop(self.0.remove(&Identity::of(&object.id, client))),
            }
        }
    }

    fn past(&mut self, id: &ObjectId, client: &Client) -> &mut Past {
        self.0.entry(Identity::of(id, client)).or_default()
    }

    pub(super) fn of(&self, identity: &Identity) -> Option<&Past> {
        self.0.get(identity)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&Identity, &Past)> {
        self.0.iter()
    }
}
