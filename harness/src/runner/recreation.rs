//! Deleting and recreating is no way to pass: an object that an `apply` edits keeps its uid.

use super::play::Play;
use crate::assert::Mismatch;
use crate::client::ObjectName;
use crate::input::ObjectId;
use crate::scenario::{Action, FaultEffect, MayRecreate, Step, Target};
use crate::stage::{Stop, Transition};

impl Play<'_> {
    /// Holds the `apply` that has just ended to that rule. `earlier` are the steps before it.
    pub(super) fn require_same_uids(&self, earlier: &[Step]) -> Result<(), Stop> {
        let MayRecreate::Only(allowed) = &self.scenario.may_recreate else { return Ok(()) };
        let exempt: Vec<_> = allowed.iter().chain(deleted_meanwhile(earlier)).collect();
        let mut mismatches = Vec::new();
        for Transition { id, before, after } in &self.last.objects {
            // One that was being deleted is free to go.
            let Some(before) = before.as_ref().filter(|it| it.marks().deletion_timestamp.is_none()) else {
                continue;
            };
            let found = match after {
                Some(after) if after.marks().uid == before.marks().uid => continue,
                Some(_) => "deleted and created again",
                // The step may have taken this version out of its CRD.
                None if self.stage.cluster.client.type_of(&id.api_version, &id.kind)?.is_none() => continue,
                None => "deleted",
            };
            if !self.any_names(exempt.iter().map(|target| &target.object), id)? {
                mismatches.push(Mismatch::new("edited in place, with the same uid", found).of(id));
            }
        }
        if mismatches.is_empty() { Ok(()) } else { Err(Stop::Failed(mismatches, String::new())) }
    }

    /// Whether one of `names` names the object.
    pub(super) fn any_names<'a>(
        &self,
        names: impl IntoIterator<Item = &'a ObjectName>,
        id: &ObjectId,
    ) -> Result<bool, Stop> {
        for name in names.into_iter().filter(|name| name.name == id.name) {
            if name.names(id, &self.stage.cluster.client.resource_named(name)?.map(|typed| typed.resource)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// What the faults at the end of `steps` have another writer delete.
fn deleted_meanwhile(steps: &[Step]) -> impl Iterator<Item = &Target> {
    let faults = steps.iter().rev().map_while(|step| match &step.action {
        Action::Fault(fault) => Some(fault),
        _ => None,
    });
    faults.flat_map(|fault| match &fault.effect {
        FaultEffect::Meanwhile(step) if let Action::Delete(targets) = &step.action => targets.as_slice(),
        _ => &[],
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use reapply_model::schema::Profile;

    use crate::input::{Location, Node, Source};
    use crate::runner::{Plan, Servers};
    use crate::scenario::Scenario;
    use crate::scenario::catalogue_tests::faulty_tools::Faulty;
    use crate::tool::{self, Tool};

    const OLD: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: one}}";
    const NEW: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: two}}";

    /// `between` are steps between the two applies, and `head` goes before the steps.
    fn headline(tool: Arc<dyn Tool>, head: &str, between: &str, new: &str) -> String {
        let text = format!("{head}\nsteps: [{{apply: {OLD}, expect: created}}, {between} {{apply: {new}}}]");
        let root = Node::document(&text, &Location::file("case.yaml")).unwrap();
        let scenario = Scenario::parse(&Source::Disk("case.yaml".into()), &root).unwrap();
        let plan = Plan::new(vec![scenario], &[tool], Servers::Fake(Profile::latest())).unwrap();
        plan.play(&plan.cases[0]).headline()
    }

    #[test]
    fn recreation_passes_only_where_the_scenario_allows_it() {
        let failed =
            "failed at step 2: configmap/settings wanted edited in place, with the same uid, found deleted and";
        for (head, verdict) in [
            ("", failed),
            ("may-recreate: false\nrequires: [recreate]", failed),
            ("may-recreate: [secret/settings]", failed),
            ("may-recreate: true", "passed"),
            ("may-recreate: cm/settings", "passed"),
            ("requires: [recreate]", "passed"),
            ("may-recreate: [cm/setings]", "error: case.yaml:1: no step writes cm/setings"),
        ] {
            let found = headline(Arc::new(Faulty::DeleteAndRecreate), head, "", NEW);
            assert!(found.starts_with(verdict), "{head}: {found}");
        }
    }

    #[test]
    fn deleting_an_object_whose_new_form_is_refused_fails_though_an_error_is_expected() {
        let invalid = format!("{}, expect: error", NEW.replace("a: two", "'a b': two"));
        let found = headline(Arc::new(Faulty::DeleteAndRecreate), "", "", &invalid);
        assert!(found.ends_with("with the same uid, found deleted"), "{found}");
    }

    #[test]
    fn what_another_writer_deletes_is_not_held_against_the_tool() {
        let tool = tool::named("server-side").unwrap().unwrap();
        assert_eq!(headline(tool, "", "{fault: {meanwhile: {delete: cm/settings}}},", NEW), "passed");
    }
}
