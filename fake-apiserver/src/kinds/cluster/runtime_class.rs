//! RuntimeClass.

use crate::kinds::kind::{CONDITIONAL, Strategy};
use crate::kinds::pod::scheduling::toleration;
use crate::kinds::print::{AGE, Cell, NAME, column};
use crate::kinds::validators::{immutable_fields, lenient_metadata, lenient_metadata_update};
use crate::kinds::{Kind, Write, quantities};
use crate::rules::{Check, metadata, names};

pub(in crate::kinds) const RUNTIME_CLASS: Kind = Kind {
    strategy: Strategy { create_on_update: true, ..CONDITIONAL },
    create: &[lenient_metadata, contents],
    update: &[lenient_metadata, contents, lenient_metadata_update, immutable_fields],
    columns: &[NAME, column("Handler", Cell::Text("handler")), AGE],
    ..Kind::PLAIN
};

fn contents(class: &Check, _: &Write) {
    class.at("handler").conforms(names::dns_label);
    for (name, amount) in class.at_as("overhead.podFixed", "overhead.limits").entries() {
        quantities::validate_container_name(name, &amount);
        quantities::validate_amount(name, &amount);
    }
    metadata::labels(&class.at("scheduling.nodeSelector"));
    class
        .at_as("scheduling.tolerations", "scheduling.tolerations.tolerations")
        .items()
        .for_each(|entry| toleration(&entry));
}
