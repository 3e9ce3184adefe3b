//! How kubectl cuts a file, before any YAML parser sees it.

const SEPARATOR: &str = "---";

/// The text between two separators.
#[derive(Default)]
pub(super) struct Part {
    /// Its lines, each of which ends in one line feed, the last too.
    pub text: String,
    /// The number of the first.
    pub line: usize,
    /// Whether the parser gets the `---` before it. It does if no text came before that.
    pub is_opened: bool,
    /// The line and the cause, if kubectl gives up before it has read this part.
    pub refusal: Option<(usize, &'static str)>,
}

/// `first_line` is the number of the first line of `text`.
pub(super) fn of(text: &str, first_line: usize) -> impl Iterator<Item = Part> {
    let mut lines = text.lines().zip(first_line..).peekable();
    std::iter::from_fn(move || {
        let mut part = Part { line: lines.peek()?.1, ..Part::default() };
        while let Some(&(line, number)) = lines.peek() {
            let is_first = number == part.line && !part.is_opened;
            // The parser skips a byte order mark that starts its text.
            let unmarked = line.strip_prefix('\u{feff}').filter(|_| is_first);
            let line = unmarked.unwrap_or(line);
            match line.strip_prefix(SEPARATOR).filter(|rest| unmarked.is_none() || is_comment(rest)) {
                None => part.push(line),
                Some(rest) if !is_comment(rest) => {
                    let cause = "kubectl takes only a comment after `---`; move the rest to the next line";
                    part.refusal.get_or_insert((number, cause));
                    if !is_first {
                        break;
                    }
                    part.push(line);
                }
                Some(rest) if is_first => {
                    if rest.starts_with(|next| !matches!(next, ' ' | '\t' | '\r')) {
                        part.refusal = Some((number, "kubectl needs a plain space after this `---`"));
                    }
                    (part.line, part.is_opened) = (number + 1, true);
                }
                Some(_) => {
                    lines.next();
                    break;
                }
            }
            lines.next();
        }
        Some(part)
    })
}

impl Part {
    /// To YAML a carriage return ends a line, though it never starts a part.
    fn push(&mut self, line: &str) {
        line.strip_suffix('\r').unwrap_or(line).split('\r').for_each(|line| self.text.extend([line, "\n"]));
    }
}

fn is_comment(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// A line that YAML has between documents.
pub(super) struct Marker {
    pub lines_before: usize,
    /// What is wrong if it starts a part.
    pub refusal: &'static str,
    /// What is wrong if an object follows it.
    pub silence: &'static str,
}

/// The first marker, if `text` has one before any content, and the text after the last.
pub(super) fn after_markers(text: &str) -> (Option<Marker>, &str) {
    let (mut first, mut rest, mut offset) = (None, text, 0);
    for (lines_before, line) in text.split_inclusive('\n').enumerate() {
        offset += line.len();
        let is = |marker| line.strip_prefix(marker).is_some_and(is_comment);
        let (refusal, silence) = if is("...") {
            (
                "kubectl refuses `...` before a document; remove it",
                "kubectl drops what follows `...`; write `---` there",
            )
        } else if line.starts_with('%') {
            ("kubectl refuses YAML directives; remove this line", "kubectl drops what follows a YAML directive")
        } else if is(SEPARATOR) {
            (
                "kubectl sees no `---` here; end lines with line feeds",
                "kubectl sees no `---` before this object; end lines with line feeds",
            )
        } else if is_comment(line) {
            continue;
        } else {
            break;
        };
        first.get_or_insert(Marker { lines_before, refusal, silence });
        rest = &text[offset..];
    }
    (first, rest)
}
