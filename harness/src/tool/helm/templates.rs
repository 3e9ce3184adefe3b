//! From what Helm rendered back to the lines of templates and values.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::values::{self, Setting};
use super::{Chart, Values};
use crate::input::{Location, Manifest, Node, Source};

/// What stands for an action that writes a value.
const VALUE: &str = "_";
static ACTION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?s)\{\{-?\s*(/\*.*?\*/|.*?)\s*-?\}\}").ok());
/// An action that writes nothing on its own line.
static SILENT: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^(/\*|(if|else|end|range|with|define|block)\b|\$\w*\s*:?=)|\bnindent\b").ok());

/// The files of one chart, each read once.
pub(super) struct Templates<'a> {
    chart: &'a Chart,
    settings: Vec<Setting>,
    read: HashMap<String, Option<Template>>,
}

struct Template {
    at: Location,
    lines: Vec<String>,
    /// Those of its documents that are YAML once the actions are taken out.
    documents: Vec<Node>,
}

impl<'a> Templates<'a> {
    pub fn of(chart: &'a Chart) -> Self {
        let all =
            |chart: &Chart| values::scalars(Values::read(&chart.path.join("values.yaml")).iter().chain(&chart.values));
        let (earlier, given) = (chart.earlier.as_deref().map(all), values::scalars(&chart.values));
        let setting = |(path, node): (String, Node)| {
            let is_changed =
                earlier.as_ref().is_some_and(|old| old.get(&path).is_none_or(|old| old.written() != node.written()));
            (is_changed || given.contains_key(&path)).then_some(Setting { path, node, is_changed })
        };
        let mut settings: Vec<_> = all(chart).into_iter().filter_map(setting).collect();
        settings.sort_by_key(|setting| !setting.is_changed);
        Self { chart, settings, read: HashMap::new() }
    }

    /// `object`, with the lines that the user edits. `source` is its template as Helm names it.
    pub fn trace(&mut self, object: &Manifest, source: &str) -> Node {
        let Self { chart, settings, read } = self;
        let template = read.entry(source.to_owned()).or_insert_with(|| Template::read(&chart.file(source)?)).as_ref();
        let document = template.and_then(|template| template.document_of(object));
        let outer = template.map_or_else(|| chart.location(), |template| template.at.clone());
        object.node.traced(document.as_slice(), &outer, &|key, rendered, written| {
            let line = || template?.lines.get(written?.at.line?.checked_sub(1)?);
            let gives = |setting: &&Setting| setting.gives(key, rendered.written(), line().map_or("", String::as_str));
            settings.iter().find(gives).map(|setting| setting.node.at.clone())
        })
    }
}

impl Template {
    fn read(file: &Source) -> Option<Self> {
        let (text, at) = (file.text().ok()?, file.location());
        let (mut documents, mut document) = (Vec::new(), String::new());
        for (index, line) in outline(&text)?.lines().chain(["---"]).enumerate() {
            if line.starts_with("---") {
                documents.extend(Node::documents(&document, &at).unwrap_or_default());
                document = "\n".repeat(index + 1);
            } else {
                document.extend([line, "\n"]);
            }
        }
        Some(Self { at, lines: text.lines().map(str::to_owned).collect(), documents })
    }

    /// The document of its kind whose name has most in common with the object's.
    fn document_of(&self, Manifest { id, .. }: &Manifest) -> Option<&Node> {
        let likeness = |document: &Node| {
            let kind = document.get("kind")?.written();
            let name = document.get("metadata").map_or("", |metadata| metadata.written_at("name"));
            let fits = name.split(VALUE).all(|piece| id.name.contains(piece));
            (kind == id.kind || kind == VALUE).then_some((fits, kind == id.kind, name.len()))
        };
        let alike = self.documents.iter().rev().filter_map(|document| Some((likeness(document)?, document)));
        alike.max_by_key(|(likeness, _)| *likeness).map(|(_, document)| document)
    }
}

/// A template with its actions taken out, and each line in its place.
fn outline(template: &str) -> Option<String> {
    let silent = SILENT.as_ref()?;
    let plain = ACTION.as_ref()?.replace_all(template, |action: &Captures| {
        let value = if silent.is_match(&action[1]) { "" } else { VALUE };
        format!("{value}{}", "\n".repeat(action[0].matches('\n').count()))
    });
    let kept = plain.lines().map(|line| if line.replace(VALUE, "").trim().is_empty() { "" } else { line });
    Some(kept.collect::<Vec<_>>().join("\n"))
}

#[test]
fn an_outline_is_yaml_with_the_templates_lines() {
    let template = "{{- /* a\n }} */}}\n{{- if .Values.on }}\nkind: A\nlabels: {{- include \"l\" . | nindent 2 }}\n  \
                    tier: \"{{ .a }}-x\"\n{{ toYaml .b | indent 2 }}\n{{- $c := 1 }}\nsize: {{ .c }}\n{{- end }}\n";
    let root = Node::document(&outline(template).unwrap(), &Location::file("t")).unwrap();
    let found: Vec<_> = root.scalars().iter().map(|(path, it)| format!("{} {path}={}", it.at, it.written())).collect();
    assert_eq!(found, ["t:4 kind=A", "t:6 labels.tier=_-x", "t:9 size=_"]);
}
