//! Lease.

use crate::kinds::prelude::*;
use crate::kinds::validators::{lenient_metadata, lenient_metadata_update};

pub(in crate::kinds) const LEASE: Kind = Kind {
    strategy: Strategy { create_on_update: true, ..CONDITIONAL },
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
