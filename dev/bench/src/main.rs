//! Measures the fake beside a real kube-apiserver with etcd, in one run, and prints Markdown tables. Linux only.

mod check;
mod echo;
mod in_process;
mod load;
mod servers;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant, SystemTime};

use clap::Parser;

use crate::servers::{Fake, Real};

/// That of `reapply` itself.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

/// Run it from the repository's root.
#[derive(Parser)]
struct Arguments {
    /// The `dist` build of reapply.
    #[arg(long, default_value = "target/dist/reapply")]
    reapply: PathBuf,
    /// How long each server is under load, in each of nine rounds.
    #[arg(long, default_value_t = 2)]
    seconds: u64,
    /// Leave out the figure that needs a debug build.
    #[arg(long)]
    no_retest: bool,
    /// Only put the fake under load, for a profiler to watch.
    #[arg(long)]
    only_applies: bool,
    /// Only measure how `check` and a long scenario grow.
    #[arg(long)]
    only_growth: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    #[expect(deprecated, reason = "the one TLS back end that we build")]
    rustls::crypto::ring::default_provider().install_default().map_err(|_| "a TLS back end is already installed")?;
    let (reapply, duration) = (&arguments.reapply, Duration::from_secs(arguments.seconds));
    if arguments.only_applies {
        let fake = Fake::start(reapply)?;
        println!("{:.0} applies a second", load::applies_per_second(&fake.endpoint, duration)?);
        return Ok(());
    }
    if arguments.only_growth {
        return check::print_growth(reapply);
    }
    // First, while the process has no freed memory to reuse.
    let growth = in_process::growth()?;

    let real_start = median(2, || Ok(Real::start()?.ready_after.as_secs_f64()))?;
    let fake_start = median(21, || Ok(Fake::start(reapply)?.ready_after.as_secs_f64()))?;
    let further = median(1001, in_process::start_and_write)?;
    let catalogue = median(5, || seconds(Command::new(reapply).arg("run"), 0))?;
    let (real, fake, echo) = (Real::start()?, Fake::start(reapply)?, echo::start()?);
    std::thread::sleep(Duration::from_secs(3));
    let (real_memory, fake_memory) = (real.resident_megabytes()?, fake.resident_megabytes()?);
    let endpoints = [&real.endpoint, &fake.endpoint, &echo];
    let [real_rate, fake_rate, echo_rate] = medians(9, |turn| load::applies_per_second(endpoints[turn], duration))?;
    drop(real);

    println!("| figure | real | fake | ratio |\n|---|---|---|---|");
    println!(
        "| `serve`, from exec to ready | {real_start:.2} s | {:.1} ms | {:.0} times sooner |",
        fake_start * 1e3,
        real_start / fake_start
    );
    println!(
        "| idle memory | {real_memory:.0} MB | {fake_memory:.1} MB | {:.0} times less |",
        real_memory / fake_memory
    );
    println!(
        "| server-side applies a second | {real_rate:.0} | {fake_rate:.0} | {:.1} times more; {:.0}% of a bare axum echo's {echo_rate:.0} |",
        fake_rate / real_rate,
        100.0 * fake_rate / echo_rate
    );
    println!(
        "| a further in-process server, with its first write | | {:.0} µs | 1/{:.0} of a real start |",
        further * 1e6,
        real_start / further
    );
    println!(
        "| the whole catalogue on the built-in tools | | {catalogue:.2} s | {:.2} of a real start |",
        catalogue / real_start
    );
    if let Some(public) = std::env::var_os("PUBLIC_MANIFESTS") {
        for (name, folder) in [("Argo CD", "argocd-3.2-3.3"), ("kube-prometheus", "kube-prometheus-0.14-0.15")] {
            let [real, fake] = check::upgrade(reapply, &Path::new(&public).join("upgrades").join(folder))?;
            println!("| `check` of the {name} upgrade | {real:.1} s | {fake:.2} s | {:.0} times sooner |", real / fake);
        }
    }
    if !arguments.no_retest {
        println!("| `cargo test` of the catalogue after touching one scenario | | {:.1} s | |", retest()?);
    }

    println!("\n| size | small | ten times larger | ratio |\n|---|---|---|---|");
    for (figure, unit, [small, large]) in growth.into_iter().chain(in_process::list_merges()?) {
        println!("| {figure} | {small:.1} {unit} | {large:.1} {unit} | {:.1} |", large / small);
    }
    check::print_growth(reapply)
}

/// The middle of `runs` measurements, or the lower of the two there.
fn median(runs: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    medians(runs, |_| measure()).map(|[median]| median)
}

/// The medians of `N` things that take turns, so that a slow spell of the machine falls on all alike.
fn medians<const N: usize>(runs: usize, mut measure: impl FnMut(usize) -> Result<f64>) -> Result<[f64; N]> {
    let mut measured = [const { Vec::new() }; N];
    for turn in (0..N).cycle().take(N * runs) {
        measured[turn].push(measure(turn)?);
    }
    Ok(measured.map(|mut all| {
        all.sort_by(f64::total_cmp);
        all[(runs - 1) / 2]
    }))
}

fn seconds(command: &mut Command, expected: i32) -> Result<f64> {
    let started = Instant::now();
    let Output { status, stderr, .. } = command.stdout(Stdio::null()).output()?;
    if status.code() != Some(expected) {
        return Err(format!("{command:?} ended with {status}: {}", String::from_utf8_lossy(&stderr)).into());
    }
    Ok(started.elapsed().as_secs_f64())
}

fn retest() -> Result<f64> {
    let test = || seconds(Command::new("cargo").args(["test", "--workspace", "--test", "catalogue"]), 0);
    test()?;
    let mut scenario = PathBuf::from("scenarios/catalogue");
    while scenario.is_dir() {
        scenario = scenario.read_dir()?.next().ok_or("an empty folder in the catalogue")??.path();
    }
    std::fs::File::open(scenario)?.set_modified(SystemTime::now())?;
    test()
}
