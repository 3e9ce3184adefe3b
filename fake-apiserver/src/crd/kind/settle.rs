//! What the real server's own controllers write into a definition's status.

use reapply_model::crd::to_v1;
use reapply_model::value::{Value, json};

use super::schema;
use crate::crd::uri::Uri;
use crate::rules::{Edit, Feature, Findings, aggregate, pem, quote};
use crate::schema::Release;

pub(super) const APPROVAL: &str = "api-approved.kubernetes.io";
pub(super) const APPROVAL_POLICY: &str = "https://github.com/kubernetes/enhancements/pull/1111";

/// The fields of `names`, each with the pool that its names come from and the reason for a conflict.
const NAMES: [(&str, &str, &str); 5] = [
    ("plural", "resource", "PluralConflict"),
    ("singular", "resource", "SingularConflict"),
    ("shortNames", "resource", "ShortNamesConflict"),
    ("kind", "kind", "KindConflict"),
    ("listKind", "kind", "ListKindConflict"),
];

/// The names that a definition has been given, which no other in its group can get.
pub(crate) fn claims(crd: &Value) -> Vec<String> {
    let accepted = crd.at("status.acceptedNames");
    let of_field = |(field, pool, _)| names_in(accepted, field).map(move |name| claim(crd, pool, name));
    NAMES.into_iter().flat_map(of_field).collect()
}

fn claim(crd: &Value, pool: &str, name: &str) -> String {
    format!("{}/{pool}/{name}", crd.text("spec.group"))
}

fn names_in<'a>(names: &'a Value, field: &'a str) -> impl Iterator<Item = &'a str> {
    names.list(field).iter().chain([&names[field]]).filter_map(Value::as_str)
}

/// Whether it asks for other names than it has.
pub(crate) fn wants_names(crd: &Value) -> bool {
    crd.at("spec.names") != crd.at("status.acceptedNames")
}

/// The status that is written next, or `None` once it has settled. `is_claimed` knows every definition's [`claims`].
pub(crate) fn settle(crd: &Value, is_claimed: &dyn Fn(&str) -> bool, now: &str, release: Release) -> Option<Value> {
    let mut next = json!({"status": crd["status"]});
    let steps: [&dyn Fn(&mut Value); 4] = [
        &|next| judge_approval(crd, next, now, release),
        &|next| accept_names(crd, is_claimed, next, now),
        &|next| establish(crd, next, now, release),
        &|next| judge_structure(crd, next, now, release),
    ];
    steps.iter().find(|step| {
        step(&mut next);
        next["status"] != crd["status"]
    })?;
    Some(next["status"].take())
}

/// Sets a condition from its type, status, reason and message. Its time moves only when its status does.
pub(crate) fn set_condition(crd: &mut Value, [kind, status, reason, message]: [&str; 4], now: &str) {
    let old = crd.condition(kind).filter(|old| old["status"] == status);
    let since = old.map_or(now.into(), |old| old["lastTransitionTime"].clone());
    let new =
        json!({"type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": since});
    crd.put("status.conditions", "type", new);
}

fn accept_names(crd: &Value, is_claimed: &dyn Fn(&str) -> bool, next: &mut Value, now: &str) {
    if !wants_names(crd) {
        return;
    }
    let (wanted, accepted) = (crd.at("spec.names"), crd.at("status.acceptedNames"));
    let mut conflict = None;
    for (field, pool, reason) in NAMES {
        let is_new = |name: &&str| names_in(accepted, field).all(|held| held != *name);
        let refused = names_in(wanted, field).filter(is_new).filter(|name| is_claimed(&claim(crd, pool, name)));
        let complaints: Vec<_> = refused.map(|name| format!("{} is already in use", quote(name))).collect();
        if complaints.is_empty() {
            next.place("status.acceptedNames").copy_from(wanted, field);
        } else {
            conflict = Some((reason, aggregate(complaints)));
        }
    }
    next.place("status.acceptedNames").copy_from(wanted, "categories");
    match &conflict {
        Some((reason, message)) => set_condition(next, ["NamesAccepted", "False", reason, message], now),
        None => set_condition(next, ["NamesAccepted", "True", "NoConflicts", "no conflicts found"], now),
    }
    match (crd.condition("Established").map_or("", |it| it.text("status")), conflict) {
        ("True", _) => {}
        (_, None) => set_condition(next, ["Established", "False", "Installing", NAMES_ACCEPTED], now),
        ("", _) => set_condition(next, ["Established", "False", "NotAccepted", "not all names are accepted"], now),
        _ => {}
    }
}

const NAMES_ACCEPTED: &str = "the initial names have been accepted";

fn establish(crd: &Value, next: &mut Value, now: &str, release: Release) {
    if next.holds("NamesAccepted") && !next.holds("Established") {
        let bundle = crd.text("spec.conversion.webhook.clientConfig.caBundle");
        let established = match pem::bundle_fault(bundle).filter(|_| release.has(Feature::CaBundleValidation)) {
            Some(_) => ["Established", "False", "InvalidCABundle", "The conversion webhook CABundle is invalid"],
            None => ["Established", "True", "InitialNamesAccepted", NAMES_ACCEPTED],
        };
        set_condition(next, established, now);
    }
}

/// Only a definition that began in v1beta1 can have a schema that is not structural.
fn judge_structure(crd: &Value, next: &mut Value, now: &str, release: Release) {
    if release.has(Feature::BetaApisRemoved) {
        return;
    }
    let mut crd = crd.clone();
    if crd.text("apiVersion").ends_with("/v1beta1") && release.has(Feature::CrdV1) {
        to_v1(&mut crd);
    }
    let findings = Findings::new(release);
    let crd = findings.on(&crd);
    let mut violations = Vec::new();
    if crd.flag("spec.preserveUnknownFields") && release.has(Feature::PreservedFieldsNotStructural) {
        violations.push("spec.preserveUnknownFields: Invalid value: true: must be false".to_owned());
    }
    let mut judge = |root: Option<crate::rules::Check>| {
        violations.extend(root.iter().flat_map(schema::violations).map(|error| error.message(release)));
    };
    judge(crd.present("spec.validation.openAPIV3Schema"));
    crd.at("spec.versions").items().for_each(|version| judge(version.present("schema.openAPIV3Schema")));
    if !violations.is_empty() {
        set_condition(next, ["NonStructuralSchema", "True", "Violations", &aggregate(violations)], now);
    } else {
        next.keep("status.conditions", |condition| condition.text("type") != "NonStructuralSchema");
    }
}

/// What the approval annotation says about a definition in one of Kubernetes' own groups.
#[derive(PartialEq)]
pub(super) enum Approval {
    Missing,
    Invalid,
    Bypassed,
    Approved,
}

impl Approval {
    /// `None` for a group that needs no approval.
    pub(super) fn of(crd: &Value) -> Option<Self> {
        let dotted = format!(".{}", crd.text("spec.group"));
        let note = crd.at("metadata.annotations")[APPROVAL].text("");
        let is_url = Uri::parse(note).is_ok_and(|uri| !uri.host.is_empty());
        (dotted.ends_with(".k8s.io") || dotted.ends_with(".kubernetes.io")).then(|| match note {
            "" => Self::Missing,
            _ if note.starts_with("unapproved") => Self::Bypassed,
            _ if is_url => Self::Approved,
            _ => Self::Invalid,
        })
    }

    pub(super) fn complaint(&self) -> String {
        let wanted =
            if *self == Self::Invalid { " with either a URL or a reason starting with \"unapproved\"" } else { "" };
        format!("protected groups must have approval annotation \"{APPROVAL}\"{wanted}, see {APPROVAL_POLICY}")
    }
}

fn judge_approval(crd: &Value, next: &mut Value, now: &str, release: Release) {
    let Some(approval) = Approval::of(crd).filter(|_| release.has(Feature::CrdV1)) else { return };
    let note = crd.at("metadata.annotations")[APPROVAL].text("");
    let (status, reason, message) = match approval {
        Approval::Missing => ("False", "MissingAnnotation", approval.complaint()),
        Approval::Invalid => ("False", "InvalidAnnotation", approval.complaint()),
        Approval::Bypassed => ("False", "UnapprovedAnnotation", format!("not approved: {}", quote(note))),
        Approval::Approved => ("True", "ApprovedAnnotation", format!("approved in {note}")),
    };
    set_condition(next, ["KubernetesAPIApprovalPolicyConformant", status, reason, &message], now);
}
