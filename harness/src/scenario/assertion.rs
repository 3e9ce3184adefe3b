//! The `assert` step.

use std::collections::BTreeSet;

use reapply_model::Selector;
use reapply_model::schema::{Profile, group_version};
use reapply_model::value::json;

use crate::assert::{Path, PathCheck, Wish};
use crate::client::ObjectName;
use crate::input::{Fields, InputError, Location, Manifest, Node};

pub(crate) const KEYS: &[&str] = &[
    "object",
    "objects",
    "selector",
    "total",
    "namespace",
    "rendered",
    "fields",
    "absent",
    "present",
    "count",
    "matches",
    "owners",
    "gone",
    "never",
    "same-as-fresh",
];

/// An object that a step names, or with an empty name, a kind.
#[derive(Debug, Clone)]
pub(crate) struct Target {
    pub at: Location,
    pub object: ObjectName,
    pub namespace: Option<String>,
}

/// Which objects of a kind an assertion is about.
pub(crate) struct LabelSelection {
    /// As written; empty for all.
    pub text: String,
    pub selector: Selector,
    /// How many there must be. If `None`, at least one.
    pub total: Option<usize>,
}

/// What is wanted of one object, or of each of some.
pub(crate) struct Assertion {
    pub target: Target,
    pub selection: Option<LabelSelection>,
    /// Whether it looks at what the last `render` step gave, and not at the server.
    pub rendered: bool,
    /// Whether the object must not exist.
    pub gone: bool,
    /// Whether what it wishes away is meant never to have been there.
    pub never: bool,
    /// Whether the judge must have no finding on it.
    pub same_as_fresh: bool,
    pub checks: Vec<PathCheck>,
}

impl Target {
    pub(super) fn named(node: &Node) -> Result<Self, InputError> {
        let object = ObjectName::parse(node.text()?).map_err(|cause| node.error(cause))?;
        Ok(Self { at: node.at.clone(), object, namespace: None })
    }

    /// From the keys `object` and `namespace`.
    pub(super) fn among(fields: &Fields) -> Result<Self, InputError> {
        Ok(Self { namespace: fields.text("namespace")?, ..Self::named(fields.required("object")?)? })
    }

    /// From `namespace`, and either `object` or `objects`.
    pub(super) fn one_or_all(fields: &Fields) -> Result<Self, InputError> {
        let ("objects", node) = fields.one_of(&["object", "objects"])? else { return Self::among(fields) };
        let kind = node.text()?.to_lowercase();
        if kind.is_empty() || kind.contains('/') {
            return Err(node.error("`objects` takes a kind, as in pods; `object` takes KIND/NAME"));
        }
        let object = ObjectName { kind, name: String::new() };
        Ok(Self { at: node.at.clone(), object, namespace: fields.text("namespace")? })
    }

    pub(super) fn of_manifest(Manifest { id, node, .. }: &Manifest) -> Self {
        let (group, version) = group_version(&id.api_version);
        let kind = format!("{}.{version}.{group}", id.kind.to_lowercase());
        let object = ObjectName { kind: kind.trim_end_matches('.').to_owned(), name: id.name.clone() };
        Self { at: node.at.clone(), object, namespace: id.namespace.clone() }
    }
}

impl Assertion {
    /// Whether it wishes that something is not there.
    pub fn denies(&self) -> bool {
        self.gone || self.checks.iter().any(|check| !check.denied_paths().is_empty())
    }

    /// `just_rendered` is `None` if no step has rendered yet, else whether the last step that acted did.
    /// `applied` has the objects of the last `apply`.
    pub(super) fn parse_all(
        node: &Node,
        just_rendered: Option<bool>,
        applied: &[Manifest],
    ) -> Result<Vec<Self>, InputError> {
        if node.one_or_many().is_empty() {
            return Err(node.error("this `assert` asserts nothing"));
        }
        let mut all = Vec::new();
        for item in node.one_or_many() {
            match item.entries() {
                Ok([(key, value)]) if key == "same-as-fresh" && value.boolean()? => {
                    if applied.is_empty() {
                        return Err(
                            item.error("`same-as-fresh` needs an `object`, or an `apply` of manifests before it")
                        );
                    }
                    all.extend(
                        applied.iter().map(|it| Self { same_as_fresh: true, ..Self::about(Target::of_manifest(it)) }),
                    );
                }
                _ => all.push(Self::parse(item, just_rendered)?),
            }
        }
        Ok(all)
    }

    fn about(target: Target) -> Self {
        let (selection, rendered, gone, never, same_as_fresh, checks) = Default::default();
        Self { target, selection, rendered, gone, never, same_as_fresh, checks }
    }

    fn parse(node: &Node, just_rendered: Option<bool>) -> Result<Self, InputError> {
        let fields = Fields::of(node, "an assertion", KEYS)?;
        let rendered = fields.read("rendered", Node::boolean)?;
        if rendered == Some(true) && just_rendered.is_none() {
            return Err(node.error("`rendered` needs a `render` step before it"));
        }
        let (target, gone) = match fields.get("gone") {
            Some(name) if fields.get("object").or(fields.get("objects")).is_none() && name.boolean().is_err() => {
                (Target { namespace: fields.text("namespace")?, ..Target::named(name)? }, Some(true))
            }
            _ => (Target::one_or_all(&fields)?, fields.read("gone", Node::boolean)?),
        };
        let selection = selection(&fields)?;
        let gone = match (gone, selection.as_ref().and_then(|selection| selection.total)) {
            (Some(_), Some(_)) => return Err(node.error("an assertion takes `gone` or `total`, not both")),
            (gone, total) => gone.or(total.map(|total| total == 0)),
        };
        let checks = checks(&fields)?;
        let rendered = rendered.or(just_rendered) == Some(true);
        let same_as_fresh = fields.read("same-as-fresh", Node::boolean)?;
        match same_as_fresh {
            Some(false) => return Err(node.error("`same-as-fresh` takes only `true`")),
            Some(_) if rendered || gone == Some(true) || selection.is_some() => {
                return Err(node.error("`same-as-fresh` is about one `object` on the server"));
            }
            _ => {}
        }
        let same_as_fresh = same_as_fresh.is_some();
        let never = fields.read("never", Node::boolean)?.unwrap_or(false);
        match (gone, checks.first()) {
            (Some(true), Some(check)) => Err(check.at.error("an object that is `gone` has no fields to check")),
            (None, None) if !same_as_fresh => {
                Err(node.error("this `assert` asserts nothing; `gone: false` says that the object exists"))
            }
            _ => Ok(Self { target, selection, rendered, same_as_fresh, gone: gone == Some(true), never, checks }),
        }
    }
}

fn selection(fields: &Fields) -> Result<Option<LabelSelection>, InputError> {
    if fields.get("objects").is_none() {
        return match fields.get("selector").or(fields.get("total")) {
            Some(misplaced) => Err(misplaced.error("`selector` and `total` go with `objects: KIND`")),
            None => Ok(None),
        };
    }
    let parse = |node: &Node| {
        Selector::parse(node.text()?, Profile::latest().release())
            .map_err(|cause| node.error(format_args!("not a label selector: {cause}")))
    };
    Ok(Some(LabelSelection {
        text: fields.text("selector")?.unwrap_or_default(),
        selector: fields.read("selector", parse)?.unwrap_or_else(|| Selector::of(&json!({}))),
        total: fields.read("total", whole_number)?,
    }))
}

fn checks(fields: &Fields) -> Result<Vec<PathCheck>, InputError> {
    type Read = fn(&Node) -> Result<Wish, InputError>;
    let by_path: [(&str, Read); 3] =
        [("fields", |node| Ok(Wish::Equals(node.to_value()))), ("count", count), ("owners", owners)];
    let check = |path: &str, node: &Node, wish| {
        let path = Path::parse(path).map_err(|cause| node.error(cause))?;
        Ok::<_, InputError>(PathCheck { at: node.at.clone(), path, wish })
    };
    for key in ["fields", "count", "owners", "absent", "present", "matches"] {
        let is_empty = |node: &&Node| node.one_or_many().is_empty() || node.entries().is_ok_and(<[_]>::is_empty);
        if let Some(empty) = fields.get(key).filter(is_empty) {
            return Err(empty.error(format_args!("this `{key}` is empty, so it asserts nothing")));
        }
    }
    let mut checks = Vec::new();
    for (key, read) in by_path {
        for (path, node) in fields.read(key, Node::entries)?.unwrap_or_default() {
            checks.push(check(path, node, read(node)?)?);
        }
    }
    for (key, wish) in [("absent", Wish::Absent), ("present", Wish::Present)] {
        for node in fields.get(key).map(Node::one_or_many).unwrap_or_default() {
            checks.push(check(node.text()?, node, wish.clone())?);
        }
    }
    for (key, node) in fields.read("matches", Node::entries)?.unwrap_or_default() {
        let wish = Wish::Matches([(key.clone(), node.to_value())].into_iter().collect());
        checks.push(PathCheck { at: node.at.clone(), path: Path::default(), wish });
    }
    Ok(checks)
}

fn count(node: &Node) -> Result<Wish, InputError> {
    whole_number(node).map(Wish::Count)
}

fn whole_number(node: &Node) -> Result<usize, InputError> {
    node.text()?.parse().map_err(|_| node.error("a count is a whole number, 0 or more"))
}

fn owners(node: &Node) -> Result<Wish, InputError> {
    let names = node.one_or_many().iter().map(|name| name.text().map(str::to_owned));
    Ok(Wish::Owners(names.collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect()))
}
