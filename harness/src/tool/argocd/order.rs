//! The order of a sync: by phase, then wave, then prunes before applies, then kind and name.

use itertools::Itertools;
use reapply_model::value::Value;

use super::Step;
use super::marks::{self, Phase};
use crate::input::Manifest;
use crate::tool::inventory::Stale;

/// Every other kind comes after these.
const KINDS: &str = "Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ServiceAccount \
    Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole \
    ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet \
    Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress \
    APIService";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    wave: (Phase, i64),
    /// `None` for a prune.
    place: Option<(usize, String)>,
}

impl Slot {
    pub fn of(phase: Phase, Manifest { id, value, .. }: &Manifest) -> Self {
        let kind = KINDS.split(' ').position(|kind| kind == id.kind).unwrap_or(usize::MAX);
        Self { wave: (phase, marks::wave(value)), place: Some((kind, id.name.clone())) }
    }

    /// Whether one goes on though the other fails.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.wave == other.wave && self.place.is_some() == other.place.is_some()
    }
}

/// Moves each Namespace and CRD into the wave of its first user, if that is earlier.
pub(super) fn pull_ahead(steps: &mut [(Slot, Step)], namespace: &str) {
    let objects: Vec<_> = (steps.iter())
        .map(|(slot, step)| match step {
            Step::Apply(object, _) | Step::Hook(object) => Some((slot.wave, *object)),
            Step::Prune(_) => None,
        })
        .collect();
    for ((slot, _), needed) in steps.iter_mut().zip(&objects) {
        let Some((_, needed)) = needed.filter(|(_, it)| it.id.is_namespace() || it.id.is_crd()) else { continue };
        let uses = |Manifest { id, .. }: &Manifest| {
            needed.defines(id)
                || needed.id.is_namespace() && id.namespace.as_deref().unwrap_or(namespace) == needed.id.name
        };
        let waves = objects.iter().flatten().filter(|(_, object)| uses(object)).map(|(wave, _)| *wave);
        slot.wave = waves.fold(slot.wave, Ord::min);
    }
}

/// The waves of prunes are mirrored, so that what was made last goes first.
pub(super) fn of_prunes(stale: &[Stale], is_last: impl Fn(&Value) -> bool) -> Vec<Slot> {
    let waves = stale.iter().map(|stale| marks::wave(&stale.live)).sorted().dedup().collect_vec();
    let slot = |Stale { live, .. }: &Stale| {
        let mirrored = waves.iter().zip(waves.iter().rev()).find(|(own, _)| **own == marks::wave(live));
        let wave = mirrored.filter(|_| !is_last(live)).map_or(i64::MAX, |(_, wave)| *wave);
        Slot { wave: (Phase::Sync, wave), place: None }
    };
    stale.iter().map(slot).collect()
}
