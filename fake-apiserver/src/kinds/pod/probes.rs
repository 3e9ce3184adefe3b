//! Probes and lifecycle hooks.

use super::PROBES;
use crate::kinds::prelude::*;

const HTTP_GET: Table = &[
    ("path", &[Required]),
    ("port", &[With(port)]),
    ("scheme", &[OneOf(&["HTTP", "HTTPS"])]),
    (
        "httpHeaders",
        &[With(|headers| {
            headers.list("").iter().for_each(|header| headers.holding(&header["name"]).conforms(header_name));
        })],
    ),
];

/// A handler has exactly one of these.
const ACTIONS: Table = &[
    ("exec", &[Fields(&[("command", &[Required])])]),
    ("httpGet", &[Fields(HTTP_GET)]),
    ("tcpSocket", &[Fields(&[("port", &[With(port)])])]),
    ("grpc", &[Fields(&[("port", &[With(port)])])]),
    ("sleep", &[]),
];

const TIMING: Table = &[
    ("initialDelaySeconds", &[NonNegative]),
    ("timeoutSeconds", &[NonNegative]),
    ("periodSeconds", &[NonNegative]),
    ("successThreshold", &[NonNegative]),
    ("failureThreshold", &[NonNegative]),
    ("terminationGracePeriodSeconds", &[IfSet, Within(1, i64::MAX, "must be greater than 0")]),
];

pub(super) fn validate(container: &Check, spec: &Value) {
    for hook in ["lifecycle.postStart", "lifecycle.preStop"].into_iter().filter_map(|path| container.present(path)) {
        handler(&hook, spec);
    }
    for name in PROBES {
        let Some(probe) = container.present(name) else { continue };
        handler(&probe, spec);
        probe.follow(TIMING);
        if name == "readinessProbe" {
            let grace = probe.at("terminationGracePeriodSeconds");
            grace.invalid_if(grace.is_set(), "must not be set for readinessProbes");
        } else {
            probe.at("successThreshold").obey(&[Within(1, 1, "must be 1")]);
        }
    }
}

fn handler(handler: &Check, spec: &Value) {
    let mut actions = ACTIONS.iter().filter(|(name, _)| handler.has(name));
    match actions.next() {
        Some(("sleep", _)) => sleep(&handler.at_as("sleep.seconds", "sleep"), spec),
        Some((name, rules)) => handler.at(name).obey(rules),
        None => handler.required("must specify a handler type"),
    }
    for (name, _) in actions {
        handler.forbid(name, "may not specify more than 1 handler type");
    }
}

fn sleep(seconds: &Check, spec: &Value) {
    let grace = spec.int("terminationGracePeriodSeconds").unwrap_or_default();
    let (least, words) =
        seconds.release().pick(Feature::PodLifecycleSleepActionAllowZero, (0, "non-negative"), (1, "greater than 0"));
    if !(least..=grace).contains(&seconds.number()) {
        let hint = match seconds.release().has(Feature::SleepGateInErrors) {
            true => ". Enable AllowPodLifecycleSleepActionZeroValue feature gate for zero sleep.",
            false => "",
        };
        let why = format!("must be {words} and less than terminationGracePeriodSeconds ({grace}){hint}");
        seconds.invalid_as(seconds.number(), why);
    }
}

fn port(port: &Check) {
    if port.is_string() { port.conforms(names::port_name) } else { port.between(1, 65535) }
}

fn header_name(name: &str, _: Release) -> Vec<String> {
    let fits = !name.is_empty() && name.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'-');
    let rule = "a valid HTTP header must consist of alphanumeric characters or '-'";
    names::complaints(name, usize::MAX, fits, || names::explain(rule, "[-A-Za-z0-9]+", &["X-Header-Name"]))
}
