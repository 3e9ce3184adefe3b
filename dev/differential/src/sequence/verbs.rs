//! The requests that a sequence chooses from.

use reapply_model::merge::{merge_patch, strategic};
use reapply_model::schema::{Feature, TypedResource};
use reapply_model::value::{Value, json};

use super::{Planned, Sequence, collection, object, patches};
use crate::Request;
use crate::exchange::{NAME, Patch};

impl Sequence {
    fn has_apply(&self) -> bool {
        self.profile.release().has(Feature::ServerSideApply)
    }

    pub(super) fn create(&mut self, served: &TypedResource) -> Planned {
        let mut wanted = self.fresh(served);
        if self.rng.u8(..10) == 0 {
            self.add_status(served, &mut wanted);
        }
        let edits = self.rng.usize(..4).saturating_sub(2);
        let sound = self.edit(served, &mut wanted, edits);
        let request = match self.rng.u8(..20) {
            0 => Request::new("PUT", object(served), wanted.clone()),
            1 => {
                wanted["metadata"] = json!({"generateName": format!("{NAME}-")});
                Request::new("POST", collection(served) + "?dryRun=All", wanted.clone())
            }
            2..11 if self.has_apply() => Request::patch(Patch::Apply, object(served), wanted.clone()),
            _ => Request::new("POST", collection(served), wanted.clone()),
        };
        Planned { request, wanted, sound }
    }

    fn add_status(&mut self, served: &TypedResource, object: &mut Value) {
        if let Some(status) = self.generator.status(&served.ty) {
            object["status"] = status;
        }
    }

    pub(super) fn read(&mut self, served: &TypedResource) -> Planned {
        let url = match self.rng.u8(..6) {
            0 => format!("{}?fieldSelector=metadata.name%3D{NAME}", collection(served)),
            1 if served.resource.subresource("scale").is_some() => object(served) + "/scale",
            _ => object(served),
        };
        let request = match !self.is_custom && self.rng.bool() {
            true => {
                let joint = if url.contains('?') { '&' } else { '?' };
                Request { as_table: true, ..Request::get(format!("{url}{joint}includeObject=None")) }
            }
            false => Request::get(url),
        };
        Planned { request, wanted: Value::Null, sound: true }
    }

    pub(super) fn change(&mut self, served: &TypedResource) -> Planned {
        match self.rng.u8(..40) {
            0 | 1 => self.read(served),
            2 => self.delete(served),
            3..8 if served.resource.subresource("status").is_some() => self.write_status(served),
            8..11 if served.resource.subresource("scale").is_some() => self.write_scale(served),
            11 if self.rng.bool() => self.misstep(served),
            _ => self.write_object(served),
        }
    }

    fn delete(&mut self, served: &TypedResource) -> Planned {
        let options = [
            Value::Null,
            json!({"propagationPolicy": "Background"}),
            json!({"propagationPolicy": "Foreground"}),
            json!({"propagationPolicy": "Orphan"}),
            json!({"gracePeriodSeconds": 0}),
            json!({"preconditions": {"uid": "11111111-1111-4111-8111-111111111111"}}),
        ];
        let request = Request::new("DELETE", object(served), self.rng.choice(options).unwrap_or_default());
        Planned { request, wanted: Value::Null, sound: true }
    }

    /// A request that is at odds with the live object, or that writes the server's own metadata.
    fn misstep(&mut self, served: &TypedResource) -> Planned {
        let metadata = [
            json!({"resourceVersion": "1"}),
            json!({"uid": "11111111-1111-4111-8111-111111111111"}),
            json!({"name": "other"}),
            json!({"generation": 7}),
            json!({"managedFields": [{}]}),
            json!({"managedFields": []}),
            json!({"managedFields": [{
                "manager": "carol",
                "operation": self.rng.choice(["Apply", "Update", "Neither"]),
                "apiVersion": self.rng.choice([served.resource.api_version(), "gone/v1".into()]),
                "fieldsType": "FieldsV1",
                "fieldsV1": {"f:metadata": {"f:labels": {"f:app": {}}}, "f:spec": {}},
            }]}),
            json!({"creationTimestamp": "2020-01-02T03:04:05Z"}),
            json!({"deletionTimestamp": "2020-01-02T03:04:05Z"}),
        ];
        let body = json!({"metadata": self.rng.choice(metadata)});
        let request = match self.rng.u8(..4) {
            0 => Request::new("POST", collection(served), self.fresh(served)),
            1 => Request { onto_live: true, ..Request::new("PUT", object(served), body) },
            _ => Request::patch(Patch::Merge, object(served), body),
        };
        Planned { request, wanted: Value::Null, sound: false }
    }

    fn write_object(&mut self, served: &TypedResource) -> Planned {
        let mut old = self.manifest.clone();
        let same_shape = self.is_custom || old["apiVersion"] == served.resource.api_version();
        old["apiVersion"] = served.resource.api_version().into();
        let mut wanted = if same_shape && self.rng.u8(..10) > 0 { old.clone() } else { self.fresh(served) };
        let edits = self.rng.usize(..4);
        // Most of these kinds' specs are immutable, and an edit there mostly earns the same refusal.
        let frozen = matches!(served.resource.kind.as_str(), "Pod" | "Job" | "PersistentVolumeClaim" | "StatefulSet");
        let sound = self.edit(served, &mut wanted, edits);
        if frozen && sound && self.rng.bool() {
            wanted["spec"] = old["spec"].clone();
        }
        let request = match self.rng.u8(..12) {
            0 => client_side_apply(served, &old, &wanted),
            _ => self.write(served, object(served), &old, &wanted),
        };
        Planned { request, wanted, sound }
    }

    /// Asks for the change from `old` to `new` by any verb.
    fn write(&mut self, served: &TypedResource, url: String, old: &Value, new: &Value) -> Request {
        let merge = patches::merge(old, new);
        match self.rng.u8(..20) {
            0..6 if self.has_apply() => Request::patch(Patch::Apply, url, new.clone()),
            6 | 7 if self.has_apply() => Request::patch(Patch::Apply, url, patches::part(new, &mut self.rng)),
            8 if !self.is_custom || self.rng.u8(..4) == 0 => Request::new("PUT", url, new.clone()),
            8..11 => Request { onto_live: true, ..Request::new("PUT", url, merge) },
            11 | 12 => Request::patch(Patch::Json, url, patches::json(old, new)),
            13 if !self.is_custom || self.rng.u8(..8) == 0 => {
                Request::patch(Patch::Strategic, url, patches::with_directive(merge, &mut self.rng))
            }
            0..8 | 14..18 if !self.is_custom => {
                let patch = strategic::three_way(&served.ty, Some(old), new, old).unwrap_or(merge);
                Request::patch(Patch::Strategic, url, patch)
            }
            _ => Request::patch(Patch::Merge, url, merge),
        }
    }

    fn write_status(&mut self, served: &TypedResource) -> Planned {
        let (api_version, kind) = (served.resource.api_version(), &served.resource.kind);
        let old = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": NAME}});
        let mut new = old.clone();
        self.add_status(served, &mut new);
        let edits = self.rng.usize(..2);
        let sound = self.edit(served, &mut new, edits);
        let request = self.write(served, object(served) + "/status", &old, &new);
        Planned { request, wanted: json!({"status": new["status"]}), sound }
    }

    fn write_scale(&mut self, served: &TypedResource) -> Planned {
        let (url, replicas) = (object(served) + "/scale", self.rng.choice([0, 1, 2, 4, 4, 7, -1]));
        let api_version = served.resource.subresource("scale").map(|scale| &scale.api_version);
        let change = json!({"spec": {"replicas": replicas}});
        let whole =
            json!({"apiVersion": api_version, "kind": "Scale", "metadata": {"name": NAME}, "spec": change["spec"]});
        let request = match self.rng.u8(..6) {
            0 => Request::new("PUT", url, whole),
            1 => Request { onto_live: true, ..Request::new("PUT", url, change) },
            2 | 3 if self.has_apply() => Request::patch(Patch::Apply, url, whole),
            4 => Request::patch(Patch::Strategic, url, change),
            _ => Request::patch(Patch::Merge, url, change),
        };
        Planned { request, wanted: Value::Null, sound: replicas != Some(-1) }
    }
}

/// A patch that leaves the last-applied annotation, which a later server-side apply by `kubectl` reads and keeps up.
fn client_side_apply(served: &TypedResource, old: &Value, new: &Value) -> Request {
    let mut patch = patches::merge(old, new);
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": format!("{new}\n")});
    merge_patch::apply(&mut patch, json!({"metadata": {"annotations": annotations}}));
    Request::patch(Patch::Merge, object(served) + "?fieldManager=kubectl-client-side-apply", patch)
}
