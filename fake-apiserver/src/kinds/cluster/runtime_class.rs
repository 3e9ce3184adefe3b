//! RuntimeClass.

use crate::kinds::pod::pod_resources::overhead;
use crate::kinds::pod::scheduling::toleration;
use crate::kinds::prelude::*;
use crate::kinds::validators::{lenient_metadata, lenient_metadata_update};

pub(in crate::kinds) const RUNTIME_CLASS: Kind = Kind {
    strategy: Strategy { create_on_update: true, ..CONDITIONAL },
    create: &[lenient_metadata, contents],
    update: &[lenient_metadata, contents, lenient_metadata_update, immutable_fields],
    columns: &[NAME, column("Handler", Cell::Text("handler")), AGE],
    ..Kind::PLAIN
};

fn contents(class: &Check, _: &Write) {
    class.at("handler").conforms(names::dns_label);
    overhead(&class.at_as("overhead.podFixed", "overhead"));
    metadata::labels(&class.at("scheduling.nodeSelector"));
    class.at_as("scheduling.tolerations", "scheduling.tolerations.tolerations").obey(&[Each(&[With(toleration)])]);
    let (all, mut seen) = (class.at("scheduling.tolerations"), HashSet::new());
    let meaning = |entry: &Check| ["key", "operator", "value", "effect"].map(|part| entry.text(part).to_owned());
    for entry in all.items().filter(|entry| !seen.insert(meaning(entry))) {
        let mut timeless = entry.value.clone();
        timeless.remove_at("tolerationSeconds");
        entry.duplicate(go::shown(&entry.holding(&timeless), "core.v1.Toleration"));
    }
}
