//! Volumes whose files the kubelet writes: from Secrets, ConfigMaps, the pod's own fields, and tokens.

use super::env;
use crate::kinds::prelude::*;

const MODE: &[Rule] = &[Within(0, 0o777, "must be a number between 0 and 0777 (octal), both inclusive")];

const KEY_TO_PATH: &[Rule] = &[Fields(&[("key", &[Required]), ("path", &[Required, With(file_path)]), ("mode", MODE)])];

pub(super) const SECRET: Table = &[("secretName", &[Required]), ("defaultMode", MODE), ("items", &[Each(KEY_TO_PATH)])];

pub(super) const CONFIG_MAP: Table = &[("name", &[Required]), ("defaultMode", MODE), ("items", &[Each(KEY_TO_PATH)])];

pub(super) const DOWNWARD_API: Table = &[
    ("defaultMode", MODE),
    ("", &[With(|source| source.list("items").iter().for_each(|file| downward_file(&source.holding(file))))]),
];

pub(super) const PROJECTED: Table = &[("defaultMode", MODE), ("", &[With(projections)])];

pub(super) fn has_backstep(path: &str) -> bool {
    path.split('/').any(|segment| segment == "..")
}

pub(crate) fn no_backstep(path: &Check) {
    path.invalid_if(has_backstep(path.str()), "must not contain '..'");
}

pub(super) fn descending_path(path: &Check) {
    path.invalid_if(path.str().starts_with('/'), "must be a relative path");
    no_backstep(path);
}

/// The kubelet keeps its own files under names that start with two dots.
fn file_path(path: &Check) {
    descending_path(path);
    path.invalid_if(path.str().starts_with("..") && !path.str().starts_with("../"), "must not start with '..'");
}

fn downward_file(file: &Check) {
    file.at("path").obey(&[Required, With(file_path)]);
    match (file.present("fieldRef"), file.present("resourceFieldRef")) {
        (Some(field), resource) => {
            env::field_reference(&field, &env::FOR_FILES);
            if resource.is_some() {
                file.invalid_as("resource", "fieldRef and resourceFieldRef can not be specified simultaneously");
            }
        }
        (None, Some(resource)) if resource.has("containerName") => env::resource_reference(&resource),
        (None, Some(resource)) => {
            resource.at("containerName").required("");
            env::divisor(&resource);
        }
        (None, None) => file.required("one of fieldRef and resourceFieldRef is required"),
    }
    file.at("mode").obey(MODE);
}

fn projections(projected: &Check) {
    let mut taken = HashSet::new();
    let mut claim = |file: &Check, shown: &str| {
        if !file.text("path").is_empty() && !taken.insert(file.text("path").to_owned()) {
            projected.invalid_as(shown, "conflicting duplicate paths");
        }
    };
    for source in projected.at("sources").items() {
        for keyed in ["secret", "configMap"].into_iter().filter_map(|name| source.present(name)) {
            keyed.at("name").require();
            for file in keyed.at("items").items() {
                file.obey(KEY_TO_PATH);
                claim(&file, keyed.text("name"));
            }
        }
        let downward = source.at("downwardAPI");
        for file in downward.list("items").iter().map(|file| downward.holding(file)) {
            downward_file(&file);
            claim(&file, file.text("path"));
        }
        if let Some(token) = source.present("serviceAccountToken") {
            token.at("expirationSeconds").obey(&[
                Within(600, i64::MAX, "may not specify a duration less than 10 minutes"),
                Within(i64::MIN, 1 << 32, "may not specify a duration larger than 2^32 seconds"),
            ]);
            projected.at("path").holding(&token["path"]).obey(&[
                Required,
                Since(Feature::TokenPathValidation),
                With(file_path),
            ]);
        }
        if source.as_object().is_some_and(|kinds| kinds.len() > 1) {
            let per = source.release().pick(Feature::PerSourceInProjectionErrors, " per source", "");
            source.forbidden(format!("may not specify more than 1 volume type{per}"));
        }
    }
}
