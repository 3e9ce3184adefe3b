//! What the server takes from no manifest, fresh or not.

use reapply_model::schema::{Profile, Shape, Type};

use crate::judge::FindingKind::Invalid;
use crate::judge::causes::prelude::*;
use crate::judge::refusal::locate;

/// Every `invalid` has one of these.
pub(super) const CAUSES: &[Cause] = &[
    Cause {
        name: "not-read",
        why: "kubectl does not read this part of the file.",
        remedy: "Mend the file there, so that each object is a document of its own, after a line `---`.",
        explains: |it, evidence| (it.kind == Invalid || it.observed == Observed::NoObject) && evidence.unread.is_some(),
        advise: |_, evidence| {
            evidence.unread.map(|why| Advice::why(format!("kubectl does not read it: {why}"))).unwrap_or_default()
        },
        ..UNKNOWN
    },
    Cause {
        name: "closed-gate",
        explains: |it, evidence| closed_gate(it, evidence).is_some(),
        advise: |it, evidence| closed_gate(it, evidence).unwrap_or_default(),
        ..NOT_STORED
    },
    Cause {
        name: "unknown-field",
        explains: |it, evidence| !unknown_fields(it, evidence).is_empty(),
        advise: |it, evidence| {
            let unknown = unknown_fields(it, evidence);
            let lacks =
                |path: &Path| path.type_in(evidence.ty?).err().map(|it| if it.ends_with('?') { it } else { it + "." });
            let why = unknown.iter().filter_map(lacks).collect::<Vec<_>>().join(" ");
            let remedy = match evidence.is_custom() {
                true => "Mend the field's spelling or its place, or bring the CRD that has it.",
                false => {
                    "Mend the field's spelling or its place. If a later release has it, name that with --kubernetes."
                }
            };
            let why = Some(why).filter(|why| !why.is_empty());
            Advice { why, fields: [it.refused_fields(evidence), unknown].concat(), ..Advice::default() }
                .remedy(remedy.to_owned())
        },
        why: "The kind's schema has no such field.",
        ..UNKNOWN
    },
    Cause {
        name: "invalid-value",
        why: "The server refuses this object even on a fresh install, whatever sends it.",
        remedy: "Change the field as the server's message says.",
        explains: |it, _| it.kind == Invalid,
        advise: |it, evidence| {
            let mut fields = Vec::new();
            if let Some(ty) = evidence.ty.filter(|_| it.refused_fields(evidence).is_empty()) {
                misfits(&evidence.manifest.value, ty, &Path::default(), &mut fields);
            }
            let remedy = "Give the field a value of its type. Text that looks like a number or a boolean needs quotes.";
            Advice { remedy: (!fields.is_empty()).then(|| remedy.to_owned()), fields, ..Advice::default() }
        },
        ..UNKNOWN
    },
    NOT_STORED,
];

pub(super) const NOT_STORED: Cause = Cause {
    name: "not-stored",
    why: "The server drops this value, even on a fresh install: it has no meaning where it stands.",
    remedy: "Leave it out of the manifest.",
    explains: |it, _| it.observed == Observed::NotStored,
    ..UNKNOWN
};

/// A gated field is dropped, and that may leave the rest of the object invalid.
fn closed_gate(difference: &Difference, Evidence { manifest, release, .. }: &Evidence) -> Option<Advice> {
    let id = &manifest.id;
    let hiding = |path: &Path| facts::gate_hiding(id.group(), &id.kind, &path.to_string(), *release);
    let is_invalid = difference.kind == Invalid;
    let elsewhere = || {
        let all = Path::default().leaves(&manifest.value).into_iter().filter(|(_, value)| !value.is_null());
        // Some gates take more with them, as that of an image volume takes its mounts.
        let takes_more =
            |gate| facts::gated_fields(id.group(), &id.kind).iter().any(|it| it.gate == gate && !it.is_simply_dropped);
        let mut gated = all.filter_map(|(path, _)| hiding(&path).map(|gate| (path, gate)));
        gated.find(|(path, gate)| is_invalid || takes_more(*gate) || path.0.starts_with(&difference.path.0))
    };
    let own = || hiding(&difference.path).map(|gate| (difference.path.clone(), gate)).or_else(elsewhere);
    let (path, gate) = (is_invalid || difference.is_dropped()).then(own)??;
    let later = Profile::all().iter().map(Profile::release).find(|release| release.has(gate));
    let later = later.map(|later| format!(" It is on in {later}: if your cluster has it, pass --kubernetes {later}."));
    let also = if difference.kind == Invalid { "The server refuses this object even on a fresh install. " } else { "" };
    let mend = if is_invalid { "Mend what the server's message names. " } else { "" };
    let why = format!("{also}Kubernetes {release} does not store {path}: its feature gate, {}, is off.", gate.name());
    Some(
        Advice::why(why)
            .remedy(format!("{mend}Do without the gated field until the gate is on.{}", later.unwrap_or_default())),
    )
}

fn unknown_fields(difference: &Difference, evidence: &Evidence) -> Vec<Path> {
    if difference.kind == Invalid {
        return evidence.unknown_fields().map(|field| locate(field, &[&evidence.manifest.value])).collect();
    }
    let is_unknown = difference.is_dropped() && evidence.ty.is_some_and(|ty| difference.path.type_in(ty).is_err());
    is_unknown.then(|| difference.path.clone()).into_iter().collect()
}

/// The values of a wrong type. A server that cannot decode an object gives no structured cause.
fn misfits(value: &Value, ty: &Type, path: &Path, all: &mut Vec<Path>) {
    let mut within = |segment, value, ty: Option<&Type>| ty.map(|ty| misfits(value, ty, &path.child(segment), all));
    match (&ty.shape, value) {
        (Shape::Struct(_) | Shape::Map(_), Value::Object(members)) => {
            members.iter().for_each(|(key, it)| _ = within(Segment::Key(key.clone()), it, ty.member(key)));
        }
        (Shape::List(_), Value::Array(items)) => {
            items.iter().enumerate().for_each(|(index, it)| _ = within(Segment::Index(index), it, ty.items()));
        }
        _ if reapply_model::codec::typed::from_value(ty, value.clone()).is_err() => all.push(path.clone()),
        _ => {}
    }
}
