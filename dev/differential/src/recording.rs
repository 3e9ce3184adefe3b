//! Cases with the real server's answers, which `cargo test` replays against the fake.
//!
//! A file holds one exchange a line, as JSON. A blank line ends a case.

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
    let cases = lines.split(|(line, _)| line.trim().is_empty()).filter(|case| !case.is_empty());
    let cases: Vec<_> = cases.map(|case| case.iter().map(parse).collect()).collect::<Result<_, _>>()?;
    if cases.is_empty() { Err(Error::file(path, "it holds no request")) } else { Ok(cases) }
}

pub(crate) fn write(path: &Path, cases: &[Vec<Exchange>]) -> Result<(), Error> {
    let line = |exchange| serde_json::to_string(exchange).map(|line| line + "\n");
    let cases: Result<Vec<String>, _> = cases.iter().map(|case| case.iter().map(line).collect()).collect();
    let text = cases.map_err(|error| Error::file(path, error))?.join("\n");
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| Error::file(path, error))
}

/// Sends the requests in the file `requests` to the real server, and writes them with its answers to `recording`.
pub fn record(requests: &Path, recording: &Path, real: Opener) -> Result<(), Error> {
    let mut cases = Vec::new();
    for case in read::<Request>(requests)? {
        let mut real = real()?;
        let exchange = |request| Ok(Exchange { answer: real.send(&request)?, request });
        cases.push(case.into_iter().map(exchange).collect::<Result<_, Error>>()?);
    }
    write(recording, &cases)
}

/// Replays a recording against the fake, and describes each case that it answers otherwise.
pub fn replay(path: &Path, fake: Opener) -> Result<Vec<String>, Error> {
    let mut failures = Vec::new();
    for (case, number) in read::<Exchange>(path)?.iter().zip(1..) {
        if let Some((index, difference)) = compare::replay(case, fake()?)? {
            let request = compare::cut(&case[index].request.to_string(), 0);
            failures.push(format!("case {number}, request {}: {request}\n{difference}", index + 1));
        }
    }
    Ok(failures)
}
