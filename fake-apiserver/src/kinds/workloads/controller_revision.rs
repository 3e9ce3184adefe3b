//! ControllerRevision: a snapshot that never changes.

use crate::kinds::prelude::*;
use crate::schema::group_version;

pub(in crate::kinds) const CONTROLLER_REVISION: Kind = Kind {
    create: &[subdomain_metadata, revision, data],
    update: &[metadata_update, subdomain_metadata, revision, data_again, immutable_fields],
    columns: &[NAME, column("Controller", Cell::From(owner)), column("Revision", Cell::Number("revision")), AGE],
    ..Kind::PLAIN
};

fn revision(revision: &Check, _: &Write) {
    revision.at("revision").non_negative();
}

fn data(revision: &Check, _: &Write) {
    match revision["data"] {
        Value::Null => revision.at("data").required("data is mandatory"),
        Value::Object(_) => {}
        _ if revision.release().lacks(Feature::RevisionDataValidation) => {}
        _ => revision.at("data").required("data must be a valid JSON object"),
    }
}

fn data_again(revision: &Check, write: &Write) {
    if revision.release().lacks(Feature::RevisionDataValidation) {
        data(revision, write);
    }
}

fn owner(revision: &Value) -> String {
    let owner = revision.list("metadata.ownerReferences").iter().find(|owner| owner.flag("controller"));
    owner.map_or(NONE.to_owned(), |owner| {
        let kind = format!("{}.{}", owner.text("kind"), group_version(owner.text("apiVersion")).0);
        format!("{}/{}", kind.trim_end_matches('.').to_lowercase(), owner.text("name"))
    })
}
