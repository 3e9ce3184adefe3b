//! Warnings about files and ports that get in each other's way.

use std::collections::HashMap;

use super::CONTAINER_LISTS;
use crate::kinds::prelude::*;

/// A path in a volume, and what writes it, where a volume has several writers.
#[derive(Clone)]
struct File<'a> {
    path: &'a str,
    source: String,
}

impl File<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        let is_under = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        is_under(self.path, other.path) || is_under(other.path, self.path)
    }
}

impl std::fmt::Display for File<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&quote(self.path))?;
        if self.source.is_empty() { Ok(()) } else { write!(f, " ({})", self.source) }
    }
}

fn files<'a>(items: &'a [Value], source: &str) -> impl Iterator<Item = File<'a>> {
    items.iter().map(move |item| File { path: item.text("path").trim_end_matches('/'), source: source.to_owned() })
}

pub(super) fn volume_paths(spec: &Check) {
    for volume in spec.list("volumes") {
        let warn = |kind: &str, what: &str| spec.warn_plainly(format!("volume {} ({kind}){what}", volume["name"]));
        let compare = |kind: &str, files: &[File<'_>], from: usize| {
            for (index, file) in files.iter().enumerate().skip(from) {
                for earlier in files.iter().take(index).filter(|earlier| earlier.overlaps(file)) {
                    warn(kind, &format!(": overlapping paths: {file} with {earlier}"));
                }
            }
        };
        for (field, kind, name) in [
            ("configMap", "ConfigMap", "name"),
            ("secret", "Secret", "secretName"),
            ("downwardAPI", "DownwardAPI", "name"),
        ] {
            if volume[field].list("items").len() > 1 {
                let written: Vec<_> = files(volume[field].list("items"), "").collect();
                compare(&writer(kind, &volume[field][name]), &written, 0);
            }
        }
        let (mut all, mut warned_of_empty) = (Vec::new(), false);
        for source in volume.list("projected.sources") {
            let from = all.len();
            match source.as_object().and_then(|kinds| kinds.iter().next()).map(|(kind, value)| (kind.as_str(), value)) {
                Some(("configMap", map)) => all.extend(files(map.list("items"), &writer("ConfigMap", &map["name"]))),
                Some(("secret", secret)) => all.extend(files(secret.list("items"), &writer("Secret", &secret["name"]))),
                Some(("downwardAPI", fields)) => all.extend(files(fields.list("items"), "DownwardAPI")),
                Some((_, token)) => all.extend(files(std::slice::from_ref(token), "ServiceAccountToken")),
                None if std::mem::replace(&mut warned_of_empty, true) => {}
                None => warn("Projected", " has no sources provided"),
            }
            compare("Projected", &all, from);
        }
    }
}

fn writer(kind: &str, name: &Value) -> String {
    name.as_str().map_or_else(|| kind.to_owned(), |name| format!("{kind} {}", quote(name)))
}

pub(super) fn ports(spec: &Check) {
    let mut by_number: HashMap<(i64, &str), Vec<Place<'_>>> = HashMap::new();
    for place in places(spec) {
        let port = place.port;
        let earlier =
            by_number.entry((port.int("containerPort").unwrap_or_default(), port.text("protocol"))).or_default();
        if port.has("hostIP") && !port.has("hostPort") {
            place.warn(spec, &format!("hostIP set without hostPort: {}", go_struct(port)));
        }
        for other in earlier.iter() {
            let same = |field: &str| port[field] == other.port[field];
            let what = if same("hostIP") && same("hostPort") {
                "duplicate port definition with"
            } else if !port.has("hostPort") || !other.port.has("hostPort") {
                "overlapping port definition with"
            } else if same("hostPort") && port.has("hostIP") != other.port.has("hostIP") {
                "dangerously ambiguous port definition with"
            } else {
                continue;
            };
            place.warn(spec, &format!("{what} {}", other.path(spec)));
        }
        earlier.push(place);
    }
    let mut by_name: HashMap<&str, Place<'_>> = HashMap::new();
    for place in places(spec).filter(|place| place.port.has("name") && spec.release().has(Feature::PortNameWarnings)) {
        match by_name.get(place.port.text("name")) {
            Some(first) => {
                let (name, first) = (&place.port["name"], first.path(spec));
                let effect = format!("services and probes that select ports by name will use {first}");
                place.warn(spec, &format!("duplicate port name {name} with {first}, {effect}"));
            }
            None => _ = by_name.insert(place.port.text("name"), place),
        }
    }
}

/// A port, and where in the spec it is.
#[derive(Clone, Copy)]
struct Place<'a> {
    list: &'a str,
    container: usize,
    index: usize,
    port: &'a Value,
}

impl Place<'_> {
    fn path(&self, spec: &Check) -> String {
        spec.at(self.list).index(self.container).at("ports").index(self.index).path()
    }

    fn warn(&self, spec: &Check, what: &str) {
        spec.warn_plainly(format!("{}: {what}", self.path(spec)));
    }
}

fn places(spec: &Value) -> impl Iterator<Item = Place<'_>> {
    CONTAINER_LISTS.into_iter().flat_map(move |list| {
        spec.list(list).iter().enumerate().flat_map(move |(container, value)| {
            value.list("ports").iter().enumerate().map(move |(index, port)| Place { list, container, index, port })
        })
    })
}

fn go_struct(port: &Value) -> String {
    let [name, protocol, address] = ["name", "protocol", "hostIP"].map(|field| port.text(field));
    format!("{{Name:{name} HostPort:0 ContainerPort:{} Protocol:{protocol} HostIP:{address}}}", port["containerPort"])
}
