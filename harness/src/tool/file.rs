//! Tool files.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::disclaimer::Disclaimer;
use super::external::{Argv, External, OBJECT_PLACEHOLDERS, PLACEHOLDERS};
use super::patterns::Patterns;
use super::{environment, process};
use crate::input::{Fields, InputError, Node};

pub(crate) const KEYS: &[&str] = &[
    "format",
    "name",
    "description",
    "apply",
    "version",
    "setup",
    "render",
    "import",
    "env",
    "inherit-env",
    "files",
    "manifests",
    "capabilities",
    "unsupported",
    "outcomes",
    "timeout",
];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// `folder` is where the file lies; a preset has none. A program that is not installed is an error.
pub(super) fn parse(root: &Node, folder: Option<&Path>) -> Result<External, InputError> {
    let fields = Fields::of(root, "a tool file", KEYS)?;
    fields.check_format()?;
    let name = fields.required("name")?;
    if name.text()?.trim().is_empty() {
        return Err(name.error("a tool's name cannot be empty"));
    }
    let env = fields.read("env", variables)?.unwrap_or_default();
    let has_own_path = env.iter().any(|(name, _)| name == "PATH");
    let command = |node: &Node| argv(node, &PLACEHOLDERS, folder, has_own_path);
    let manifests = fields.read("manifests", |node| inside_work(node.text()?, node))?;
    let manifests = manifests.unwrap_or_else(|| "manifests".into());
    let mut files = Vec::new();
    for (path, contents) in fields.read("files", Node::entries)?.unwrap_or_default() {
        let path = inside_work(path, contents)?;
        files.push((path, contents.text()?.to_owned()));
    }
    let import = |node: &Node| argv(node, &[&PLACEHOLDERS[..], &OBJECT_PLACEHOLDERS].concat(), folder, has_own_path);
    let disclaimers = |node: &Node| node.one_or_many().iter().map(Disclaimer::parse).collect();
    Ok(External {
        name: name.text()?.to_owned(),
        folder: folder.map(Path::to_owned).unwrap_or_default(),
        timeout: fields.read("timeout", timeout)?.unwrap_or(DEFAULT_TIMEOUT),
        capabilities: fields.texts("capabilities")?,
        apply: command(fields.required("apply")?)?,
        version: fields.read("version", command)?,
        setup: fields.read("setup", command)?,
        render: fields.read("render", command)?,
        env,
        inherited: fields.read("inherit-env", inherited)?.unwrap_or_default(),
        files,
        manifests,
        import: fields.read("import", import)?,
        unsupported: fields.read("unsupported", disclaimers)?.unwrap_or_default(),
        outcomes: fields.read("outcomes", Patterns::parse)?.flatten(),
    })
}

fn argv(node: &Node, placeholders: &[&str], folder: Option<&Path>, has_own_path: bool) -> Result<Argv, InputError> {
    let Ok([program, arguments @ ..]) = node.items() else {
        return Err(node.error("a command is a list, as in [my-tool, sync, \"{dir}\"]; no shell splits it"));
    };
    let arguments = arguments.iter().map(|node| argument(node, placeholders)).collect::<Result<_, _>>()?;
    let name = argument(program, placeholders)?;
    if name.contains('{') || has_own_path && !name.contains('/') {
        return Ok(Argv { program: name, arguments });
    }
    let beside = folder.map(|folder| folder.join(&name));
    match (process::find(&name, beside.clone()), beside) {
        (Some(program), _) => Ok(Argv { program, arguments }),
        (None, Some(path)) if path.is_file() => {
            Err(program.error(format_args!("{} is not executable", path.display())))
        }
        (None, Some(path)) if name.contains('/') => {
            Err(program.error(format_args!("the program {} is not found", path.display())))
        }
        (None, _) => Err(program.error(format_args!("the program `{name}` is not found on PATH; install it"))),
    }
}

fn argument(node: &Node, placeholders: &[&str]) -> Result<String, InputError> {
    if node.is_map() {
        return Err(node.error("YAML reads braces as a map; put a placeholder in quotes, as in \"{dir}\""));
    }
    let text = node.text()?;
    let lone = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    match lone.filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic) && !placeholders.contains(word))
    {
        Some(word) => {
            Err(node.error(format_args!("unknown placeholder {{{word}}}; there are {}", placeholders.join(", "))))
        }
        None => Ok(text.to_owned()),
    }
}

fn variables(node: &Node) -> Result<Vec<(String, String)>, InputError> {
    node.entries()?.iter().map(|(name, value)| Ok((variable(name, value)?, argument(value, &PLACEHOLDERS)?))).collect()
}

fn inherited(node: &Node) -> Result<Vec<String>, InputError> {
    node.one_or_many().iter().map(|name| variable(name.text()?, name)).collect()
}

fn variable(name: &str, node: &Node) -> Result<String, InputError> {
    if environment::OWN.contains(&name) {
        return Err(node.error(format_args!("{name} cannot be set: each scenario gives the tool its own")));
    }
    if name.is_empty() || name.contains(['=', '*', '$', ',', ' ', '\0']) {
        return Err(node.error(format_args!("`{name}` is not a variable's name")));
    }
    Ok(name.to_owned())
}

fn inside_work(path: &str, node: &Node) -> Result<PathBuf, InputError> {
    let parts: Vec<_> = Path::new(path).components().filter(|part| *part != Component::CurDir).collect();
    if parts.is_empty() || !parts.iter().all(|part| matches!(part, Component::Normal(_))) {
        return Err(node.error(format_args!("`{path}` must be a relative path that lies inside the working folder")));
    }
    Ok(parts.into_iter().collect())
}

fn timeout(node: &Node) -> Result<Duration, InputError> {
    let timeout = humantime::parse_duration(node.text()?).ok().filter(|timeout| !timeout.is_zero());
    timeout.ok_or_else(|| node.error("a timeout is a time with its unit, such as 500ms, 30s or 2m"))
}
