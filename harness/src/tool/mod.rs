//! Apply tools: the trait, the built-in ones, and those that a tool file describes.

mod account;
pub(crate) mod argocd;
mod client_side;
mod custody;
mod disclaimer;
pub(crate) mod environment;
mod external;
pub(crate) mod file;
pub(crate) mod flux;
pub(crate) mod helm;
mod inventory;
mod kubectl;
pub(crate) mod offline;
mod outcome;
pub(crate) mod overlay;
mod patterns;
pub(crate) mod process;
mod reference;
mod server_side;
pub(crate) mod strays;
mod takeover;
mod task;
mod tuning;

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

pub(crate) use kubectl::{LAST_APPLIED, for_creation};
pub use outcome::{Claim, Outcome, ToolError};
pub use task::Task;
pub(crate) use task::{Reachable, Workspace};
pub(crate) use tuning::Tuning;

use crate::input::{InputError, Location, Node, Source};

/// Something that makes a cluster hold a set of manifests.
///
/// One value serves many scenarios at once, each with its own server. What must last from one step to the next belongs
/// on that server or in [`Task::work`].
pub trait Tool: Send + Sync {
    /// Its name in reports and baselines.
    fn name(&self) -> &str;

    /// Makes the task's objects the whole desired state of the task's release.
    ///
    /// # Errors
    /// Only if the step gives no verdict. An apply that is refused is [`Outcome::failed`].
    fn apply(&self, task: &Task) -> Result<Outcome, ToolError>;

    /// Builds the overlay in [`Task::dir`], and gives the manifests as [`Outcome::rendered`].
    ///
    /// # Errors
    /// As for [`Tool::apply`]. By default it is unsupported.
    fn render(&self, _task: &Task) -> Result<Outcome, ToolError> {
        Err(ToolError::Unsupported("it renders no overlays".to_owned()))
    }

    /// Runs once per scenario, before the tool's first step.
    ///
    /// # Errors
    /// If the tool cannot be made ready.
    fn setup(&self, _task: &Task) -> Result<(), ToolError> {
        Ok(())
    }

    /// Whether it has a capability that a scenario `requires`, such as `prune`.
    fn can(&self, _capability: &str) -> bool {
        false
    }

    /// The same tool with one more flag of its program, if it is Helm.
    #[doc(hidden)]
    fn with_flag(&self, _flag: &str) -> Option<Arc<dyn Tool>> {
        None
    }

    /// Its version, for reports.
    fn version(&self) -> Option<String> {
        None
    }
}

/// The tools that play when none is named. They need nothing installed.
pub(crate) fn built_in() -> Vec<Arc<dyn Tool>> {
    vec![
        Arc::new(client_side::ClientSide::default()),
        Arc::new(server_side::ServerSide::default()),
        Arc::new(reference::Reference),
    ]
}

/// Those, and the models of Argo CD and Flux.
pub(crate) fn all_built_in() -> Vec<Arc<dyn Tool>> {
    let models: [Arc<dyn Tool>; 2] = [Arc::new(argocd::ArgoCd::default()), Arc::new(flux::Flux::default())];
    built_in().into_iter().chain(models).collect()
}

/// Tool files for installed programs.
pub(crate) const PRESETS: [(&str, &str); 4] = [
    ("kubectl", include_str!("presets/kubectl.yaml")),
    ("kubectl-server-side", include_str!("presets/kubectl-server-side.yaml")),
    ("helm", include_str!("presets/helm.yaml")),
    ("kustomize", include_str!("presets/kustomize.yaml")),
];

/// A built-in tool or a preset; `None` if there is none of that name.
pub(crate) fn named(name: &str) -> Result<Option<Arc<dyn Tool>>, InputError> {
    let Some((_, text)) = PRESETS.iter().find(|(preset, _)| *preset == name) else {
        return Ok(all_built_in().into_iter().find(|tool| tool.name() == name));
    };
    let root = Node::document(text, &Location::file(format_args!("preset {name}")))?;
    Ok(Some(Arc::new(file::parse(&root, None)?)))
}

/// Whether [`load`] takes this as a name, and not as a path.
pub(crate) fn is_named(name_or_file: &Path) -> bool {
    !matches!(named(&name_or_file.to_string_lossy()), Ok(None))
}

/// What `--tool` takes: a name, or the path of a tool file.
pub(crate) fn load(name_or_file: &Path) -> Result<Arc<dyn Tool>, InputError> {
    if let Some(tool) = named(&name_or_file.to_string_lossy())? {
        return Ok(tool);
    }
    let source = Source::Disk(name_or_file.to_owned());
    if !source.exists() {
        return Err(source.error(format_args!("no such tool file, and no such tool; {}", known_names())));
    }
    Ok(Arc::new(file::parse(&source.document()?, Some(source.parent().canonical().path()))?))
}

/// For messages about a name that is none of them.
pub(crate) fn known_names() -> String {
    let (built_in, presets) = (all_built_in().iter().map(|it| it.name()).join(", "), PRESETS.map(|it| it.0).join(", "));
    format!("the built-in tools are {built_in}; the presets are {presets}")
}
