//! The steps of a scenario.

use super::{Assertion, Effect, Expectation, FaultStep, Target, fault};
use crate::client::{Patch, PatchType};
use crate::input::{Fields, InputError, Location, Manifests, Node, Source};
use crate::tool::{Claim, overlay};

const ACTIONS: &[&str] = &["apply", "create", "replace", "patch", "delete", "render", "assert", "fault"];
pub(crate) const KEYS: &[&str] = &[
    "apply", "create", "replace", "patch", "delete", "render", "assert", "fault", "release", "by", "expect", "reports",
];
pub(crate) const PATCH_KEYS: &[&str] =
    &["object", "namespace", "merge", "json", "strategic", "apply", "manager", "subresource", "force"];
/// Keys beside the action, and the actions that take them.
const MODIFIERS: [(&str, &[&str]); 4] = [
    ("release", &["apply"]),
    ("by", &["apply", "render"]),
    ("reports", &["apply"]),
    ("expect", &["apply", "create", "replace", "patch", "delete", "render"]),
];

pub(crate) struct Step {
    pub at: Location,
    /// A few words for reports, such as `apply v2.yaml`.
    pub title: String,
    pub action: Action,
    /// The tool that takes this step in place of the one under test.
    pub by: Option<String>,
    pub expect: Option<Expectation<Effect>>,
    pub reports: Option<Expectation<Claim>>,
}

pub(crate) enum Action {
    Apply { desired: Desired, release: String },
    Create(Manifests),
    Replace(Manifests),
    Patch(Target, Patch),
    Delete(Vec<Target>),
    Render(Source),
    Assert(Vec<Assertion>),
    Fault(FaultStep),
}

/// What an `apply` step applies.
pub(crate) enum Desired {
    Written(Manifests),
    /// What the last `render` step gave.
    Rendered,
}

impl Step {
    /// Whether its verdict can turn on a write that changes only a timestamp.
    pub fn minds_idle_writes(&self) -> bool {
        let mut effects = self.expect.iter().flat_map(Expectation::alternatives);
        let mut claims = self.reports.iter().flat_map(Expectation::alternatives);
        effects.any(|effect| matches!(effect, Effect::Unchanged | Effect::Changed))
            || claims.any(|claim| *claim != Claim::Created)
    }

    pub fn asserts(&self) -> bool {
        !self.assertions().is_empty()
            || self.expect.as_ref().is_some_and(Expectation::can_fail)
            || self.reports.is_some()
    }

    pub fn assertions(&self) -> &[Assertion] {
        if let Action::Assert(assertions) = &self.action { assertions } else { &[] }
    }
}

impl Action {
    /// The objects that it names, and has no manifests of.
    pub fn targets(&self) -> &[Target] {
        match self {
            Self::Patch(target, _) => std::slice::from_ref(target),
            Self::Delete(targets) => targets,
            _ => &[],
        }
    }

    pub fn manifests(&self) -> Option<&Manifests> {
        match self {
            Self::Apply { desired: Desired::Written(manifests), .. }
            | Self::Create(manifests)
            | Self::Replace(manifests) => Some(manifests),
            _ => None,
        }
    }
}

/// Paths in the steps start from `folder`.
pub(super) fn parse_all(nodes: &[Node], folder: &Source) -> Result<Vec<Step>, InputError> {
    let mut steps = Vec::new();
    for node in nodes {
        steps.push(parse(node, folder, &steps)?);
    }
    fault::check_order(&steps)?;
    Ok(steps)
}

pub(super) fn parse(node: &Node, folder: &Source, earlier: &[Step]) -> Result<Step, InputError> {
    let fields = Fields::of(node, "a step", KEYS)?;
    let (verb, argument) = fields.one_of(ACTIONS)?;
    for (key, verbs) in MODIFIERS {
        if let Some(misplaced) = fields.get(key).filter(|_| !verbs.contains(&verb)) {
            return Err(misplaced.error(format_args!("`{key}` goes with {}, not with `{verb}`", verbs.join(", "))));
        }
    }
    let overlay = earlier.iter().rev().find_map(|step| match &step.action {
        Action::Render(overlay) => Some(overlay),
        _ => None,
    });
    let action = match verb {
        "apply" => Action::Apply {
            desired: desired(argument, folder, overlay)?,
            release: fields.read("release", release)?.unwrap_or_else(|| "main".to_owned()),
        },
        "create" => Action::Create(some_manifests(argument, folder)?),
        "replace" => Action::Replace(some_manifests(argument, folder)?),
        "patch" => patch(argument)?,
        "delete" => Action::Delete(deleted(argument, folder)?),
        "fault" => Action::Fault(FaultStep::parse(argument, folder)?),
        "render" => Action::Render(rendered(argument, folder)?),
        _ => {
            let last_act = earlier.iter().rev().find(|step| !matches!(step.action, Action::Assert(_)));
            let just_rendered = last_act.is_some_and(|step| matches!(step.action, Action::Render(_)));
            let last_apply = earlier.iter().rfind(|step| matches!(step.action, Action::Apply { .. }));
            let applied = last_apply.and_then(|step| step.action.manifests()).map_or(&[][..], |all| &all.objects);
            Action::Assert(Assertion::parse_all(argument, overlay.map(|_| just_rendered), applied)?)
        }
    };
    let step = Step {
        at: node.at.clone(),
        title: format!("{verb} {}", subject(&action, argument)).trim_end().to_owned(),
        by: fields.read("by", tool_name)?,
        expect: fields.read("expect", Expectation::effects)?,
        reports: fields.read("reports", Expectation::claims)?,
        action,
    };
    if let (Action::Render(_), Some(expect)) = (&step.action, &step.expect)
        && expect.alternatives().any(|effect| matches!(effect, Effect::Created | Effect::Changed | Effect::Unchanged))
    {
        return Err(expect.at.error("`render` writes nothing, so it can only expect succeeded, error or warning"));
    }
    Ok(step)
}

fn subject(action: &Action, argument: &Node) -> String {
    let texts = argument.one_or_many().iter().map(|item| item.text().ok().map(str::to_owned)).collect();
    let mut names: Vec<String> = match (texts, action) {
        (Some(texts), _) => texts,
        (_, Action::Fault(fault)) => vec![fault.to_string()],
        (_, Action::Patch(..) | Action::Delete(_)) => action.targets().iter().map(|it| it.object.to_string()).collect(),
        (_, Action::Assert(assertions)) => assertions.iter().map(|each| each.target.object.to_string()).collect(),
        _ => action.manifests().iter().flat_map(|all| &all.objects).map(|object| object.id.to_string()).collect(),
    };
    if names.len() > 3 {
        let more = names.split_off(2).len();
        names.push(format!("{more} more"));
    }
    names.join(", ")
}

fn existing(node: &Node, folder: &Source) -> Result<Source, InputError> {
    let source = folder.join(node.text()?);
    if source.exists() { Ok(source) } else { Err(node.error(format_args!("there is no file or folder {source}"))) }
}

fn manifests(node: &Node, folder: &Source) -> Result<Manifests, InputError> {
    let mut all = Manifests::default();
    for item in node.one_or_many() {
        if item.is_map() {
            all.extend(Manifests::inline(item)?);
            continue;
        }
        let source = existing(item, folder)?;
        if overlay::kustomization_in(&source).is_some() {
            return Err(item.error(format_args!("{source} is an overlay; `render` it in an earlier step")));
        }
        all.extend(Manifests::read(&source)?);
    }
    Ok(all)
}

fn some_manifests(node: &Node, folder: &Source) -> Result<Manifests, InputError> {
    let manifests = manifests(node, folder)?;
    if manifests.objects.is_empty() { Err(node.error("these manifests hold no object")) } else { Ok(manifests) }
}

fn desired(node: &Node, folder: &Source, overlay: Option<&Source>) -> Result<Desired, InputError> {
    match (node.text().ok(), overlay) {
        (Some("rendered"), Some(_)) => Ok(Desired::Rendered),
        (Some("rendered"), None) if !folder.join("rendered").exists() => {
            Err(node.error("`apply: rendered` needs a `render` step before it"))
        }
        (Some(path), Some(overlay)) if folder.join(path).canonical() == overlay.canonical() => Ok(Desired::Rendered),
        // An empty list says outright that the release should hold nothing.
        _ if node.items().is_ok_and(<[Node]>::is_empty) => Ok(Desired::Written(Manifests::default())),
        _ => some_manifests(node, folder).map(Desired::Written),
    }
}

fn rendered(node: &Node, folder: &Source) -> Result<Source, InputError> {
    let overlay = existing(node, folder)?;
    if overlay.is_folder() { Ok(overlay) } else { Err(node.error("`render` takes a folder")) }
}

fn patch(node: &Node) -> Result<Action, InputError> {
    let fields = Fields::of(node, "a patch", PATCH_KEYS)?;
    let (format, body) = match fields.one_of(&["merge", "json", "strategic", "apply"])? {
        ("json", body) => (PatchType::Json, body.items().map(|_| body)?),
        (_, body) if !body.is_map() => return Err(body.error("this patch must be a map")),
        ("merge", body) => (PatchType::Merge, body),
        ("strategic", body) => (PatchType::Strategic, body),
        (_, body) => (PatchType::Apply, body),
    };
    if let Some(force) = fields.get("force").filter(|_| format != PatchType::Apply) {
        return Err(force.error("`force` goes with an `apply` patch alone"));
    }
    let target = Target::among(&fields)?;
    let manager = fields.text("manager")?.unwrap_or_else(|| "kubectl-patch".to_owned());
    let subresource = fields.read("subresource", |node| word(node, "a subresource"))?;
    let force = fields.read("force", Node::boolean)?.unwrap_or(false);
    Ok(Action::Patch(target, Patch { format, body: body.to_value(), manager, subresource, force }))
}

fn deleted(node: &Node, folder: &Source) -> Result<Vec<Target>, InputError> {
    let mut targets = Vec::new();
    for item in node.one_or_many() {
        let is_file = item.text().is_ok_and(|text| folder.join(text).exists() || !text.contains('/'));
        if is_file || item.get("kind").is_some() {
            targets.extend(some_manifests(item, folder)?.objects.iter().map(Target::of_manifest));
        } else if item.is_map() {
            targets.push(Target::among(&Fields::of(item, "a delete", &["object", "namespace"])?)?);
        } else {
            targets.push(Target::named(item)?);
        }
    }
    if let Some(nameless) = targets.iter().find(|target| target.object.name.is_empty()) {
        return Err(nameless.at.error("`delete` needs a name, and this object has only a `generateName`"));
    }
    if targets.is_empty() { Err(node.error("`delete` names no object")) } else { Ok(targets) }
}

fn release(node: &Node) -> Result<String, InputError> {
    word(node, "a release's name")
}

/// Text that is safe in a URL and as a command's argument.
fn word(node: &Node, what: &str) -> Result<String, InputError> {
    let text = node.text()?;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    if text.starts_with(is_plain) && text.chars().all(|c| is_plain(c) || c == '-' || c == '.') {
        return Ok(text.to_owned());
    }
    Err(node.error(format_args!("{what} is made of lower-case letters, digits, `-` and `.`")))
}

/// A scenario runs no commands, so it cannot bring a tool file of its own.
fn tool_name(node: &Node) -> Result<String, InputError> {
    let name = node.text()?;
    if name.contains(['/', '\\']) || Source::Disk(name.into()).is_yaml() {
        return Err(
            node.error("`by` takes a tool's name, not a file: a built-in tool, a preset or one given with --tool")
        );
    }
    Ok(name.to_owned())
}
