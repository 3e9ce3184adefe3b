//! Lays an applied configuration over the live object. Nothing is removed here.

use super::form::{Form, Parts, identify};
use crate::merge::Element;
use crate::schema::{Feature, List, Release};
use crate::value::Value;

/// Adds to `config` what `live` has besides. A null or empty value leaves a live one with parts as it is.
pub(super) fn overlay(form: Form<'_>, live: &Value, config: &mut Value, release: Release) {
    match (form.parts(live), &mut *config) {
        (Some(_), Value::Null) => *config = live.clone(),
        (Some(Parts::Members(live)), Value::Object(members)) => {
            for (name, kept) in live {
                match members.get_mut(name) {
                    Some(applied) if kept.is_object() || kept.is_array() => {
                        overlay(form.field(name), kept, applied, release)
                    }
                    Some(_) => {}
                    None => {
                        members.insert(name.clone(), kept.clone());
                    }
                }
            }
        }
        (Some(Parts::Items(list, live)), Value::Array(items)) => overlay_items(list, live, items, release),
        _ => {}
    }
}

fn overlay_items(list: &List, live: &[Value], applied: &mut Vec<Value>, release: Release) {
    let mut positions: Vec<(Element, usize)> = applied.iter().map(|item| identify(list, item)).zip(0..).collect();
    positions.sort_unstable();
    let counterpart = |item: &Value| {
        let wanted = identify(list, item);
        positions
            .get(positions.binary_search_by(|(element, _)| element.cmp(&wanted)).ok()?)
            .map(|&(_, position)| position)
    };
    let counterparts: Vec<Option<usize>> = live.iter().map(counterpart).collect();
    let mut matches = vec![0_usize; applied.len()];
    counterparts.iter().flatten().for_each(|&position| matches[position] += 1);
    for (kept, position) in live.iter().zip(&counterparts) {
        // An applied item replaces live duplicates, and inherits nothing from them.
        if let Some(position) = position.filter(|&position| matches[position] == 1) {
            overlay(Form::of(&list.items), kept, &mut applied[position], release);
        }
    }
    let order = if release.has(Feature::AppliedListOrder) {
        applied_order(&counterparts, &matches)
    } else {
        live_order(&counterparts, &matches)
    };
    let merged = order.into_iter().map(|source| match source {
        Source::Live(position) => live[position].clone(),
        Source::Applied(position) => applied[position].take(),
    });
    *applied = merged.collect();
}

enum Source {
    Live(usize),
    Applied(usize),
}

/// Live items stay where they are, and new ones follow.
fn live_order(counterparts: &[Option<usize>], matches: &[usize]) -> Vec<Source> {
    let kept = counterparts.iter().enumerate().map(|(at, applied)| applied.map_or(Source::Live(at), Source::Applied));
    kept.chain((0..matches.len()).filter(|&position| matches[position] == 0).map(Source::Applied)).collect()
}

/// Applied items take the applied order, and the others stay in theirs. The two run in step: the applied items up to
/// the next shared one are placed when the live list reaches that one.
///
/// `counterparts` has each live item's position among the applied, and `matches` each applied item's number of live ones.
fn applied_order(counterparts: &[Option<usize>], matches: &[usize]) -> Vec<Source> {
    let mut order = Vec::with_capacity(counterparts.len() + matches.len());
    let mut shared = (0..matches.len()).filter(|&position| matches[position] > 0).peekable();
    let mut placed = 0;
    for (at, &counterpart) in counterparts.iter().enumerate() {
        let up_to = match counterpart {
            None => {
                order.push(Source::Live(at));
                continue;
            }
            Some(position) if shared.next_if_eq(&position).is_some() => position + 1,
            // With no shared item left to wait for, each leftover duplicate lets one new item through.
            Some(_) if shared.peek().is_none() => matches.len().min(placed + 1),
            Some(_) => continue,
        };
        order.extend((placed..up_to).map(Source::Applied));
        placed = up_to;
    }
    order.extend((placed..matches.len()).map(Source::Applied));
    order
}
