//! Authentication, impersonation and authorization, which come before a request is even routed.

use std::sync::Arc;

use bytes::Bytes;
use http::header::AUTHORIZATION;
use http::{HeaderMap, Request, Response};
use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::negotiate::{self, header};
use super::query::Query;
use super::{Body, Handler, answer};
use crate::identity::{self, Access, KnownTokens};
use crate::kinds::User;
use crate::registry::{Caller, Registry};
use crate::rules::{Reason, Status, names, quote};

/// What a listener adds to each request of a connection. One without it was made in process.
#[derive(Clone)]
pub(super) struct Connection {
    pub(super) known_tokens: KnownTokens,
    /// `None` if the client showed no certificate, and `Some(None)` if it showed one that does not count.
    pub(super) certified: Option<Option<Arc<User>>>,
    pub(super) serves_anonymous: bool,
}

/// The answer to a request that gets no further.
pub(super) struct Stopped {
    pub(super) response: Box<Response<Body>>,
    /// Whether it came with valid credentials. Any local process can send the others.
    pub(super) is_authenticated: bool,
}

impl Handler {
    /// Makes the request's user the registry's caller, if that user may make it.
    pub(super) fn guard(
        &self,
        registry: &mut Registry,
        request: &Request<Bytes>,
        query: &Query,
    ) -> Result<(), Stopped> {
        let connection = request.extensions().get::<Connection>();
        registry.caller = Caller { known_tokens: connection.map(|it| it.known_tokens.clone()), ..Caller::default() };
        let refuse =
            |status: Status| self.refuse(&status, negotiate::form(request.headers(), query, None).unwrap_or_default());
        let Some(sender) = authenticate(registry, connection, request.headers()) else {
            let response = refuse(Status::new(401, Reason::Unauthorized, "Unauthorized"));
            return Err(Stopped { response: response.into(), is_authenticated: false });
        };
        let is_authenticated = sender.name != User::ANONYMOUS;
        let stop = |response: Response<Body>| Stopped { response: response.into(), is_authenticated };
        let user = match impersonated(request.headers()) {
            None => sender,
            Some(wanted) if wanted.name.is_empty() => return Err(stop(without_user(request, &wanted))),
            Some(wanted) => Arc::new(impersonate(registry, &sender, wanted).map_err(|status| stop(refuse(status)))?),
        };
        if !user.is_privileged() {
            authorize(registry, &user, request, query).map_err(|status| stop(refuse(status)))?;
        }
        registry.caller.user = user;
        Ok(())
    }
}

fn authenticate(registry: &Registry, connection: Option<&Connection>, headers: &HeaderMap) -> Option<Arc<User>> {
    if let Some(Connection { certified: Some(Some(user)), .. }) = connection {
        return Some(user.clone());
    }
    let mut words = header(headers, &AUTHORIZATION).trim().split(' ');
    let token = words.next().filter(|scheme| scheme.eq_ignore_ascii_case("bearer")).and(words.next());
    match (token.filter(|token| !token.is_empty()), connection) {
        (Some(token), _) => registry.authenticator().authenticate(token, &[]).ok().map(|(user, _)| user),
        (None, None) => Some(User::administrator()),
        (None, Some(connection)) => (connection.serves_anonymous && connection.certified.is_none())
            .then(|| Arc::new(User::new(User::ANONYMOUS, [""; 0]).with_implied_group())),
    }
}

/// What the `Impersonate-` headers say, if anything.
fn impersonated(headers: &HeaderMap) -> Option<User> {
    let mut user = User::default();
    for (name, value) in headers {
        let Some(part) = name.as_str().strip_prefix("impersonate-") else { continue };
        let value = String::from_utf8_lossy(value.as_bytes()).into_owned();
        match (part, part.strip_prefix("extra-")) {
            ("user", _) if user.name.is_empty() => user.name = value,
            ("uid", _) if user.uid.is_empty() => user.uid = value,
            ("group", _) => user.groups.push(value),
            (_, Some(key)) => {
                user.extra.entry(percent_decode_str(key).decode_utf8_lossy().into()).or_default().push(value)
            }
            _ => {}
        }
    }
    (user != User::default()).then_some(user)
}

/// The real server's plain-text answer, which prints its object references.
fn without_user(request: &Request<Bytes>, wanted: &User) -> Response<Body> {
    const VERSION: &str = "authentication.k8s.io/v1";
    let groups = wanted.groups.iter().map(|group| format!("{{Group  {group}    }}"));
    let extra = wanted
        .extra
        .iter()
        .flat_map(|(key, values)| values.iter().map(move |value| format!("{{UserExtra  {value}  {VERSION}  {key}}}")));
    let uid = (!wanted.uid.is_empty()).then(|| format!("{{UID  {}  {VERSION}  }}", wanted.uid));
    let asked = groups.chain(extra).chain(uid).join(" ");
    let uri = quote(request.uri().path_and_query().map_or("", |uri| uri.as_str()));
    let text = format!("Internal Server Error: {uri}: requested [{asked}] without impersonating a user\n");
    answer::respond(500, "text/plain; charset=utf-8", Body::from_bytes(text))
}

/// `sender` must be allowed to take on each part of `wanted`.
fn impersonate(registry: &Registry, sender: &User, mut wanted: User) -> Result<User, Status> {
    const GROUP: &str = "authentication.k8s.io";
    let release = registry.release();
    let account = wanted.as_service_account().filter(|(namespace, name)| {
        names::dns_label(namespace, release).is_empty() && names::dns_subdomain(name, release).is_empty()
    });
    let part = |group, resource, name| Access { verb: "impersonate", group, resource, name, ..Access::default() };
    let mut parts = vec![match account {
        Some((namespace, name)) => Access { namespace, ..part("", "serviceaccounts", name) },
        None => part("", "users", wanted.name.as_str()),
    }];
    parts.extend(wanted.groups.iter().map(|group| part("", "groups", group.as_str())));
    for (subresource, values) in &wanted.extra {
        parts.extend(values.iter().map(|value| Access { subresource, ..part(GROUP, "userextras", value.as_str()) }));
    }
    parts.extend((!wanted.uid.is_empty()).then(|| part(GROUP, "uids", wanted.uid.as_str())));
    parts.iter().try_for_each(|access| identity::require(registry, sender, access))?;
    if let Some((namespace, name)) = account.filter(|_| wanted.groups.is_empty()) {
        wanted.groups = User::service_account(namespace, name).groups;
    }
    Ok(wanted.with_implied_group())
}

/// What is asked is read from the method and the URL alone, whether or not anything is served there.
fn authorize(registry: &Registry, user: &User, request: &Request<Bytes>, query: &Query) -> Result<(), Status> {
    let path = percent_decode_str(request.uri().path()).decode_utf8_lossy();
    let segments: Vec<&str> = path.trim_matches('/').split('/').collect();
    let (group, rest) = match segments[..] {
        ["api", _, ref rest @ ..] if !rest.is_empty() => ("", rest),
        ["apis", group, _, ref rest @ ..] if !rest.is_empty() => (group, rest),
        _ => {
            let verb = &request.method().as_str().to_lowercase();
            return identity::require(registry, user, &Access { verb, path: &path, ..Access::default() });
        }
    };
    let (verb_in_path, rest) = match rest {
        [verb @ ("watch" | "proxy"), rest @ ..] if !rest.is_empty() => (Some(*verb), rest),
        _ => (None, rest),
    };
    let (namespace, rest) = match rest {
        ["namespaces", name] | ["namespaces", name, "status" | "finalize", ..] => (*name, rest),
        ["namespaces", name, rest @ ..] => (*name, rest),
        _ => ("", rest),
    };
    let [resource, name, subresource] = [0, 1, 2].map(|at| rest.get(at).copied().unwrap_or_default());
    let verb = verb_in_path.unwrap_or(match (request.method().as_str(), name) {
        ("GET" | "HEAD", "") if query.flag("watch") == Some(true) => "watch",
        ("GET" | "HEAD", "") => "list",
        ("GET" | "HEAD", _) => "get",
        ("POST", _) => "create",
        ("PUT", _) => "update",
        ("PATCH", _) => "patch",
        ("DELETE", "") => "deletecollection",
        ("DELETE", _) => "delete",
        _ => "",
    });
    let lists = verb_in_path.is_none() && matches!(verb, "list" | "watch");
    let name = if lists { selected_name(query.get("fieldSelector")) } else { name };
    identity::require(registry, user, &Access { verb, group, resource, subresource, namespace, name, path: "" })
}

/// The one name that a field selector keeps a list to, or `""`.
fn selected_name(selector: &str) -> &str {
    // An escaped comma could pass for the start of another term.
    let terms = selector.split(',').filter(|_| !selector.contains('\\'));
    let mut names = terms.filter_map(|term| term.strip_prefix("metadata.name="));
    names.next().map_or("", |name| name.strip_prefix('=').unwrap_or(name))
}
