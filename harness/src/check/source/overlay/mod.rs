//! A kustomize overlay, built by the real program.

mod parts;

use std::path::Path;

use self::parts::Parts;
use crate::input::{InputError, Location, Manifests, Source};
use crate::tool::ToolError;
use crate::tool::offline::{self, Program, Scratch, complaint};
use crate::tool::overlay::FILE_NAMES;

/// The kustomization in `folder`, if it has one.
pub(crate) fn kustomization(folder: &Path) -> Option<Source> {
    FILE_NAMES.iter().map(|name| Source::Disk(folder.to_owned()).join(name)).find(Source::is_regular)
}

/// `kustomize build` with `flags`, or else `kubectl kustomize`. Each object has the lines of its base and patches.
///
/// An overlay that names something remote is refused. Charts that lie beside it are inflated.
pub(crate) fn build(folder: &Path, flags: &[&str]) -> Result<Manifests, InputError> {
    let at = kustomization(folder).unwrap_or_else(|| Source::Disk(folder.to_owned())).location();
    let parts = Parts::of(folder)?;
    let programs = [("kustomize", "build"), ("kubectl", "kustomize")];
    let found = programs.into_iter().find_map(|(name, command)| Some((name, Program::find(name)?, command)));
    let (name, program, command) = found.ok_or_else(|| {
        at.error("neither `kustomize` nor `kubectl` is found on PATH; install one to build this overlay")
    })?;
    let run = || -> Result<_, ToolError> {
        let folder = offline::argument(Source::Disk(folder.to_owned()).canonical().path())?;
        let helm = parts.has_charts.then_some("--enable-helm");
        let arguments = [command].into_iter().chain(flags.iter().copied()).chain(helm).chain([folder.as_str()]);
        program.run(&arguments.map(str::to_owned).collect::<Vec<_>>(), &Scratch::default(), None)
    };
    let finished = run().map_err(|error| at.error(format_args!("cannot build this overlay: {error}")))?;
    if !finished.status.success() {
        return Err(at.error(format_args!("the overlay does not build; {name} says:\n{}", complaint(&finished))));
    }
    let built = Manifests::parse("manifests.yaml", finished.stdout.as_bytes(), &Location::file("built"));
    let mut objects = built.map_err(|error| at.error(format_args!("in what it builds: {}", error.cause)))?.objects;
    for object in &mut objects {
        object.node = parts.trace(object, &at);
    }
    Ok(Manifests::of(objects))
}
