//! A seeded round: many sequences, each played on both servers.

use std::sync::Mutex;

use reapply_generator::KINDS;
use reapply_model::schema::{Profile, Resource, TypedResource};

use crate::compare::{Comparison, Difference};
use crate::scripts::{Grammar, SCRIPTS, Script};
use crate::sequence::{Plan, Planned, Sequence, access};
use crate::session::Opener;
use crate::shrink::attempt;
use crate::{Answer, Error, Report};

/// What to send.
#[derive(Debug, Clone, clap::Args)]
pub struct Round {
    /// The release that the real server runs
    #[arg(long, default_value = "1.34", value_name = "RELEASE")]
    pub kubernetes: String,
    /// The same seed sends the same requests [default: a fresh one]
    #[arg(long, default_value_t = fastrand::u64(..1_000_000), hide_default_value = true)]
    pub seed: u64,
    /// How many requests to compare, at least
    #[arg(long, default_value_t = 1000)]
    pub requests: usize,
    /// A kind to test, or `others` for the stored kinds that are not tested by default
    #[arg(long = "kind", value_name = "KIND", conflicts_with = "custom")]
    pub kinds: Vec<String>,
    /// Test generated custom kinds
    #[arg(long)]
    pub custom: bool,
    /// Test admission and CEL, with one script or all
    #[arg(long, value_name = "SCRIPT", num_args = 0.., conflicts_with_all = ["custom", "kinds"], value_parser = SCRIPTS)]
    pub admission: Option<Vec<String>>,
    /// Test generated roles, bindings and users
    #[arg(long, conflicts_with_all = ["custom", "kinds", "admission"])]
    pub access: bool,
    /// How many sequences to play at once
    #[arg(long, default_value_t = 2)]
    pub jobs: usize,
}

/// One sequence, played to its end or to its first difference.
pub(crate) struct Played {
    pub(crate) kind: String,
    pub(crate) steps: Vec<(Planned, Answer)>,
    pub(crate) difference: Option<Difference>,
    /// The answers differed, but agreed when the sequence was played again.
    pub(crate) varied: bool,
    /// It ended at a request that the real server dropped, which is not among its steps.
    pub(crate) dropped: bool,
}

/// Kinds that the server or its own controllers act on, or that must not reach it.
const UNTESTED: [&str; 4] = ["APIService", "CustomResourceDefinition", "IPAddress", "ComponentStatus"];

impl Round {
    /// Plays sequences until enough requests are compared.
    pub fn run(&self, real: Opener, fake: Opener) -> Result<Report, Error> {
        let profile = Profile::of(&self.kubernetes).map_err(|error| Error::Unusable(error.to_string()))?;
        let kinds = if self.custom || self.access { vec![Vec::new()] } else { self.versions_by_kind(profile)? };
        let scripts = self.admission.as_ref().map(|named| match named.as_slice() {
            [] => SCRIPTS.to_vec(),
            named => named.iter().map(String::as_str).collect(),
        });
        let grammar = if scripts.is_some() { Grammar::load()? } else { Grammar::default() };
        let played = Mutex::new((0, Vec::new()));
        let claim = || {
            let mut played = played.lock().ok().filter(|played| played.0 < self.requests)?;
            played.1.push(None);
            Some(played.1.len() - 1)
        };
        let work = || {
            while let Some(index) = claim() {
                let seed = self.seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(index as u64);
                let versions = &kinds[index % kinds.len()];
                let kind = versions.first().map_or("custom", |served| &served.resource.kind);
                let sequence = match scripts.as_ref().map(|scripts| scripts[index % scripts.len()]) {
                    Some(script) => play(script, Script::new(&grammar, script, seed)?, real, fake)?,
                    None if self.access => play("access", access::Attempts::new(seed), real, fake)?,
                    None => play(kind, Sequence::new(seed, profile, versions.clone()), real, fake)?,
                };
                if let Ok(mut played) = played.lock() {
                    played.0 += sequence.steps.len();
                    played.1[index] = Some(sequence);
                }
            }
            Ok::<(), Error>(())
        };
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs.max(1)).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        // Sequences beyond the count are dropped, so that the result does not depend on which worker was quicker.
        let mut total = 0;
        let needed = |sequence: &Played| {
            total += sequence.steps.len();
            total - sequence.steps.len() < self.requests
        };
        let sequences = played.into_inner().map(|played| played.1).unwrap_or_default();
        Ok(Report::new(self, &kinds, sequences.into_iter().flatten().take_while(needed).collect()))
    }

    fn versions_by_kind(&self, profile: &'static Profile) -> Result<Vec<Vec<TypedResource>>, Error> {
        let is_stored =
            |it: &&Resource| it.verbs.iter().any(|verb| verb == "patch") && !UNTESTED.contains(&it.kind.as_str());
        let names =
            |name: &str, kind: &str| name.eq_ignore_ascii_case(kind) || (name == "others" && !KINDS.contains(&kind));
        let mut kinds: Vec<Vec<TypedResource>> = Vec::new();
        for resource in profile.resources().iter().filter(is_stored) {
            let is_default = self.kinds.is_empty() && KINDS.contains(&resource.kind.as_str());
            let wanted = is_default || self.kinds.iter().any(|name| names(name, &resource.kind));
            let Some(ty) = profile.type_of(&resource.api_version(), &resource.kind).filter(|_| wanted) else {
                continue;
            };
            let served = TypedResource { resource: resource.clone(), ty };
            match kinds.iter_mut().find(|versions| versions[0].resource.kind == resource.kind) {
                Some(versions) => versions.push(served),
                None => kinds.push(vec![served]),
            }
        }
        match self.kinds.iter().find(|name| !kinds.iter().any(|versions| names(name, &versions[0].resource.kind))) {
            Some(name) => Err(Error::Unusable(format!("{} has no kind {name} that can be tested", self.kubernetes))),
            None => Ok(kinds),
        }
    }
}

fn play(kind: &str, mut sequence: impl Plan, real: Opener, fake: Opener) -> Result<Played, Error> {
    // Two sequences at once might ask for the same node port.
    static SERVICES: Mutex<()> = Mutex::new(());
    let _alone = (kind == "Service").then(|| SERVICES.lock());
    let mut played =
        Played { kind: kind.to_owned(), steps: Vec::new(), difference: None, varied: false, dropped: false };
    let (mut sessions, mut comparison) = ((real()?, fake()?), Comparison::default());
    while let Some(step) = sequence.next().filter(|_| played.difference.is_none()) {
        let answer = match sessions.0.send(&step.request) {
            Err(Error::Dropped(_)) => return Ok(Played { dropped: true, ..played }),
            answer => answer?,
        };
        played.difference = comparison.compare(&step.request, &answer, &sessions.1.follow(&step.request, &answer)?);
        sequence.observe(&step, &answer);
        played.steps.push((step, answer));
    }
    drop(sessions);
    if played.difference.is_some() {
        let requests: Vec<_> = played.steps.iter().map(|(step, _)| step.request.clone()).collect();
        played.varied = attempt(&requests, real, fake)?.is_none();
    }
    Ok(played)
}
