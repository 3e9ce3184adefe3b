//! Shortens a sequence while it still shows the same difference.

use std::collections::{BTreeSet, VecDeque};

use reapply_model::Edit;
use reapply_model::value::{Value, pointer_token};

use crate::compare::{Comparison, Difference};
use crate::real::needs_dry_run;
use crate::session::Opener;
use crate::{Error, Exchange, Request};

/// A sequence whose last request the two servers answer differently.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub(crate) exchanges: Vec<Exchange>,
    pub(crate) difference: Difference,
}

/// Sends requests to both servers, up to the first difference.
pub(crate) fn attempt(requests: &[Request], real: Opener, fake: Opener) -> Result<Option<Finding>, Error> {
    let (mut real, mut fake, mut comparison, mut exchanges) = (real()?, fake()?, Comparison::default(), Vec::new());
    for request in requests {
        let answer = match real.send(request) {
            Err(Error::Dropped(_)) => break,
            answer => answer?,
        };
        let difference = comparison.compare(request, &answer, &fake.follow(request, &answer)?);
        exchanges.push(Exchange { request: request.clone(), answer });
        if let Some(difference) = difference {
            return Ok(Some(Finding { exchanges, difference }));
        }
    }
    Ok(None)
}

struct Shrinker<'a> {
    best: Finding,
    real: Opener<'a>,
    fake: Opener<'a>,
    /// How many more requests the real server may be asked.
    budget: usize,
}

impl Finding {
    pub(crate) fn requests(&self) -> Vec<Request> {
        self.exchanges.iter().map(|exchange| exchange.request.clone()).collect()
    }

    pub(crate) fn size(&self) -> usize {
        self.exchanges.iter().map(|exchange| 300 + exchange.request.text().len()).sum()
    }

    /// Drops requests, then parts of their bodies, largest first.
    pub(crate) fn shrink(self, real: Opener, fake: Opener, budget: usize) -> Result<Self, Error> {
        if budget == 0 {
            return Ok(self);
        }
        let mut shrinker = Shrinker { best: self, real, fake, budget };
        shrinker.drop_requests()?;
        shrinker.drop_unmentioned()?;
        shrinker.drop_fields()?;
        shrinker.drop_unmentioned()?;
        shrinker.drop_requests()?;
        Ok(shrinker.best)
    }
}

impl Shrinker<'_> {
    fn keeps(&mut self, requests: Vec<Request>) -> Result<bool, Error> {
        let cost = requests.iter().map(|it| if it.is_about_definition() { 4 } else { 1 }).sum();
        let is_unsafe = |request: &Request| needs_dry_run(request) && !request.is_dry_run();
        if self.budget < cost || requests.iter().any(is_unsafe) || requests == self.best.requests() {
            return Ok(false);
        }
        self.budget -= cost;
        let found =
            attempt(&requests, self.real, self.fake)?.filter(|it| it.difference.cause == self.best.difference.cause);
        Ok(found.map(|found| self.best = found).is_some())
    }

    fn drop_requests(&mut self) -> Result<(), Error> {
        // Most differences need only the last request, and what was created before it.
        let last = self.best.exchanges.len().saturating_sub(1);
        let shortcuts: [fn(&Exchange) -> bool; 3] =
            [|_| false, |it| it.answer.code == 201, |it| it.answer.succeeded() && it.request.is_write()];
        for needed in shortcuts {
            let kept = self.best.exchanges.iter().enumerate().filter(|(index, it)| *index == last || needed(it));
            if self.keeps(kept.map(|(_, it)| it.request.clone()).collect())? {
                break;
            }
        }
        for index in (0..self.best.exchanges.len().saturating_sub(1)).rev() {
            let kept = self.best.requests().into_iter().enumerate().filter(|(at, _)| *at != index);
            self.keeps(kept.map(|(_, request)| request).collect())?;
        }
        Ok(())
    }

    /// Guesses that a custom kind needs only the properties that the difference names, or else that its objects do too.
    fn drop_unmentioned(&mut self) -> Result<(), Error> {
        let mut mentioned = self.best.difference.to_string();
        for _ in 0..2 {
            let mut requests = self.best.requests();
            if !requests.iter().any(Request::is_about_definition) {
                break;
            }
            let words: BTreeSet<_> = mentioned.split(|letter: char| !letter.is_alphanumeric()).collect();
            requests.iter_mut().for_each(|request| keep_properties(&mut request.body, &words, false));
            // Whatever the budget, since it saves the most.
            self.budget += 4 * requests.len();
            if self.keeps(requests)? {
                break;
            }
            let objects = self.best.exchanges.iter().filter(|it| !it.request.is_about_definition());
            mentioned.extend(objects.map(|it| it.request.text()));
        }
        Ok(())
    }

    /// Removes a path from every body at once, since a later request often repeats an earlier one.
    fn drop_fields(&mut self) -> Result<(), Error> {
        let mut pending = VecDeque::from([String::new()]);
        while let Some(parent) = pending.pop_front().filter(|_| self.budget > 0) {
            let mut groups = vec![self.children(&parent)];
            while let Some(group) = groups.pop() {
                let mut requests = self.best.requests();
                for request in requests.iter_mut().filter(|it| it.is_about_definition() == self.is_about_definition()) {
                    group.iter().rev().for_each(|key| remove(&mut request.body, &parent, key));
                }
                if !self.keeps(requests)? && group.len() > 1 {
                    // The later half goes first, so that the indices of the earlier half stay true.
                    groups.extend(
                        group.chunks(if group.len() > 4 { group.len().div_ceil(3) } else { 1 }).map(<[_]>::to_vec),
                    );
                }
            }
            let children = self.children(&parent).into_iter().chain((parent.is_empty()).then(|| "metadata".to_owned()));
            pending.extend(children.map(|key| format!("{parent}/{}", pointer_token(&key))));
        }
        Ok(())
    }

    fn is_about_definition(&self) -> bool {
        self.best.exchanges.last().is_some_and(|last| last.request.is_about_definition())
    }

    fn children(&self, parent: &str) -> Vec<String> {
        let mut keys = BTreeSet::new();
        let requests = self.best.exchanges.iter().map(|it| &it.request);
        for value in requests
            .filter(|it| it.is_about_definition() == self.is_about_definition())
            .filter_map(|it| it.body.pointer(parent))
        {
            keys.extend(value.members().map(|(key, _)| key.to_string()));
            keys.extend((0..value.as_array().map_or(0, Vec::len)).map(|index| index.to_string()));
        }
        let identifies = |key: &str| match key {
            "apiVersion" | "kind" | "metadata" => parent.is_empty(),
            "name" | "image" | "op" | "type" | "group" | "names" | "scope" | "served" | "storage" => true,
            "selector" => parent == "/spec",
            _ => false,
        };
        keys.into_iter().filter(|key| !identifies(key)).collect()
    }
}

fn remove(body: &mut Value, parent: &str, key: &str) {
    match (body.pointer_mut(parent), key.parse::<usize>()) {
        (Some(Value::Object(entries)), _) => drop(entries.remove(key)),
        (Some(Value::Array(items)), Ok(index)) if index < items.len() => drop(items.remove(index)),
        _ => {}
    }
}

/// Drops the other properties of `spec` and `status`, from an object or from the schemas of a definition.
fn keep_properties(value: &mut Value, kept: &BTreeSet<&str>, is_schema: bool) {
    for version in value.list_mut("spec.versions") {
        if let Some(properties) = version.pointer_mut("/schema/openAPIV3Schema/properties") {
            keep_properties(properties, kept, true);
        }
    }
    if value.pointer("/spec/versions").is_some() {
        return;
    }
    for part in ["/spec", "/status"] {
        let mut retain = |suffix: &str| match value.pointer_mut(&format!("{part}{suffix}")) {
            Some(Value::Object(entries)) => entries.retain(|name, _| kept.contains(name.as_str())),
            Some(Value::Array(names)) => names.retain(|name| name.as_str().is_some_and(|name| kept.contains(name))),
            _ => {}
        };
        if is_schema { ["/properties", "/required"].into_iter().for_each(retain) } else { retain("") }
    }
}
