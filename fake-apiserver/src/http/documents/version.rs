//! `/version`.

use std::collections::BTreeMap;

use reapply_model::value::Value;

use crate::schema::{Feature, Profile};

/// The order in which the real server writes the members that it has.
const ORDER: [&str; 13] = [
    "major",
    "minor",
    "emulationMajor",
    "emulationMinor",
    "minCompatibilityMajor",
    "minCompatibilityMinor",
    "gitVersion",
    "gitCommit",
    "gitTreeState",
    "buildDate",
    "goVersion",
    "compiler",
    "platform",
];

fn members(profile: &Profile) -> BTreeMap<String, Value> {
    profile.discovery.parse("/version").unwrap_or_default()
}

/// Always indented, unlike every other answer.
pub(super) fn document(profile: &Profile) -> String {
    let mut members: Vec<_> = members(profile).into_iter().collect();
    members.sort_by_key(|(name, _)| ORDER.iter().position(|known| known == name).unwrap_or(ORDER.len()));
    let lines: Vec<_> = members.iter().map(|(name, value)| format!("  \"{name}\": {value}")).collect();
    format!("{{\n{}\n}}", lines.join(",\n"))
}

/// The version that OpenAPI documents give.
pub(super) fn of_openapi(profile: &Profile) -> Value {
    let release = profile.release();
    if release.has(Feature::ReleaseAsDocumentVersion) {
        release.to_string().into()
    } else {
        members(profile).remove("gitVersion").into()
    }
}
