//! The arithmetic of a Deployment's rollout: how large each ReplicaSet is to be next.

use super::count;
use crate::controllers::prelude::*;

/// What a Deployment allows.
pub(super) struct Bounds {
    pub(super) wanted: usize,
    /// The most Pods of all templates together.
    pub(super) ceiling: usize,
    /// The fewest available Pods.
    pub(super) floor: usize,
}

/// A ReplicaSet's size, and how much of that is available.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) replicas: usize,
    available: usize,
}

impl Size {
    pub(super) fn of(set: &Object) -> Self {
        let replicas = count(set, "spec.replicas");
        Self { replicas, available: count(set, "status.availableReplicas").min(replicas) }
    }
}

impl Bounds {
    pub(super) fn of(deployment: &Object) -> Self {
        let wanted = count(deployment, "spec.replicas");
        let rolling = deployment.body.at("spec.strategy.rollingUpdate");
        let (surge, unavailable) =
            match (share(&rolling["maxSurge"], wanted, 99), share(&rolling["maxUnavailable"], wanted, 0)) {
                // Rounding must not leave a rolling update with no room to move.
                (0, 0) if !rolling.is_null() => (0, 1),
                allowed => allowed,
            };
        Self { wanted, ceiling: wanted.saturating_add(surge), floor: wanted.saturating_sub(unavailable) }
    }

    /// The new set takes what room there is under the ceiling.
    pub(super) fn next_of_new(&self, new: Size, old: &[Size]) -> usize {
        let others: usize = old.iter().map(|size| size.replicas).sum();
        self.ceiling.saturating_sub(others).max(new.replicas).min(self.wanted)
    }

    /// The old sets, oldest first, give up the Pods that are not available, and then those above the floor.
    pub(super) fn next_of_old(&self, new: Size, old: &[Size]) -> Vec<usize> {
        let mut next: Vec<usize> = old.iter().map(|size| size.replicas).collect();
        let mut spare = (next.iter().sum::<usize>() + new.available).saturating_sub(self.floor);
        for kept in [|size: &Size| size.available, |_: &Size| 0] {
            for (replicas, size) in next.iter_mut().zip(old) {
                let cut = spare.min(*replicas - kept(size));
                (*replicas, spare) = (*replicas - cut, spare - cut);
            }
        }
        next
    }
}

/// A number, or a percentage of `whole`, to which `rounding` hundredths are added first.
pub(in crate::controllers) fn share(amount: &Value, whole: usize, rounding: usize) -> usize {
    match amount.text("").strip_suffix('%').and_then(|percent| percent.parse::<usize>().ok()) {
        Some(percent) => percent.saturating_mul(whole).saturating_add(rounding) / 100,
        None => amount.as_u64().and_then(|number| number.try_into().ok()).unwrap_or_default(),
    }
}
