//! What may not be stored on a real server, because it would dial out or change what other runs see.

use reapply_model::Edit;
use reapply_model::value::json;

use crate::exchange::{NAME, NAMESPACE};
use crate::{Error, Request};

const DRY_RUN_ONLY: [&str; 9] = [
    "mutatingwebhookconfigurations",
    "validatingwebhookconfigurations",
    "validatingadmissionpolicies",
    "validatingadmissionpolicybindings",
    "flowschemas",
    "prioritylevelconfigurations",
    "servicecidrs",
    "ipaddresses",
    "nodes",
];

pub(crate) fn needs_dry_run(request: &Request) -> bool {
    let text = request.text();
    let makes_default = text.contains("is-default-class")
        || text.contains(r#""globalDefault":true"#)
        || text.contains(r#"/globalDefault","value":true"#);
    request.is_write() && (DRY_RUN_ONLY.contains(&request.plural()) && !is_confined(request) || makes_default)
}

/// Whether it creates a policy that sees only the sequence's namespace, or a binding of the sequence's own policy.
fn is_confined(request: &Request) -> bool {
    let (spec, here) = (&request.body["spec"], json!({"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}}));
    let mut rules = spec.list("matchConstraints.resourceRules").iter();
    match (request.method.as_str(), request.plural()) {
        ("POST", "validatingadmissionpolicies") => {
            spec["matchConstraints"]["namespaceSelector"] == here && rules.all(|rule| rule["scope"] == "Namespaced")
        }
        ("POST", "validatingadmissionpolicybindings") => spec["policyName"] == NAME,
        _ => false,
    }
}

pub(super) fn check(request: &Request) -> Result<(), Error> {
    let converts = request.is_about_definition() && request.text().contains(r#""Webhook""#);
    let cause = match request.plural() {
        _ if !request.url.starts_with('/') => "a URL starts with a slash",
        "apiservices" if request.is_write() => "an APIService is never sent to a real server",
        _ if converts => "a conversion webhook is never sent to a real server",
        _ if needs_dry_run(request) && !request.is_dry_run() => "a real server gets this with dryRun=All only",
        _ => return Ok(()),
    };
    Err(Error::Unusable(format!("{} {}: {cause}", request.method, request.url)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_dial_out_or_affect_others_is_refused() {
        let allowed = |url: &str, body| check(&Request::new("POST", url, body)).is_ok();
        let hooks = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
        assert!(!allowed(hooks, json!({})));
        assert!(allowed(&format!("{hooks}?dryRun=All"), json!({})));
        assert!(!allowed("/apis/apiregistration.k8s.io/v1/apiservices?dryRun=All", json!({})));
        let policy = |scope| {
            let here = json!({"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}});
            json!({"spec": {"matchConstraints": {"namespaceSelector": here, "resourceRules": [{"scope": scope}]}}})
        };
        let policies = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies";
        assert_eq!(
            [policy("Namespaced"), policy("*"), json!({})].map(|it| allowed(policies, it)),
            [true, false, false]
        );
        let converting = json!({"spec": {"conversion": {"strategy": "Webhook"}}});
        assert!(!allowed("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", converting));
        assert!(!allowed("/apis/scheduling.k8s.io/v1/priorityclasses", json!({"globalDefault": true})));
        assert!(allowed("/apis/scheduling.k8s.io/v1/priorityclasses", json!({"globalDefault": false})));
    }
}
