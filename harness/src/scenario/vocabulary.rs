//! The words that a scenario writes. A wish about any other word is most likely a slip.

use std::collections::BTreeSet;

use reapply_model::value::Value;

use super::{Action, Scenario};
use crate::assert::scalar_text;
use crate::input::{InputError, Source};

/// The keys and values of some objects.
#[derive(Default)]
pub(crate) struct Vocabulary {
    words: BTreeSet<String>,
    /// Each set of labels in them, those of templates too.
    pub labels: Vec<Value>,
    /// The words of overlays, which hold objects that no step names.
    in_overlays: BTreeSet<String>,
}

impl Vocabulary {
    /// That of every manifest, patch and overlay.
    pub fn of(scenario: &Scenario) -> Result<Self, InputError> {
        let (mut vocabulary, mut seen) = (Self::default(), BTreeSet::new());
        scenario.manifests().for_each(|manifest| vocabulary.add(&manifest.value));
        scenario.mutations.iter().for_each(|mutation| vocabulary.add(&mutation.patch));
        for action in scenario.actions() {
            match action {
                Action::Patch(_, patch) => vocabulary.add(&patch.body),
                Action::Render(overlay) => vocabulary.add_overlay(overlay, &mut seen)?,
                _ => {}
            }
        }
        Ok(vocabulary)
    }

    pub fn add(&mut self, value: &Value) {
        self.words.extend(value.members().map(|(key, _)| key.to_string()).chain(scalar_text(value)));
        self.labels.extend(value.get("labels").cloned());
        value.children().for_each(|inner| self.add(inner));
    }

    /// Reads text, not YAML, since patches and generators hide their keys in strings. It follows the paths in a
    /// kustomization to its bases.
    fn add_overlay(&mut self, source: &Source, seen: &mut BTreeSet<Source>) -> Result<(), InputError> {
        let files = if source.is_folder() { source.files()? } else { vec![source.clone()] };
        for file in files {
            if !seen.insert(file.canonical()) {
                continue;
            }
            let text = String::from_utf8_lossy(&file.bytes()?).into_owned();
            for word in text.split(|c: char| c.is_whitespace() || "\"'{}[],:=".contains(c)) {
                self.in_overlays.extend(word.split('/').chain([word]).map(str::to_owned));
                let path = file.parent().join(word);
                if word.starts_with("..") && file.stem().eq_ignore_ascii_case("kustomization") && path.exists() {
                    self.add_overlay(&path, seen)?;
                }
            }
        }
        Ok(())
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.contains(word) || self.overlays_have(word)
    }

    /// Whether `word`, in lower case and perhaps in the plural, may be the kind of an object that no server need know.
    pub fn has_kind(&self, word: &str) -> bool {
        let spellings = [word, word.strip_suffix('s').unwrap_or(word)];
        self.words
            .iter()
            .chain(&self.in_overlays)
            .any(|known| spellings.iter().any(|it| known.eq_ignore_ascii_case(it)))
    }

    pub fn overlays_have(&self, word: &str) -> bool {
        self.in_overlays.contains(word)
    }

    /// A word that differs from `word` by a slip of the fingers.
    pub fn near(&self, word: &str) -> Option<&str> {
        let most = if word.len() < 8 { 1 } else { 2 };
        let alike = self.words.iter().chain(&self.in_overlays).filter(|it| it.len().abs_diff(word.len()) <= most);
        let nearest = alike.map(|known| (strsim::damerau_levenshtein(known, word), known)).min();
        nearest.filter(|(distance, _)| *distance <= most).map(|(_, known)| known.as_str())
    }
}
