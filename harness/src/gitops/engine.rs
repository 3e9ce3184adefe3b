//! What applies an application's objects, and what it deletes.

use reapply_model::value::Value;

use crate::tool::helm::Release;
use crate::tool::{argocd, flux};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Engine {
    /// With whether deleting the Kustomization deletes its objects.
    Flux(flux::Kustomization, bool),
    /// With whether deleting the Application does.
    ArgoCd(argocd::Application, bool),
    Helm(HelmRelease),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct HelmRelease {
    pub release: Release,
    /// Its storage namespace and its chart's name. If these or `release` change, it is uninstalled first.
    pub target: [String; 2],
    pub is_suspended: bool,
    pub install: Action,
    pub upgrade: Action,
}

/// An install or an upgrade.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Action {
    pub crds: CrdPolicy,
    pub flags: Vec<&'static str>,
}

/// What becomes of the CRDs in a chart's `crds/`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CrdPolicy {
    Skip,
    Create,
    CreateReplace,
}

impl Engine {
    /// That of objects which name none.
    pub fn namespace(&self) -> &str {
        match self {
            Self::Flux(kustomization, _) => &kustomization.namespace,
            Self::ArgoCd(application, _) => &application.namespace,
            Self::Helm(helm) => &helm.release.namespace,
        }
    }

    /// Whether its objects go when the application is deleted.
    pub fn cascades(&self) -> bool {
        match self {
            Self::Flux(_, cascades) | Self::ArgoCd(_, cascades) => *cascades,
            Self::Helm(helm) => !helm.is_suspended,
        }
    }

    /// Whether `object` goes when the application drops it.
    pub fn prunes(&self, object: &Value) -> bool {
        match self {
            Self::Flux(kustomization, _) => kustomization.prune && !flux::Kustomization::spares(object),
            Self::ArgoCd(application, _) => !application.spares_on_pruning(object),
            Self::Helm(_) => !is_kept_by_helm(object),
        }
    }

    /// Whether `object` goes when the application is deleted.
    pub fn takes_along(&self, object: &Value) -> bool {
        self.cascades()
            && match self {
                Self::Flux(..) => !flux::Kustomization::spares(object),
                Self::ArgoCd(application, _) => !application.spares_on_deletion(object),
                Self::Helm(_) => !is_kept_by_helm(object),
            }
    }

    /// Whether the controller removes what `self` installed before it goes on as `next`.
    pub fn is_replaced_by(&self, next: &Self) -> bool {
        matches!((self, next), (Self::Helm(old), Self::Helm(new)) if (&old.release, &old.target) != (&new.release, &new.target))
    }
}

fn is_kept_by_helm(object: &Value) -> bool {
    object["metadata"]["annotations"]["helm.sh/resource-policy"] == "keep"
}
