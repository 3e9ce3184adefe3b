//! A file of manifests: the objects that its author wrote, and which of them kubectl 1.34 reads.
//!
//! kubectl does not read a file as a YAML stream. It cuts the text at lines that start with `---`, and reads one
//! document of each part. So it refuses some valid YAML, and passes over some in silence.

mod list;
mod parts;
mod written;

use self::parts::Part;
pub use self::written::{Written, share_text};
use crate::codec::yaml::{self, Allowance, Node};

/// kubectl reads lines through a buffer of this size, and looks no further for the `{` that starts a JSON stream.
const BUFFER: usize = 4096;
/// How many objects are looked for where no `---` parts them. Each costs another reading.
const MAX_OVERWRITTEN: usize = 20;

/// What is wrong, and on which line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// The line, from 1.
    pub line: usize,
    /// The cause, with no position.
    pub cause: String,
    /// Whether the text is not YAML at all.
    pub is_syntax: bool,
}

impl Problem {
    fn on(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), is_syntax: false }
    }
}

impl From<yaml::Error> for Problem {
    fn from(error: yaml::Error) -> Self {
        Self { line: error.line, cause: error.cause, is_syntax: true }
    }
}

/// What kubectl does with a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reading<P = Problem> {
    /// It reads the objects.
    Read,
    /// It passes over them, and says nothing.
    Dropped(P),
    /// It fails, and goes on with the next document.
    Refused(P),
    /// It fails, and reads no more of the file.
    Stopped(P),
}

impl<P> Reading<P> {
    /// Why kubectl does not read the document.
    pub fn problem(&self) -> Option<&P> {
        if let Self::Dropped(why) | Self::Refused(why) | Self::Stopped(why) = self { Some(why) } else { None }
    }
}

/// One object, or one list of them.
#[derive(Debug, Clone)]
pub struct Document {
    /// All of it.
    pub root: Node,
    /// Its objects, with lists taken apart. Each is a map.
    pub objects: Vec<Node>,
    /// Whether it is a `List`, or a typed list such as `ConfigMapList`.
    pub is_list: bool,
    /// Its text, if that means the same as a part of any other stream.
    pub text: Option<Written>,
    /// What kubectl does with it, if it gets that far.
    pub reading: Reading,
}

impl Document {
    /// Takes `root` apart.
    ///
    /// # Errors
    /// If it holds anything but objects.
    pub fn of(root: Node) -> Result<Self, Problem> {
        let mut document = Self { is_list: false, objects: Vec::new(), text: None, reading: Reading::Read, root };
        list::take_apart(&mut document)?;
        Ok(document)
    }

    /// Marks the place at which kubectl gives up.
    fn stop(line: usize, cause: &str) -> Self {
        let (root, reading) = (Node::null(line), Reading::Stopped(Problem::on(line, cause)));
        Self { root, objects: Vec::new(), is_list: false, text: None, reading }
    }
}

/// The documents in `text`, less the empty ones. What they hold is taken from `allowance`.
///
/// # Errors
/// If it is unclear what the author meant: the text is neither YAML nor JSON, or holds something that is no object.
pub fn read(text: &str, allowance: &mut Allowance) -> Result<Vec<Document>, Problem> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let content = text.trim_start();
    let is_json = content.starts_with('{') && text.len() - content.len() < BUFFER;
    let (roots, rest) = if is_json { yaml::json_values(text, allowance) } else { (Vec::new(), text) };
    let mut line = 1 + text[..text.len() - rest.len()].matches('\n').count();
    let is_too_late = roots.len() > 1 && !rest.is_empty();
    let roots = roots.into_iter().filter(|root| !root.is_null());
    let mut documents = roots.map(Document::of).collect::<Result<Vec<_>, _>>()?;
    if is_too_late {
        documents.push(Document::stop(line, "kubectl takes only JSON after two JSON objects; put `---` between them"));
    }
    let last_line = rest.rsplit('\n').next().unwrap_or(rest);
    if !last_line.is_empty() && last_line.len().is_multiple_of(BUFFER) {
        line += rest.matches('\n').count();
        let cause = format!("kubectl loses a last line of {} bytes that has no newline; add one", last_line.len());
        return Err(Problem::on(line, cause));
    }
    for part in parts::of(rest, line) {
        read_part(part, allowance, &mut documents)?;
    }
    Ok(documents)
}

fn read_part(part: Part, allowance: &mut Allowance, documents: &mut Vec<Document>) -> Result<(), Problem> {
    documents.extend(part.refusal.map(|(line, cause)| Document::stop(line, cause)));
    for (text, line) in part.text.lines().zip(part.line..).filter(|(text, _)| !text.is_ascii()) {
        if text.starts_with('\u{feff}') {
            return Err(Problem::on(line, "kubectl takes this line's byte order mark for text; remove it"));
        }
        if let Some(odd) = text.chars().find(|c| ['\u{85}', '\u{2028}', '\u{2029}'].contains(c)).map(u32::from) {
            let cause =
                format!("kubectl takes U+{odd:04X} for a line break; remove it, or write \\u{odd:04X} in quotes");
            return Err(Problem::on(line, cause));
        }
    }
    let (mut text, mut line) = (part.text.as_str(), part.line);
    yaml::check_characters(text, line)?;
    let mut dropped = None;
    loop {
        let (marker, rest) = parts::after_markers(text);
        if let Some(marker) = marker {
            let at = line + marker.lines_before;
            match (&dropped, part.is_opened) {
                (None, false) => documents.push(Document::stop(at, marker.refusal)),
                _ => dropped = Some(marker.silence),
            }
            line += text[..text.len() - rest.len()].matches('\n').count();
            text = rest;
        }
        let (root, rest) = match yaml::first_document(text, line, allowance) {
            Ok(first) => first,
            // Text that kubectl never looks at may be anything, as long as it is no object.
            Err(_) if dropped.is_some() && !text.contains("kind") => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        let Some(root) = root else { return Ok(()) };
        if !root.is_null() && (dropped.is_none() || root.text().is_none()) {
            documents.extend(overwritten(&root, (text, line), allowance)?);
            let mut document = Document::of(root)?;
            match dropped {
                Some(cause) => document.reading = Reading::Dropped(Problem::on(document.root.line, cause)),
                None => document.text = Some(Written::new(text, line)),
            }
            documents.push(document);
        }
        if rest.len() >= text.len() {
            return Ok(());
        }
        line += text[..text.len() - rest.len()].matches('\n').count();
        (text, dropped) = (rest, Some("kubectl reads one object between two `---` lines, and drops this one"));
    }
}

/// The objects that `root` hides by repeating their keys, because no `---` stands between them.
fn overwritten(root: &Node, (text, line): (&str, usize), allowance: &mut Allowance) -> Result<Vec<Document>, Problem> {
    let (mut found, mut last) = (Vec::new(), root.clone());
    while found.len() < MAX_OVERWRITTEN {
        let is_repeated = |key: &str, line| last.duplicates.iter().any(|again| again.line == line && again.key == key);
        let entries = last.entries().unwrap_or_default();
        let repeated: Vec<_> = entries.iter().filter(|entry| is_repeated(&entry.key, entry.line)).collect();
        let starts = ["apiVersion", "kind", "metadata"].map(|key| repeated.iter().find(|entry| entry.key == key));
        let [Some(version), Some(kind), Some(metadata)] = starts else { break };
        let start = version.line.min(kind.line).min(metadata.line);
        let before: String = text.split_inclusive('\n').take(start.saturating_sub(line)).collect();
        let Some(earlier) = yaml::first_document(&before, line, allowance)?.0 else { break };
        let cause = "no `---` follows this object, so the next one's keys replace its own";
        let at = earlier.entries().and_then(|all| all.iter().find(|it| it.key == "kind")).map_or(line, |it| it.line);
        found.push(Document { reading: Reading::Dropped(Problem::on(at, cause)), ..Document::of(earlier.clone())? });
        last = earlier;
    }
    found.reverse();
    Ok(found)
}
