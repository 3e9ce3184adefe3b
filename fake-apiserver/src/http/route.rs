//! From a method and a path to a verb and its target.

use http::Method;
use percent_encoding::percent_decode_str;

use crate::registry::{Catalog, Target};
use crate::rules::{Details, Reason, Status, quote};

/// What a request does to a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verb {
    /// `GET` of one object.
    Get,
    /// `GET` of a collection.
    List,
    /// `GET` with `watch=true`.
    Watch,
    /// `POST`.
    Create,
    /// `PUT`.
    Update,
    /// `PATCH`, which includes server-side apply.
    Patch,
    /// `DELETE` of one object.
    Delete,
    /// `DELETE` of a collection.
    DeleteCollection,
}

/// `None` for a path that no part of the real server claims: it answers those in plain text.
pub(super) fn route(
    catalog: &Catalog,
    method: &Method,
    path: &str,
    watch: bool,
) -> Option<Result<(Verb, Target), Status>> {
    let decoded: Vec<_> =
        path.trim_matches('/').split('/').map(|segment| percent_decode_str(segment).decode_utf8_lossy()).collect();
    let segments: Vec<&str> = decoded.iter().map(AsRef::as_ref).collect();
    let (group, version, rest) = match segments[..] {
        ["api", version, ref rest @ ..] => ("", version, rest),
        ["apis", group, version, ref rest @ ..] => (group, version, rest),
        [""] | ["metrics" | "logs" | "debug" | "openid" | ".well-known", ..] => {
            return Some(Err(Status::not_implemented(path)));
        }
        _ => return None,
    };
    let (rest, watch) = match rest {
        ["watch", rest @ ..] => (rest, true),
        _ => (rest, watch && !names_an_object(rest)),
    };
    let unknown = || catalog.is_built_in_group(group).then(|| Err(not_found()));
    let (namespace, rest) = split_namespace(rest);
    let (plural, name, subresource) = match *rest {
        [plural] => (plural, "", ""),
        [plural, name] => (plural, name, ""),
        [plural, name, subresource, ..] => (plural, name, subresource),
        _ => return unknown(),
    };
    let Some(served) = catalog.served(group, version, plural) else { return unknown() };
    let resource = &served.resource;
    let misplaced = if resource.namespaced { namespace.is_empty() && !name.is_empty() } else { !namespace.is_empty() };
    if misplaced {
        return unknown();
    }
    let target = Target::new(served.clone(), namespace, name).with_subresource(subresource.parse().ok());
    if served.custom().is_some() {
        let listed = resource.namespaced && namespace.is_empty();
        return (!listed || method == Method::GET)
            .then(|| custom_verb(method, &target, subresource, watch).map(|verb| (verb, target)));
    }
    let verbs = match resource.subresource(subresource) {
        Some(_) if target.subresource.is_none() => {
            return Some(Err(Status::not_implemented(format_args!("{plural}/{subresource}"))));
        }
        Some(subresource) if rest.len() == 3 => &subresource.verbs,
        None if subresource.is_empty() => &resource.verbs,

        _ => return unknown(),
    };
    Some(verb(method, &target, verbs, watch).and_then(|verb| check_name(name).map(|()| (verb, target))))
}

fn split_namespace<'a, 'b>(path: &'b [&'a str]) -> (&'a str, &'b [&'a str]) {
    match path {
        ["namespaces", _, "status" | "finalize"] => ("", path),
        ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (namespace, rest),
        _ => ("", path),
    }
}

fn names_an_object(path: &[&str]) -> bool {
    split_namespace(path).1.len() > 1
}

fn verb(method: &Method, target: &Target, verbs: &[String], watch: bool) -> Result<Verb, Status> {
    let scoped = !target.served.resource.namespaced || !target.namespace.is_empty();
    let verb = match (method.as_str(), !target.name.is_empty()) {
        ("GET", _) if watch => Some(Verb::Watch),
        ("GET", true) => Some(Verb::Get),
        ("GET", false) => Some(Verb::List),
        ("POST", false) if scoped => Some(Verb::Create),
        ("POST", true) if target.subresource.is_some() => Some(Verb::Create),
        ("PUT", true) => Some(Verb::Update),
        ("PATCH", true) => Some(Verb::Patch),
        ("DELETE", true) => Some(Verb::Delete),
        ("DELETE", false) if scoped => Some(Verb::DeleteCollection),
        _ => None,
    };
    verb.filter(|verb| verbs.iter().any(|served| served == verb.as_ref())).ok_or_else(method_not_allowed)
}

/// Custom resources go through a router of their own, which looks less closely at the path.
fn custom_verb(method: &Method, target: &Target, subresource: &str, watch: bool) -> Result<Verb, Status> {
    let whole = subresource.is_empty();
    if !whole && target.served.resource.subresource(subresource).is_none() {
        return Err(target.subject().not_found());
    }
    check_name(&target.name)?;
    let refused = match (method.as_str(), !target.name.is_empty()) {
        ("GET", _) if watch => return Ok(Verb::Watch),
        ("GET", named) => return Ok(if named { Verb::Get } else { Verb::List }),
        ("PUT" | "PATCH", false) => return Err(Status::bad_request("name must be provided")),
        ("PUT", true) => return Ok(Verb::Update),
        ("PATCH", true) => return Ok(Verb::Patch),
        ("POST", _) if whole => return Ok(Verb::Create),
        ("DELETE", named) if whole => return Ok(if named { Verb::Delete } else { Verb::DeleteCollection }),
        ("POST", _) => "create",
        ("DELETE", _) => "delete",
        _ => "",
    };
    let subject = target.subject();
    let message = format!("{refused} is not supported on resources of kind {}", quote(&subject.qualified_kind()));
    let details = Details { group: subject.group.to_owned(), kind: subject.kind.to_owned(), ..Details::default() };
    Err(Status::new(405, Reason::MethodNotAllowed, message).with_details(details))
}

fn check_name(name: &str) -> Result<(), Status> {
    let fault = match name.chars().find(|character| "/%".contains(*character)) {
        Some(character) => format!("may not contain '{character}'"),
        None if name == "." || name == ".." => format!("may not be '{name}'"),
        None => return Ok(()),
    };
    Err(Status::bad_request(format!("Name parameter invalid: {}: {fault}", quote(name))))
}

fn not_found() -> Status {
    Status::new(404, Reason::NotFound, "the server could not find the requested resource")
        .with_details(Details::default())
}

pub(super) fn method_not_allowed() -> Status {
    Status::new(405, Reason::MethodNotAllowed, "the server does not allow this method on the requested resource")
        .with_details(Details::default())
}
