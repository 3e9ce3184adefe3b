//! Server-side applies of a changing Deployment, over several TLS connections.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::task::JoinSet;

use crate::Result;
use crate::servers::Endpoint;

const CONNECTIONS: u64 = 8;
const NAMES: u64 = 200;

pub const DEPLOYMENTS: &str = "/apis/apps/v1/namespaces/default/deployments";

/// JSON, as kubectl and client-go send it.
pub fn deployment(name: &str, round: u64) -> String {
    format!(
        r#"{{"apiVersion":"apps/v1","kind":"Deployment","metadata":{{"name":"{name}","labels":{{"app":"{name}"}}}},
"spec":{{"replicas":2,"selector":{{"matchLabels":{{"app":"{name}"}}}},"template":{{"metadata":{{"labels":{{"app":"{name}"}}}},
"spec":{{"containers":[{{"name":"web","image":"example.com/web:{round}","ports":[{{"containerPort":8080}}],
"env":[{{"name":"MODE","value":"fast"}},{{"name":"ROUND","value":"{round}"}}],
"resources":{{"requests":{{"cpu":"100m","memory":"64Mi"}}}}}}]}}}}}}}}"#
    )
}

/// Every apply changes its object, and must succeed.
pub fn applies_per_second(endpoint: &Endpoint, duration: Duration) -> Result<f64> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let started = Instant::now();
        let connections: JoinSet<_> =
            (0..CONNECTIONS).map(|index| apply_until(endpoint.clone(), index, started + duration)).collect();
        let applies = connections.join_all().await.into_iter().sum::<Result<u64>>()?;
        Ok(applies as f64 / started.elapsed().as_secs_f64())
    })
}

async fn apply_until(Endpoint { url, token }: Endpoint, connection: u64, end: Instant) -> Result<u64> {
    static ROUND: AtomicU64 = AtomicU64::new(0);
    let client = reqwest::Client::builder().no_proxy().http1_only().tls_danger_accept_invalid_certs(true).build()?;
    let mut applies = 0;
    while Instant::now() < end {
        let name = format!("web-{}", (connection + applies * CONNECTIONS) % NAMES);
        let request = client.patch(format!("{url}{DEPLOYMENTS}/{name}?fieldManager=bench")).bearer_auth(&token);
        let body = deployment(&name, ROUND.fetch_add(1, Ordering::Relaxed));
        let response = request.header("content-type", "application/apply-patch+yaml").body(body).send().await?;
        response.error_for_status()?.bytes().await?;
        applies += 1;
    }
    Ok(applies)
}
