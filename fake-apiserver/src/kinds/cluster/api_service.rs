//! APIService. It is stored and checked, and no request is ever passed on.

use crate::kinds::prelude::*;
use crate::kinds::validators::lenient_metadata_update;

pub(in crate::kinds) const API_SERVICE: Kind = Kind {
    strategy: CONDITIONAL,
    default: |service, _| _ = service.each("spec.service", |reference| _ = reference.fill("port", 443)),
    prepare,
    create: &[whole],
    update: &[lenient_metadata_update, whole],
    subresource: &[lenient_metadata_update, status],
    columns: &[NAME, column("Service", Cell::From(backend)), column("Available", Cell::From(available)), AGE],
    ..Kind::PLAIN
};

fn prepare(service: &mut Value, write: &Write) -> Result<(), Status> {
    if write.old.is_none() && !service.has("spec.service") {
        let available = json!({
            "type": "Available", "status": "True", "lastTransitionTime": write.cluster.now(),
            "reason": "Local", "message": "Local APIServices are always available",
        });
        service.set("status.conditions", [available]);
    }
    Ok(())
}

fn whole(service: &Check, _: &Write) {
    let [group, version] = ["spec.group", "spec.version"].map(|path| service.at(path));
    let (name, wanted) = (service.at("metadata.name"), format!("{}.{}", version.str(), group.str()));
    let misnamed = names::path_segment(name.str(), name.release()).is_empty() && name.str() != wanted;
    name.invalid_if(
        misnamed && !name.is_zero(),
        &format!("must be `spec.version+\".\"+spec.group`: {}", quote(&wanted)),
    );
    metadata::validate_custom(&service.at("metadata"), false, names::PATH_SEGMENT);
    if version.str() != "v1" {
        group.require_as("only v1 may have an empty group and it better be legacy kube");
    }
    group.obey(&[IfGiven, Text(names::dns_subdomain)]);
    version.conforms(names::dns_1035_label);
    for (path, limit) in [("spec.groupPriorityMinimum", 20000), ("spec.versionPriority", 1000)] {
        let priority = service.at(path);
        priority
            .invalid_if(!(1..=limit).contains(&priority.number()), &format!("must be positive and less than {limit}"));
    }

    let (bundle, insecure) = (service.at("spec.caBundle"), service.at("spec.insecureSkipTLSVerify"));
    let Some(reference) = service.present("spec.service") else {
        if !bundle.is_zero() {
            let size = bundle.str().trim_end_matches('=').len() * 3 / 4;
            bundle.invalid_as(format!("{size} bytes"), "local APIs may not have a caBundle");
        }
        return insecure.invalid_if(!insecure.is_zero(), "local APIs may not have insecureSkipTLSVerify");
    };
    reference.follow(&[("namespace", &[Required]), ("name", &[Required])]);
    let port = reference.at("port");
    port.invalid_if(!(1..=65535).contains(&port.number()), "port is not valid: must be between 1 and 65535, inclusive");
    insecure.invalid_if(!insecure.is_zero() && !bundle.is_zero(), "may not be true if caBundle is present");
}

fn status(service: &Check, _: &Write) {
    for condition in service.at("status.conditions").items() {
        condition.at("status").one_of(&["True", "False", "Unknown"]);
    }
}

fn backend(service: &Value) -> String {
    let reference = service["spec"].get("service");
    reference.map_or("Local".to_owned(), |it| format!("{}/{}", it.text("namespace"), it.text("name")))
}

fn available(service: &Value) -> String {
    match service.condition("Available").map(|it| (it.text("status"), it.text("reason"))) {
        None => "Unknown".to_owned(),
        Some((status @ "True", _) | (status, "")) => status.to_owned(),
        Some((status, reason)) => format!("{status} ({reason})"),
    }
}
