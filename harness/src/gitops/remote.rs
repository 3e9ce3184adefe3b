//! Whether a git source is the repository that is being checked.

use std::path::Path;

use super::application::Gap;
use super::reader::Reader;
use super::tree::{self, Tree};
use super::{overlay, range};

/// The same for a repository's HTTPS and SSH addresses.
fn plain(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (has_scheme, rest) = url.split_once("://").map_or((false, url.as_str()), |(_, rest)| (true, rest));
    let (host, path) = rest.split_once(if has_scheme { '/' } else { ':' }).unwrap_or(("", rest));
    let host = host.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git"))
}

pub(super) fn is_same(url: &str, other: &str) -> bool {
    !url.is_empty() && plain(url) == plain(other)
}

/// Whether a revision is a commit, a version or a range of them, rather than a branch.
pub(super) fn is_pinned(revision: &str) -> bool {
    revision.len() >= 7 && revision.chars().all(|c| c.is_ascii_hexdigit())
        || revision.starts_with("refs/tags/")
        || revision.contains('*')
        || revision.contains('.') && range::admits(revision, &semver::Version::new(0, 0, 0)).is_some()
}

impl Reader<'_> {
    pub fn is_ours(&self, url: &str) -> bool {
        self.surroundings.remotes.iter().any(|remote| is_same(url, remote))
    }

    pub fn pinned<T>(&mut self, revision: &str) -> Option<T> {
        self.gap(Gap::new(
            format_args!("It deploys the revision {revision} of this repository, and not the files that are here."),
            "Check out the old and the new revision, and give its path in each to `reapply check OLD NEW`.",
        ))
    }

    /// A source that we cannot read may be this repository in another guise, so a change at its `path` here reaches it.
    pub fn suspect(&mut self, path: &str) {
        if let Some(path) = tree::join(Path::new(""), path).filter(|path| path != Path::new("")) {
            overlay::watch(self, &Tree::of(self.repository), &path);
        }
    }

    pub fn foreign<T>(&mut self, url: &str, path: &str) -> Option<T> {
        self.suspect(path);
        let url = plain(url);
        self.gap(Gap::new(
            format_args!("Its source, {url}, is none of this repository's git remotes, and nothing is downloaded."),
            "If it is this repository, add its URL with `git remote add`. If not, run the check in that one.",
        ))
    }
}

#[test]
fn a_repository_is_the_same_at_each_of_its_addresses() {
    let ours = "https://git.example.test/team/fleet.git";
    for url in [
        "git@git.example.test:team/fleet",
        "ssh://git@git.example.test:22/Team/fleet.git",
        "https://u:p@git.example.test/team/fleet/",
    ] {
        assert!(is_same(url, ours), "{url}");
    }
    assert!(!is_same("https://git.example.test/team/fleet-2", ours));
    assert_eq!(
        ["HEAD", "main", "release-1.2", "v1.2.0", "1.x", "0a1b2c3"].map(is_pinned),
        [false, false, false, true, true, true]
    );
}
