//! PriorityLevelConfiguration. It is stored, and no request is ever queued.

use super::flow_schema::{conditions, mandatory};
use crate::kinds::prelude::*;

const PERCENT: Rule = Within(0, 100, "must be between 0 and 100, inclusive");
const SHARES: Rule = Within(0, i64::MAX, "must be a non-negative integer");
const POSITIVE: Rule = Within(1, i64::MAX, "must be positive");

pub(in crate::kinds) const PRIORITY_LEVEL: Kind = Kind {
    strategy: GENERATIONS,
    default: default_level,
    create: &[subdomain_metadata, level, mandatory],
    update: &[subdomain_metadata, level, mandatory],
    subresource: &[conditions],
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
        "v1beta3" => _ = limited.fill_zero("nominalConcurrencyShares", 30).fill("lendablePercent", 0),
        _ => _ = limited.fill_zero("assuredConcurrencyShares", 30),
    });
    level.each("spec.limited.limitResponse.queuing", |queuing| {
        queuing.fill_zero("handSize", 8).fill_zero("queues", 64).fill_zero("queueLengthLimit", 50);
    });
}

fn level(level: &Check, _: &Write) {
    let [kind, limited, exempt] = ["spec.type", "spec.limited", "spec.exempt"].map(|path| level.at(path));
    let misnamed = (level.text("metadata.name") == "exempt") != (kind.str() == "Exempt");
    let name = level.release().pick(Feature::TerseRequiredErrors, "`name`", "name");
    kind.invalid_if(misnamed, &kind.demand(&format!("must be 'Exempt' if and only if {name} is 'exempt'")));
    match kind.str() {
        "Exempt" => {
            limited.forbid_if(limited.is_set(), "must be nil if the type is not Limited");
            exempt.follow(&[("nominalConcurrencyShares", &[SHARES]), ("lendablePercent", &[PERCENT])]);
        }
        "Limited" => {
            exempt.forbid_if(exempt.is_set(), "must be nil if the type is Limited");
            if limited.require_as("must not be empty when type is Limited") {
                let shares =
                    if level.release().has(Feature::ZeroLimitedNominalConcurrencyShares) { SHARES } else { POSITIVE };
                limited.follow(&[
                    ("nominalConcurrencyShares", &[IfSet, shares]),
                    ("lendablePercent", &[PERCENT]),
                    ("borrowingLimitPercent", &[Within(0, i64::MAX, "if specified, must be a non-negative integer")]),
                ]);
                let (response, queuing) = (limited.at("limitResponse.type"), limited.at("limitResponse.queuing"));
                match response.str() {
                    "Reject" => {
                        queuing.forbid_if(queuing.is_set(), "must be nil if limited.limitResponse.type is not Limited")
                    }
                    "Queue" => queuing
                        .obey(&[Present("must not be empty if limited.limitResponse.type is Limited"), With(queues)]),
                    _ => response.one_of(&["Queue", "Reject"]),
                }
            }
        }
        _ => kind.one_of(&["Exempt", "Limited"]),
    }
}

fn queues(queuing: &Check) {
    let (queues, hand) = (queuing.at("queues").number(), queuing.at("handSize"));
    queuing.follow(&[
        ("queueLengthLimit", &[POSITIVE]),
        ("queues", &[POSITIVE, Within(i64::MIN, 10_000_000, "must not be greater than 10000000")]),
    ]);
    match hand.number() {
        ..=0 => hand.obey(&[POSITIVE]),
        size if size > queues => hand.invalid(format!("should not be greater than queues ({queues})")),
        size => hand.invalid_if(
            (queues as f64).log2() * size as f64 > 60.0,
            &format!("required entropy bits of deckSize {queues} and handSize {size} should not be greater than 60"),
        ),
    }
}
