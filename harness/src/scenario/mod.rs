//! Scenarios: what someone did, and what they wanted to come of it.

pub(crate) mod assertion;
#[cfg(test)]
pub(crate) mod catalogue_tests;
mod expectation;
pub(crate) mod fault;
mod find;
mod level;
pub(crate) mod mutation;
mod recreation;
pub(crate) mod step;
mod vocabulary;

use reapply_model::schema::Profile;

pub(crate) use assertion::{Assertion, LabelSelection, Target};
pub(crate) use expectation::{Effect, Expectation};
pub(crate) use fault::{FaultEffect, FaultStep};
pub(crate) use find::find;
pub(crate) use level::Level;
use mutation::DeclaredMutation;
pub(crate) use recreation::MayRecreate;
pub(crate) use step::{Action, Desired, Step};
pub(crate) use vocabulary::Vocabulary;

use crate::input::{Fields, InputError, Manifest, Node, Source};

pub(crate) const KEYS: &[&str] = &[
    "format",
    "description",
    "source",
    "why",
    "remedy",
    "tags",
    "kubernetes",
    "quirks",
    "controllers",
    "mutations",
    "requires",
    "limit",
    "level",
    "may-recreate",
    "steps",
];

pub(crate) struct Scenario {
    pub name: String,
    pub file: Source,
    pub about: About,
    /// `None` if it has a `limit`, and so counts towards no level.
    pub level: Option<Level>,
    pub may_recreate: MayRecreate,
    /// The release that it pins.
    pub kubernetes: Option<&'static Profile>,
    pub quirks: Vec<String>,
    /// Whether the server runs its controllers.
    pub controllers: bool,
    pub mutations: Vec<DeclaredMutation>,
    pub requires: Vec<String>,
    pub steps: Vec<Step>,
}

/// What a scenario tells its readers.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct About {
    pub description: String,
    /// The public report.
    pub source: Option<String>,
    /// Why tools fail it.
    pub why: Option<String>,
    /// What to do about it.
    pub remedy: Option<String>,
    /// Why no tool can pass it.
    pub limit: Option<String>,
    pub tags: Vec<String>,
}

impl Scenario {
    /// `root` is the document in `file`. The files that its steps name are read too.
    pub fn parse(file: &Source, root: &Node) -> Result<Self, InputError> {
        let fields = Fields::of(root, "a scenario", KEYS)?;
        fields.check_format()?;
        let prose = |key| {
            fields
                .get(key)
                .filter(|node| !node.is_null())
                .map(|node| node.text().map(|text| text.trim().to_owned()))
                .transpose()
        };
        let list = fields.required("steps")?;
        let (limit, requires) = (prose("limit")?, fields.texts("requires")?);
        let level = fields.read("level", Level::parse)?.unwrap_or(Level::Careful);
        let mutations = fields.get("mutations").map(Node::one_or_many).unwrap_or_default();
        let scenario = Self {
            name: name_of(file),
            file: file.clone(),
            level: limit.is_none().then_some(level),
            may_recreate: MayRecreate::parse(fields.get("may-recreate"), &requires)?,
            about: About {
                description: prose("description")?.unwrap_or_default(),
                source: prose("source")?,
                why: prose("why")?,
                remedy: prose("remedy")?,
                limit,
                tags: fields.texts("tags")?,
            },
            kubernetes: fields
                .read("kubernetes", |node| Profile::of(node.text()?).map_err(|error| node.error(error)))?,
            quirks: fields.texts("quirks")?,
            controllers: fields.read("controllers", Node::boolean)?.unwrap_or(false),
            mutations: mutations.iter().map(DeclaredMutation::parse).collect::<Result<_, _>>()?,
            requires,
            steps: step::parse_all(list.items()?, &file.parent())?,
        };
        for quirk in fields.get("quirks").map(Node::one_or_many).unwrap_or_default() {
            fake_apiserver::Server::builder().quirk(quirk.text()?).start().map_err(|error| quirk.error(error))?;
        }
        if !scenario.steps.iter().any(Step::asserts) {
            return Err(list.error(
                "the scenario asserts nothing; it needs an `assert`, a `reports`, or an `expect` that can fail",
            ));
        }
        Ok(scenario)
    }

    /// What it needs that only the fake can be told to do, if anything.
    pub fn needs_the_fake(&self) -> Option<String> {
        let has_faults = self.steps.iter().any(|step| matches!(step.action, Action::Fault(_)));
        match self.quirks.first() {
            Some(quirk) => Some(format!("a real server has no quirk `{quirk}`")),
            None if has_faults => Some("a real server takes no `fault` step".to_owned()),
            None if !self.mutations.is_empty() => Some("a real server takes no `mutations`".to_owned()),
            None => self.controllers.then(|| "a real server has no `controllers` that finish at once".to_owned()),
        }
    }

    /// `builder` with its mutations.
    pub fn mutating(&self, builder: fake_apiserver::Builder) -> fake_apiserver::Builder {
        self.mutations.iter().fold(builder, |builder, declared| builder.mutation(declared.mutation.clone()))
    }

    /// What its steps do, and what the other writers of its faults do.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().flat_map(|step| {
            let meanwhile = match &step.action {
                Action::Fault(FaultStep { effect: FaultEffect::Meanwhile(other), .. }) => Some(&other.action),
                _ => None,
            };
            [&step.action].into_iter().chain(meanwhile)
        })
    }

    /// Every object that its steps write from a manifest.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.actions().filter_map(Action::manifests).flat_map(|manifests| &manifests.objects)
    }

    /// Refuses what would hold or fail by accident, before any step runs and whether or not its own is reached.
    pub fn verify(&self, profile: &'static Profile) -> Result<(), InputError> {
        for DeclaredMutation { at, kind, .. } in &self.mutations {
            let defines = |manifest: &Manifest| manifest.value["spec"]["names"]["kind"] == *kind;
            let renders = self.actions().any(|action| matches!(action, Action::Render(_)));
            if profile.resources().iter().all(|it| it.kind != *kind) && !self.manifests().any(defines) && !renders {
                return Err(at.error(format_args!("no object has the kind `{kind}`; write it as a manifest does")));
            }
        }
        for assertion in self.steps.iter().flat_map(Step::assertions) {
            if let Some(typed) = assertion.target.object.built_in(profile) {
                assertion.checks.iter().try_for_each(|check| check.verify(&typed.resource.kind, &typed.ty))?;
            }
        }
        Ok(())
    }
}

fn name_of(file: &Source) -> String {
    match file.stem().as_ref() {
        "scenario" => file.parent().canonical().file_name().into_owned(),
        stem => stem.to_owned(),
    }
}
