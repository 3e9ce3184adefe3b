//! Sequences with the real server's answers, which `cargo test` replays against the fake.
//!
//! A file holds one exchange a line, as JSON. A blank line ends a sequence.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::session::Opener;
use crate::{Error, Exchange, Request, compare};

fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<Vec<T>>, Error> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
    let lines: Vec<_> = text.lines().zip(1..).filter(|(line, _)| !line.starts_with('#')).collect();
    let parse = |&(line, number): &(&str, usize)| {
        let place = format!("{}:{number}", path.display());
        serde_json::from_str(line).map_err(|error| Error::File { path: place, cause: error.to_string() })
    };
    let sequences = lines.split(|(line, _)| line.trim().is_empty()).filter(|sequence| !sequence.is_empty());
    let sequences: Vec<_> = sequences.map(|sequence| sequence.iter().map(parse).collect()).collect::<Result<_, _>>()?;
    if sequences.is_empty() { Err(Error::file(path, "it holds no request")) } else { Ok(sequences) }
}

pub(crate) fn write(path: &Path, sequences: &[Vec<Exchange>]) -> Result<(), Error> {
    let line = |exchange| serde_json::to_string(exchange).map(|line| line + "\n");
    let sequences: Result<Vec<String>, _> =
        sequences.iter().map(|sequence| sequence.iter().map(line).collect()).collect();
    let text = sequences.map_err(|error| Error::file(path, error))?.join("\n");
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| Error::file(path, error))
}

/// Sends the requests in the file `requests` to the real server, and writes them with its answers to `recording`.
pub fn record(requests: &Path, recording: &Path, real: Opener) -> Result<(), Error> {
    let mut sequences = Vec::new();
    for sequence in read::<Request>(requests)? {
        let mut real = real()?;
        let exchange = |request| Ok(Exchange { answer: real.send(&request)?, request });
        sequences.push(sequence.into_iter().map(exchange).collect::<Result<_, Error>>()?);
    }
    write(recording, &sequences)
}

/// Replays a recording against the fake, and describes each sequence that it answers otherwise.
pub fn replay(path: &Path, fake: Opener) -> Result<Vec<String>, Error> {
    let mut failures = Vec::new();
    for (sequence, number) in read::<Exchange>(path)?.iter().zip(1..) {
        if let Some((index, difference)) = compare::replay(sequence, fake()?)? {
            let request = compare::cut(&sequence[index].request.to_string(), 0);
            failures.push(format!("sequence {number}, request {}: {request}\n{difference}", index + 1));
        }
    }
    Ok(failures)
}
