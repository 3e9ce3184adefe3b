//! Waits until a real server's authorizer has seen a write to a role or a binding.

use std::thread::sleep;
use std::time::Duration;

use reapply_model::value::{Value, json};

use super::client::Client;
use super::unique;
use crate::{Error, Request};

/// The authorizer learns of each kind in order, so once it knows a later role and binding, it knows what came before.
pub(super) fn catch_up(client: &Client, namespace: &str) -> Result<(), Error> {
    let name = unique("probe-00000000");
    let role =
        json!({"metadata": {"name": name}, "rules": [{"verbs": ["probe"], "apiGroups": [""], "resources": ["*"]}]});
    let mut made = Vec::new();
    for (scope, kind, user) in
        [(format!("/namespaces/{namespace}"), "Role", "near"), (String::new(), "ClusterRole", "far")]
    {
        let (roles, user) =
            (format!("/apis/rbac.authorization.k8s.io/v1{scope}/{}", kind.to_lowercase()), format!("{name}-{user}"));
        let subjects = [json!({"kind": "User", "name": user})];
        let binding =
            json!({"metadata": {"name": name}, "roleRef": {"kind": kind, "name": name}, "subjects": subjects});
        for (url, body) in [(format!("{roles}s"), role.clone()), (format!("{roles}bindings"), binding)] {
            made.push(format!("{url}/{name}"));
            client.send(&Request::new("POST", url, body))?;
        }
        let spec =
            json!({"user": user, "resourceAttributes": {"verb": "probe", "resource": "pods", "namespace": namespace}});
        await_allowed(client, json!({"spec": spec}))?;
    }
    made.into_iter().try_for_each(|path| client.send(&Request::new("DELETE", path, Value::Null)).map(drop))
}

fn await_allowed(client: &Client, review: Value) -> Result<(), Error> {
    let request = Request::new("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review);
    for _ in 0..3000 {
        if client.send(&request)?.body["status"]["allowed"] == true {
            return Ok(());
        }
        sleep(Duration::from_millis(10));
    }
    Err(Error::Unusable("the real server's authorizer never saw a new role".to_owned()))
}
