//! `--base`: a commit's files in a temporary folder. The repository's work tree, index and objects are only read.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::Error;

/// Git sets these for a hook, and they mean another thing in another folder.
const OF_A_HOOK: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];
/// With any of these on, reading a tree leaves files out, runs a program, or writes to the repository.
const SETTINGS: [&str; 5] = [
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "protocol.allow=never",
];

pub(crate) struct Base {
    reference: String,
    /// The top of the work tree.
    pub root: PathBuf,
    /// The same as the commit has it.
    pub old_root: PathBuf,
    _folder: TempDir,
}

impl Base {
    /// The repository is the one that `within` lies in.
    pub fn export(reference: &str, within: &Path) -> Result<Self, Error> {
        let within = resolved(within)?;
        let folder = within.ancestors().find(|folder| folder.is_dir()).unwrap_or(&within);
        let root = run(git(folder).args(["rev-parse", "--show-toplevel"]), "--base needs a git repository")?;
        let root = resolved(Path::new(OsStr::from_bytes(root.strip_suffix(b"\n").unwrap_or(&root))))?;
        let unknown = format!("--base: git knows no commit {reference:?}; a shallow clone must fetch it first");
        let folder = tempfile::tempdir().map_err(Error::io("cannot make a temporary folder"))?;
        let old_root = resolved(folder.path())?.join("base");
        match run(git(&root).args(["rev-parse", "--verify", "--end-of-options", reference]), &unknown) {
            Ok(object) => {
                let commit = format!("{}^{{commit}}", String::from_utf8_lossy(&object).trim());
                check_out(&root, &commit, &old_root, &folder.path().join("index"))?;
            }
            // Before a branch's first commit, there is nothing.
            Err(_) if reference == "HEAD" && run(git(&root).args(["symbolic-ref", "HEAD"]), "").is_ok() => {}
            Err(error) => return Err(error),
        }
        Ok(Self { reference: reference.to_owned(), root, old_root, _folder: folder })
    }

    /// From the top of the work tree, if `path` lies in it.
    pub fn relative(&self, path: &Path) -> Option<PathBuf> {
        resolved(path).ok()?.strip_prefix(&self.root).ok().map(Path::to_owned)
    }

    /// Where the commit has a path of the work tree, or would have it.
    pub fn old(&self, path: &Path) -> Result<PathBuf, Error> {
        let outside = || format!("{} is outside the repository {}", path.display(), self.root.display());
        let relative = self.relative(path).ok_or_else(|| Error::Usage(outside()))?;
        let old: PathBuf = self.old_root.join(relative).components().collect();
        let nowhere = || Error::Usage(format!("{} is neither in the work tree nor in the base", path.display()));
        if old.exists() || path.exists() { Ok(old) } else { Err(nowhere()) }
    }

    /// The commit's own copy of a file that goes with every application. One that git does not follow is the same on
    /// both sides, and one that the change adds is `None`.
    pub fn old_companion(&self, path: &Path) -> Option<PathBuf> {
        let Some(relative) = self.relative(path) else { return Some(path.to_owned()) };
        let is_ignored =
            || run(git(&self.root).args(["check-ignore", "-q", "--"]).arg(Path::new(".").join(&relative)), "");
        Some(self.old_root.join(&relative))
            .filter(|old| old.exists())
            .or_else(|| is_ignored().ok().map(|_| path.into()))
    }

    /// The URLs of the repository's remotes, as they are written and as git rewrites them.
    pub fn remotes(&self) -> Result<Vec<String>, Error> {
        let rewritten = run(git(&self.root).args(["remote", "--verbose"]), "--base: cannot list the git remotes")?;
        // With no remote, this one fails.
        let written =
            run(git(&self.root).args(["config", "--get-regexp", r"^remote\..*\.url$"]), "").unwrap_or_default();
        let lines = String::from_utf8_lossy(&[rewritten, written].concat()).into_owned();
        Ok(lines.lines().filter_map(|line| line.split_whitespace().nth(1)).map(str::to_owned).collect())
    }

    /// `text`, with the commit's files named as git names them: `main:app/web.yaml`.
    pub fn shown(&self, text: &str) -> String {
        let (folder, name) = (self.old_root.display().to_string(), format!("{}:", self.reference));
        text.replace(&format!("{folder}/"), &name).replace(&folder, &name)
    }
}

/// Writes the files as a checkout would, through an index of its own. So do the submodules that the work tree has.
fn check_out(repository: &Path, commit: &str, into: &Path, index: &Path) -> Result<(), Error> {
    let doing = format!("--base: cannot read {commit} in {}", repository.display());
    let git = |arguments: &[&str]| {
        let mut command = git(repository);
        command.env("GIT_INDEX_FILE", index).args(arguments);
        command
    };
    std::fs::create_dir_all(into).map_err(Error::io(&doing))?;
    run(&mut git(&["read-tree", "--end-of-options", commit]), &doing)?;
    run(git(&["checkout-index", "--all", "--force", "--prefix"]).arg(into.join("")), &doing)?;
    let entries = run(&mut git(&["ls-files", "--stage", "-z"]), &doing)?;
    for entry in entries.split(|byte| *byte == 0).filter_map(|entry| entry.strip_prefix(b"160000 ")) {
        let mut parts = entry.splitn(2, |byte| *byte == b'\t');
        let commit = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let path = OsStr::from_bytes(parts.next().unwrap_or_default());
        if repository.join(path).join(".git").exists() {
            check_out(&repository.join(path), commit.trim_end_matches('0').trim_end(), &into.join(path), index)?;
        }
    }
    Ok(())
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    command.envs([("GIT_LFS_SKIP_SMUDGE", "1"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_OPTIONAL_LOCKS", "0")]);
    for name in OF_A_HOOK {
        command.env_remove(name);
    }
    command
}

/// What git printed. Its failure is `fault`, with its own words.
fn run(git: &mut Command, fault: &str) -> Result<Vec<u8>, Error> {
    let output = git.output().map_err(Error::io("--base: cannot run git"))?;
    let failure = || Error::Usage(format!("{fault}\ngit: {}", String::from_utf8_lossy(&output.stderr).trim()));
    if output.status.success() { Ok(output.stdout) } else { Err(failure()) }
}

/// With no link in as much of it as exists. The rest may be what the change has deleted.
fn resolved(path: &Path) -> Result<PathBuf, Error> {
    let absolute = path::absolute(path).map_err(Error::io(format_args!("cannot find {path:?}")))?;
    let real = |known: &Path| Some((known.canonicalize().ok()?, absolute.strip_prefix(known).ok()?));
    let Some((mut real, rest)) = absolute.ancestors().find_map(real) else { return Ok(absolute) };
    for part in rest.components() {
        if part == Component::ParentDir { _ = real.pop() } else { real.push(part) }
    }
    Ok(real)
}
