//! Event, in the core group and in `events.k8s.io`. The rules are written for the core group's names.

use std::borrow::Cow;

use crate::kinds::prelude::*;
use crate::rules::table;

/// The name in the core group, and in `events.k8s.io`.
const RENAMED: [(&str, &str); 7] = [
    ("involvedObject", "regarding"),
    ("message", "note"),
    ("reportingComponent", "reportingController"),
    ("source", "deprecatedSource"),
    ("firstTimestamp", "deprecatedFirstTimestamp"),
    ("lastTimestamp", "deprecatedLastTimestamp"),
    ("count", "deprecatedCount"),
];

const EVENT: Kind = Kind {
    strategy: CREATED_BY_PUT,
    convert: |event, from, to| rename(event, from, is_core(to)),
    create: &[legacy, strict],
    update: &[legacy, strict_change],
    select,
    columns: &[
        column("Last Seen", Cell::Versioned(|event, api, now| seen(event, api, now, LAST))),
        column("Type", Cell::Text("type")),
        column("Reason", Cell::Text("reason")),
        column("Object", Cell::Versioned(|event, api, _| object(&as_core(event, api)).into())),
        column(
            "Subobject",
            Cell::Versioned(|event, api, _| as_core(event, api).text("involvedObject.fieldPath").into()),
        )
        .wide(),
        column("Source", Cell::Versioned(|event, api, _| source(&as_core(event, api)).into())).wide(),
        column("Message", Cell::Versioned(|event, api, _| as_core(event, api).text("message").trim().into())),
        column("First Seen", Cell::Versioned(|event, api, now| seen(event, api, now, &LAST[2..]))).wide(),
        column("Count", Cell::Versioned(|event, api, _| count(&as_core(event, api)).into())).wide(),
        NAME.wide(),
    ],
    ..Kind::PLAIN
};

pub(in crate::kinds) const CORE_EVENT: Kind = Kind {
    selectable: &[
        "involvedObject.kind",
        "involvedObject.namespace",
        "involvedObject.name",
        "involvedObject.uid",
        "involvedObject.apiVersion",
        "involvedObject.resourceVersion",
        "involvedObject.fieldPath",
        "reason",
        "reportingComponent",
        "source",
        "type",
    ],
    ..EVENT
};

pub(in crate::kinds) const NEWER_EVENT: Kind = Kind {
    selectable: &[
        "regarding.kind",
        "regarding.namespace",
        "regarding.name",
        "regarding.uid",
        "regarding.apiVersion",
        "regarding.resourceVersion",
        "regarding.fieldPath",
        "reason",
        "reportingController",
        "type",
    ],
    ..EVENT
};

/// Where the time of the last sighting is looked for. The first is looked for in the last two.
const LAST: &[&str] = &["series.lastObservedTime", "lastTimestamp", "firstTimestamp", "eventTime"];

fn is_core(api: Api) -> bool {
    api.resource.group.is_empty()
}

fn rename(event: &mut Value, from: Api, to_core: bool) {
    if is_core(from) == to_core {
        return;
    }
    for (core, newer) in RENAMED {
        let (from, to) = if to_core { (newer, core) } else { (core, newer) };
        if let Some(value) = event.remove_at(from) {
            event.set(to, value);
        }
    }
}

fn as_core<'a>(event: &'a Value, api: Api) -> Cow<'a, Value> {
    let mut event = Cow::Borrowed(event);
    if !is_core(api) {
        rename(event.to_mut(), api, true);
    }
    event
}

fn select(event: &Value, field: &str, api: Api) -> Option<Selected> {
    let source = || event.at("source.component").as_str().unwrap_or(event.text("reportingComponent"));
    (field == "source" && is_core(api)).then(|| Ok(source().to_owned()))
}

fn is_strict(api: Api) -> bool {
    !is_core(api) && api.resource.version == "v1"
}

fn series(event: &Check) {
    if let Some(series) = event.present("series") {
        if series.at("count").number() < 2 {
            series.at("count").invalid_as("", "should be at least 2");
        }
        series.at("lastObservedTime").require();
    }
}

fn strict(event: &Check, write: &Write) {
    if !is_strict(write.api) {
        return;
    }
    subdomain_metadata(event, write);
    series(event);
    event.at("eventTime").require();
    if !matches!(event.text("type"), "Normal" | "Warning") {
        event.at("type").invalid_as("", format!("has invalid value: {}", event.text("type")));
    }
    for (core, newer) in [RENAMED[4], RENAMED[5], RENAMED[6], RENAMED[3]] {
        if !event.at(newer).is_zero() {
            event.at(core).invalid_as("", "needs to be unset");
        }
    }
}

fn strict_change(event: &Check, write: &Write) {
    if !is_strict(write.api) {
        return;
    }
    metadata_update(event, write);
    if event["series"] != old(write)["series"] {
        series(event);
    }
    let (new, old) = (as_core(event, write.api), as_core(old(write), write.api));
    let fixed = [
        "involvedObject",
        "reason",
        "message",
        "source",
        "firstTimestamp",
        "lastTimestamp",
        "count",
        "type",
        "eventTime",
        "action",
        "related",
        "reportingComponent",
        "reportingInstance",
    ];
    fixed.iter().for_each(|field| event.holding(&new).at(field).immutable(&old[field]));
}

fn legacy(event: &Check, write: &Write) {
    let core = as_core(event, write.api);
    let event = event.holding(&core);
    let (own, involved) = (event.text("metadata.namespace"), event.at("involvedObject.namespace"));
    let misplaced = match (involved.str(), event.has("eventTime")) {
        ("", true) => !matches!(own, "default" | "kube-system"),
        ("", false) => own != "default",
        (other, timed) => other != own && !timed,
    };
    if misplaced {
        involved.invalid_as(involved.str(), "does not match event.namespace");
    }
    if event.has("eventTime") {
        let reporter = event
            .at_as("reportingComponent", if is_core(write.api) { "reportingComponent" } else { "reportingController" });
        reporter.require();
        reporter.conforms(names::qualified_name);
        for (field, limit) in [("reportingInstance", 128), ("action", 128), ("reason", 128), ("message", 1024)] {
            if (field == "message" || event.at(field).require()) && event.text(field).len() > limit {
                event.at(field).invalid_as("", format!("can have at most {limit} characters"));
            }
        }
    }
}

fn seen(event: &Value, api: Api, now: i64, paths: &[&str]) -> Value {
    let event = as_core(event, api);
    table::age(paths.iter().find_map(|path| event.at(path).as_str()).unwrap_or_default(), now).into()
}

fn object(event: &Value) -> String {
    let kind = event.text("involvedObject.kind").to_lowercase();
    event["involvedObject"]["name"].as_str().map_or(kind.clone(), |name| format!("{kind}/{name}"))
}

fn source(event: &Value) -> String {
    let either = |path, otherwise| event.at(path).as_str().unwrap_or(event.text(otherwise));
    match (either("source.component", "reportingComponent"), either("source.host", "reportingInstance")) {
        (component, "") => component.to_owned(),
        (component, instance) => format!("{component}, {instance}"),
    }
}

fn count(event: &Value) -> i64 {
    event.int("series.count").or(event.int("count")).unwrap_or(1)
}
