//! FlowSchema. It is stored, and no request is ever queued.

use crate::kinds::fields::spelt_out;
use crate::kinds::prelude::*;
use crate::schema::Profile;

pub(in crate::kinds) const FLOW_SCHEMA: Kind = Kind {
    strategy: GENERATIONS,
    default: |schema, _| _ = schema.fill_zero("spec.matchingPrecedence", 1000),
    create: &[subdomain_metadata, schema, mandatory],
    update: &[subdomain_metadata, schema, mandatory],
    subresource: &[conditions],
    columns: &[
        NAME,
        column("PriorityLevel", Cell::Text("spec.priorityLevelConfiguration.name")),
        column("MatchingPrecedence", Cell::Number("spec.matchingPrecedence")),
        column("DistinguisherMethod", Cell::Or("spec.distinguisherMethod.type", NONE)),
        AGE,
        column("MissingPL", Cell::From(|it| it.condition("Dangling").map_or("?", |it| it.text("status")).to_owned())),
    ],
    ..Kind::PLAIN
};

fn schema(schema: &Check, _: &Write) {
    let (precedence, level) = (schema.at("spec.matchingPrecedence"), schema.at("spec.priorityLevelConfiguration.name"));
    precedence.invalid_if(precedence.number() <= 0, "must be a positive value");
    precedence.invalid_if(precedence.number() > 10000, "must not be greater than 10000");
    let usurps = precedence.number() == 1 && schema.text("metadata.name") != "exempt";
    precedence.invalid_if(usurps, "only the schema named 'exempt' may have matchingPrecedence 1");
    const METHODS: &[&str] = &["ByNamespace", "ByUser"];
    if let Some(method) = schema.present("spec.distinguisherMethod").filter(|it| !METHODS.contains(&it.text("type"))) {
        method.at("type").unsupported(go::shown(&method, "flowcontrol.v1.FlowDistinguisherMethod"), METHODS);
    }
    if level.require_as("must reference a priority level") {
        level.conforms(names::dns_subdomain);
    }
    for rule in schema.at("spec.rules").items() {
        rule.at("subjects").require_as("subjects must contain at least one value");
        rule.at("subjects").items().for_each(|entry| subject(&entry));
        if !rule.has("resourceRules") && !rule.has("nonResourceRules") {
            rule.required("at least one of resourceRules and nonResourceRules has to be non-empty");
        }
        rule.follow(&[
            ("resourceRules", &[Each(&[With(resource_rule)])]),
            ("nonResourceRules", &[Each(&[With(url_rule)])]),
        ]);
    }
}

fn subject(subject: &Check) {
    const KINDS: [(&str, &str); 3] = [("ServiceAccount", "serviceAccount"), ("User", "user"), ("Group", "group")];
    let Some((kind, field)) = KINDS.into_iter().find(|(kind, _)| subject["kind"] == *kind) else {
        return subject.at("kind").one_of(&["Group", "ServiceAccount", "User"]);
    };
    let (member, missing) = (subject.at(field), format!("{field} is required when subject kind is '{kind}'"));
    member.obey(&[Present(&missing), Fields(&[("name", &[Required])])]);
    if member.is_set() && kind == "ServiceAccount" {
        if member["name"] != "*" {
            member.at("name").obey(&[IfGiven, Text(names::dns_subdomain)]);
        }
        member
            .at("namespace")
            .obey(&[RequiredAs("must specify namespace for service account"), Text(names::dns_label)]);
    }
    for (kind, other) in KINDS.into_iter().filter(|(_, other)| *other != field) {
        subject.forbid(other, &format!("{other} is forbidden when subject kind is not '{kind}'"));
    }
}

fn verbs(list: &Check) {
    const VERBS: &[&str] =
        &["create", "delete", "deletecollection", "get", "list", "patch", "proxy", "update", "watch"];
    list.require_as("verbs must contain at least one value");
    if spelt_out(list, "verbs") && list.texts("").any(|verb| !VERBS.contains(&verb)) {
        list.unsupported(list.value.clone(), VERBS);
    }
}

fn resource_rule(rule: &Check) {
    verbs(&rule.at("verbs"));
    for (list, noun) in [(rule.at("apiGroups"), "api group"), (rule.at("resources"), "resource")] {
        list.require_as(&format!("resource rules must supply at least one {noun}"));
        spelt_out(&list, &format!("{noun}s"));
    }
    let namespaces = rule.at("namespaces");
    if !rule.flag("clusterScope") {
        namespaces.require_as("resource rules that are not cluster scoped must supply at least one namespace");
    }
    let is_spelt_out = spelt_out(&namespaces, "namespaces");
    for name in namespaces.items().filter(|_| is_spelt_out) {
        for complaint in names::dns_label(name.str(), name.release()) {
            name.invalid(format!("each member of this list must be '*' or a DNS-1123 label; {complaint}"));
        }
    }
}

fn url_rule(rule: &Check) {
    verbs(&rule.at("verbs"));
    let urls = rule.at("nonResourceURLs");
    urls.require_as("nonResourceURLs must contain at least one value");
    let is_spelt_out = spelt_out(&urls, "non-resource URLs");
    for url in urls.items().filter(|_| is_spelt_out) {
        let text = url.str();
        let faults = [
            (text.is_empty(), "must not be empty"),
            (!text.starts_with('/'), "must start with slash"),
            (text.contains(' '), "must not contain white-space"),
            (text.contains("//"), "must not contain double slash"),
            (text.strip_suffix("/*").unwrap_or(text).contains('*'), "wildcard can only do suffix matching"),
        ];
        faults.iter().find(|(found, _)| *found).inspect(|(_, why)| url.invalid(*why));
    }
}

/// The server cannot do without `catch-all` and `exempt`. Only the shares of an exempt level may change.
pub(super) fn mandatory(object: &Check, write: &Write) {
    let (name, resource, spec) = (object.text("metadata.name"), write.api.resource, object.at("spec"));
    if !matches!(name, "catch-all" | "exempt") {
        return;
    }
    let initial = Profile::nearest(object.release()).initial_objects(&resource.group, &resource.plural);
    let mut fixed =
        initial.iter().find(|it| it["metadata"]["name"] == name).map(|it| it["spec"].clone()).unwrap_or_default();
    if resource.version == "v1" && *fixed.copy_from(&spec, "exempt") != *spec {
        let shown = go::shown(&spec, &format!("flowcontrol.v1.{}Spec", resource.kind));
        spec.invalid_as(shown, format!("spec of '{name}' must equal the fixed value"));
    }
}

pub(super) fn conditions(object: &Check, _: &Write) {
    let mut seen = HashSet::new();
    for condition in object.at("status.conditions").items() {
        condition.at("type").distinct(&mut seen);
        condition.at("type").require_as("must not be empty");
    }
}
