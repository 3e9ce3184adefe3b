//! Figures of the library, with no socket.

use std::time::Instant;

use fake_apiserver::Server;
use serde_json::{Value, json};

use crate::load::{DEPLOYMENTS, deployment};
use crate::servers::resident_megabytes;
use crate::{Result, median};

/// A figure's name, its unit, and its value at a size and at ten times that.
pub type Scaling = (&'static str, &'static str, [f64; 2]);

const APPLY: &str = "application/apply-patch+yaml";

/// Patches a Deployment, and returns the seconds that it took.
fn patch(server: &Server, name: &str, media_type: &str, body: String) -> Result<f64> {
    let request = http::Request::patch(format!("{DEPLOYMENTS}/{name}?fieldManager=bench"))
        .header("content-type", media_type)
        .body(body)?;
    let started = Instant::now();
    let response = server.request(request);
    if !response.status().is_success() {
        return Err(String::from_utf8_lossy(&response.into_body().into_bytes()).into());
    }
    Ok(started.elapsed().as_secs_f64())
}

pub fn start_and_write() -> Result<f64> {
    let started = Instant::now();
    patch(&Server::builder().start()?, "web", APPLY, deployment("web", 0))?;
    Ok(started.elapsed().as_secs_f64())
}

pub fn growth() -> Result<[Scaling; 2]> {
    let (server, empty) = (Server::builder().start()?, resident_megabytes("self")?);
    let (mut write, mut memory, mut stored) = ([0.0; 2], [0.0; 2], 0);
    for (index, size) in [10_000, 100_000].into_iter().enumerate() {
        let mut create = || {
            stored += 1;
            let name = format!("web-{stored}");
            patch(&server, &name, APPLY, deployment(&name, 0))
        };
        for _ in [0, 10_000][index]..size - 1000 {
            create()?;
        }
        write[index] = median(1000, create)? * 1e6;
        memory[index] = resident_megabytes("self")? - empty;
    }
    Ok([("one write, among 10,000 and 100,000 Deployments", "µs", write), ("the memory that they take", "MB", memory)])
}

pub fn list_merges() -> Result<[Scaling; 2]> {
    let both = |media_type| {
        Ok::<_, Box<dyn std::error::Error + Send + Sync>>([merge(1_000, media_type)?, merge(10_000, media_type)?])
    };
    Ok([
        ("a server-side apply to 1,000 and 10,000 keyed items", "ms", both(APPLY)?),
        ("a strategic patch to them", "ms", both("application/strategic-merge-patch+json")?),
    ])
}

/// Milliseconds to change every one of `items` environment variables.
fn merge(items: usize, media_type: &str) -> Result<f64> {
    let server = Server::builder().start()?;
    let mut manifest: Value = serde_json::from_str(&deployment("web", 0))?;
    let mut edition = 0;
    let mut next = || {
        edition += 1;
        let env = (0..items).map(|item| json!({"name": format!("V{item}"), "value": edition.to_string()}));
        manifest["spec"]["template"]["spec"]["containers"][0]["env"] = env.collect();
        manifest.to_string()
    };
    patch(&server, "web", APPLY, next())?;
    Ok(median(9, || patch(&server, "web", media_type, next()))? * 1e3)
}
