//! Fields that no update changes, and the gentlest way round them.

use reapply_model::Edit as _;
use reapply_model::status::{self, Status};

use crate::judge::FindingKind::LeftBehind;
use crate::judge::Severity;
use crate::judge::causes::prelude::*;
use crate::judge::differences::{Edit, edits};
use crate::judge::history::hook;

pub(super) const CAUSES: &[Cause] = &[STORED_VERSION, KEPT_BY_SERVER, HOOK, IMMUTABLE];

const STORED_VERSION: Cause = Cause {
    name: "stored-version",
    why: "Objects may still be stored in a version that NEW drops.",
    remedy: "",
    scenario: "crd-drops-its-old-version",
    explains: |it, evidence| evidence.manifest.id.is_crd() && complains(it, evidence, |of| of.key == "storedVersions"),
    advise: |_, Evidence { manifest, wanted, .. }| {
        let (crd, stored) = (&manifest.id, wanted.at("status.storedVersions"));
        Advice::default().remedy(format!(
            "First release a CRD that has both versions and stores the new one. Write each object again, with `kubectl get \
             {} -A -o json | kubectl replace -f -`. Then run `{} --subresource=status --type=merge -p \
             '{{\"status\":{{\"storedVersions\":{stored}}}}}'`, and apply NEW.",
            crd.name,
            kubectl("patch", crd)
        ))
    },
};

pub(crate) const KEPT_BY_SERVER: Cause = Cause {
    name: "kept-by-server",
    why: "The server keeps this field as it is, whatever an update says.",
    explains: is_kept,
    advise: |_, evidence| Advice::default().remedy(way_round(evidence, false)),
    ..UNKNOWN
};

const HOOK: Cause = Cause {
    name: "hook",
    why: "The object is a hook, which Helm or Argo CD makes anew each time. This tool changes it in place, and cannot.",
    explains: |it, evidence| hook(&evidence.manifest.value).is_some() && is_immutable(it, evidence),
    advise: |it, evidence| {
        let delete = kubectl("delete", &evidence.manifest.id);
        let remedy = format!("Nothing, if Helm or Argo CD applies it. Otherwise run `{delete}` before each apply.");
        Advice { why: None, severity: Some(Severity::Warning), ..advise(it, evidence) }.remedy(remedy)
    },
    ..UNKNOWN
};

const IMMUTABLE: Cause = Cause {
    name: "immutable",
    why: "The server does not let this field change, or not in this way.",
    remedy: "",
    scenario: "selector-gains-a-label",
    explains: is_immutable,
    advise,
};

/// A refusal is of this cause if it is about an address that NEW leaves to the server.
fn is_kept(difference: &Difference, evidence: &Evidence) -> bool {
    let is_address = |owner: &str, key: &str| facts::holds(owner, key, Fact::Address);
    difference.has(Fact::Kept) && (difference.kind == LeftBehind || !difference.has(Fact::Generated))
        || complains(difference, evidence, |complaint| {
            complaint.parents.iter().filter(|spec| is_address(spec.type_name(), &complaint.key)).any(|spec| {
                let mut addresses = facts::fields(spec.type_name(), Fact::Address).map(|key| spec.member(key));
                addresses.all(|address| !address.is_written())
            })
        })
}

/// The server takes NEW as a new object. If it has the same complaint when NEW replaces the old one whole, no merge is at
/// fault: the field cannot make that change.
fn is_immutable(difference: &Difference, evidence: &Evidence) -> bool {
    let refused = difference.refusal().and_then(|refusal| refusal.status.as_ref());
    let Some(refused) = refused.filter(|status| matches!(status.code, 403 | 422)) else { return false };
    let is_alike = |replaced: &Status| {
        let is_shared = |cause: &status::Cause| {
            replaced.causes().iter().any(|other| (other.reason, &other.field) == (cause.reason, &cause.field))
        };
        replaced.code == refused.code && (refused.causes().is_empty() || refused.causes().iter().any(is_shared))
    };
    evidence.before.is_some()
        && evidence.server.replace(&evidence.manifest.value).is_err_and(|error| error.status().is_some_and(is_alike))
}

/// The server often names only a whole spec. What NEW changed there, and may not, says more.
fn advise(difference: &Difference, evidence: &Evidence) -> Advice {
    let (id, all, named) = (&evidence.manifest.id, edits(evidence), difference.refused_fields(evidence));
    let is_named = |it: &Edit| named.iter().any(|field| it.is_within(&field.0));
    let is_fixed = |it: &Edit| {
        let (path, is_claim) = (it.path.to_string(), id.kind == "PersistentVolumeClaim");
        let may_grow = is_claim && path.starts_with("spec.resources") && named.iter().all(|field| field.0.len() == 1);
        !may_grow && facts::is_immutable(id.group(), &id.kind, &path, evidence.release)
    };
    let tests: [&dyn Fn(&Edit) -> bool; 4] = [
        &|it| it.is_by_hand() && is_named(it) && is_fixed(it),
        &|it| it.is_by_hand() && is_fixed(it),
        &|it| is_named(it) && is_fixed(it),
        &is_named,
    ];
    let mut picks = tests.iter().map(|test| all.iter().filter(|it| test(it)).collect::<Vec<_>>());
    let changed = picks.find(|changed| !changed.is_empty()).unwrap_or_default();
    let values = changed.first().and_then(|it| shown(id, it.views.before).zip(shown(id, it.views.wanted)));
    let is_reselected = changed.iter().any(|it| it.path.to_string().starts_with("spec.selector"));
    Advice {
        why: values.map(|(old, new)| format!("The server does not let this field change from {old} to {new}.")),
        remedy: Some(way_round(evidence, is_reselected)),
        fields: changed.iter().map(|it| it.path.clone()).collect(),
        ..Advice::default()
    }
}

fn way_round(Evidence { manifest, .. }: &Evidence, is_reselected: bool) -> String {
    let (id, anew) = (&manifest.id, format!("`{}", kubectl("delete", &manifest.id)));
    let other = match (id.group(), id.kind.as_str()) {
        ("", "PersistentVolumeClaim" | "PersistentVolume" | "Namespace") | (_, "CustomResourceDefinition") => {
            "add an object under another name, and move the data there".to_owned()
        }
        ("apps", _) if is_reselected => format!(
            "run {anew} --cascade=orphan`, which leaves the Pods running, and apply NEW. Remove the old Pods, and any \
             ReplicaSet of theirs, that the new selector does not take over"
        ),
        ("apps", "StatefulSet") => format!(
            "run {anew} --cascade=orphan`, which spares the Pods and their claims, and apply NEW. Existing claims stay as \
             they are"
        ),
        ("", "ConfigMap" | "Secret") | ("batch", "Job") => format!("give it a new name, or run {anew}` and apply NEW"),
        ("", "Service") => format!("run {anew}` and apply NEW. It gets new addresses, and is away until then"),
        _ => format!("run {anew}` and apply NEW"),
    };
    format!("Keep the old value. Or {other}.")
}
