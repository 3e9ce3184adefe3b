//! A tool that is a program.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::custody::Custody;
use super::disclaimer::{Disclaimer, Step};
use super::environment::Surroundings;
use super::patterns::Patterns;
use super::process::{self, Finished};
use super::{Outcome, Task, Tool, ToolError, Workspace};
use crate::input::ObjectId;

pub(super) const PLACEHOLDERS: [&str; 7] = ["dir", "file", "work", "namespace", "kubeconfig", "release", "here"];
/// Those that `import` has besides.
pub(super) const OBJECT_PLACEHOLDERS: [&str; 4] = ["api-version", "kind", "name", "object-namespace"];

pub(super) struct Argv {
    pub program: String,
    pub arguments: Vec<String>,
}

pub(super) struct External {
    pub name: String,
    /// Where its tool file lies.
    pub folder: PathBuf,
    pub apply: Argv,
    pub version: Option<Argv>,
    pub setup: Option<Argv>,
    pub render: Option<Argv>,
    pub import: Option<Argv>,
    pub env: Vec<(String, String)>,
    /// The variables that it takes over from this process.
    pub inherited: Vec<String>,
    pub files: Vec<(PathBuf, String)>,
    pub manifests: PathBuf,
    pub capabilities: Vec<String>,
    pub unsupported: Vec<Disclaimer>,
    pub outcomes: Option<Patterns>,
    pub timeout: Duration,
}

/// What a command's placeholders stand for.
#[derive(Default)]
struct Places {
    dir: PathBuf,
    file: PathBuf,
    work: PathBuf,
    home: PathBuf,
    kubeconfig: PathBuf,
    namespace: String,
    release: String,
    /// What `import` is run for.
    object: Option<ObjectId>,
}

impl Tool for External {
    fn name(&self) -> &str {
        &self.name
    }

    fn apply(&self, task: &Task) -> Result<Outcome, ToolError> {
        let mut places = self.places(task)?;
        // Scaffolding may lie among the manifests, which have just been replaced.
        self.scaffold(&places.work, &self.manifests)?;
        let custody = Custody::of(task)?;
        let foreign = custody.foreign();
        let mut left = foreign.clone();
        let finished = match self.import(&mut left, &mut places)? {
            Some(refusal) => refusal,
            None => self.run(&self.apply, &places)?,
        };
        custody.take_all_but(if finished.status.success() { &[] } else { &left })?;
        // Only a refusal is excused: a tool that says it succeeded is held to that.
        let step = Step { task, foreign: &foreign };
        let mut excuses = self.unsupported.iter().filter_map(|disclaimer| disclaimer.excuse(&step));
        if let Some(excuse) = excuses.next().filter(|_| !finished.status.success()) {
            return Err(ToolError::Unsupported(excuse));
        }
        let mut outcome = outcome(&finished);
        if let Some(patterns) = &self.outcomes {
            patterns.read(
                finished.stdout.lines().chain(finished.stderr.lines()),
                &task.manifests.objects,
                &mut outcome,
            );
        }
        Ok(outcome)
    }

    fn render(&self, task: &Task) -> Result<Outcome, ToolError> {
        let render = self.render.as_ref().ok_or_else(|| ToolError::Unsupported("it has no `render`".to_owned()))?;
        Ok(outcome(&self.run(render, &self.places(task)?)?))
    }

    fn setup(&self, task: &Task) -> Result<(), ToolError> {
        let places = self.places(task)?;
        self.scaffold(&places.work, Path::new(""))?;
        let Some(setup) = &self.setup else { return Ok(()) };
        match outcome(&self.run(setup, &places)?).error {
            Some(error) => Err(ToolError::Unavailable(format!("its `setup` failed: {error}"))),
            None => Ok(()),
        }
    }

    fn can(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|has| has == capability) || capability == "render" && self.render.is_some()
    }

    fn version(&self) -> Option<String> {
        let version = self.ask(self.version.as_ref()?);
        Some(version.unwrap_or_else(|_| "unknown, since its `version` command gave none".to_owned()))
    }
}

impl External {
    fn places(&self, task: &Task) -> io::Result<Places> {
        Ok(Places {
            dir: task.dir_at(&self.manifests)?,
            file: task.file()?,
            work: task.work()?,
            home: task.workspace.folder("home")?,
            kubeconfig: task.kubeconfig()?,
            namespace: task.namespace().to_owned(),
            release: task.release().to_owned(),
            object: None,
        })
    }

    /// Imports `objects` one by one, and leaves those that were not. Gives the command that failed, if one did.
    fn import(&self, objects: &mut Vec<ObjectId>, places: &mut Places) -> Result<Option<Finished>, ToolError> {
        let Some(import) = &self.import else { return Ok(None) };
        while let Some(object) = objects.first() {
            places.object = Some(object.clone());
            let finished = self.run(import, places)?;
            places.object = None;
            if !finished.status.success() {
                return Ok(Some(finished));
            }
            objects.remove(0);
        }
        Ok(None)
    }

    /// Writes those of `files` that lie under `within`.
    fn scaffold(&self, work: &Path, within: &Path) -> io::Result<()> {
        for (path, contents) in self.files.iter().filter(|(path, _)| path.starts_with(within)) {
            let path = work.join(path);
            fs::create_dir_all(path.parent().unwrap_or(work))?;
            fs::write(path, contents)?;
        }
        Ok(())
    }

    fn run(&self, argv: &Argv, places: &Places) -> Result<Finished, ToolError> {
        let surroundings = Surroundings {
            work: &places.work,
            home: &places.home,
            kubeconfig: &places.kubeconfig,
            inherited: &self.inherited,
            set: self.env.iter().map(|(name, value)| (name.clone(), self.expand(value, places))).collect(),
        };
        let arguments: Vec<_> = argv.arguments.iter().map(|argument| self.expand(argument, places)).collect();
        process::run(&self.expand(&argv.program, places), &arguments, &surroundings, self.timeout)
    }

    /// The first line that `command` prints.
    fn ask(&self, command: &Argv) -> Result<String, ToolError> {
        let workspace = Workspace::default();
        let (work, home) = (workspace.folder("work")?, workspace.folder("home")?);
        self.scaffold(&work, Path::new(""))?;
        let finished = self.run(command, &Places { work, kubeconfig: home.join("none"), home, ..Places::default() })?;
        let mut lines = finished.stdout.lines().chain(finished.stderr.lines()).map(str::trim);
        match lines.find(|line| !line.is_empty()) {
            Some(line) if finished.status.success() => Ok(line.chars().take(200).collect()),
            _ => Err(ToolError::Broken(finished.status.to_string())),
        }
    }

    /// One pass, so that a value that looks like a placeholder stays text. A shell's `${dir}` is left alone.
    fn expand(&self, template: &str, places: &Places) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}').filter(|_| !text.ends_with('$')).and_then(|(name, rest)| {
                let value = match name {
                    "dir" => places.dir.to_string_lossy(),
                    "file" => places.file.to_string_lossy(),
                    "work" => places.work.to_string_lossy(),
                    "kubeconfig" => places.kubeconfig.to_string_lossy(),
                    "here" => self.folder.to_string_lossy(),
                    "namespace" => places.namespace.as_str().into(),
                    "release" => places.release.as_str().into(),
                    "api-version" => places.object.as_ref()?.api_version.as_str().into(),
                    "kind" => places.object.as_ref()?.kind.as_str().into(),
                    "name" => places.object.as_ref()?.name.as_str().into(),
                    "object-namespace" => places.object.as_ref()?.namespace.as_deref().unwrap_or_default().into(),
                    _ => return None,
                };
                Some(format!("{value}{rest}"))
            });
            text.push_str(&filled.unwrap_or_else(|| format!("{{{piece}")));
        }
        text
    }
}

fn outcome(finished: &Finished) -> Outcome {
    let said = [finished.stderr.trim(), finished.stdout.trim()].join("\n");
    let warned = finished.stdout.lines().filter(|line| line.to_lowercase().contains("warn"));
    let succeeded = finished.status.success();
    Outcome {
        error: (!succeeded).then(|| format!("{}\n({})", said.trim(), finished.status).trim().to_owned()),
        warnings: finished.stderr.lines().chain(warned).filter(|_| succeeded).map(str::to_owned).collect(),
        output: if succeeded { finished.stdout.clone() } else { String::new() },
        ..Outcome::default()
    }
}
