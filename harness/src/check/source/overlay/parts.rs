//! The files that an overlay is made of: to refuse what is remote, and to find the line of a built value.
//!
//! What cannot be read is passed over, since kustomize says best what is wrong with it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::kustomization;
use crate::input::{InputError, Location, Manifest, Node, ObjectId, Source};
use crate::tool::offline::{helm_pull, quoted};

/// The lists whose items are files, folders or repositories.
const INCLUDES: [&str; 6] = ["components", "resources", "bases", "generators", "transformers", "validators"];
/// The keys whose text may be a file, which kustomize would fetch if it were a URL.
const FILES: [&str; 9] = [
    "path",
    "files",
    "envs",
    "env",
    "crds",
    "configurations",
    "patchesStrategicMerge",
    "valuesFile",
    "additionalValuesFiles",
];
/// The keys whose value becomes a part of a built one.
const PIECES: [&str; 6] = ["newName", "newTag", "digest", "namePrefix", "nameSuffix", "literals"];

/// Each list has the outermost overlay's first.
#[derive(Default)]
pub(super) struct Parts {
    pub has_charts: bool,
    resources: Vec<Node>,
    /// Each with its `target`. A JSON patch is a list.
    patches: Vec<(Node, Option<Node>)>,
    /// The items of `configMapGenerator` and `secretGenerator`, with their kind.
    generators: Vec<(&'static str, Node)>,
    /// What the kustomizations themselves set, by key.
    settings: Vec<(String, Node)>,
    seen: BTreeSet<Source>,
}

impl Parts {
    pub fn of(folder: &Path) -> Result<Self, InputError> {
        let mut parts = Self::default();
        parts.add(&Source::Disk(folder.to_owned()))?;
        Ok(parts)
    }

    fn add(&mut self, folder: &Source) -> Result<(), InputError> {
        let file = kustomization(folder.path()).filter(|_| self.seen.insert(folder.canonical()));
        let Some(root) = file.and_then(|file| documents(&file).pop()) else { return Ok(()) };
        let list = |key: &str| root.get(key).and_then(|list| list.items().ok()).unwrap_or_default();
        for (key, node) in keyed(&root) {
            if FILES.contains(&key.as_str()) && is_url(node.written().rsplit('=').next().unwrap_or_default()) {
                return Err(remote(node));
            }
            self.settings.push((key, node.clone()));
        }
        list("helmCharts").iter().try_for_each(|chart| is_pulled(chart, &root, folder))?;
        self.has_charts |= !list("helmCharts").is_empty();
        for patch in
            ["patchesJson6902", "patches", "patchesStrategicMerge"].into_iter().flat_map(|key| list(key).iter().rev())
        {
            let given = patch.get("path").or(patch.get("patch")).unwrap_or(patch);
            let file = Some(within(folder, given.written())).filter(Source::is_regular);
            let found = file.map_or_else(|| inline(given), |file| documents(&file));
            self.patches.extend(found.into_iter().map(|document| (document, patch.get("target").cloned())));
        }
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            self.generators.extend(list(key).iter().map(|generator| (kind, generator.clone())));
        }
        for entry in INCLUDES.into_iter().flat_map(list) {
            match within(folder, entry.written()) {
                _ if is_url(entry.written()) => return Err(remote(entry)),
                inner if inner.is_folder() => self.add(&inner)?,
                file if file.is_regular() => self.resources.extend(documents(&file)),
                _ if is_repository(entry.written()) => return Err(remote(entry)),
                _ => {}
            }
        }
        Ok(())
    }

    /// `object`, with the lines that the user edits. `outer` serves for what none of the files has.
    pub fn trace(&self, Manifest { id, node, .. }: &Manifest, outer: &Location) -> Node {
        // An overlay may add to a name at both ends.
        let fits = |name: Option<&Node>| name.map(Node::written).filter(|name| id.name.contains(name)).map(str::len);
        let likeness = |document: &Node| {
            let metadata = document.get("metadata").filter(|_| document.written_at("kind") == id.kind)?;
            Some((fits(metadata.get("name"))?, Some(metadata.written_at("namespace")) == id.namespace.as_deref()))
        };
        let base =
            self.resources.iter().filter_map(|it| Some((likeness(it)?, it))).max_by_key(|(likeness, _)| *likeness);
        let generator = self.generators.iter().find(|(kind, it)| *kind == id.kind && fits(it.get("name")).is_some());
        let shortest = base.map_or(0, |((length, _), _)| length);
        let applies = |(patch, target): &&(Node, Option<Node>)| match target {
            Some(target) => aims_at(target, id),
            None => likeness(patch).is_some_and(|(length, _)| length >= shortest),
        };
        let (merges, operations): (Vec<_>, Vec<_>) =
            self.patches.iter().filter(applies).map(|(it, _)| it).partition(|it| it.is_map());
        let sources: Vec<_> = merges.into_iter().chain(base.map(|(_, base)| base)).collect();
        let operations =
            operations.into_iter().flat_map(Node::one_or_many).filter_map(|operation| operation.get("value"));
        let patched: Vec<_> = operations.flat_map(Node::scalars).map(|(_, value)| value).collect();
        node.traced(&sources, generator.map_or(outer, |(_, it)| &it.at), &|key, built, _| {
            let sets = |(own, node): &&(String, Node)| match own.as_str() {
                _ if node.written().is_empty() || ["apiVersion", "kind", "name"].contains(&own.as_str()) => false,
                "literals" => node.written().split_once('=').is_some_and(|(name, _)| name == key),
                "count" => key == "replicas" && node.written() == built.written(),
                piece if PIECES.contains(&piece) => built.written().contains(node.written()),
                own => own == key && node.written() == built.written(),
            };
            let patched = patched.iter().copied().find(|value| value.written() == built.written());
            patched.or_else(|| self.settings.iter().find(sets).map(|(_, node)| node)).map(|node| node.at.clone())
        })
    }
}

/// Every scalar, with the key that it or its list is under.
fn keyed(node: &Node) -> Vec<(String, &Node)> {
    let entries = node.entries().unwrap_or_default().iter();
    let items = entries.flat_map(|(key, inner)| inner.one_or_many().iter().map(move |item| (key, item)));
    items.flat_map(|(key, item)| if item.is_map() { keyed(item) } else { vec![(key.clone(), item)] }).collect()
}

/// A target's name is a pattern, of which only a plain one is told from others.
fn aims_at(target: &Node, id: &ObjectId) -> bool {
    let name = target.written_at("name");
    ["", id.kind.as_str()].contains(&target.written_at("kind"))
        && (id.name.contains(name) || name.contains(['*', '|', '[', '(']))
}

/// `relative` from `folder`, without the `..` that can be taken out.
fn within(folder: &Source, relative: &str) -> Source {
    let (full, mut short) = (folder.join(relative), PathBuf::new());
    for part in full.path().components().filter(|part| *part != Component::CurDir) {
        match (part, short.file_name()) {
            (Component::ParentDir, Some(_)) => drop(short.pop()),
            _ => short.push(part),
        }
    }
    let short = Source::Disk(short);
    if short.canonical() == full.canonical() { short } else { full }
}

fn documents(file: &Source) -> Vec<Node> {
    file.text().and_then(|text| Node::documents(&text, &file.location())).unwrap_or_default()
}

/// A patch in a block of text, which starts on the line after its key.
fn inline(block: &Node) -> Vec<Node> {
    let before = block.at.line.unwrap_or(1).saturating_sub(usize::from(!block.written().contains('\n')));
    Node::documents(&("\n".repeat(before) + block.written()), &block.at).unwrap_or_default()
}

fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic() || c == ':'))
}

/// As `github.com/org/repo/path?ref=v1` and `git@host:org/repo` are.
fn is_repository(text: &str) -> bool {
    let first = text.split('/').next().unwrap_or_default();
    !text.contains('\n')
        && (first.eq_ignore_ascii_case("github.com") || first.contains(':') && first.contains(['@', '.']))
}

fn remote(entry: &Node) -> InputError {
    let folder = quoted(Path::new(&*entry.at.file).parent().unwrap_or(Path::new("")));
    let url = entry.written();
    entry.error(format_args!(
        "{url} is remote, and nothing is downloaded; run `kustomize localize {folder} COPY`, and check the overlay in COPY"
    ))
}

/// Whether kustomize finds a chart of `helmCharts` on disk. If not, it would pull it into the work tree.
fn is_pulled(chart: &Node, root: &Node, folder: &Source) -> Result<(), InputError> {
    let [name, version, repository] = ["name", "version", "repo"].map(|key| chart.written_at(key));
    let home = root.get("helmGlobals").map(|globals| globals.written_at("chartHome")).filter(|home| !home.is_empty());
    let mut home = within(folder, home.unwrap_or("charts"));
    if !version.is_empty() && !repository.is_empty() {
        home = home.join(&format!("{name}-{version}"));
    }
    if home.join(name).is_folder() || repository.is_empty() {
        return Ok(());
    }
    let command = format!("{} --untar --untardir {}", helm_pull(repository, name, version), quoted(home.path()));
    Err(chart.error(format_args!("the chart {name} is not on disk, and nothing is downloaded; run `{command}`")))
}
