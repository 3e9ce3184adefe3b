//! The `differential` command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use differential::{Error, Fake, Real, Round, recording};

/// Sends generated requests to the fake and to a real kube-apiserver, and compares the answers.
///
/// Exits with 1 under a threshold, and with 2 if it could not run.
#[derive(Parser)]
struct Options {
    /// The kubeconfig of a disposable real server on loopback
    #[arg(long, value_name = "FILE", required_unless_present = "replay")]
    kubeconfig: Option<PathBuf>,
    /// Replay these recordings against the fake, and ask no real server
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "kubeconfig")]
    replay: Vec<PathBuf>,
    #[command(flatten)]
    round: Round,
    /// The percentage of requests that must agree
    #[arg(long, default_value_t = 99.5, value_name = "PERCENT")]
    min_agreement: f64,
    /// The percentage of requests that must be successful writes
    #[arg(long, default_value_t = 50.0, value_name = "PERCENT")]
    min_writes: f64,
    /// Compare the real server with itself, to find what the masks let through
    #[arg(long)]
    against_itself: bool,
    /// Let a second pass before each update and patch; use it with many --jobs
    #[arg(long, conflicts_with_all = ["record", "record_round", "out"])]
    slow: bool,
    /// How many causes to show with an example
    #[arg(long, default_value_t = 8, value_name = "N")]
    show: usize,
    /// How many requests the real server may be asked in shrinking one example
    #[arg(long, default_value_t = 100, value_name = "N")]
    shrink: usize,
    /// Show only the causes that hold this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Print the figures of each kind
    #[arg(long)]
    by_kind: bool,
    /// Print why the real server refused sound requests, and the fields never set
    #[arg(long)]
    shortfalls: bool,
    /// Write each example shown to DIR/NUMBER.jsonl, as a recording
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Record the first example shown as recordings/RELEASE/NAME.jsonl
    #[arg(long, value_name = "NAME")]
    record: Option<String>,
    /// With --record: record the requests in this file, and generate none
    #[arg(long, value_name = "FILE", requires = "record")]
    from: Option<PathBuf>,
    /// Record every sequence that agrees as recordings/RELEASE/NAME.jsonl
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    record_round: Option<String>,
    /// The folder of recordings
    #[arg(long, default_value = "dev/differential/recordings", value_name = "DIR")]
    recordings: PathBuf,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn replay(recordings: &[PathBuf], release: &str) -> Result<bool, Error> {
    let mut agreeing = 0;
    for path in recordings {
        let failures = recording::replay(path, &|| Fake::open(release))?;
        failures.iter().for_each(|failure| print!("{}: {failure}", path.display()));
        agreeing += usize::from(failures.is_empty());
    }
    println!("{agreeing} of {} recordings agree", recordings.len());
    Ok(agreeing == recordings.len())
}

fn run(options: &Options) -> Result<bool, Error> {
    let release = &options.round.kubernetes;
    let Some(kubeconfig) = &options.kubeconfig else { return replay(&options.replay, release) };
    let server = Real::connect(kubeconfig, release)?;
    let real = || Ok(server.open()?.slowed(options.slow));
    let fake = || if options.against_itself { real() } else { Ok(Fake::open(release)?.slowed(options.slow)) };
    let recording = |name: &str| Path::new(&options.recordings).join(release).join(format!("{name}.jsonl"));
    if let (Some(requests), Some(name)) = (&options.from, &options.record) {
        recording::record(requests, &recording(name), &real)?;
        let failures = recording::replay(&recording(name), &fake)?;
        println!("{}recorded {}", failures.concat(), recording(name).display());
        return Ok(failures.is_empty());
    }

    let mut report = options.round.run(&real, &fake)?;
    if let Some(text) = &options.only {
        report.focus(text);
    }
    report.shrink(options.show, options.shrink, &real, &fake)?;
    print!("{}", report.differences(options.show));
    if options.shortfalls {
        print!("{}", report.shortfalls());
    }
    if options.by_kind {
        print!("{}", report.by_kind());
    }
    println!("{report}");
    if let Some(folder) = &options.out {
        report.save_differences(options.show, folder)?;
    }
    if let Some(name) = &options.record {
        report.record_difference(&recording(name))?;
    }
    if let Some(name) = &options.record_round {
        report.record_round(&recording(name))?;
    }
    Ok(report.agreement() >= options.min_agreement && report.successful_writes() >= options.min_writes)
}
