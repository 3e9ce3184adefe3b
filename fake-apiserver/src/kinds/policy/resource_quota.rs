//! ResourceQuota.

use std::collections::BTreeSet;

use crate::kinds::prelude::*;

const COMPUTE: &[&str] = &["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];
/// Each scope, the standard resources that it can limit, and whether it takes values.
const SCOPES: [(&str, &[&str], bool); 7] = [
    ("Terminating", COMPUTE, false),
    ("NotTerminating", COMPUTE, false),
    ("BestEffort", &["pods"], false),
    ("NotBestEffort", COMPUTE, false),
    ("CrossNamespacePodAffinity", COMPUTE, false),
    ("PriorityClass", COMPUTE, true),
    ("VolumeAttributesClass", &["persistentvolumeclaims", "requests.storage"], true),
];
const OPPOSITES: [[&str; 2]; 2] = [["BestEffort", "NotBestEffort"], ["Terminating", "NotTerminating"]];

pub(in crate::kinds) const RESOURCE_QUOTA: Kind = Kind {
    strategy: RETURNED_BY_DELETE,
    default: |quota, _| quantities::round(quota, &["spec.hard", "status.hard", "status.used"]),
    create: &[subdomain_metadata, spec, warnings],
    update: &[metadata_update, spec, fixed_scopes],
    subresource: &[metadata_update, status],
    columns: &[
        NAME.since(Feature::QuotaColumns),
        AGE.since(Feature::QuotaColumns).before(Feature::QuotaAgeColumnLast),
        column("Request", Cell::From(|quota| usage(quota, false))).since(Feature::QuotaColumns),
        column("Limit", Cell::From(|quota| usage(quota, true))).since(Feature::QuotaColumns),
        AGE.since(Feature::QuotaAgeColumnLast),
    ],
    ..Kind::PLAIN
};

fn amounts(list: &Check) {
    for (name, amount) in list.entries() {
        quantities::validate_name(name, &amount);
        if !name.contains('/') && !quantities::is_for_quotas(name) {
            quantities::refuse_name(name, &amount, "must be a standard resource for quota");
        }
        quantities::validate_amount(name, &amount);
    }
}

fn status(quota: &Check, _: &Write) {
    amounts(&quota.at("status.hard"));
    amounts(&quota.at("status.used"));
}

/// Reports at `at` a scope that is unknown, and each resource that it cannot limit.
fn scope(name: &str, spec: &Value, at: &Check, shown: impl Fn() -> Shown, shown_if_unknown: Shown) {
    let known = SCOPES.iter().find(|(known, ..)| *known == name);
    let Some((_, limited, _)) =
        known.filter(|_| name != "VolumeAttributesClass" || at.release().has(Feature::VolumeAttributesQuotaScope))
    else {
        return at.invalid_as(shown_if_unknown, "unsupported scope");
    };
    let resources = spec["hard"].as_object().into_iter().flat_map(|hard| hard.keys());
    for _ in resources.filter(|name| quantities::is_for_quotas(name) && !limited.contains(&name.as_str())) {
        at.invalid_as(shown(), "unsupported scope applied to resource");
    }
}

fn spec(quota: &Check, _: &Write) {
    let (spec, scopes) = (quota.at("spec"), quota.at("spec.scopes"));
    amounts(&spec.at("hard"));
    let listed = || go::named_list("core.ResourceQuotaScope", &scopes);
    let conflicts = |at: &Check, named: Vec<&str>| {
        for _ in OPPOSITES.iter().filter(|pair| pair.iter().all(|scope| named.contains(scope))) {
            at.invalid_as(listed(), "conflicting scopes");
        }
    };
    scopes.items().for_each(|name| scope(name.str(), &spec, &scopes, listed, listed()));
    conflicts(&scopes, scopes.items().map(|name| name.str()).collect());

    let expressions = spec.at("scopeSelector.matchExpressions");
    let selector = || go::shown(&spec.at("scopeSelector"), "core.v1.ScopeSelector");
    for expression in expressions.list("").iter().map(|expression| expressions.holding(expression)) {
        let (name, operator, values) = (expression.at("scopeName"), expression.at("operator"), expression.at("values"));
        match SCOPES.iter().find(|(known, ..)| *known == name.str()) {
            Some((.., takes_values)) => {
                scope(name.str(), &spec, &expressions, selector, name.str().into());
                let detail = "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, \
                              ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, \
                              ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity";
                let word = quota.release().pick(Feature::ExistsInScopeErrors, "'Exists'", "'Exist'");
                operator.invalid_if(!takes_values && operator.str() != "Exists", &detail.replace("'Exists'", word));
            }
            None => name.invalid("unsupported scope"),
        }
        match operator.str() {
            "In" | "NotIn" => {
                values.require_as("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
            }
            "Exists" | "DoesNotExist" => values.invalid_if(
                !values.is_zero(),
                "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector",
            ),
            _ => operator.invalid("not a valid selector operator"),
        }
    }
    conflicts(&expressions, expressions.list("").iter().map(|expression| expression.text("scopeName")).collect());
}

fn fixed_scopes(quota: &Check, write: &Write) {
    let set = |quota: &Value| quota.list("spec.scopes").iter().map(Value::to_string).collect::<BTreeSet<_>>();
    if set(quota) != set(old(write)) {
        let scopes = quota.at("spec.scopes");
        scopes.invalid_as(go::named_list("core.ResourceQuotaScope", &scopes), "field is immutable");
    }
}

fn warnings(quota: &Check, _: &Write) {
    let hard = &quota["spec"]["hard"];
    for resource in ["cpu", "memory", "storage", "ephemeral-storage"]
        .into_iter()
        .filter(|_| quota.release().has(Feature::QuotaRequestWarnings))
    {
        let (requests, limits) = (format!("requests.{resource}"), format!("limits.{resource}"));
        let bare = hard.get(&requests).is_none() && matches!(resource, "cpu" | "memory");
        let requests = if bare { resource } else { &requests };
        if let Some((request, limit)) = hard.get(requests).zip(hard.get(&limits))
            && Quantity::of(request) > Quantity::of(limit)
        {
            let (request, limit) = (request.text(""), limit.text(""));
            quota.warn_plainly(format!("ResourceQuota {requests} ({request}) should be less than {limits} ({limit})"));
        }
    }
}

fn usage(quota: &Value, limits: bool) -> String {
    let hard = quota.at("status.hard").members();
    let mut cells = hard.filter(|(name, _)| name.starts_with("limits.") == limits).map(|(name, amount)| {
        format!("{name}: {}/{}", quota["status"]["used"][name].as_str().unwrap_or("0"), amount.text(""))
    });
    cells.join(", ")
}
