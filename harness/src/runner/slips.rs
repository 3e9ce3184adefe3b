//! Refusing a wish that holds only because a name in it is misspelt.
//!
//! A wish that something is not there proves nothing unless it could have been there: the scenario writes it, or the
//! server showed it at some step. Likewise a refusal proves nothing if the server has no such kind or object.

use reapply_model::Edit;
use reapply_model::schema::{Profile, Type};
use reapply_model::value::{Value, json};

use super::play::Play;
use crate::assert::{Path, Segment};
use crate::client::ApiError;
use crate::input::{Location, Manifest, ObjectId, closest};
use crate::scenario::{Action, Assertion, Desired, Effect, Expectation, MayRecreate, Step, Target, Vocabulary};
use crate::stage::Stop;

const IF_MEANT: &str = "if it is meant never to be there, add `never: true`";

/// What the scenario writes, and what the server has shown of the objects that its assertions are about.
#[derive(Default)]
pub(super) struct Seen<'a> {
    pub vocabulary: Vocabulary,
    /// The assertions whose objects existed at some step.
    existed: Vec<&'a Assertion>,
}

impl<'a> Play<'a> {
    /// Notes what there is now of whatever the `coming` steps wish away.
    pub(super) fn look_ahead(&mut self, coming: &'a [Step]) -> Result<(), Stop> {
        for assertion in coming.iter().flat_map(Step::assertions).filter(|assertion| assertion.denies()) {
            // An unknown kind is refused at the assertion's own step, since a step on the way may define it.
            if self.stage.cluster.client.resource_named(&assertion.target.object)?.is_none() && !assertion.rendered {
                continue;
            }
            let objects = match self.subject(assertion) {
                // That is for the assertion's own step to say, if it is still so then.
                Err(Stop::Failed(..)) => continue,
                subject => subject?.objects,
            };
            self.seen.existed.extend(objects.first().map(|_| assertion));
            objects.iter().for_each(|object| self.seen.vocabulary.add(object));
        }
        Ok(())
    }

    /// Refuses an assertion that has held, if it could not have failed.
    pub(super) fn refuse_vacuous(&self, assertion: &Assertion, kind: &str, ty: Option<&Type>) -> Result<(), Stop> {
        let Assertion { target, selection, .. } = assertion;
        let vocabulary = &self.seen.vocabulary;
        for check in &assertion.checks {
            for path in check.denied_paths() {
                if kind == "Secret" && !assertion.rendered && path.0.first() == Some(&"stringData".into()) {
                    return Err(check.at.error("a server never shows `stringData`; its keys are in `data`").into());
                }
                let unknown = path.free_words(ty).into_iter().find(|word| self.is_slip(word, &path));
                if let Some(word) = unknown.filter(|_| !assertion.never) {
                    return Err(self.cannot_fail(&check.at, &format!("the `{word}` of `{path}`"), word));
                }
            }
        }
        if !assertion.gone || assertion.never || self.seen.existed.iter().any(|it| std::ptr::eq(*it, assertion)) {
            return Ok(());
        }
        let word = target.object.kind.split('.').next().unwrap_or_default();
        if self.stage.cluster.client.resource_named(&target.object)?.is_none()
            && self.definition_of(target).is_none()
            && !vocabulary.has_kind(word)
        {
            return Err(self.unknown_kind(target));
        }
        if let Some(namespace) = target.namespace.as_deref().filter(|it| *it != "default" && !vocabulary.has(it)) {
            return Err(self.cannot_fail(&target.at, &format!("the namespace `{namespace}`"), namespace));
        }
        match selection {
            Some(selection)
                if [Value::Null].iter().chain(&vocabulary.labels).any(|it| selection.selector.matches(it)) =>
            {
                Ok(())
            }
            Some(selection) => {
                Err(self.cannot_fail(&target.at, &format!("labels that match `{}`", selection.text), ""))
            }
            None if self.writes(target)? => Ok(()),
            None => {
                let namespace = target.namespace.as_deref().unwrap_or("default");
                let place = format!("{} in the namespace `{namespace}`", target.object);
                Err(self.cannot_fail(&target.at, &place, &target.object.name))
            }
        }
    }

    /// Tools add prefixed labels, annotations and finalizers on their own account, and manage fields under any name.
    fn is_slip(&self, word: &str, path: &Path) -> bool {
        let vocabulary = &self.seen.vocabulary;
        let passes = |key: &str| path.0.contains(&Segment::Key(key.into()));
        let is_a_tools = passes("managedFields") || passes("metadata") && word.contains('/');
        !vocabulary.has(word) && (!is_a_tools || vocabulary.near(word).is_some())
    }

    fn cannot_fail(&self, at: &Location, what: &str, word: &str) -> Stop {
        let meant = self.seen.vocabulary.near(word).filter(|meant| *meant != word && word.len() > 2);
        let hint = meant.map(|meant| format!(" did you mean `{meant}`? Or")).unwrap_or_default();
        let cause =
            format!("this cannot fail: no step writes {what}, nor did the server ever show it;{hint} {IF_MEANT}");
        at.error(cause).into()
    }

    /// Whether a step writes the object. One that the target puts in another namespace outright counts too.
    fn writes(&self, target: &Target) -> Result<bool, Stop> {
        let name = &target.object.name;
        for Manifest { id, .. } in self.written() {
            let is_here = target.namespace.is_some() || id.namespace.as_deref().is_none_or(|it| it == "default");
            let namespace = ObjectId::of(&json!({"kind": "Namespace", "metadata": {"name": id.namespace}}));
            if is_here && self.any_names([&target.object], id)? || self.any_names([&target.object], &namespace)? {
                return Ok(true);
            }
        }
        Ok(self.seen.vocabulary.overlays_have(name))
    }

    /// Refuses the step that has just acted, if what it names is not what its author can have meant.
    pub(super) fn refuse_slips(&self, step: &Step) -> Result<(), Stop> {
        let mut expected = step.expect.iter().flat_map(Expectation::alternatives);
        let takes_any_error = expected.clone().any(Effect::is_any_error);
        let names_its_error = !takes_any_error && expected.clone().any(|effect| matches!(effect, Effect::Error(_)));
        if self.last.objects.is_empty() && expected.any(|effect| matches!(effect, Effect::Unchanged)) {
            return Err(step.at.error("`expect: unchanged` cannot fail here, since the step has no object").into());
        }
        for (target, object) in step.action.targets().iter().zip(&self.last.objects) {
            if takes_any_error && object.before.is_none() && !self.writes(target)? {
                let cause = format!("no step writes {}, so any request for it is an error", target.object);
                return Err(target
                    .at
                    .error(format_args!("{cause}; if that is meant, expect {{error: not found}}"))
                    .into());
            }
        }
        let manifests = match &step.action {
            // What a tool renders wrongly is its own failure, unless that failure would pass.
            Action::Apply { desired: Desired::Rendered, .. } => Some(&self.rendered).filter(|_| takes_any_error),
            action => action.manifests(),
        };
        manifests.iter().flat_map(|all| &all.objects).try_for_each(|it| self.refuse_unknown_kind(it, names_its_error))
    }

    /// A kind that some release has, or had in an early version, is known. So is one that the scenario defines. A
    /// custom kind with no CRD may be the point of a step that says which error it wants.
    fn refuse_unknown_kind(&self, Manifest { id, node, .. }: &Manifest, names_its_error: bool) -> Result<(), Stop> {
        let has_version = |crd: &&Manifest| {
            let (spec, version) = (&crd.value["spec"], id.api_version.rsplit('/').next().unwrap_or_default());
            spec["version"] == version || spec.list("versions").iter().any(|it| it["name"] == version)
        };
        match self.stage.cluster.client.endpoint(id) {
            Err(ApiError::NoSuchKind { .. }) if !self.written().filter(has_version).any(|crd| crd.defines(id)) => {}
            Ok(_) | Err(ApiError::NoSuchKind { .. }) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
        let built_in = || Profile::all().iter().flat_map(Profile::resources);
        let is_early = id.api_version.contains("alpha") || id.api_version.contains("beta");
        if built_in()
            .any(|it| it.kind == id.kind && (it.api_version() == id.api_version || is_early && it.group == id.group()))
        {
            return Ok(());
        }
        let custom = self.written().filter_map(Manifest::defined).map(|[_, kind]| kind);
        let meant = closest(&id.kind, built_in().map(|it| it.kind.as_str()).chain(custom));
        let is_built_in_group = built_in().any(|it| it.group == id.group());
        let is_own_kind = self.written().any(|crd| crd.defines(id));
        if names_its_error && (is_own_kind || !is_built_in_group && meant.is_none()) {
            return Ok(());
        }
        let hint = meant.filter(|meant| *meant != id.kind).map(|meant| format!("; did you mean `{meant}`?"));
        let cause = format!("neither Kubernetes nor a CRD of the scenario has a `{}` in `{}`", id.kind, id.api_version);
        Err(node.error(cause + &hint.unwrap_or_default()).into())
    }

    /// Refuses a name that would excuse nothing, or a fault that no request would meet, for a slip in it.
    pub(super) fn refuse_stray_names(&self) -> Result<(), Stop> {
        let vocabulary = &self.seen.vocabulary;
        if let MayRecreate::Only(allowed) = &self.scenario.may_recreate
            && let Some(stray) = allowed.iter().find(|target| !vocabulary.has(&target.object.name))
        {
            return Err(stray.at.error(format_args!("no step writes {}", stray.object)).into());
        }
        for action in self.scenario.actions() {
            let Action::Fault(fault) = action else { continue };
            let Some(target) = &fault.target else { continue };
            // A fault may be meant for an object of the tool's own, which the scenario does not write.
            for name in [&target.object.name].into_iter().chain(&target.namespace).filter(|it| it.len() > 2) {
                if let Some(meant) = vocabulary.near(name).filter(|meant| meant != name) {
                    return Err(target
                        .at
                        .error(format_args!("no step writes `{name}`; did you mean `{meant}`?"))
                        .into());
                }
            }
        }
        Ok(())
    }
}
