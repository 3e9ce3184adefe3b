//! FlowSchema and PriorityLevelConfiguration. They are stored, and no request is ever queued.

use serde_json::Value;

use crate::kinds::kind::GENERATIONS;
use crate::kinds::print::{AGE, Cell, NAME, NONE, column, condition};
use crate::kinds::validators::subdomain_metadata;
use crate::kinds::{Api, Kind, Write};
use crate::rules::{Check, Edit, names};

pub(in crate::kinds) const FLOW_SCHEMA: Kind = Kind {
    strategy: GENERATIONS,
    default: |schema, _| _ = schema.fill_zero("spec.matchingPrecedence", 1000),
    create: &[subdomain_metadata, schema],
    update: &[subdomain_metadata, schema],
    subresource: &[],
    columns: &[
        NAME,
        column("PriorityLevel", Cell::Text("spec.priorityLevelConfiguration.name")),
        column("MatchingPrecedence", Cell::Number("spec.matchingPrecedence")),
        column("DistinguisherMethod", Cell::Or("spec.distinguisherMethod.type", NONE)),
        AGE,
        column("MissingPL", Cell::From(|it| condition(it, "Dangling").map_or("?", |it| it.text("status")).to_owned())),
    ],
    ..Kind::PLAIN
};

pub(in crate::kinds) const PRIORITY_LEVEL: Kind = Kind {
    strategy: GENERATIONS,
    default: default_level,
    create: &[subdomain_metadata, level],
    update: &[subdomain_metadata, level],
    subresource: &[],
    columns: &[
        NAME,
        column("Type", Cell::Text("spec.type")),
        column("NominalConcurrencyShares", Cell::Or("spec.limited.nominalConcurrencyShares", NONE)),
        column("Queues", Cell::Or("spec.limited.limitResponse.queuing.queues", NONE)),
        column("HandSize", Cell::Or("spec.limited.limitResponse.queuing.handSize", NONE)),
        column("QueueLengthLimit", Cell::Or("spec.limited.limitResponse.queuing.queueLengthLimit", NONE)),
        AGE,
    ],
    ..Kind::PLAIN
};

fn default_level(level: &mut Value, api: Api) {
    level.each("spec.exempt", |exempt| _ = exempt.fill("nominalConcurrencyShares", 0).fill("lendablePercent", 0));
    level.each("spec.limited", |limited| match api.resource.version.as_str() {
        "v1" => _ = limited.fill("nominalConcurrencyShares", 30).fill("lendablePercent", 0),
        _ => _ = limited.fill_zero("assuredConcurrencyShares", 30),
    });
    level.each("spec.limited.limitResponse.queuing", |queuing| {
        queuing.fill_zero("handSize", 8).fill_zero("queues", 64).fill_zero("queueLengthLimit", 50);
    });
}

fn schema(schema: &Check, _: &Write) {
    let (precedence, level) = (schema.at("spec.matchingPrecedence"), schema.at("spec.priorityLevelConfiguration.name"));
    precedence.invalid_if(precedence.number() <= 0, "must be a positive value");
    precedence.invalid_if(precedence.number() > 10000, "must not be greater than 10000");
    let usurps = precedence.number() == 1 && schema.text("metadata.name") != "exempt";
    precedence.invalid_if(usurps, "only the schema named 'exempt' may have matchingPrecedence 1");
    if schema.has("spec.distinguisherMethod") {
        schema.at("spec.distinguisherMethod.type").one_of(&["ByNamespace", "ByUser"]);
    }
    if level.require_as("must reference a priority level") {
        level.conforms(names::dns_subdomain);
    }
    for rule in schema.at("spec.rules").items() {
        rule.at("subjects").require_as("subjects must contain at least one value");
        if !rule.has("resourceRules") && !rule.has("nonResourceRules") {
            rule.required("at least one of resourceRules and nonResourceRules has to be non-empty");
        }
    }
}

fn level(level: &Check, _: &Write) {
    let [kind, limited, exempt] = ["spec.type", "spec.limited", "spec.exempt"].map(|path| level.at(path));
    let misnamed = (level.text("metadata.name") == "exempt") != (kind.str() == "Exempt");
    kind.invalid_if(misnamed, "type must be 'Exempt' if and only if name is 'exempt'");
    match kind.str() {
        "Exempt" => limited.forbid_if(limited.is_set(), "must be nil if the type is not Limited"),
        "Limited" => {
            exempt.forbid_if(exempt.is_set(), "must be nil if the type is Limited");
            if limited.require_as("must not be empty when type is Limited") {
                let (response, queuing) = (limited.at("limitResponse.type"), limited.at("limitResponse.queuing"));
                match response.str() {
                    "Reject" => {
                        queuing.forbid_if(queuing.is_set(), "must be nil if limited.limitResponse.type is not Limited")
                    }
                    "Queue" => _ = queuing.require_as("must not be empty if limited.limitResponse.type is Limited"),
                    _ => response.one_of(&["Queue", "Reject"]),
                }
            }
        }
        _ => kind.one_of(&["Exempt", "Limited"]),
    }
}
