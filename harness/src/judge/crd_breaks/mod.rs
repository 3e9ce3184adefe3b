//! `crd-breaks`: a new definition prunes, refuses or strands what the old one took.
//!
//! It compares the definitions as the server holds them, so one that the tool did not upgrade breaks nothing. For an
//! object in sight the server is asked, and the finding is an error. The schemas alone give a warning.

mod schema;

use std::collections::BTreeSet;

use itertools::Itertools;
use reapply_model::Edit;
use reapply_model::crd::{deeper, to_v1};
use reapply_model::schema::group_version;
use reapply_model::value::Value;

use self::schema::{Change, Narrowing};
use super::{Cause, Finding, FindingKind, Identity, NoVerdict, Severity, Snapshot, Trial, Verdict};
use crate::assert::{Path, Segment, parts};
use crate::client::{ApiError, Client};
use crate::input::{Manifest, ObjectId};
use crate::stage::Cluster;

const PRUNES: Cause = Cause::stated(
    "crd-prunes-field",
    "The new CRD lacks the field. The server hides it from every object at once, and erases it at the next write.",
    "Keep the field in the CRD until no object has it.",
);
const REFUSES: Cause = Cause::stated(
    "crd-refuses-value",
    "The new CRD refuses what the old one took. Such an object stays, but cannot be made again, and an edit may be refused.",
    "Mend the objects first, or loosen the schema. A field that is newly required can have a default.",
);
const STRANDS: Cause = Cause::stated(
    "crd-stops-serving",
    "The new CRD does not serve this version, so every manifest and client that names it fails.",
    "Move them to a version that is served first, or keep `served: true` for one more release.",
);
const MAY_BE_STORED: Cause = Cause::stated(
    "crd-drops-version",
    "An earlier release may have stored objects in this version. Where status.storedVersions names it, the server refuses \
     the new CRD.",
    "Keep the version with `served: false`. Or write every object anew, and then take the version out of \
     status.storedVersions with `kubectl patch crd --subresource=status`.",
);

impl Trial<'_> {
    /// Adds these findings to the `verdict` on an upgrade of the cluster `before`.
    pub fn add_crd_breaks(&self, before: &Snapshot, verdict: &mut Verdict) -> Result<(), NoVerdict> {
        let new = &self.upgrade.new.objects;
        let Some(after) = verdict.after.as_ref().filter(|_| new.iter().any(|it| it.id.is_crd())) else { return Ok(()) };
        let (before, after) = (before.restore().stage.cluster, Cluster::over(after.fork(), self.judge.profile));
        let found = crd_breaks([&before.client, &after.client], &Vec::from_iter(self.upgrade.earlier()), new)?;
        // Such an object is in use, and nobody is to be told to delete it.
        let broken: BTreeSet<_> = found.iter().map(|finding| finding.object.clone()).collect();
        verdict.findings.retain(|it| it.kind != FindingKind::Orphan || !broken.contains(&it.object));
        verdict.findings.extend(found);
        Ok(())
    }
}

/// `in_sight` is all that the cluster was given before the upgrade, and `new` is what the upgrade applied.
fn crd_breaks(
    [before, after]: [&Client; 2],
    in_sight: &[&Manifest],
    new: &[Manifest],
) -> Result<Vec<Finding>, ApiError> {
    let mut findings = Vec::new();
    let mut seen: BTreeSet<_> = new.iter().map(|object| Identity::of_placed(&object.id)).collect();
    let by_kind = in_sight.iter().rev().into_group_map_by(|it| [it.id.group(), &it.id.kind]);
    for crd in new.iter().filter(|object| object.id.is_crd()) {
        let (Some(old), Some(now)) = (definition(before, &crd.id)?, definition(after, &crd.id)?) else { continue };
        if old["spec"] == now["spec"] {
            continue;
        }
        let mut warnings = of_definitions(crd, &old, &now);
        let mut errors = Vec::new();
        // An object of NEW is applied, and judged as any other.
        let instances = crd.defined().and_then(|kind| by_kind.get(&kind));
        for object in instances.into_iter().flatten().filter(|it| seen.insert(Identity::of_placed(&it.id))) {
            errors.extend(of_object([before, after], object, &now)?);
        }
        for error in &mut errors {
            let alike = warnings.iter().find(|warning| is_alike(warning, error));
            error.at = alike.map_or(&crd.node.at, |warning| &warning.at).clone();
        }
        warnings.retain(|warning| !errors.iter().any(|error| is_alike(warning, error)));
        findings.extend(errors.into_iter().chain(warnings));
    }
    Ok(findings)
}

fn definition(client: &Client, id: &ObjectId) -> Result<Option<Value>, ApiError> {
    let versions = ["v1", "v1beta1"].map(|version| format!("{}/{version}", id.group()));
    let served = versions.into_iter().find(|it| client.profile.type_of(it, &id.kind).is_some());
    let mut live = client.live(&ObjectId { api_version: served.unwrap_or_default(), ..id.clone() })?;
    live.iter_mut().filter(|it| it.text("apiVersion").ends_with("beta1")).for_each(to_v1);
    Ok(live)
}

fn of_definitions(crd: &Manifest, old: &Value, new: &Value) -> Vec<Finding> {
    let mut warnings: Vec<Finding> = Vec::new();
    let mut warn = |cause, [field, place]: [Path; 2], words: [&str; 2]| {
        if !warnings.iter().any(|it| it.path == field && it.cause == cause) {
            let at = Finding::stated(FindingKind::CrdBreaks, cause, (crd, place), words).at;
            let mut warning = Finding::stated(FindingKind::CrdBreaks, cause, (crd, field), words);
            (warning.severity, warning.at) = (Severity::Warning, at);
            warnings.push(warning);
        }
    };
    for version in old.list("spec.versions") {
        let (name, place) = (version.text("name"), version_path(version.text("name")));
        match new.list("spec.versions").iter().find(|it| it["name"] == name) {
            None => warn(&MAY_BE_STORED, [place.clone(), place], ["the version stays", "it is dropped"]),
            Some(_) if !version.flag("served") => {}
            Some(now) if !now.flag("served") => warn(&STRANDS, [place.clone(), place], ["it is served", "it is not"]),
            Some(now) => {
                let root = place.child("schema").child("openAPIV3Schema");
                let [was, is] = [version, now].map(|it| it.at("schema.openAPIV3Schema"));
                // A status is its controller's, which comes with the definition.
                let is_status =
                    |it: &Narrowing| now.has("subresources.status") && it.field.0.first() == Some(&"status".into());
                let is_kept = |it: &Narrowing| it.change == Change::Dropped && new.flag("spec.preserveUnknownFields");
                for it in schema::narrowings(was, is, &root).into_iter().filter(|it| !is_status(it) && !is_kept(it)) {
                    let cause = if it.change == Change::Dropped { &PRUNES } else { &REFUSES };
                    warn(cause, [it.field, it.place], [&format!("{}, as in OLD", it.old), &it.new]);
                }
            }
        }
    }
    warnings
}

fn of_object([before, after]: [&Client; 2], object: &Manifest, crd: &Value) -> Result<Vec<Finding>, ApiError> {
    let finding = |cause, path, words: [&str; 2]| Finding::stated(FindingKind::CrdBreaks, cause, (object, path), words);
    let was = match before.live(&object.id) {
        Ok(Some(was)) => was,
        Ok(None) | Err(ApiError::NoSuchKind { .. }) => return Ok(Vec::new()),
        Err(error) => return Err(error),
    };
    let (group, version) = group_version(&object.id.api_version);
    let served: Vec<_> =
        crd.list("spec.versions").iter().filter(|it| it.flag("served")).map(|it| it.text("name")).collect();
    if !served.contains(&version) {
        let other = served.first().map(|it| ObjectId { api_version: format!("{group}/{it}"), ..object.id.clone() });
        // One that cannot be converted is there all the same.
        let is_gone = other.is_some_and(|other| matches!(after.live(&other), Ok(None)));
        let words = [&*format!("{version} is served"), "it is not"];
        return Ok(Vec::from_iter((!is_gone).then(|| finding(&STRANDS, Path::of(["apiVersion"]), words))));
    }
    let Some(is) = after.live(&object.id)? else { return Ok(Vec::new()) };
    let mut findings = Vec::new();
    let written = was.members().filter(|(name, _)| *name != "metadata");
    for (name, value) in written.filter(|(name, _)| *name != "status" || !has_own_status(crd, version)) {
        pruned(value, is.get(name), Path::of([name]), &mut |path, value| {
            findings.push(finding(&PRUNES, path, [&value.to_string(), "absent"]));
        });
    }
    let known = complaints(before, &object.id, &was)?;
    for (field, message) in complaints(after, &object.id, &is)?.into_iter().filter(|it| !known.contains(it)) {
        findings.push(finding(&REFUSES, Path::parse(&field).unwrap_or_default(), ["the server takes it", &message]));
    }
    Ok(findings)
}

fn has_own_status(crd: &Value, version: &str) -> bool {
    crd.list("spec.versions").iter().any(|it| it["name"] == version && it.has("subresources.status"))
}

/// Reports each outermost part of `was` that `is` lacks.
fn pruned(was: &Value, is: Option<&Value>, path: Path, report: &mut dyn FnMut(Path, &Value)) {
    if was.is_null() {
        return;
    }
    let Some(is) = is else { return report(path, was) };
    for (segment, was) in parts(was) {
        deeper(|| pruned(was, Path(vec![segment.clone()]).get(is), path.child(segment), report));
    }
}

/// The fields for which the server would refuse to make `live` again, each with its words. An update would not do,
/// since it forgives what it does not change.
fn complaints(client: &Client, id: &ObjectId, live: &Value) -> Result<Vec<(String, String)>, ApiError> {
    let mut again = live.clone();
    again.remove_all("metadata", &["resourceVersion", "managedFields"]);
    match client.create(&client.endpoint(id)?.collection, &[("dryRun", "All")], &again) {
        Err(ApiError::Refused(status)) if status.code == 422 => {
            // One with no field only says that some rules were not run.
            let causes = status.causes().iter().filter(|it| it.field != "<nil>" || status.causes().len() == 1);
            Ok(causes.map(|it| (it.field.replace("<nil>", ""), it.message.clone())).collect())
        }
        Ok(_) | Err(ApiError::Refused(_)) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// Whether an object's `error` is an instance of a definition's `warning`.
fn is_alike(warning: &Finding, error: &Finding) -> bool {
    if *error.cause == STRANDS {
        return warning.path == version_path(group_version(&error.object.api_version).1);
    }
    let fields: Vec<_> = error.path.0.iter().filter(|segment| !matches!(segment, Segment::Index(_))).collect();
    warning.cause == error.cause
        && warning.path.0.len() == fields.len()
        && warning.path.0.iter().zip(fields).all(|(ours, theirs)| ours == theirs || *ours == "*".into())
}

fn version_path(name: &str) -> Path {
    Path::of(["spec", "versions"]).child(Segment::Select(vec![("name".to_owned(), name.to_owned())]))
}
