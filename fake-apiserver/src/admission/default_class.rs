//! DefaultStorageClass and DefaultIngressClass: an object that names no class gets the default one.

use crate::admission::prelude::*;
use crate::kinds::storage::{CLASS_ANNOTATION, DEFAULT_MARKS};

pub(super) const STORAGE: &[Hook] = &[Hook::Mutating(VOLUME_CLAIMS, &[Create], storage)];
pub(super) const INGRESS: &[Hook] = &[Hook::Mutating(("networking.k8s.io", "ingresses"), &[Create], ingress)];

fn storage(claim: &mut Value, write: &Write) -> Result<(), Status> {
    let class = default_class(&write.cluster.list("storage.k8s.io", "storageclasses", ""), &DEFAULT_MARKS);
    if let Some(class) = class.filter(|_| claim.annotation(CLASS_ANNOTATION).is_none()) {
        claim.fill("spec.storageClassName", class);
    }
    Ok(())
}

fn ingress(ingress: &mut Value, write: &Write) -> Result<(), Status> {
    let classes = write.cluster.list("networking.k8s.io", "ingressclasses", "");
    let class = default_class(&classes, &["ingressclass.kubernetes.io/is-default-class"]);
    if let Some(class) = class.filter(|_| ingress.annotation("kubernetes.io/ingress.class").is_none()) {
        ingress.fill("spec.ingressClassName", class);
    }
    Ok(())
}

/// The name of the newest of `classes` that one of `marks` makes the default; of equals, the first.
fn default_class(classes: &[&Value], marks: &[&str]) -> Option<String> {
    let marked = classes.iter().filter(|class| marks.iter().any(|mark| class.annotation(mark) == Some("true")));
    let newest = marked.rev().max_by_key(|class| class.text("metadata.creationTimestamp"))?;
    Some(newest.text("metadata.name").to_owned())
}
