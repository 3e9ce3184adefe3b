//! Every kind that a CustomResourceDefinition defines. What differs between them comes from [`Api::custom`].

use crate::kinds::kind::Scale;
use crate::kinds::prelude::*;
use crate::kinds::print::plain;

pub(crate) const CUSTOM: Kind = Kind {
    strategy: Strategy { generation: Generation::By(differ), resets_status: false, ..CONDITIONAL },
    default: |object, api| api.custom.into_iter().for_each(|custom| custom.default(object)),
    prepare,
    create: &[whole],
    update: &[whole],
    subresource: &[whole],
    scale,
    select,
    columns: &[NAME],
    ..Kind::PLAIN
};

/// Everything but `metadata` counts, and so does `status` where it is no subresource.
fn differ(new: &Value, old: &Value, api: Api) -> bool {
    let counts = |(key, _): &(&str, &Value)| {
        *key != "metadata" && !(*key == "status" && Subresource::Status.is_of(api.resource))
    };
    !members(new).filter(counts).eq(members(old).filter(counts))
}

fn prepare(object: &mut Value, write: &Write) -> Result<(), Status> {
    let status_of = |object: &Value| object.get("status").cloned();
    let status = match write.old {
        Some(old) if write.is_to_status() => status_of(&std::mem::replace(object, old.clone())),
        old if Subresource::Status.is_of(write.api.resource) => old.and_then(status_of),
        _ => return Ok(()),
    };
    object.remove_at("status");
    if let Some(status) = status {
        object.set("status", status);
    }
    Ok(())
}

fn whole(object: &Check, write: &Write) {
    write.api.custom.inspect(|custom| custom.check(object, write.old, write.is_to_status()));
}

fn scale(object: &Value, api: Api) -> Result<Scale, Status> {
    let at = |name, wanted| api.custom.map_or(Ok(&Value::Null), |custom| custom.scale_value(object, name, wanted));
    Ok(Scale {
        replicas: at("specReplicasPath", "int64")?.as_i64(),
        current: at("statusReplicasPath", "int64")?.as_i64().unwrap_or_default(),
        selector: at("labelSelectorPath", "string")?.text("").to_owned(),
    })
}

fn select(object: &Value, field: &str, api: Api) -> Option<Selected> {
    Some(match api.custom?.is_selectable(field) {
        true if object.has(field) => Ok(plain(object.at(field))),
        true => Ok(String::new()),
        false => Err(format!("field label not supported: {field}")),
    })
}
