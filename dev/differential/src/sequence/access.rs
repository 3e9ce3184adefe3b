//! Seeded sequences about roles, their bindings, and what users may then do.
//!
//! The real server visits bindings in no fixed order, which shows in its reasons. So a sequence stores at most one
//! binding of each kind, and only one role is ever missing.

use fastrand::Rng;
use reapply_model::value::{Value, json};

use super::{Plan, Planned};
use crate::exchange::{NAME, NAMESPACE, Patch, User};
use crate::{Answer, Request};

const RBAC: &str = "rbac.authorization.k8s.io";
const VERBS: [&str; 10] =
    ["get", "list", "create", "update", "patch", "delete", "deletecollection", "bind", "escalate", "*"];
/// A group, and a resource as a rule may name it.
const RESOURCES: [(&str, &str); 12] = [
    ("", "configmaps"),
    ("", "configmaps"),
    ("", "namespaces"),
    ("", "*"),
    ("apps", "deployments"),
    ("apps", "deployments/scale"),
    ("*", "*/scale"),
    ("*", "*"),
    (RBAC, "*"),
    (RBAC, "roles"),
    (RBAC, "clusterroles"),
    (RBAC, "rolebindings"),
];
const URLS: [&str; 5] = ["/custom", "/custom/*", "/custom/a", "/cus*", "*"];

/// Requests that no answer changes.
pub(crate) struct Attempts(std::vec::IntoIter<Request>);

impl Plan for Attempts {
    fn next(&mut self) -> Option<Planned> {
        self.0.next().map(|request| Planned { request, wanted: Value::Null, sound: false })
    }

    fn observe(&mut self, _: &Planned, _: &Answer) {}
}

impl Attempts {
    pub(crate) fn new(seed: u64) -> Self {
        let mut cast = Cast(Rng::with_seed(seed));
        let mut requests = Vec::new();
        for kind in ["Role", "ClusterRole"] {
            requests.extend(["a", "b"].map(|suffix| Request::new("POST", collection(kind), cast.role(kind, suffix))));
        }
        for _ in 0..2 {
            for kind in ["RoleBinding", "ClusterRoleBinding"] {
                requests.push(Request::new("DELETE", format!("{}/{NAME}-a", collection(kind)), Value::Null));
                requests.push(Request::new("POST", collection(kind), cast.binding(kind, "a")));
            }
            requests.extend((0..25).map(|_| cast.attempt()));
        }
        Self(requests.into_iter())
    }
}

fn collection(kind: &str) -> String {
    let scope = if kind.starts_with("Cluster") { String::new() } else { format!("/namespaces/{NAMESPACE}") };
    format!("/apis/{RBAC}/v1{scope}/{}s", kind.to_lowercase())
}

struct Cast(Rng);

impl Cast {
    fn one<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.0.usize(1..=most)).map(|_| make(self)).collect()
    }

    fn name(&mut self) -> String {
        format!("{NAME}-{}", self.one(&["a", "b"]))
    }

    fn user(&mut self) -> User {
        let name = if self.0.u8(..3) == 0 {
            format!("system:serviceaccount:{NAMESPACE}:{}", self.name())
        } else {
            self.name()
        };
        User { name, groups: if self.0.bool() { self.several(2, Self::name) } else { Vec::new() } }
    }

    fn role(&mut self, kind: &str, suffix: &str) -> Value {
        let rules = self.several(4, |cast| {
            let verbs = cast.several(5, |cast| cast.one(&VERBS));
            if kind == "ClusterRole" && cast.0.u8(..5) == 0 {
                return json!({"verbs": verbs, "nonResourceURLs": cast.several(2, |cast| cast.one(&URLS))});
            }
            let (groups, resources): (Vec<_>, Vec<_>) =
                cast.several(2, |cast| cast.one(&RESOURCES)).into_iter().unzip();
            let names = (cast.0.u8(..4) == 0).then(|| cast.several(2, Self::name));
            json!({"verbs": verbs, "apiGroups": groups, "resources": resources, "resourceNames": names})
        });
        json!({"apiVersion": format!("{RBAC}/v1"), "kind": kind, "metadata": {"name": format!("{NAME}-{suffix}")}, "rules": rules})
    }

    fn binding(&mut self, kind: &str, suffix: &str) -> Value {
        let role = match self.0.u8(..10) {
            0 => json!({"kind": "ClusterRole", "name": format!("{NAME}-gone")}),
            1..6 if kind == "RoleBinding" => json!({"kind": "Role", "name": self.name()}),
            _ => json!({"kind": "ClusterRole", "name": self.name()}),
        };
        let subjects = self.several(5, |cast| match cast.one(&["User", "Group", "ServiceAccount"]) {
            "ServiceAccount" => {
                let namespace = (kind != "RoleBinding" || cast.0.bool()).then_some(NAMESPACE);
                json!({"kind": "ServiceAccount", "name": cast.name(), "namespace": namespace})
            }
            other => json!({"kind": other, "name": cast.name()}),
        });
        json!({"metadata": {"name": format!("{NAME}-{suffix}")}, "roleRef": role, "subjects": subjects})
    }

    /// Something that a user tries.
    fn attempt(&mut self) -> Request {
        let request = match self.0.u8(..10) {
            0..2 => return self.review(),
            2..6 => self.grant(),
            _ => self.plain_request(),
        };
        Request { user: Some(self.user()), ..request }
    }

    fn review(&mut self) -> Request {
        let (user, verb, (group, resource)) = (self.user(), self.one(&VERBS), self.one(&RESOURCES));
        let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
        let mut spec = match self.0.u8(..4) {
            0 => json!({"nonResourceAttributes": {"verb": verb, "path": self.one(&URLS)}}),
            _ => json!({"resourceAttributes": {
                "verb": verb, "group": group, "resource": resource, "subresource": subresource,
                "namespace": self.one(&[NAMESPACE, NAMESPACE, "default", ""]), "name": self.0.bool().then(|| self.name()),
            }}),
        };
        let url = |prefix| format!("/apis/authorization.k8s.io/v1/{prefix}subjectaccessreviews");
        if self.0.bool() {
            return Request { user: Some(user), ..Request::new("POST", url("self"), json!({"spec": spec})) };
        }
        (spec["user"], spec["groups"]) = (user.name.into(), user.groups.into());
        Request::new("POST", url(""), json!({"spec": spec}))
    }

    /// A dry run, so that what the users may do stays as it is.
    fn grant(&mut self) -> Request {
        let kind = self.one(&["Role", "Role", "ClusterRole", "RoleBinding", "RoleBinding", "ClusterRoleBinding"]);
        if kind.ends_with("Binding") {
            return Request::new("POST", format!("{}?dryRun=All", collection(kind)), self.binding(kind, "new"));
        }
        let suffix = self.one(&["a", "b", "new"]);
        let (mut role, url) = (self.role(kind, suffix), format!("{}/{NAME}-{suffix}?dryRun=All", collection(kind)));
        if self.0.bool() {
            role["rules"] = json!([role["rules"][0]]);
        }
        match self.0.u8(..4) {
            0 => Request::new("POST", format!("{}?dryRun=All", collection(kind)), role),
            1 => Request::new("PUT", url, role),
            2 => Request::patch(Patch::Merge, url, json!({"metadata": {"finalizers": ["example.com/keep"]}})),
            _ => Request::patch(Patch::Merge, url, json!({"rules": role["rules"]})),
        }
    }

    fn plain_request(&mut self) -> Request {
        let (maps, name) = (format!("/api/v1/namespaces/{NAMESPACE}/configmaps"), self.name());
        let map = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}});
        let deployment = format!("/apis/apps/v1/namespaces/{NAMESPACE}/deployments/{name}");
        match self.0.u8(..9) {
            0 => Request::new("POST", maps, map),
            1 => Request::new("PUT", format!("{maps}/{name}"), map),
            2 => Request::patch(Patch::Apply, format!("{maps}/{name}?fieldManager=alice"), map),
            3 => Request::new("DELETE", format!("{maps}/{name}"), Value::Null),
            4 => Request::get(format!("{maps}?fieldSelector=metadata.name%3D{name}")),
            5 => Request::get(format!("/api/v1/configmaps?fieldSelector=metadata.name%3D{name}")),
            6 => Request::get(format!("{deployment}{}", self.one(&["", "/scale", "/status"]))),
            7 => Request::get(self.one(&["/custom", "/custom/a", "/customs"])),
            _ => Request::get(format!("{maps}/{name}")),
        }
    }
}
