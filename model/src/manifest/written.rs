//! A document as text, which takes a fraction of the memory of its nodes.

use std::ops::Range;
use std::sync::Arc;

use super::Document;
use crate::codec::yaml::{self, Allowance, Node};

/// The text of one document. Clones share it.
#[derive(Debug, Clone)]
pub struct Written {
    source: Arc<str>,
    range: Range<usize>,
    line: usize,
}

impl Written {
    pub(super) fn new(text: &str, line: usize) -> Self {
        Self { source: text.into(), range: 0..text.len(), line }
    }

    /// Each line ends in a line feed.
    pub fn as_str(&self) -> &str {
        &self.source[self.range.clone()]
    }

    /// Reads the document again.
    pub fn root(&self) -> Node {
        let read = yaml::first_document(self.as_str(), self.line, &mut Allowance::default());
        read.ok().and_then(|(root, _)| root).expect("this text has been read before")
    }
}

/// Has the documents that were read from `source` share it, in place of a copy, where it has their text as it is.
pub fn share_text(documents: &mut [Document], source: &Arc<str>) {
    let mut starts = (1..).zip([0].into_iter().chain(source.match_indices('\n').map(|(end, _)| end + 1)));
    for written in documents.iter_mut().filter_map(|document| document.text.as_mut()) {
        let start = starts.find(|(line, _)| *line >= written.line).map(|(_, start)| start);
        if let Some(start) = start.filter(|start| source[*start..].starts_with(written.as_str())) {
            (written.source, written.range) = (source.clone(), start..start + written.range.len());
        }
    }
}

#[test]
fn a_document_reads_again_as_it_did_whatever_its_line_ends() {
    let source: Arc<str> = "# é\n---\na: 1\n---\r\nb: [2]\r\n---\n\nc: |\n  3\n---\nd: 4".into();
    let mut documents = super::read(&source, &mut Allowance::default()).unwrap();
    share_text(&mut documents, &source);
    for Document { root, text, .. } in &documents {
        assert_eq!(format!("{:?}", text.as_ref().unwrap().root()), format!("{root:?}"));
    }
    let shares = documents.iter().map(|it| Arc::ptr_eq(&it.text.as_ref().unwrap().source, &source));
    assert!(shares.eq([true, false, true, false]));
}
