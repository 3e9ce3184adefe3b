//! The unified diff that ends some refusals.
//!
//! The real server matches lines in Ratcliff and Obershelp's way, the longest common run first, and does not look for
//! the shortest edit. Any other method cuts the same change into other hunks.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

const CONTEXT: usize = 3;
/// In a text of this many lines, a line that makes up more than a hundredth of it starts no run.
const LONG_TEXT: usize = 200;

/// Lines of the old text, and the lines of the new one that replace them.
type Change = (Range<usize>, Range<usize>);

pub(super) fn unified(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let mut text = String::new();
    for hunk in changes(&old, &new).chunk_by(|one, next| next.0.start - one.0.end <= 2 * CONTEXT) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let (before, after) = (first.0.start.min(CONTEXT), (old.len() - last.0.end).min(CONTEXT));
        let span = |start: usize, end: usize| match end + after - (start - before) {
            1 => (start - before + 1).to_string(),
            length => format!("{},{length}", start - before + usize::from(length > 0)),
        };
        let _ = writeln!(text, "@@ -{} +{} @@", span(first.0.start, last.0.end), span(first.1.start, last.1.end));
        let mut print = |mark: char, lines: &[&str]| lines.iter().for_each(|line| _ = writeln!(text, "{mark}{line}"));
        let mut printed = first.0.start - before;
        for (removed, added) in hunk {
            print(' ', &old[printed..removed.start]);
            print('-', &old[removed.clone()]);
            print('+', &new[added.clone()]);
            printed = removed.end;
        }
        print(' ', &old[printed..printed + after]);
    }
    text
}

fn changes(old: &[&str], new: &[&str]) -> Vec<Change> {
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    new.iter().enumerate().for_each(|(index, line)| places.entry(line).or_default().push(index));
    places.retain(|_, found| new.len() < LONG_TEXT || found.len() <= new.len() / 100 + 1);

    let (mut pending, mut found) = (vec![(0..old.len(), 0..new.len())], Vec::new());
    while let Some((left, right)) = pending.pop() {
        let (mut at, mut to, mut length) = longest_run(old, &places, (&left, &right));
        while at > left.start && to > right.start && old[at - 1] == new[to - 1] {
            (at, to, length) = (at - 1, to - 1, length + 1);
        }
        let following = old[at + length..left.end].iter().zip(&new[to + length..right.end]);
        length += following.take_while(|(one, other)| one == other).count();
        if length > 0 {
            pending.push((at + length..left.end, to + length..right.end));
            pending.push((left.start..at, right.start..to));
        } else if !left.is_empty() || !right.is_empty() {
            found.push((left, right));
        }
    }
    found
}

/// Where the first of the longest runs starts in each text, and its length.
fn longest_run(
    old: &[&str],
    places: &HashMap<&str, Vec<usize>>,
    (left, right): (&Range<usize>, &Range<usize>),
) -> (usize, usize, usize) {
    let mut best = (left.start, right.start, 0);
    // The length of each run that reaches the previous old line, by the new line that would continue it.
    let mut runs: HashMap<usize, usize> = HashMap::new();
    for at in left.clone() {
        let matches = places.get(old[at]).into_iter().flatten().filter(|to| right.contains(to));
        let longer: Vec<_> = matches.map(|to| (to + 1, runs.get(to).unwrap_or(&0) + 1)).collect();
        for &(end, length) in &longer {
            if length > best.2 {
                best = (at + 1 - length, end - length, length);
            }
        }
        runs = longer.into_iter().collect();
    }
    best
}
