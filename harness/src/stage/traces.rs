//! What one step sent and claimed, looked up by object.

use std::collections::{BTreeSet, HashMap, HashSet};

use percent_encoding::percent_decode_str;
use reapply_model::value::Value;

use super::Act;
use crate::client::{Client, Exchange};
use crate::input::ObjectId;
use crate::tool::Claim;

pub(crate) struct Traces<'a> {
    pub act: &'a Act,
    client: &'a Client,
    /// The last write to each object, by its path with nothing escaped.
    writes: HashMap<String, &'a Exchange>,
    /// The step's objects by their name, and as kubectl prints them.
    named: HashMap<String, BTreeSet<&'a ObjectId>>,
    /// The objects of which the tool claims anything, with whether that is a change.
    claims: HashSet<(&'a ObjectId, bool)>,
}

impl<'a> Traces<'a> {
    pub fn new(act: &'a Act, client: &'a Client) -> Self {
        let writes = act.requests.iter().filter_map(|request| Some((target(request)?, request))).collect();
        let mut traces = Self { act, client, writes, named: HashMap::new(), claims: HashSet::new() };
        for id in act.objects.iter().map(|object| &object.id) {
            for name in [id.name.clone(), id.to_string()] {
                traces.named.entry(name).or_default().insert(id);
            }
        }
        for (line, claim) in act.outcome.claims.iter().flatten() {
            let about = traces.named_in(line).into_iter().map(|id| (id, *claim != Claim::Unchanged));
            traces.claims.extend(about);
        }
        traces
    }

    /// The last request that tried to write the object. A dry run counts only if it was refused.
    pub fn last_write(&self, id: &ObjectId) -> Option<&'a Exchange> {
        let endpoint = (!self.writes.is_empty()).then(|| self.client.endpoint(id).ok())??;
        self.writes.get(&*percent_decode_str(&endpoint.path).decode_utf8_lossy()).copied()
    }

    /// The objects that a line of output is about: those that it begins with, as kubectl prints them, or else those whose
    /// name is one of its words. Where objects of several kinds share that name, the kind must be a word too.
    pub fn named_in(&self, line: &str) -> Vec<&'a ObjectId> {
        let starts = [Some(line), line.rsplit_once(' ').map(|(start, _)| start)].into_iter().flatten();
        if let Some(printed) = starts.filter(|start| start.contains('/')).find_map(|start| self.named.get(start)) {
            return printed.iter().copied().collect();
        }
        let words = line.split(|c: char| !c.is_alphanumeric() && !"-._:".contains(c));
        let words: Vec<_> = words.map(|word| word.trim_matches(['.', ':'])).collect();
        let has_kind = |id: &ObjectId| {
            let is_kind = |part: &str| part.eq_ignore_ascii_case(&id.kind);
            let mut parts = words.iter().flat_map(|word| word.split(['.', ':']));
            parts.any(|part| is_kind(part) || part.strip_suffix('s').is_some_and(is_kind))
        };
        let namesakes = words.iter().filter_map(|word| self.named.get(*word));
        let meant =
            namesakes.flat_map(|all| all.iter().filter(|id| has_kind(id) || all.iter().all(|it| it.kind == id.kind)));
        meant.copied().collect()
    }

    /// Whether the tool says that it changed the object. A line of output names no namespace, so among namesakes the one
    /// that was sent something is meant.
    pub fn claims_change(&self, id: &ObjectId) -> bool {
        let has_namesake = || self.named.get(&id.to_string()).is_some_and(|all| all.len() > 1);
        self.claims.contains(&(id, true)) && (!has_namesake() || self.last_write(id).is_some())
    }

    /// Whether the tool came to the object, even if it failed on another.
    pub fn reached(&self, id: &ObjectId) -> bool {
        self.act.outcome.error.is_none() || self.claims.contains(&(id, false)) || self.last_write(id).is_some()
    }
}

/// The path of the object that a request tries to write.
fn target(request: &Exchange) -> Option<String> {
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let is_dry_run = query.split('&').any(|parameter| parameter.starts_with("dryRun="));
    if request.method == "GET" || is_dry_run && request.refusal.is_none() {
        return None;
    }
    let path = percent_decode_str(path).decode_utf8_lossy();
    if request.method != "POST" {
        return Some(path.into_owned());
    }
    // The body may be protobuf, and then only a refusal names the object.
    let body = serde_json::from_slice::<Value>(&request.body).unwrap_or_default();
    let refused = request.refusal.as_ref().and_then(|status| status.details.as_ref());
    Some(format!("{path}/{}", body["metadata"]["name"].as_str().or(refused.map(|details| details.name.as_str()))?))
}
