//! Lease.

use crate::kinds::fields::Field;
use crate::kinds::kind::{CONDITIONAL, Kind, NEVER, lenient_metadata, lenient_metadata_update};
use crate::kinds::print::{AGE, Cell, NAME, column};
use crate::rules::{Check, Edit, Facts, Write};

pub(in crate::kinds) const LEASE: Kind = Kind {
    facts: Facts { create_on_update: true, ..CONDITIONAL },
    gated: &[("spec.strategy", NEVER), ("spec.preferredHolder", NEVER)],
    create: &[lenient_metadata, spec],
    update: &[lenient_metadata_update, spec],
    columns: &[NAME, column("Holder", Cell::Text("spec.holderIdentity")), AGE],
    ..Kind::PLAIN
};

fn spec(lease: &Check, _: &Write) {
    let duration = lease.at("spec.leaseDurationSeconds");
    duration.invalid_if(duration.int("").is_some_and(|seconds| seconds <= 0), "must be greater than 0");
    lease.at("spec.leaseTransitions").non_negative();
}
