//! Dynamic resource allocation.

mod allocation;
pub(super) mod claim;
pub(super) mod slice;

use crate::crd::cel;
use crate::kinds::pod::disks::csi_driver;
use crate::kinds::prelude::*;

const STRATEGY: Strategy = Strategy { returns_deleted: true, ..GENERATIONS };
const SELECTORS: &[Rule] = &[Each(&[Fields(&[("cel", &[Present(""), With(selector)])])]), MaxItems(32)];
const OPAQUE: &[Rule] =
    &[Present(""), Fields(&[("driver", &[With(csi_driver)]), ("parameters", &[Present(""), With(parameters)])])];

pub(super) const CLASS: Kind = Kind {
    strategy: STRATEGY,
    create: &[subdomain_metadata, class],
    update: &[subdomain_metadata, class, metadata_update, class],
    columns: &[NAME, AGE],
    ..Kind::PLAIN
};

fn class(class: &Check, _: &Write) {
    class.follow(&[
        ("spec.selectors", SELECTORS),
        ("spec.config", &[MaxItems(32), Each(&[Fields(&[("opaque", OPAQUE)])])]),
    ]);
}

fn parameters(parameters: &Check) {
    match parameters.to_string().len() {
        10241.. => parameters.too_long(10240),
        _ if parameters.is_object() => {}
        _ => parameters.invalid_as("<value omitted>", "must be a valid JSON object"),
    }
}

fn pool_name(pool: &Check) {
    if pool.require() {
        pool.obey(&[MaxBytes(253)]);
        pool.str().split('/').for_each(|part| pool.holding(&part.into()).conforms(names::dns_subdomain));
    }
}

fn selector(selector: &Check) {
    const MAX_BYTES: usize = 10 * 1024;
    const MAX_COST: u64 = 1_000_000;
    let expression = selector.at("expression");
    if expression.str().len() > MAX_BYTES {
        return expression.too_long(MAX_BYTES);
    }
    match cel::device::check(expression.str(), selector.release()) {
        Ok(cost) => expression.forbid_if(cost > MAX_COST, "too complex, exceeds cost limit"),
        Err(refusal) => refusal.report(&expression, expression.str()),
    }
}

/// The name of an attribute or a capacity: an identifier, with or without a driver's domain.
fn attribute_name(name: &str, at: &Check) {
    let (domain, identifier) = name.split_once('/').map_or((None, name), |(domain, rest)| (Some(domain), rest));
    match domain {
        _ if identifier.contains('/') => return,
        Some("") => at.required("the domain must not be empty"),
        Some(domain) => csi_driver(&at.holding(&domain.into())),
        None => {}
    }
    if domain.is_some() && identifier.is_empty() {
        return at.required("the name must not be empty");
    }
    if identifier.len() > 32 {
        at.too_long(32);
    }
    for complaint in names::c_identifier(identifier, at.release()) {
        at.report(crate::rules::CauseType::TypeInvalid, identifier, complaint);
    }
}
