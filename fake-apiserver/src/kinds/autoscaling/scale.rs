//! Scale: the body of the `scale` subresource.

use crate::kinds::prelude::*;

pub(crate) const SCALE: Kind = Kind {
    create: &[|scale, _| {
        metadata::validate(&scale.at("metadata"), true, names::DNS_SUBDOMAIN);
        scale.at("spec.replicas").non_negative();
    }],
    columns: &[
        column("Name", Cell::Text("metadata.name")),
        column("Desired", Cell::Number("spec.replicas")).of("integer"),
        column("Available", Cell::Number("status.replicas")).of("integer"),
        AGE,
    ],
    ..Kind::PLAIN
};
