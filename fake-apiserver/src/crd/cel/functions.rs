//! The functions that a release declares, read from `signatures.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::types::{DYN, Ty};
use crate::schema::{Feature, Release};

/// The functions and macros that an expression may use.
#[derive(Clone, Copy)]
pub(super) struct Library {
    pub(super) release: Release,
    /// Whether there is `cel.bind`.
    pub(super) has_bindings: bool,
}

#[derive(Debug)]
pub(super) struct Overload {
    pub(super) is_method: bool,
    /// The type variables 0 and 1 are its own.
    pub(super) parameters: Vec<Ty<'static>>,
    pub(super) result: Ty<'static>,
    since: Option<Feature>,
}

impl Overload {
    /// The name of a parameter's type.
    pub(super) fn takes(&self, index: usize) -> &'static str {
        self.parameters.get(index).map_or("", Ty::name)
    }
}

impl Library {
    pub(super) fn of(release: Release) -> Self {
        Self { release, has_bindings: false }
    }

    pub(super) fn overloads(self, name: &str) -> impl Iterator<Item = &'static Overload> + use<> {
        static FUNCTIONS: LazyLock<HashMap<&str, Vec<Overload>>> = LazyLock::new(read_signatures);
        let all = FUNCTIONS.get(name).into_iter().flatten();
        all.filter(move |overload| overload.since.is_none_or(|feature| self.release.has(feature)))
    }
}

fn read_signatures() -> HashMap<&'static str, Vec<Overload>> {
    let mut functions = HashMap::<_, Vec<_>>::new();
    for line in include_str!("signatures.txt").lines().filter(|line| !line.starts_with('#')) {
        let column = |index| line.split('|').nth(index).unwrap_or_default().trim();
        let since = Feature::ALL.iter().copied().find(|feature| feature.name() == column(3));
        for (name, text) in column(0).split(' ').flat_map(|name| column(1).split(' ').map(move |text| (name, text))) {
            functions.entry(name).or_default().extend(column(2).split(' ').map(|each| overload(text, each, since)));
        }
    }
    functions
}

fn overload(text: &'static str, each: &'static str, since: Option<Feature>) -> Overload {
    let (call, result) = text.split_once("):").unwrap_or_default();
    let (receiver, arguments) = call.split_once(".(").unwrap_or(("", call.trim_start_matches('(')));
    let parameters = [receiver, arguments].into_iter().flat_map(|mut text| read_types(&mut text, each)).collect();
    let result = read_types(&mut { result }, each).pop().unwrap_or(DYN);
    Overload { is_method: !receiver.is_empty(), parameters, result, since }
}

/// A type as `signatures.txt` writes it.
pub(super) fn read_type(mut text: &'static str) -> Ty<'static> {
    read_types(&mut text, "").pop().unwrap_or(DYN)
}

/// Reads types up to a closing bracket, with `each` for `T`.
fn read_types(text: &mut &'static str, each: &'static str) -> Vec<Ty<'static>> {
    let mut types = Vec::new();
    while !text.is_empty() && !text.starts_with(')') {
        let (name, rest) = text.split_at(text.find(['(', ')', ',']).unwrap_or(text.len()));
        *text = rest;
        let mut parameters = Vec::new();
        if let Some(inside) = rest.strip_prefix('(') {
            *text = inside;
            parameters = read_types(text, each);
            *text = text.strip_prefix(')').unwrap_or_default();
        }
        types.push(match name {
            "A" => Ty::Variable(0),
            "B" => Ty::Variable(1),
            "T" => read_type(each),
            _ => Ty::Of(name, parameters),
        });
        *text = text.trim_start_matches(',');
    }
    types
}
