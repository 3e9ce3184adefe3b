//! Ingress. Its beta versions spell backends differently; the rules here are written for `v1`.

use super::address;
use crate::kinds::fields::reference_parts;
use crate::kinds::prelude::*;

const CLASS: &str = "kubernetes.io/ingress.class";

pub(in crate::kinds) const INGRESS: Kind = Kind {
    strategy: GENERATIONS,
    default,
    convert,
    create: &[subdomain_metadata, spec, class],
    update: &[metadata_update, subdomain_metadata, spec],
    subresource: &[metadata_update, status],
    columns: &[
        NAME,
        column("Class", Cell::Or("spec.ingressClassName", NONE)).since(Feature::IngressClasses),
        column("Hosts", Cell::From(hosts)),
        column("Address", Cell::From(|ingress| commas(address::load_balancer_addresses(ingress)))),
        column("Ports", Cell::From(|ingress| if ingress.has("spec.tls") { "80, 443" } else { "80" }.to_owned())),
        AGE,
    ],
    ..Kind::PLAIN
};

fn is_beta(api: Api) -> bool {
    api.resource.version != "v1"
}

fn default(ingress: &mut Value, api: Api) {
    if is_beta(api) && api.release.has(Feature::IngressClasses) {
        ingress.each("spec.rules[].http.paths[]", |path| _ = path.fill("pathType", "ImplementationSpecific"));
    }
}

fn convert(ingress: &mut Value, from: Api, to: Api) {
    match (is_beta(from), is_beta(to)) {
        (true, false) => respell(ingress, "spec.backend", "spec.defaultBackend", stable_backend),
        (false, true) => respell(ingress, "spec.defaultBackend", "spec.backend", beta_backend),
        _ => {}
    }
}

fn respell(ingress: &mut Value, from: &str, to: &str, backend: fn(&mut Value)) {
    if let Some(fallback) = ingress.remove_at(from) {
        ingress.set(to, fallback);
    }
    ingress.each(to, backend).each("spec.rules[].http.paths[].backend", backend);
}

fn stable_backend(backend: &mut Value) {
    let mut take = |field| backend.remove_at(field).filter(|value| !crate::rules::is_zero(value));
    let (name, port) = (take("serviceName"), take("servicePort"));
    if name.is_some() || port.is_some() {
        backend.set("service.name", name.unwrap_or_else(|| "".into())).set("service.port", Map::new());
    }
    if let Some(port) = port {
        backend.set(if port.is_string() { "service.port.name" } else { "service.port.number" }, port);
    }
}

fn beta_backend(backend: &mut Value) {
    let service = backend.remove_at("service").unwrap_or_default();
    let port = service["port"].get("name").or(service["port"].get("number"));
    backend.set("servicePort", port.cloned().unwrap_or_else(|| 0.into()));
    if !service.text("name").is_empty() {
        backend.set("serviceName", service.text("name"));
    }
}

fn class(ingress: &Check, _: &Write) {
    let Some(annotated) = ingress.annotation(CLASS) else { return };
    let field = ingress.at_as("", "annotations.kubernetes.io/ingress.class");
    match (ingress["spec"].get("ingressClassName"), ingress.release().has(Feature::IngressClassBesideAnnotation)) {
        (Some(class), true) if class == annotated => {}
        (Some(_), true) => field.invalid_as(annotated, "must match `ingressClassName` when both are specified"),
        (Some(_), false) => field.invalid_as(annotated, "can not be set when the class field is also set"),
        (None, true) => ingress
            .warn_plainly(format!("annotation \"{CLASS}\" is deprecated, please use 'spec.ingressClassName' instead")),
        (None, false) => {}
    }
}

fn spec(ingress: &Check, write: &Write) {
    let mut stable = Value::Null;
    if is_beta(write.api) {
        stable.clone_from(ingress.value);
        respell(&mut stable, "spec.backend", "spec.defaultBackend", stable_backend);
    }
    let ingress = ingress.holding(if stable.is_null() { ingress.value } else { &stable });
    let (spec, beta) = (ingress.at("spec"), is_beta(write.api));
    let fallback = if beta { "backend" } else { "defaultBackend" };
    if spec.has("defaultBackend") {
        backend(&spec.at_as("defaultBackend", fallback), beta);
    } else if spec.list("rules").is_empty() {
        spec.invalid_as(
            go::named_list("networking.IngressRule", &spec.at("rules")),
            format!("either `{fallback}` or `rules` must be specified"),
        );
    }
    for rule in spec.at("rules").items() {
        let name = rule.at("host");
        name.invalid_if(names::parse_ip(name.str()).is_some(), "must be a DNS name, not an IP address");
        name.obey(&[IfGiven, Text(host)]);
        if rule.has("http") {
            let paths = rule.at("http.paths");
            paths.require();
            paths.items().for_each(|entry| path(&entry, beta));
        }
    }
    for tls in spec.at("tls").items() {
        tls.at("hosts").items().for_each(|name| name.conforms(host));
        if !beta {
            tls.at("secretName").obey(&[IfGiven, Text(names::dns_subdomain)]);
        }
    }
    spec.at("ingressClassName").obey(&[IfSet, Text(names::dns_subdomain)]);
}

fn host(name: &str, release: crate::schema::Release) -> Vec<String> {
    if name.contains('*') { names::wildcard_subdomain(name, release) } else { names::dns_subdomain(name, release) }
}

fn path(entry: &Check, beta: bool) {
    let (path, kind) = (entry.at("path"), entry.at("pathType"));
    let refuse_if = |broken: bool, detail: String| broken.then(|| path.invalid_as(path.str(), detail));
    let relative = !path.str().starts_with('/');
    match kind.as_str() {
        None if !beta => return kind.required("pathType must be specified"),
        None | Some("ImplementationSpecific") => path.invalid_if(relative && path.is_set(), "must be an absolute path"),
        Some("Exact" | "Prefix") => {
            refuse_if(relative, "must be an absolute path".to_owned());
            for part in ["//", "/./", "/../", "%2f", "%2F"] {
                refuse_if(path.str().contains(part), format!("must not contain '{part}'"));
            }
            for end in ["/..", "/."] {
                refuse_if(path.str().ends_with(end), format!("cannot end with '{end}'"));
            }
        }
        Some(_) => kind.one_of(&["Exact", "ImplementationSpecific", "Prefix"]),
    }
    backend(&entry.at("backend"), beta);
}

fn backend(backend: &Check, beta: bool) {
    let field = |path, old_name| backend.at_as(path, if beta { old_name } else { path });
    match (backend.present("resource"), backend.has("service")) {
        (Some(_), true) => backend.invalid_as("", "cannot set both resource and service backends"),
        (None, false) => backend.invalid_as("", "resource or service backend is required"),
        (Some(resource), false) => typed_reference(&resource),
        (None, true) => {
            field("service.name", "serviceName").obey(&[Required, Text(names::dns_1035_label)]);
            let (name, number) =
                (field("service.port.name", "servicePort"), field("service.port.number", "servicePort"));
            match (name.is_set(), number.is_set()) {
                (true, true) => backend.invalid_as("", "cannot set both port name & port number"),
                (true, false) => name.conforms(names::port_name),
                (false, true) => number.obey(&[Port]),
                (false, false) => backend.required("port name or number is required"),
            }
        }
    }
}

pub(super) fn typed_reference(reference: &Check) {
    reference.at("apiGroup").obey(&[IfSet, Text(names::dns_subdomain)]);
    reference_parts(reference, &["kind", "name"], reference.release().lacks(Feature::TerseRequiredErrors));
}

fn status(ingress: &Check, _: &Write) {
    for point in ingress.at("status.loadBalancer.ingress").items() {
        address::load_balancer_point(&point, || {});
        address::warn_of_ip(&point.at("ip"));
    }
}

fn hosts(ingress: &Value) -> String {
    let rules = ingress.list("spec.rules");
    let named = rules.iter().enumerate().filter_map(|(index, rule)| Some((index, rule["host"].as_str()?)));
    let (places, hosts): (Vec<_>, Vec<_>) = named.take(3).unzip();
    // The count is of rules, with a host or without.
    match places.get(2).is_some_and(|third| third + 1 < rules.len()) {
        true => format!("{} + {} more...", hosts.join(","), rules.len() - 3),
        false => or(hosts.join(","), "*"),
    }
}
