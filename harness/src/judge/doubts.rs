//! Findings that the evidence alone cannot lay at the tool's door. The server is asked about each.

use serde_json::{Map, Value};

use super::compare::Evidence;
use super::{Cause, Finding, Kind};
use crate::assert::{Lookup, Path, Segment, same};
use crate::client::Client;

pub(super) struct Witness<'a> {
    pub evidence: &'a Evidence<'a>,
    /// Reaches the upgraded object. It gets dry runs only.
    pub client: &'a Client,
    /// What a plain create makes of an object, on another server.
    pub created: &'a dyn Fn(&Value) -> Option<Value>,
}

impl Witness<'_> {
    /// The findings that stand. A leftover that turns out to be a default becomes a note.
    pub fn hear(&self, findings: Vec<Finding>) -> Vec<Finding> {
        let theirs: Vec<_> = findings.iter().filter(|finding| finding.is_theirs).collect();
        let hear = |finding: &Finding| match finding.kind {
            Kind::Lost if finding.is_theirs && self.is_nulled(&finding.path) => None,
            Kind::Lost if finding.is_theirs => {
                // Fields may need each other, so they are also tried together.
                let could_stay = self.can_hold(finding, &[finding]) || self.can_hold(finding, &theirs);
                could_stay.then(|| finding.clone())
            }
            Kind::LeftBehind if self.is_wanted_by_others(finding) => None,
            Kind::LeftBehind if self.is_default_by_now(finding) => {
                Some(Finding { kind: Kind::StaleDefault, cause: Cause::DefaultIsKept, ..finding.clone() })
            }
            _ => Some(finding.clone()),
        };
        findings.iter().filter_map(hear).collect()
    }

    /// Whether the server keeps what `lost` misses, once all of `restored` is put back into the upgraded object. No tool
    /// can keep another manager's write that NEW contradicts, or a default that has lost its reason.
    fn can_hold(&self, lost: &Finding, restored: &[&Finding]) -> bool {
        let replace = || {
            let endpoint = self.client.endpoint(&self.evidence.manifest.id).ok()?;
            let mut object = self.client.get(&endpoint.path).ok()??;
            for finding in restored {
                put(&mut object, &finding.path.0, finding.wanted.clone())?;
            }
            Some(self.client.replace(&endpoint.path, &[("dryRun", "All")], &object))
        };
        match replace() {
            Some(Ok(stored)) => match (lost.path.lookup(&stored), &lost.wanted) {
                (Lookup::Found(Value::Array(kept), _), Some(Value::Array(lost))) => {
                    lost.iter().all(|item| item.is_object() || kept.contains(item))
                }
                (Lookup::Found(kept, _), Some(lost)) => lost.is_object() || same(kept, lost),
                (lookup, _) => matches!(lookup, Lookup::Ambiguous(..)),
            },
            Some(Err(error)) => error.code() != Some(422),
            None => true,
        }
    }

    /// Whether NEW puts a null there, or above, that the server stores: the value of a nullable field.
    fn is_nulled(&self, path: &Path) -> bool {
        let is_null = |depth: usize, object: &Value| {
            matches!(Path(path.0[..depth].to_vec()).lookup(object), Lookup::Found(Value::Null, _))
        };
        let Evidence { manifest, wanted, .. } = self.evidence;
        let is_custom = self.evidence.ty.is_some_and(|ty| ty.go_name.is_empty());
        is_custom && (1..=path.0.len()).any(|depth| is_null(depth, &manifest.value) && is_null(depth, wanted))
    }

    /// Whether another manager has come to own it, or wrote something from which it follows as a default.
    fn is_wanted_by_others(&self, finding: &Finding) -> bool {
        let Evidence { past, found, .. } = self.evidence;
        let comes_back = || {
            let mut without = (*found)?.clone();
            put(&mut without, &finding.path.0, None)?;
            Some(self.is_created_with(&without, finding))
        };
        // An alias brings its twin back, and is left behind all the same.
        let is_aliased = finding.path.0.last() == Some(&Segment::Key("serviceAccountName".to_owned()));
        finding.owners.iter().any(|owner| past.editors.contains(owner))
            || !is_aliased && past.foreign.iter().any(|[before, after]| before != after) && comes_back() == Some(true)
    }

    /// Whether it left the manifests before NEW, and was the default of the last of those.
    fn is_default_by_now(&self, finding: &Finding) -> bool {
        let [_, .., last] = self.evidence.past.written.as_slice() else { return false };
        !matches!(finding.path.lookup(&last.value), Lookup::Found(..)) && self.is_created_with(&last.value, finding)
    }

    fn is_created_with(&self, object: &Value, Finding { path, found, .. }: &Finding) -> bool {
        let holds = |stored: Value| matches!(path.lookup(&stored), Lookup::Found(it, _) if Some(it) == found.as_ref());
        (self.created)(object).is_some_and(holds)
    }
}

/// Makes `path` hold `value`, or nothing. Missing maps and lists on the way are made, but no missing item is.
fn put(object: &mut Value, path: &[Segment], value: Option<Value>) -> Option<()> {
    let (segment, rest) = path.split_first()?;
    if let Segment::Key(key) = segment {
        let members = made(object, Map::new().into()).as_object_mut()?;
        match (rest, value) {
            ([], Some(value)) => drop(members.insert(key.clone(), value)),
            ([], None) => drop(members.remove(key)),
            (_, value) => put(members.entry(key).or_insert(Value::Null), rest, value)?,
        }
        return Some(());
    }
    let index = match Path(vec![segment.clone()]).lookup(object) {
        Lookup::Found(_, Path(exact)) if let [Segment::Index(index)] = exact[..] => Some(index),
        _ => None,
    };
    let items = made(object, Value::Array(Vec::new())).as_array_mut()?;
    match (rest, index, value) {
        ([], None, value) => items.push(value?),
        ([], Some(index), Some(value)) => items[index] = value,
        ([], Some(index), None) => drop(items.remove(index)),
        (_, index, value) => put(&mut items[index?], rest, value)?,
    }
    Some(())
}

fn made(place: &mut Value, empty: Value) -> &mut Value {
    if place.is_null() {
        *place = empty;
    }
    place
}
