//! Flux's objects: what a Kustomization or a HelmRelease deploys.

mod artifact;
mod expansion;
pub(super) mod helm_release;
pub(super) mod kustomization;
pub(super) mod source;
#[cfg(test)]
mod tests;
pub(super) mod variables;
