//! Seeded Kubernetes manifests and edits, generated from schemas.
//!
//! This crate serves `reapply hunt` and the differential tester. It is not public API, and changes in any release.

mod custom;
mod edit;
mod plan;
mod reach;
mod references;
mod table;
mod values;

use fastrand::Rng;
use reapply_model::schema::Type;
use reapply_model::value::Value;

pub use edit::Edit;
pub use reach::Reach;

use plan::Plan;

/// The kinds whose manifests the tables describe in full. Those of other kinds are valid less often.
pub const KINDS: [&str; 28] = [
    "Pod",
    "Deployment",
    "ReplicaSet",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "Service",
    "Ingress",
    "NetworkPolicy",
    "ConfigMap",
    "Secret",
    "ServiceAccount",
    "Namespace",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "StorageClass",
    "Role",
    "RoleBinding",
    "ClusterRole",
    "ClusterRoleBinding",
    "HorizontalPodAutoscaler",
    "PodDisruptionBudget",
    "PriorityClass",
    "ResourceQuota",
    "LimitRange",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

/// A source of manifests and edits. The same seed and the same calls give the same results.
#[derive(Debug, Clone)]
pub struct Generator {
    rng: Rng,
    /// The chance that an optional field of a large struct is set.
    density: f64,
    depth: usize,
}

impl Generator {
    /// A generator whose seed also decides how full its manifests are.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let density = 0.05 + 0.45 * rng.f64();
        Self { rng, density, depth: 0 }
    }

    /// Sets the chance, from 0 to 1, that an optional field is set. A low one gives short manifests.
    #[must_use]
    pub fn with_density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// A manifest with no namespace and no status, which a server nearly always accepts.
    pub fn manifest(&mut self, ty: &Type, api_version: &str, kind: &str, name: &str) -> Value {
        let Value::Object(mut object) = self.value(ty, &[], &Plan::default()) else { return Value::Null };
        object.remove("status");
        object.insert("apiVersion", api_version.into());
        object.insert("kind", kind.into());
        if let Some(spec) = ty.field("spec").filter(|_| !object.contains_key("spec")) {
            object.insert("spec", self.field(ty, spec, &Plan::default()));
        }
        let mut metadata = object.get("metadata").and_then(Value::as_object).cloned().unwrap_or_default();
        metadata.insert("name", name.into());
        object.insert("metadata", metadata.into());
        let mut object = object.into();
        references::mend(&mut object);
        object
    }

    /// A `status` for an object of this type, if it has one.
    pub fn status(&mut self, ty: &Type) -> Option<Value> {
        Some(self.field(ty, ty.field("status")?, &Plan::default()))
    }
}
