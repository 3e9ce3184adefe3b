//! Replays each recording of the real server against the fake.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use differential::{Fake, recording};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut trials = Vec::new();
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("recordings").read_dir()? {
        let folder = folder?;
        for file in folder.path().read_dir()? {
            let (file, release) = (file?, folder.file_name().display().to_string());
            trials.push(Trial::test(format!("{release}/{}", file.file_name().display()), move || {
                let failures = recording::replay(&file.path(), &|| Fake::open(&release))?;
                if failures.is_empty() { Ok(()) } else { Err(failures.concat().into()) }
            }));
        }
    }
    if trials.is_empty() {
        return Err("recordings/ holds no recording".into());
    }
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
