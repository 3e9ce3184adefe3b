//! CustomResourceDefinitions. Their conversion strategy is always `None`.

use reapply_model::schema::{Feature, Release};
use reapply_model::value::{Value, json};

use super::schema::Place;
use crate::Generator;

const SPEC: &str = "/schema/openAPIV3Schema/properties/spec";

impl Generator {
    /// A `v1` definition of the kind `Widget` in `group`, which uses only what `release` has.
    pub fn definition(&mut self, group: &str, release: Release) -> Value {
        let place = Place { release, depth: 0, has_old_self: true };
        let (mut spec, mut status) = (self.struct_schema(place), self.struct_schema(Place { depth: 1, ..place }));
        let mut version = json!({"name": "v1", "served": true, "storage": true});
        if self.rng.u8(..3) > 0 {
            version["subresources"]["status"] = json!({});
        }
        if self.rng.u8(..3) == 0 {
            spec["properties"]["replicas"] = json!({"type": "integer"});
            status["properties"]["replicas"] = json!({"type": "integer"});
            version["subresources"]["scale"] =
                json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
        }
        let mut root = json!({"type": "object", "properties": {"spec": spec, "status": status}});
        match self.rng.u8(..10) {
            0 => root["x-kubernetes-preserve-unknown-fields"] = true.into(),
            1 => root["required"] = json!(["spec"]),
            2 if release.has(Feature::CRDValidationRatcheting) => {
                root["x-kubernetes-validations"] = json!([{"rule": "has(self.spec)"}])
            }
            _ => {}
        }
        version["schema"]["openAPIV3Schema"] = root;
        let mut versions = vec![version.clone()];
        if self.rng.u8(..5) < 2 {
            let stores = self.rng.bool();
            version["name"] = self.pick(&["v2", "v1beta1"]);
            version["storage"] = stores.into();
            versions[0]["storage"] = (!stores).into();
            if release.has(Feature::WarningHeaders) && self.rng.u8(..4) == 0 {
                version["deprecated"] = true.into();
            }
            for _ in 0..self.rng.u8(..3) {
                version.pointer_mut(SPEC).and_then(|spec| self.evolve(spec, place));
            }
            versions.push(version);
        }
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("widgets.{group}")},
            "spec": {
                "group": group,
                "names": {"kind": "Widget", "plural": "widgets"},
                "scope": self.pick(&["Namespaced", "Namespaced", "Cluster"]),
                "versions": versions,
            },
        })
    }

    /// Changes the schema of one version of a generated definition, or moves its storage version.
    pub fn evolve_definition(&mut self, definition: &mut Value, release: Release) -> Option<()> {
        let versions = definition.pointer_mut("/spec/versions")?.as_array_mut()?;
        if versions.len() == 2 && self.rng.u8(..4) == 0 {
            versions.iter_mut().for_each(|version| version["storage"] = (version["storage"] != true).into());
            return Some(());
        }
        let spec = self.rng.choice(versions)?.pointer_mut(SPEC)?;
        (0..2).try_for_each(|_| self.evolve(spec, Place { release, depth: 0, has_old_self: true }))
    }

    /// Plants one fault in a generated definition.
    pub fn break_definition(&mut self, definition: &mut Value) -> Option<()> {
        let others = [
            ("/spec/names/kind", json!("no good")),
            ("/spec/names/plural", json!("Widgets")),
            ("/spec/scope", json!("Global")),
            ("/spec/versions", json!([])),
            ("/spec/versions/0/name", json!("V_1")),
            ("/spec/versions/0/storage", json!(definition["spec"]["versions"][0]["storage"] != true)),
            ("/spec/versions/0/schema/openAPIV3Schema/type", json!("array")),
        ];
        if self.rng.u8(..5) == 0 {
            let (pointer, value) = self.rng.choice(others)?;
            *definition.pointer_mut(pointer)? = value;
            return Some(());
        }
        let faults: Vec<_> = include_str!("../../tables/faults.txt").lines().skip(1).collect();
        let spec = self.rng.choice(definition.pointer_mut("/spec/versions")?.as_array_mut()?)?.pointer_mut(SPEC)?;
        spec["properties"]["faulty"] = serde_json::from_str(self.rng.choice(faults)?).ok()?;
        Some(())
    }
}
