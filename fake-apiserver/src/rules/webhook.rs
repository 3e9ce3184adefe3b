//! Where a webhook is to be called, for admission and for conversion.

use super::{Check, Edit, names};
use crate::schema::Feature;

pub(crate) fn client(client: &Check) {
    match (client.present("url"), client.present("service")) {
        (Some(address), None) => url(&address),
        (None, Some(reference)) => service(&reference),
        _ => client.required("exactly one of url or service is required"),
    }
}

fn url(url: &Check) {
    const FORM: &str = "; desired format: https://host[/path]";
    let (rest, fragment) = url.str().split_once('#').unwrap_or((url.str(), ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_scheme = |text: &str| text.starts_with(|first: char| first.is_ascii_alphabetic()) && !text.contains('/');
    let (scheme, rest) = rest.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", rest));
    let authority = rest.strip_prefix("//").and_then(|rest| rest.split('/').next()).unwrap_or_default();
    let (user, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
    let faults = [
        (!scheme.eq_ignore_ascii_case("https"), scheme, format!("'https' is the only allowed URL scheme{FORM}")),
        (host.is_empty(), host, format!("host must be specified{FORM}")),
        (user.is_some(), user.unwrap_or_default(), "user information is not permitted in the URL".to_owned()),
        (!fragment.is_empty(), fragment, "fragments are not permitted in the URL".to_owned()),
        (!query.is_empty(), query, "query parameters are not permitted in the URL".to_owned()),
    ];
    faults.into_iter().filter(|(found, ..)| *found).for_each(|(_, part, detail)| url.invalid_as(part, detail));
}

fn service(service: &Check) {
    // The real server reports each of the two under the name of the other.
    for (field, _) in
        [("name", "namespace"), ("namespace", "name")].into_iter().filter(|(_, other)| service.text(other).is_empty())
    {
        let detail = if service.release().has(Feature::TerseRequiredErrors) {
            String::new()
        } else {
            format!("service {field} is required")
        };
        service.at(field).required(detail);
    }
    let (port, path) = (service.at("port"), service.at("path"));
    port.invalid_if(!(1..=65535).contains(&port.number()), "port is not valid: must be between 1 and 65535, inclusive");
    if matches!(path.str(), "" | "/") {
        return;
    }
    path.invalid_if(!path.str().starts_with('/'), "must start with a '/'");
    // The first character is skipped, whatever it is.
    let segments = path.str().get(1..).unwrap_or_default();
    for (index, segment) in segments.strip_suffix('/').unwrap_or(segments).split('/').enumerate() {
        match segment {
            "" => path.invalid(format!("segment[{index}] may not be empty")),
            _ => names::dns_subdomain(segment, path.release())
                .into_iter()
                .for_each(|complaint| path.invalid(format!("segment[{index}]: {complaint}"))),
        }
    }
}

/// A list of review versions, which must name one that is `known`.
pub(crate) fn review_versions(versions: &Check, known: &[&str]) {
    let mut seen = std::collections::HashSet::new();
    for version in versions.items() {
        match seen.insert(version.str()) {
            true => version.conforms(super::names::dns_1035_label),
            false => version.invalid("duplicate version"),
        }
    }
    let is_known = known.iter().any(|version| seen.contains(version));
    versions.invalid_if(!is_known, &format!("must include at least one of {}", known.join(", ")));
}
