//! ValidatingAdmissionPolicy and its binding.

use super::{matching, policy_expressions};
use crate::kinds::fields::conditions;
use crate::kinds::kind::SPEC_AND_METADATA;
use crate::kinds::prelude::*;
use crate::kinds::validators::lenient_metadata;
use crate::schema::group_version;

const STRATEGY: Strategy = Strategy { unconditional_update: false, status_keeps: SPEC_AND_METADATA, ..GENERATIONS };

pub(in crate::kinds) const POLICY: Kind = Kind {
    strategy: STRATEGY,
    default: |policy, _| _ = policy.fill("spec.failurePolicy", "Fail").each("spec.matchConstraints", default_matching),
    create: &[lenient_metadata, policy],
    update: &[lenient_metadata, policy],
    subresource: &[|policy, _| conditions(&policy.at("status.conditions"))],
    columns: &[
        NAME,
        column("Validations", Cell::Count("spec.validations")).of("integer"),
        column("ParamKind", Cell::From(parameter_kind)),
        AGE,
    ],
    ..Kind::PLAIN
};

pub(in crate::kinds) const BINDING: Kind = Kind {
    strategy: STRATEGY,
    default: |binding, _| _ = binding.each("spec.matchResources", default_matching),
    create: &[lenient_metadata, binding],
    update: &[lenient_metadata, binding],
    columns: &[
        NAME,
        column("PolicyName", Cell::Text("spec.policyName")),
        column("ParamRef", Cell::From(parameter)),
        AGE,
    ],
    ..Kind::PLAIN
};

fn default_matching(matching: &mut Value) {
    matching.fill("matchPolicy", "Equivalent").fill("namespaceSelector", json!({})).fill("objectSelector", json!({}));
    for rules in ["resourceRules[]", "excludeResourceRules[]"] {
        matching.each(rules, |rule| _ = rule.fill("scope", "*"));
    }
}

fn matched_resources(matched: &Check) {
    matched.at("matchPolicy").one_of(&["Equivalent", "Exact"]);
    selector::validate(&matched.at("namespaceSelector"));
    let name = matched.release().pick(Feature::ObjectSelectorInErrors, "objectSelector", "labelSelector");
    selector::validate(&matched.at_as("objectSelector", name));
    for rules in ["resourceRules", "excludeResourceRules"] {
        for rule in matched.at(rules).items() {
            let mut seen = HashSet::new();
            for name in rule.at("resourceNames").items() {
                name.conforms(names::path_segment);
                name.distinct(&mut seen);
            }
            matching::rule(&rule);
        }
    }
}

fn param_kind(kind: &Check) {
    let (api_version, name, release) = (kind.at("apiVersion"), kind.at("kind"), kind.release());
    let report = |field: &Check, text: &str, prefix: &str, complaints: Vec<String>| {
        if !complaints.is_empty() {
            field.invalid_as(text, format!("{prefix}{}", complaints.join(",")));
        }
    };
    match group_version(api_version.str()) {
        _ if !api_version.require() => {}
        (_, version) if version.contains('/') => {
            api_version.invalid(format!("unexpected GroupVersion string: {}", api_version.str()));
        }
        (group, version) => {
            if !group.is_empty() {
                report(&api_version, group, "", names::dns_subdomain(group, release));
            }
            match version {
                "" => api_version.invalid("version must be specified"),
                _ => report(&api_version, version, "", names::dns_1035_label(version, release)),
            }
        }
    }
    if name.require() {
        let complaints = names::dns_1035_label(&name.str().to_lowercase(), release);
        report(&name, name.str(), "may have mixed case, but should otherwise match: ", complaints);
    }
}

fn policy(policy: &Check, _: &Write) {
    let spec = policy.at("spec");
    spec.at("failurePolicy").one_of(&["Fail", "Ignore"]);
    spec.present("paramKind").inspect(param_kind);
    if spec.at("matchConstraints").require() {
        matched_resources(&spec.at("matchConstraints"));
        spec.at("matchConstraints.resourceRules").require();
    }
    matching::conditions(&spec.at("matchConditions"), spec.has("paramKind"));
    policy_expressions::validate(&spec, policy.text("metadata.name"));
}

fn binding(binding: &Check, _: &Write) {
    let (spec, actions) = (binding.at("spec"), binding.at("spec.validationActions"));
    spec.at("policyName").obey(&[Required, Text(names::dns_subdomain)]);
    if let Some(parameter) = spec.present("paramRef") {
        let (name, labels) = (parameter.at("name"), parameter.at("selector"));
        name.conforms(names::path_segment);
        name.forbid_if(name.is_set() && labels.is_set(), "name and selector are mutually exclusive");
        selector::validate(&labels);
        labels.forbid_if(name.is_set() && labels.is_set(), "name and selector are mutually exclusive");
        if !name.is_set() && !labels.is_set() {
            parameter.required("one of name or selector must be specified");
        }
        parameter.at("parameterNotFoundAction").obey(&[Required, OneOf(&["Deny", "Allow"])]);
    }
    let name = spec.release().pick(Feature::MatchResourcesInErrors, "matchResources", "matchResouces");
    spec.at_as("matchResources", name).obey(&[IfSet, With(matched_resources)]);
    let mut seen = HashSet::new();
    for action in actions.items() {
        action.one_of(&["Audit", "Deny", "Warn"]);
        action.distinct(&mut seen);
    }
    actions.invalid_if(
        seen.contains("Deny") && seen.contains("Warn"),
        "must not contain both Deny and Warn (repeating the same validation failure information in the API response \
         and headers serves no purpose)",
    );
    actions.require_as("at least one validation action is required");
}

fn parameter_kind(policy: &Value) -> String {
    let kind = policy["spec"].get("paramKind");
    kind.map_or("<unset>".to_owned(), |kind| format!("{}/{}", kind.text("apiVersion"), kind.text("kind")))
}

fn parameter(binding: &Value) -> String {
    let parameter = binding.at("spec.paramRef");
    match (parameter["name"].as_str(), parameter.get("selector")) {
        (Some(name), _) => format!("{}/{name}", parameter["namespace"].as_str().unwrap_or("*")),
        (None, Some(labels)) => selector::Selector::of(labels).to_string(),
        (None, None) => "<unset>".to_owned(),
    }
}
