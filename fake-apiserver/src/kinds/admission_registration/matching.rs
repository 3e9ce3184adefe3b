//! The rules and conditions by which a webhook or a policy picks its requests.

use crate::crd::cel::admission::{Compiler, Purpose};
use crate::kinds::fields::spelt_out;
use crate::kinds::prelude::*;

pub(super) fn rule(rule: &Check) {
    let [operations, groups, versions] = ["operations", "apiGroups", "apiVersions"].map(|field| rule.at(field));
    operations.require();
    spelt_out(&operations, "operations");
    operations.items().for_each(|operation| operation.one_of(&["*", "CONNECT", "CREATE", "DELETE", "UPDATE"]));
    groups.require();
    spelt_out(&groups, "API groups");
    versions.require();
    spelt_out(&versions, "API versions");
    versions.items().for_each(|version| _ = version.require());
    rule.follow(&[("resources", &[With(resources)]), ("scope", &[IfSet, OneOf(&["*", "Cluster", "Namespaced"])])]);
}

/// No entry may repeat what a wildcard already covers.
fn resources(resources: &Check) {
    resources.require();
    let mut earlier = HashSet::new();
    for entry in resources.items().filter(Check::require) {
        if let Some((resource, subresource)) = entry.str().split_once('/') {
            for wildcard in [format!("{resource}/*"), format!("*/{subresource}")] {
                let detail = format!("if '{wildcard}' is present, must not specify {}", entry.str());
                entry.invalid_if(earlier.contains(wildcard.as_str()), &detail);
            }
        }
        earlier.insert(entry.str());
    }
    let crowded = earlier.contains("*/*") && resources.list("").len() > 1;
    resources.invalid_if(crowded, "if '*/*' is present, must not specify other resources");
    // The real server looks only at the last entry that has no subresource.
    let last_plain = resources.items().map(|entry| entry.str()).filter(|it| !it.is_empty() && !it.contains('/')).last();
    let detail = "if '*' is present, must not specify other resources without subresources";
    resources.invalid_if(earlier.contains("*") && last_plain != Some("*"), detail);
}

/// Reports why `source`, which is what `field` holds, does not compile.
pub(super) fn compiles(field: &Check, source: &str, compiler: &Compiler, purpose: Purpose) {
    if let Err(refusal) = compiler.compile(source, purpose) {
        refusal.report(field, source);
    }
}

/// They cannot read a policy's variables.
pub(super) fn conditions(conditions: &Check, has_params: bool) {
    let compiler = Compiler::new(conditions.release(), has_params);
    conditions.obey(&[MaxItems(64)]);
    let mut seen = HashSet::new();
    for condition in conditions.items() {
        let expression = condition.at("expression");
        match expression.str().trim() {
            "" => expression.required(""),
            source => compiles(&expression, source, &compiler, Purpose::Test),
        }
        let name = condition.at("name");
        name.obey(&[Required, Text(names::qualified_name)]);
        if !name.is_zero() {
            name.distinct(&mut seen);
        }
    }
}
