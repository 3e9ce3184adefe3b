//! One file of manifests: its bytes, and the documents that kubectl finds in them.

use std::sync::Arc;

use reapply_model::codec::yaml::{self, Allowance};
use reapply_model::manifest;

use super::node::explained;
use super::{InputError, Location, Manifest, Node, decode};
use crate::secrets;

/// What kubectl does with a document.
pub(crate) type Reading = manifest::Reading<InputError>;

/// One object, or one list of them.
#[derive(Debug, Clone)]
pub(crate) struct Document {
    pub objects: Vec<Manifest>,
    /// The list that holds the objects, if one does.
    pub list: Option<Node>,
    pub reading: Reading,
    /// The first key that is written twice in one map.
    pub repeated_key: Option<InputError>,
    /// As written, if that means the same in another stream.
    text: Option<manifest::Written>,
}

impl Document {
    fn new(read: manifest::Document, file: &Location) -> Result<Self, InputError> {
        let node = |node: &yaml::Node| Node::new(node, file.on_line(node.line));
        let error = |problem: manifest::Problem| file.on_line(problem.line).error(problem.cause);
        let again = read.root.duplicates.first();
        let mut objects: Vec<_> = read.objects.iter().map(|it| Manifest::read(node(it))).collect::<Result<_, _>>()?;
        if let ([only], Some(text)) = (&mut objects[..], &read.text)
            && !read.is_list
            && read.root.entries().is_some()
        {
            only.node = Node::unread(text.clone(), only.node.at.clone());
        }
        Ok(Self {
            objects,
            list: read.is_list.then(|| node(&read.root)),
            repeated_key: again.map(|it| file.on_line(it.line).error(format_args!("duplicate key `{}`", it.key))),
            text: read.text,
            reading: match read.reading {
                manifest::Reading::Read => Reading::Read,
                manifest::Reading::Dropped(problem) => Reading::Dropped(error(problem)),
                manifest::Reading::Refused(problem) => Reading::Refused(error(problem)),
                manifest::Reading::Stopped(problem) => Reading::Stopped(error(problem)),
            },
        })
    }

    /// An object that no file holds as it is.
    pub(super) fn of(object: Manifest) -> Self {
        Self { objects: vec![object], list: None, reading: Reading::Read, repeated_key: None, text: None }
    }

    /// Why kubectl does not read it.
    pub fn problem(&self) -> Option<&InputError> {
        self.reading.problem()
    }

    fn to_yaml(&self) -> String {
        match (&self.text, &self.list) {
            (Some(text), _) => format!("---\n{}", text.as_str()),
            (None, Some(list)) => format!("---\n{}", yaml::to_string(&list.to_value())),
            (None, None) => self.objects.iter().map(|it| format!("---\n{}", yaml::to_string(&it.value))).collect(),
        }
    }
}

/// A file as tools get it. Clones share their content.
#[derive(Debug, Clone)]
pub(crate) struct ManifestFile {
    pub name: String,
    /// The user's own, but that UTF-16 has become UTF-8.
    pub bytes: Arc<[u8]>,
    pub documents: Arc<[Document]>,
}

impl ManifestFile {
    pub(super) fn parse(
        name: &str,
        bytes: &[u8],
        at: &Location,
        allowance: &mut Allowance,
    ) -> Result<Self, InputError> {
        let text = Arc::<str>::from(decode(bytes, at)?);
        let mut read = manifest::read(&text, allowance).map_err(|problem| match problem.is_syntax {
            true => explained(&text, at.on_line(problem.line), &problem.cause),
            false => at.on_line(problem.line).error(problem.cause),
        })?;
        manifest::share_text(&mut read, &text);
        for document in read.iter().filter(|_| !at.is_built_in) {
            // The items of a typed list say what they are only once it is taken apart.
            let nodes = document.objects.iter().filter(|_| document.is_list).chain([&document.root]);
            nodes
                .for_each(|node| secrets::note_document(node, document.text.as_ref().map_or(&*text, |it| it.as_str())));
        }
        let documents = read.into_iter().map(|document| Document::new(document, at)).collect::<Result<_, _>>()?;
        let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let bytes = if is_utf16 || text.as_bytes() == bytes { text.into() } else { bytes.into() };
        Ok(Self { name: name.to_owned(), bytes, documents })
    }

    /// An object or a list that is written inside another file.
    pub(super) fn inline(node: &Node) -> Result<Self, InputError> {
        let read = manifest::Document::of(node.to_yaml());
        let read = read.map_err(|problem| node.at.on_line(problem.line).error(problem.cause))?;
        let bytes = yaml::to_string(&node.to_value()).into_bytes().into();
        Ok(Self { name: "manifest.yaml".to_owned(), bytes, documents: [Document::new(read, &node.at)?].into() })
    }

    /// Every document must be one that kubectl reads.
    pub(super) fn of(name: &str, documents: Vec<Document>) -> Self {
        let text: String = documents.iter().map(Document::to_yaml).collect();
        Self { name: name.to_owned(), bytes: text.into_bytes().into(), documents: documents.into() }
    }

    /// The same file in a folder from which kubectl does not take it.
    pub(super) fn passed_over(self, why: &InputError) -> Self {
        let dropped = |document: &Document| Document { reading: Reading::Dropped(why.clone()), ..document.clone() };
        Self { documents: self.documents.iter().map(dropped).collect(), ..self }
    }

    pub fn objects(&self) -> impl Iterator<Item = &Manifest> {
        self.documents.iter().flat_map(|document| &document.objects)
    }

    /// Whether kubectl reads all of it. Any other file is never cut or mended: what a tool makes of it is the question.
    pub(super) fn is_sound(&self) -> bool {
        self.documents.iter().all(|document| document.problem().is_none())
    }

    /// With `revise`'s answer in place of each object. A document in which nothing changes keeps its text.
    pub(super) fn revised(&self, revise: &mut impl FnMut(&Manifest) -> Option<Manifest>) -> Self {
        if !self.is_sound() {
            return self.clone();
        }
        let (mut documents, mut is_changed) = (Vec::new(), false);
        for document in self.documents.iter() {
            let objects: Vec<_> = document.objects.iter().filter_map(&mut *revise).collect();
            if objects.iter().map(|it| &it.value).eq(document.objects.iter().map(|it| &it.value)) {
                documents.push(document.clone());
            } else {
                documents.extend(objects.into_iter().map(Document::of));
                is_changed = true;
            }
        }
        if is_changed { Self::of(&self.name, documents) } else { self.clone() }
    }

    /// As a part of a longer stream, in which a byte order mark or JSON objects in a row would be read otherwise.
    pub(super) fn to_part(&self) -> Vec<u8> {
        if self.is_sound() {
            return self.documents.iter().map(Document::to_yaml).collect::<String>().into_bytes();
        }
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        let end = if bytes.ends_with(b"\n") { "" } else { "\n" };
        [b"---\n", bytes, end.as_bytes()].concat()
    }
}
