//! Refusals that come of another object. Admission gives no structured cause, so there the plugin is known by its words.

use crate::input::{Manifest, ObjectId};
use crate::judge::Severity;
use crate::judge::causes::prelude::*;

macro_rules! blocker {
    ($name:literal, $find:ident) => {
        Cause {
            name: $name,
            why: "Another object stands in the way.",
            explains: |it, evidence| it.refusal().is_some() && $find(it, evidence).is_some(),
            advise: |it, evidence| $find(it, evidence).unwrap_or_default(),
            ..UNKNOWN
        }
    };
}

pub(super) const CAUSES: &[Cause] = &[
    blocker!("needs-another-object", missing),
    blocker!("address-is-taken", taken),
    blocker!("denied-by-policy", policy),
    blocker!("claim-cannot-grow", storage_class),
    blocker!("managed-fields-hold-dropped-version", dropped_version),
];

/// The object's CRD, before the upgrade and after it.
fn crds_of(Evidence { manifest: Manifest { id, .. }, server, .. }: &Evidence) -> impl Iterator<Item = Value> {
    let crds = server.list("apiextensions.k8s.io/v1", "CustomResourceDefinition").into_iter();
    crds.filter(|crd| crd.text("spec.group") == id.group() && crd.text("spec.names.kind") == id.kind)
}

fn because_of(other: ObjectId, why: String, remedy: String) -> Option<Advice> {
    Some(Advice { other: Some(other), ..Advice::why(why) }.remedy(remedy))
}

/// What the object refers to, and was not there yet.
fn missing(difference: &Difference, evidence @ Evidence { manifest, server, .. }: &Evidence) -> Option<Advice> {
    let (refusal, namespace) = (difference.refusal()?, manifest.id.namespace.as_deref());
    let code = refusal.status.as_ref().map(|status| status.code);
    let of_pod = |api_version, kind, namespace, path| {
        let name = manifest.value.given(path).filter(|_| manifest.id.kind == "Pod")?;
        (code == Some(403)).then(|| ObjectId::new(api_version, kind, namespace, name))
    };
    let needs = [
        namespace.filter(|_| code == Some(404)).map(|name| ObjectId::new("v1", "Namespace", None, name)),
        of_pod("scheduling.k8s.io/v1", "PriorityClass", None, "spec.priorityClassName"),
        of_pod("node.k8s.io/v1", "RuntimeClass", None, "spec.runtimeClassName"),
        of_pod("v1", "ServiceAccount", namespace, "spec.serviceAccountName"),
    ];
    let absent = needs.into_iter().flatten().find(|other| server.get(other)[0].is_none());
    let crd = || {
        let crd = crds_of(evidence).next()?;
        let [before, after] = server.get(&ObjectId::of(&crd)).map(|it| it.map(|mut it| it["spec"].take()));
        (before != after).then(|| ObjectId::of(&crd))
    };
    let other = absent.or_else(|| (refusal.is_overcome && evidence.is_custom()).then(crd)?)?;
    let (why, remedy) = match (refusal.is_overcome, other.is_crd()) {
        (true, true) => (
            format!("It needs {other} as NEW has it, and the tool does not wait for that."),
            format!("Apply {other} first, in a step of its own. Or apply NEW twice, which worked."),
        ),
        (true, false) => (
            format!("The tool goes in order, and comes to it before {other}."),
            format!(
                "Put {other} first: earlier in the file, or in a file whose name sorts first. Or apply NEW twice, which worked."
            ),
        ),
        (false, _) => (
            format!("It needs {other}, which is not there."),
            format!("Add {other} to NEW. If the cluster has it, give it with --live."),
        ),
    };
    because_of(other, why, remedy)
}

/// A node port or a cluster IP that another Service holds.
fn taken(difference: &Difference, evidence @ Evidence { manifest, .. }: &Evidence) -> Option<Advice> {
    let is_allocated =
        |key: &str| ["ServiceSpec", "ServicePort"].iter().any(|ty| facts::holds(ty, key, Fact::Generated));
    if manifest.id.kind != "Service" || !complains(difference, evidence, |of| is_allocated(&of.key)) {
        return None;
    }
    let held = |service: &Value| -> Vec<Value> {
        let ports = service.list("spec.ports").iter().map(|port| &port["nodePort"]);
        let all = ports.chain([service.at("spec.healthCheckNodePort"), service.at("spec.clusterIP")]);
        all.filter(|it| !reapply_model::is_zero(it) && *it != "None").cloned().collect()
    };
    let (wanted, own) =
        (held(&manifest.value), (manifest.id.namespace.as_deref().unwrap_or("default"), &*manifest.id.name));
    let is_other = |it: &&Value| (it.text("metadata.namespace"), it.text("metadata.name")) != own;
    let services = evidence.server.list("v1", "Service");
    let (holder, value) = services
        .iter()
        .filter(is_other)
        .find_map(|it| Some((it, held(it).into_iter().find(|it| wanted.contains(it))?)))?;
    let (other, namespace) = (ObjectId::of(holder), holder.text("metadata.namespace"));
    let remedy = match difference.refusal()?.is_overcome {
        true => format!("Have {other} give it up in a release before this one. Or apply NEW twice, which worked."),
        false => format!(
            "Choose another. Or, if that Service is no longer needed, run `{}` first.",
            kubectl("delete", &other)
        ),
    };
    because_of(other.clone(), format!("{other} in the namespace {namespace} holds {value}."), remedy)
}

fn policy(difference: &Difference, Evidence { manifest, server, .. }: &Evidence) -> Option<Advice> {
    let (refusal, namespace) = (difference.refusal()?, manifest.id.namespace.as_deref().unwrap_or("default"));
    let status = refusal.status.as_ref()?;
    let after = |words: &str, end: char| {
        let rest = refusal.only_says(words).then(|| status.message.split_once(words))??.1;
        rest.split(end).next()
    };
    let limits = || {
        let is_limited = ["usage per ", "request ratio per "].iter().any(|words| refusal.only_says(words));
        let mut all = is_limited.then(|| server.list("v1", "LimitRange"))?.into_iter();
        all.find(|it| it.text("metadata.namespace") == namespace).map(|it| ObjectId::of(&it))
    };
    let own_namespace = ObjectId::new("v1", "Namespace", None, namespace);
    let (other, what, remedy) = if let Some(name) = after("ValidatingAdmissionPolicy '", '\'') {
        let other = ObjectId::new("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", None, name);
        (other, "denies it", "Change the object as the policy's message says, or exempt it in the policy's binding.")
    } else if let Some(name) = after("exceeded quota: ", ',').or_else(|| after("failed quota: ", ':')) {
        let other = ObjectId::new("v1", "ResourceQuota", Some(namespace), name);
        (other, "has no room for it", "Ask for what the quota allows, or raise the quota before the upgrade.")
    } else if refusal.only_says("violates PodSecurity") {
        let remedy = "Set the fields that the message names, or lower the label pod-security.kubernetes.io/enforce.";
        (own_namespace, "enforces a Pod security level that it does not meet", remedy)
    } else if status.causes().iter().any(|cause| cause.reason == CauseType::NamespaceTerminating) {
        (own_namespace, "is on its way out", "Keep the Namespace in NEW, or move the object to another.")
    } else {
        (limits()?, "does not allow its resources", "Keep within the limits, or widen them before the upgrade.")
    };
    because_of(other.clone(), format!("{other} {what}."), remedy.to_owned())
}

fn storage_class(difference: &Difference, evidence @ Evidence { manifest, .. }: &Evidence) -> Option<Advice> {
    difference
        .refusal()
        .filter(|it| manifest.id.kind == "PersistentVolumeClaim" && it.only_says("must support resize"))?;
    let class = evidence.before?.at("spec.storageClassName").as_str();
    let other = ObjectId::new("storage.k8s.io/v1", "StorageClass", None, class.unwrap_or_default());
    let is_known = class.is_some_and(|name| name.is_empty() || evidence.server.get(&other).iter().any(Option::is_some));
    let advice = match class {
        Some("") => Advice::why("A claim with no StorageClass cannot grow.")
            .remedy("Keep the old size. Or add a larger claim under another name, and move the data there.".to_owned()),
        _ if is_known => {
            let allow = format!("{} -p '{{\"allowVolumeExpansion\":true}}'", kubectl("patch", &other));
            let remedy = format!("Keep the old size. Or, if its driver can grow volumes, run `{allow}` first.");
            because_of(other.clone(), format!("{other} does not allow volumes to grow."), remedy)?
        }
        _ => {
            let class = class.map_or("the cluster's default StorageClass".to_owned(), |_| other.to_string());
            let why = format!("Whether the claim may grow depends on {class}, which is not in sight.");
            let remedy = "Save `kubectl get storageclass -o yaml` in a file, and give that with --live.";
            Advice { severity: Some(Severity::Warning), ..Advice::why(why) }.remedy(remedy.to_owned())
        }
    };
    Some(Advice { fields: Path::parse("spec.resources.requests.storage").into_iter().collect(), ..advice })
}

/// To find conflicts, the server converts the object to the version of each entry of managedFields.
fn dropped_version(difference: &Difference, evidence @ Evidence { manifest, .. }: &Evidence) -> Option<Advice> {
    difference.refusal().filter(|it| evidence.is_custom() && it.causes().iter().all(|cause| cause.field.is_empty()))?;
    let crd = &crds_of(evidence).last()?;
    let entries = evidence.before?.list("metadata.managedFields").iter().enumerate();
    let is_defined = |version: &str| crd.list("spec.versions").iter().any(|it| it["name"] == version);
    let stale: Vec<_> = entries
        .filter(|(_, it)| it.text("apiVersion").split_once('/').is_some_and(|(_, it)| !is_defined(it)))
        .collect();
    let (other, version) = (ObjectId::of(crd), stale.first()?.1.text("apiVersion"));
    let renamed = |(index, _): &(usize, &Value)| {
        let path = Path::parse(&format!("metadata.managedFields[{index}].apiVersion")).ok()?;
        Some((path, Some(manifest.id.api_version.as_str().into())))
    };
    let edits: Vec<_> = stale.iter().filter_map(renamed).collect();
    let command = crate::judge::advice::patch(&manifest.id, evidence.before, &edits)?;
    let why = format!("Its managedFields still name {version}, which {other} no longer has.");
    because_of(other, why, format!("Before the upgrade, run {command}."))
}
