//! Helm's hooks: what their annotations mean, and ending them in the place of a cluster's controllers.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use reapply_model::Edit;
use reapply_model::value::{Value, json};

use crate::client::{ApiError, Client, Endpoint, PatchType};

const PAUSE: Duration = Duration::from_millis(25);

/// The annotations of an object that is a hook.
#[derive(Clone, Copy)]
pub(crate) struct Hook<'a>(&'a Value);

impl<'a> Hook<'a> {
    pub fn of(object: &'a Value) -> Option<Self> {
        let annotations = &object["metadata"]["annotations"];
        annotations["helm.sh/hook"].is_string().then_some(Self(annotations))
    }

    fn lists(self, annotation: &str, words: &[&str]) -> bool {
        let mut all = self.0[annotation].as_str().unwrap_or_default().split(',');
        all.any(|given| words.iter().any(|word| given.trim().eq_ignore_ascii_case(word)))
    }

    pub fn runs_on_install(self) -> bool {
        self.lists("helm.sh/hook", &["pre-install", "post-install"])
    }

    pub fn runs_on_upgrade(self) -> bool {
        self.lists("helm.sh/hook", &["pre-upgrade", "post-upgrade"])
    }

    /// Whether only `helm test` makes it.
    pub fn is_test(self) -> bool {
        self.lists("helm.sh/hook", &["test", "test-success", "test-failure"])
            && !self.runs_on_install()
            && !self.runs_on_upgrade()
    }

    /// Whether Helm deletes the last copy before it makes the next, which is the default.
    pub fn is_deleted_first(self) -> bool {
        let policy = "helm.sh/hook-delete-policy";
        self.0[policy].is_null() || self.lists(policy, &["before-hook-creation"])
    }

    /// Whether its object is there after an install or an upgrade that ran it.
    pub fn stays(self) -> bool {
        (self.runs_on_install() || self.runs_on_upgrade())
            && !self.lists("helm.sh/hook-delete-policy", &["hook-succeeded"])
    }
}

/// Does `work`. Meanwhile each hook that Helm would wait for comes to a good end.
pub(super) fn attended<T>(client: &Client, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                // What fails here shows as Helm's own timeout.
                let _ = attend(&client.fresh());
            }
        });
        work()
    })
}

fn attend(client: &Client) -> Result<(), ApiError> {
    let hooks = |api_version: &str, plural: &str| -> Result<Vec<(String, Value)>, ApiError> {
        let all = client.list(&Endpoint::new(api_version, plural, None, "").collection, &[])?;
        let with_path = |object: Value| {
            let namespace = object["metadata"]["namespace"].as_str();
            (Endpoint::new(api_version, plural, namespace, object.text("metadata.name")).path, object)
        };
        Ok(all.into_iter().filter(|object| Hook::of(object).is_some()).map(with_path).collect())
    };
    let patch = |path: &str, body: Value| {
        client.patch(path, &[("fieldManager", "kube-controller-manager")], PatchType::Merge, &body).map(drop)
    };
    for (path, job) in hooks("batch/v1", "jobs")?.iter().filter(|(_, job)| !job.has("status.completionTime")) {
        let now = job.at("metadata.creationTimestamp");
        let conditions = ["SuccessCriteriaMet", "Complete"].map(|kind| json!({"type": kind, "status": "True"}));
        let status = json!({"startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions});
        patch(&format!("{path}/status"), json!({"status": status}))?;
    }
    for (path, _) in hooks("v1", "pods")?.iter().filter(|(_, pod)| pod.text("status.phase") != "Succeeded") {
        patch(&format!("{path}/status"), json!({"status": {"phase": "Succeeded"}}))?;
    }
    // Helm waits until the earlier copy of a hook is gone.
    for plural in ["persistentvolumeclaims", "persistentvolumes", "namespaces"] {
        for (path, mut object) in
            hooks("v1", plural)?.into_iter().filter(|(_, it)| it.has("metadata.deletionTimestamp"))
        {
            match object.remove_at("spec.finalizers") {
                Some(_) => drop(client.replace(&format!("{path}/finalize"), &[], &object)?),
                None => patch(&path, json!({"metadata": {"finalizers": null}}))?,
            }
        }
    }
    Ok(())
}
