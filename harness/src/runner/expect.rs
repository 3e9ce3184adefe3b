//! Holding what a step did, and what its tool said, against `expect` and `reports`.

use itertools::Itertools;

use crate::assert::{Mismatch, diff};
use crate::client::{Client, ObjectName};
use crate::input::Location;
use crate::scenario::{Effect, Expectation};
use crate::stage::{Act, Stop, Traces, Transition};
use crate::tool::{Claim, Outcome};

/// With no `expect`, a step must succeed.
pub(super) fn effects(expect: Option<&Expectation<Effect>>, act: &Act, client: &Client) -> Result<(), Stop> {
    let Some(expect) = expect else {
        let failed = |error| Err(Stop::Failed(vec![Mismatch::new("succeeded", an_error(error))], String::new()));
        return act.outcome.error.as_deref().map_or(Ok(()), failed);
    };
    let allows_an_error = expect.alternatives().any(|effect| matches!(effect, Effect::Error(_)));
    let (mut mismatches, mut diffs) = (Vec::new(), String::new());
    for (name, any_of) in &expect.wishes {
        let objects = named(name.as_ref(), &expect.at, act, client)?;
        // Where one object may be refused, the others are judged by what became of them.
        let succeeded = act.outcome.error.is_none() || name.is_some() && allows_an_error;
        if any_of.iter().any(|effect| holds(effect, &objects, &act.outcome, succeeded, name.is_some())) {
            continue;
        }
        let wanted = any_of.iter().join(" or ");
        let found = match &act.outcome.error {
            Some(error) => an_error(error),
            None if any_of.iter().any(|effect| matches!(effect, Effect::Warning(_)))
                && act.outcome.warnings.is_empty() =>
            {
                format!("no warning; {}", summary(&objects))
            }
            None => summary(&objects),
        };
        mismatches.push(Mismatch::new(wanted, found).of(name.as_ref().map(ToString::to_string).unwrap_or_default()));
        diffs.extend(objects.iter().filter(|object| object.before.is_some()).map(|object| change(object)));
    }
    if mismatches.is_empty() { Ok(()) } else { Err(Stop::Failed(mismatches, diffs)) }
}

fn holds(effect: &Effect, objects: &[&Transition], outcome: &Outcome, succeeded: bool, by_object: bool) -> bool {
    let is_new = |object: &&Transition| object.before.is_none() && object.after.is_some();
    let is_still = |object: &&Transition| object.after.is_some() && !object.moved();
    match effect {
        Effect::Error(pattern) => {
            let matches = |error: &String| pattern.as_ref().is_none_or(|pattern| pattern.is_match(error));
            outcome.error.as_ref().is_some_and(matches) && !(by_object && objects.iter().any(|object| object.moved()))
        }
        _ if !succeeded => false,
        Effect::Succeeded => outcome.error.is_none() || objects.iter().all(|object| object.after.is_some()),
        Effect::Created => {
            objects.iter().any(is_new) && objects.iter().all(|object| is_new(object) || is_still(object))
        }
        Effect::Changed => objects.iter().any(|object| object.moved()) && !objects.iter().all(is_new),
        Effect::Unchanged => objects.iter().all(is_still),
        Effect::Warning(pattern) => outcome.warnings.iter().any(|warning| pattern.is_match(warning)),
    }
}

fn an_error(error: &str) -> String {
    format!("{}{error}", Mismatch::AN_ERROR)
}

/// What became of the objects, naming those that did not stay as they were.
fn summary(objects: &[&Transition]) -> String {
    let became = |object: &&Transition| {
        let word = match (&object.before, &object.after) {
            (None, None) => "does not exist",
            (None, Some(_)) => "created",
            (Some(_), None) => "deleted",
            _ if object.is_recreated() => "recreated",
            _ if object.moved() => "changed",
            _ => return None,
        };
        Some(format!("{} {word}", object.id))
    };
    let events: Vec<_> = objects.iter().filter_map(became).collect();
    if events.is_empty() { "succeeded, with nothing changed".to_owned() } else { events.join(", ") }
}

/// What a step did to one object, as a diff.
pub(super) fn change(object @ Transition { id, .. }: &Transition) -> String {
    let [before, after] = &object.values().map(Option::unwrap_or_default);
    diff((&format!("{id}, before the step"), before), (&format!("{id}, after it"), after))
}

/// The step's objects that `name` names, or all of them.
fn named<'a>(
    name: Option<&ObjectName>,
    at: &Location,
    act: &'a Act,
    client: &Client,
) -> Result<Vec<&'a Transition>, Stop> {
    let Some(name) = name else { return Ok(act.objects.iter().collect()) };
    let known = client.resource_named(name)?.map(|typed| typed.resource);
    let objects: Vec<_> = act.objects.iter().filter(|object| name.names(&object.id, &known)).collect();
    if objects.is_empty() {
        return Err(at.error(format_args!("{name} is not among this step's objects")).into());
    }
    Ok(objects)
}

pub(super) fn claims(reports: &Expectation<Claim>, act: &Act, client: &Client) -> Result<(), Stop> {
    let Some(claims) = &act.outcome.claims else {
        return Err(Stop::Unsupported("it does not report what it changed".to_owned()));
    };
    let (mut mismatches, mut diffs) = (Vec::new(), String::new());
    for (name, any_of) in &reports.wishes {
        let objects = named(name.as_ref(), &reports.at, act, client)?;
        let mut said: Vec<_> = claims.iter().collect();
        if name.is_some() {
            let traces = Traces::new(act, client);
            said.retain(|(line, _)| traces.named_in(line).iter().any(|id| objects.iter().any(|it| it.id == **id)));
            if said.is_empty() && act.outcome.is_vague {
                return Err(Stop::Unsupported("it does not report which object it changed".to_owned()));
            }
        }
        let has = |claim| said.iter().any(|(_, said)| *said == claim);
        let verdict = [Claim::Changed, Claim::Created, Claim::Unchanged].into_iter().find(|claim| has(*claim));
        if verdict.is_some_and(|verdict| any_of.contains(&verdict)) {
            continue;
        }
        let wanted = any_of.iter().join(" or ");
        let lines = said.iter().filter(|(_, claim)| Some(*claim) == verdict).take(5).map(|(line, _)| line.as_str());
        let found = match verdict {
            Some(verdict) => format!("reported {verdict}: {}", lines.collect::<Vec<_>>().join(", ")),
            None => "no report".to_owned(),
        };
        let object = name.as_ref().map(ToString::to_string).unwrap_or_default();
        mismatches.push(Mismatch::new(format!("reported {wanted}"), found).of(object));
        diffs.extend(objects.iter().filter(|object| object.before.is_some()).map(|object| change(object)));
    }
    if mismatches.is_empty() { Ok(()) } else { Err(Stop::Failed(mismatches, diffs)) }
}
