//! All that one apply is given.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use reapply_model::codec::yaml::Allowance;

use super::file::{Document, ManifestFile};
use super::folder::{self, Search};
use super::{InputError, Location, Manifest, Node, ObjectId, Source, bounded, decode};

/// The endings of the files that kubectl takes from a folder, in lower case alone.
const ENDINGS: [&str; 3] = [".yaml", ".yml", ".json"];

/// Objects, and the files that tools get them in.
#[derive(Debug, Clone, Default)]
pub(crate) struct Manifests {
    /// All that the user wrote, in order, whether or not a tool will read it.
    pub objects: Vec<Manifest>,
    /// The namespace that the tool works in, if it is not the cluster's usual one.
    pub namespace: Option<String>,
    /// What a folder holds that might have been read, and why it was not.
    pub passed_over: Vec<InputError>,
    /// Empty if no user wrote the objects as they are.
    files: Vec<ManifestFile>,
}

impl Manifests {
    /// Objects with no files. One is written for a tool that asks.
    pub fn of(objects: Vec<Manifest>) -> Self {
        Self { objects, ..Self::default() }
    }

    /// For the tool to apply in the namespace in which it applies `other`.
    pub fn beside(self, other: &Self) -> Self {
        Self { namespace: other.namespace.clone(), ..self }
    }

    fn in_files(files: Vec<ManifestFile>) -> Self {
        Self { objects: files.iter().flat_map(ManifestFile::objects).cloned().collect(), files, ..Self::default() }
    }

    /// A file, or a folder as `kubectl apply -R` reads it.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        if source.is_folder() {
            return Self::in_folder(source, false);
        }
        let ending = if has_ending(&source.file_name()) { "" } else { ".yaml" };
        Self::parse(&format!("{}{ending}", source.file_name()), &source.bytes()?, &source.location())
    }

    /// As [`Self::read`], but a folder may also hold files with no Kubernetes object, such as `values.yaml`.
    pub fn read_among_others(source: &Source) -> Result<Self, InputError> {
        if source.is_folder() { Self::in_folder(source, true) } else { Self::read(source) }
    }

    pub fn standard_input(at: &Location) -> Result<Self, InputError> {
        Self::parse("manifests.yaml", &bounded::read(std::io::stdin(), at)?, at)
    }

    fn in_folder(folder: &Source, may_hold_others: bool) -> Result<Self, InputError> {
        let (sources, links) = match folder {
            Source::Disk(_) => folder::search(folder, Search::AsKubectl).map(|found| (found.files, found.links))?,
            Source::Embedded(_) => (folder.files()?, Vec::new()),
        };
        let not_followed = |link: &Source| link.error("kubectl follows no link to a folder");
        let mut passed_over: Vec<_> = links.iter().map(not_followed).collect();
        let (mut files, mut size, mut allowance) = (Vec::new(), 0, Allowance::default());
        for source in sources.iter().filter(|source| source.is_yaml()) {
            let (name, bytes, at) = (source.file_name(), source.bytes()?, source.location());
            size += bytes.len();
            if size > bounded::MAX_BYTES {
                return Err(bounded::too_large(&folder.location()));
            }
            // Hidden files are mostly other programs' settings.
            let mut below = source.path().strip_prefix(folder.path()).unwrap_or(source.path()).iter();
            let is_hidden = below.any(|name| name.as_encoded_bytes().starts_with(b"."));
            if is_hidden && !decode(&bytes, &at).is_ok_and(|text| text.contains("apiVersion")) {
                passed_over.push(at.error("it holds no Kubernetes object"));
                continue;
            }
            let file = match ManifestFile::parse(&name, &bytes, &at, &mut allowance) {
                Err(_) if may_hold_others && decode(&bytes, &at).is_ok_and(|text| holds_no_object(&text, &at)) => {
                    passed_over.push(at.error("it holds no Kubernetes object"));
                    continue;
                }
                file => file?,
            };
            let wrong_ending = || at.error("kubectl takes only .yaml, .yml and .json from a folder, in lower case");
            files.push(if has_ending(&name) { file } else { file.passed_over(&wrong_ending()) });
        }
        Ok(Self { passed_over, ..Self::in_files(files) })
    }

    /// The contents of one file. Tools will see it as `name`.
    pub fn parse(name: &str, bytes: &[u8], file: &Location) -> Result<Self, InputError> {
        Ok(Self::in_files(vec![ManifestFile::parse(name, bytes, file, &mut Allowance::default())?]))
    }

    /// An object written in place.
    pub fn inline(node: &Node) -> Result<Self, InputError> {
        Ok(Self::in_files(vec![ManifestFile::inline(node)?]))
    }

    pub fn extend(&mut self, other: Self) {
        if !self.files.is_empty() || !other.files.is_empty() {
            if self.files.is_empty() {
                self.files = self.files().into_owned();
            }
            self.files.extend_from_slice(&other.files());
        }
        self.objects.extend(other.objects);
        self.passed_over.extend(other.passed_over);
    }

    /// Changes objects in the files that tools get, and leaves [`Self::objects`] as it is.
    pub fn edit_files(&mut self, mut edit: impl FnMut(&mut Manifest)) {
        let mut revise = |object: &Manifest| {
            let mut object = object.clone();
            edit(&mut object);
            Some(object)
        };
        self.files = self.files.iter().map(|file| file.revised(&mut revise)).collect();
    }

    /// The objects that are `chosen`, and the rest. Files are cut between documents, which keep their text.
    ///
    /// A file that kubectl does not read whole stays whole, among the rest.
    pub fn partition(&self, chosen: impl Fn(&ObjectId) -> bool) -> [Self; 2] {
        self.partition_by(|object| chosen(&object.id))
    }

    /// Without the objects that are `chosen`. A file may have left their namespace open, so there they go by their line.
    pub fn without(&self, chosen: impl Fn(&Manifest) -> bool) -> Self {
        let place = |it: &Manifest| (it.node.at.to_string(), it.id.to_string());
        let places: BTreeSet<_> = self.objects.iter().filter(|it| chosen(it)).map(place).collect();
        let [_, rest] = self.partition_by(|object| places.contains(&place(object)));
        rest
    }

    fn partition_by(&self, chosen: impl Fn(&Manifest) -> bool) -> [Self; 2] {
        let unsound = self.files.iter().filter(|file| !file.is_sound()).flat_map(ManifestFile::objects);
        let kept: BTreeSet<_> = unsound.map(|object| &object.node.at.file).collect();
        let is_chosen = |object: &Manifest| chosen(object) && !kept.contains(&object.node.at.file);
        [true, false].map(|side| {
            let mut select = |object: &Manifest| (is_chosen(object) == side).then(|| object.clone());
            let files = self.files.iter().filter(|file| file.is_sound() || !side).map(|file| file.revised(&mut select));
            Self {
                files: files.filter(|file| !file.documents.is_empty()).collect(),
                objects: self.objects.iter().filter_map(select).collect(),
                namespace: self.namespace.clone(),
                passed_over: Vec::new(),
            }
        })
    }

    /// The objects that kubectl does not read, by their line, each with the reason.
    pub fn unread(&self) -> BTreeMap<String, &InputError> {
        let unread = self.documents().filter_map(|document| Some((document, document.problem()?)));
        unread
            .flat_map(|(it, why)| it.objects.iter().map(move |it| (format!("{} {}", it.node.at, it.id), why)))
            .collect()
    }

    /// The documents that the user wrote.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.files.iter().flat_map(|file| file.documents.iter())
    }

    /// The user's files, or else one that is written from the objects.
    pub fn files(&self) -> Cow<'_, [ManifestFile]> {
        if !self.files.is_empty() || self.objects.is_empty() {
            return Cow::Borrowed(&self.files);
        }
        Cow::Owned(vec![ManifestFile::of("manifests.yaml", self.objects.iter().cloned().map(Document::of).collect())])
    }

    /// Each file's documents, as [`Self::files`] has them. No text is written for it.
    pub fn documents_by_file(&self) -> Vec<Cow<'_, [Document]>> {
        if self.files.is_empty() {
            return vec![self.objects.iter().cloned().map(Document::of).collect()];
        }
        self.files.iter().map(|file| Cow::Borrowed(&*file.documents)).collect()
    }

    /// The files, named for one flat folder: as they were, unless that would clash or change their order.
    pub fn flat_files(&self) -> Vec<ManifestFile> {
        let mut files = self.files().into_owned();
        let distinct: BTreeSet<_> = files.iter().map(|file| file.name.to_lowercase()).collect();
        if distinct.len() < files.len() || !files.is_sorted_by_key(|file| &file.name) {
            let width = files.len().to_string().len();
            files.iter_mut().zip(1..).for_each(|(file, place)| file.name = format!("{place:0width$}-{}", file.name));
        }
        files
    }

    /// All the files as one.
    pub fn joined(&self) -> Vec<u8> {
        match &*self.files() {
            [only] => only.bytes.to_vec(),
            files => files.iter().flat_map(ManifestFile::to_part).collect(),
        }
    }
}

/// A manifest with one key missing or misspelt is still meant as one.
fn holds_no_object(text: &str, at: &Location) -> bool {
    let is_meant =
        |node: &Node| ["apiVersion", "kind", "metadata"].iter().filter(|key| node.get(key).is_some()).count() > 1;
    Node::documents(text, at).is_ok_and(|documents| !documents.iter().flat_map(Node::one_or_many).any(is_meant))
}

fn has_ending(name: &str) -> bool {
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}
