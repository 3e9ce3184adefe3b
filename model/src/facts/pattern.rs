//! How the tables of gated and immutable fields match a kind and a path.

/// Whether a kind of this group that has a built-in kind's name is that kind.
pub(super) fn is_built_in(group: &str) -> bool {
    !group.contains('.') || group.ends_with(".k8s.io")
}

/// Whether some version of a built-in kind, in some profile, has `pattern`.
#[cfg(test)]
pub(super) fn exists(kind: &str, pattern: &str) -> bool {
    use crate::schema::Profile;
    Profile::all().iter().any(|profile| {
        let versions = profile.resources().iter().filter(|resource| resource.kind == kind);
        versions.filter_map(|it| profile.type_of(&it.api_version(), kind)).any(|ty| ty.at(pattern).is_some())
    })
}

/// Whether `path` is `pattern` or lies below it. `[]` in the pattern stands for any item.
pub(super) fn covers(pattern: &str, path: &str) -> bool {
    match pattern.split_once("[]") {
        None => path.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '['])),
        Some((list, below)) => {
            let item = path.strip_prefix(list).and_then(|rest| rest.strip_prefix('[')?.split_once(']'));
            item.is_some_and(|(_, rest)| covers(below, rest))
        }
    }
}
