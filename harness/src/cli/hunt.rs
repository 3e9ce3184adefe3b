//! `reapply hunt`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use reapply_model::schema::Profile;

use super::{note, print, profile};
use crate::Error;
use crate::hunt::{self, Bag, Subjects};
use crate::input::{Manifests, Source};
use crate::output::file::ScenarioFolder;
use crate::stage::cores;
use crate::tool::{self, process};

const EXAMPLES: &str = "\
Examples:
  reapply hunt --tool client-side --cases 3000     Find kubectl's apply bugs afresh; needs nothing installed
  reapply hunt --tool my-tool.yaml --out found     Save a scenario for each cause
  reapply run found --tool my-tool.yaml            Replay them
  reapply hunt --tool helm --from manifests/       Edit your own objects, CRDs and custom resources
  reapply hunt --tool kubectl --kind service --seed 7";

/// How often a log that is no terminal gets a line of progress.
const PULSE: Duration = Duration::from_secs(10);

/// Search generated upgrades for bugs of an apply tool
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Hunt {
    /// A built-in tool, a preset or a tool file; `reapply list --tools` names them
    #[arg(long, value_name = "NAME|FILE")]
    tool: PathBuf,
    /// Only objects of this kind, named as kubectl takes it [default: a mix of built-in and custom kinds]
    #[arg(long = "kind", value_name = "KIND")]
    kinds: Vec<String>,
    /// Edit the objects in this file or folder, instead of generated ones
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many upgrades to try
    #[arg(long, value_name = "N", default_value = "1000")]
    cases: NonZeroUsize,
    /// Save a scenario for each cause in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The release that the fake server copies [default: the newest]
    #[arg(long, value_name = "RELEASE", value_parser = profile)]
    kubernetes: Option<&'static Profile>,
    /// Also print each rule that excused a difference, with its reason and its count
    #[arg(long)]
    explain: bool,
    /// How many cases run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Hunt {
    pub fn run(self) -> Result<ExitCode, Error> {
        let (tool, subjects) = (tool::load(&self.tool)?, self.subjects()?);
        let out = self.out.as_deref().map(ScenarioFolder::make).transpose()?;
        process::catch_interrupts()?;
        let jobs = self.jobs.map_or_else(cores, usize::from);
        let hunt = hunt::Hunt { tool: &*tool, subjects: &subjects, seed: self.seed, cases: self.cases.get(), jobs };
        let bag = with_progress(&hunt);
        crate::interrupt::check()?;
        let bag = bag?;
        let saved = out.iter().flat_map(|out| bag.catches.iter().map(|it| out.save(&it.finding.name(), &it.scenario)));
        print(&hunt::text::render(&hunt, &bag, &saved.collect::<Result<Vec<_>, _>>()?, self.explain))?;
        if bag.catches.is_empty() && bag.is_mostly_skipped() {
            return Err(Error::Usage("most cases never got as far as their upgrade".to_owned()));
        }
        Ok(ExitCode::from(u8::from(!bag.catches.is_empty())))
    }

    fn subjects(&self) -> Result<Subjects, Error> {
        let profile = self.kubernetes.unwrap_or_else(Profile::latest);
        if self.from.is_empty() {
            return Subjects::generated(profile, &self.kinds, self.seed);
        }
        let mut own = Manifests::default();
        for path in &self.from {
            own.extend(Manifests::read(&Source::Disk(path.clone()))?);
        }
        Subjects::from(profile, &self.kinds, &own)
    }
}

/// Shows a bar on a terminal, and a line now and then elsewhere. Both go to standard error.
fn with_progress(hunt: &hunt::Hunt) -> Result<Bag, Error> {
    let progress = ProgressBar::new(hunt.cases as u64).with_message("searching");
    if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len}  {elapsed}  {wide_msg}") {
        progress.set_style(style);
    }
    let (running, ended) = mpsc::channel::<()>();
    let bag = thread::scope(|scope| {
        let (progress, _running) = (&progress, running);
        scope.spawn(move || {
            while !crate::output::is_watched() && ended.recv_timeout(PULSE) == Err(RecvTimeoutError::Timeout) {
                note(&format!("{}/{}  {}", progress.position(), progress.length().unwrap_or(0), progress.message()));
            }
        });
        hunt.run(progress)
    });
    progress.finish_and_clear();
    bag
}
