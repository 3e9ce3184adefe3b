//! Figures of the library, with no socket.

use std::time::Instant;

use fake_apiserver::Server;
use serde_json::{Value, json};

use crate::load::{DEPLOYMENTS, deployment};
use crate::servers::resident_megabytes;
use crate::{Result, medians};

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
    patch(&Server::start(), "web", APPLY, deployment("web", 0))?;
    Ok(started.elapsed().as_secs_f64())
}

pub fn growth() -> Result<[Scaling; 2]> {
    let create = |server: &Server, number: usize| {
        let name = format!("web-{number}");
        patch(server, &name, APPLY, deployment(&name, 0))
    };
    let filled = |size: usize| -> Result<(Server, f64)> {
        let (server, empty) = (Server::start(), resident_megabytes("self")?);
        (0..size).try_for_each(|number| create(&server, number).map(drop))?;
        Ok((server, resident_megabytes("self")? - empty))
    };
    let (servers, mut number) = ([filled(10_000)?, filled(100_000)?], 100_000);
    let write = medians(1000, |turn| {
        number += 1;
        Ok(create(&servers[turn].0, number)? * 1e6)
    })?;
    let memory = servers.map(|(_, megabytes)| megabytes);
    Ok([("one write, among 10,000 and 100,000 Deployments", "µs", write), ("the memory that they take", "MB", memory)])
}

pub fn list_merges() -> Result<[Scaling; 2]> {
    Ok([
        ("a server-side apply to 1,000 and 10,000 keyed items", "ms", merges(APPLY)?),
        ("a strategic patch to them", "ms", merges("application/strategic-merge-patch+json")?),
    ])
}

/// Milliseconds to change every one of 1,000 environment variables, and of 10,000.
fn merges(media_type: &str) -> Result<[f64; 2]> {
    let server = Server::start();
    let mut round = 0;
    let mut change = |turn: usize, media_type| {
        let (name, items) = [("small", 1_000), ("large", 10_000)][turn];
        let mut manifest: Value = serde_json::from_str(&deployment(name, 0))?;
        round += 1;
        let env = (0..items).map(|item| json!({"name": format!("V{item}"), "value": round.to_string()}));
        manifest["spec"]["template"]["spec"]["containers"][0]["env"] = env.collect();
        Ok(patch(&server, name, media_type, manifest.to_string())? * 1e3)
    };
    medians::<2>(1, |turn| change(turn, APPLY))?;
    medians(15, |turn| change(turn, media_type))
}
