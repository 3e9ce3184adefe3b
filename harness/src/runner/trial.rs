//! Trying a tool file on a trivial object, so that one mistake in it is told once and not blamed on the tool.

use fake_apiserver::Server;
use reapply_model::schema::Profile;

use crate::input::{Location, Manifests};
use crate::report::transcript;
use crate::stage::{Cluster, Stage, Stop};
use crate::tool::Tool;

const TRIVIAL: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: trial\ndata:\n  key: value\n";

/// What went wrong in a trial.
pub(crate) enum Diagnosis {
    /// Verdicts would be about the file, and not about the tool.
    Unusable(String),
    /// It may be the file, or a tool that is at fault.
    Doubtful(String),
}

/// Has `tool` apply one ConfigMap twice, on a fake of its own.
pub(crate) fn try_out(tool: &dyn Tool, profile: &'static Profile) -> Option<Diagnosis> {
    let cause = match apply_twice(tool, profile) {
        Ok(diagnosis) => return diagnosis,
        Err(Stop::Broken(cause) | Stop::CannotRun(cause)) => cause,
        Err(_) => return None,
    };
    Some(Diagnosis::Unusable(format!("`apply` of a plain ConfigMap gave no result: {}", transcript::excerpt(&cause))))
}

fn apply_twice(tool: &dyn Tool, profile: &'static Profile) -> Result<Option<Diagnosis>, Stop> {
    let manifests = Manifests::parse("trial.yaml", TRIVIAL.as_bytes(), &Location::file("the trial"))?;
    let mut stage = Stage::new(Cluster::fake(Server::builder(), profile, &[])?);
    let first = stage.apply(tool, &manifests, "main")?;
    if let Some(error) = &first.outcome.error {
        let error = transcript::excerpt(error);
        return Ok(Some(Diagnosis::Unusable(format!("`apply` fails on a plain ConfigMap: {error}"))));
    }
    if first.objects.iter().all(|object| object.after.is_none()) {
        let hint = "does it get {dir} or {file}, and use KUBECONFIG?";
        return Ok(Some(Diagnosis::Doubtful(format!(
            "`apply` of a plain ConfigMap succeeds and creates none; {hint}"
        ))));
    }
    if first.outcome.claims.is_none() {
        return Ok(None);
    }
    let again = stage.apply(tool, &manifests, "main")?.outcome;
    let is_unread = again.error.is_none() && again.claims.as_ref().is_some_and(Vec::is_empty);
    Ok(is_unread.then(|| {
        let printed = transcript::output(&again);
        Diagnosis::Unusable(format!("no pattern of `outcomes` matches a second apply of a plain ConfigMap:\n{printed}"))
    }))
}
