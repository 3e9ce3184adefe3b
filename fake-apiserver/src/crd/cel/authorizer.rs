//! `authorizer.group('apps').resource('deployments').check('get').allowed()`.

use std::rc::Rc;

use super::value::{Outcome, Text, Val, fail};
use crate::rules::names;
use crate::schema::Profile;

/// What an expression asks the authorizer, as far as it has been put.
#[derive(Clone, Default)]
pub(crate) struct Question {
    /// The namespace and the name of the account that it is about, unless it is about the request's user.
    pub(crate) service_account: Option<(String, String)>,
    pub(crate) verb: String,
    /// Set for what is no resource.
    pub(crate) path: String,
    pub(crate) group: String,
    pub(crate) resource: String,
    pub(crate) subresource: String,
    pub(crate) namespace: String,
    pub(crate) name: String,
}

/// Whether it is allowed, and why.
pub(crate) type Authorize<'a> = &'a dyn Fn(&Question) -> (bool, String);

pub(super) const AUTHORIZER: &str = "kubernetes.authorization.Authorizer";
pub(super) const RESOURCE_CHECK: &str = "kubernetes.authorization.ResourceCheck";
const GROUP_CHECK: &str = "kubernetes.authorization.GroupCheck";
const PATH_CHECK: &str = "kubernetes.authorization.PathCheck";

/// The call's outcome, or `None` if it is not one of these.
pub(super) fn call<'a>(name: &str, args: &[Val<'a>], authorize: Option<Authorize<'_>>) -> Option<Outcome<'a>> {
    let (stage, asked, text, more) = match (name, args) {
        ("allowed", [Val::Decision(allowed, _)]) => return Some(Ok(Val::Bool(*allowed))),
        ("reason", [Val::Decision(_, reason)]) => return Some(Ok(Val::Text(reason.clone()))),
        ("errored", [Val::Decision(..)]) => return Some(Ok(Val::Bool(false))),
        ("error", [Val::Decision(..)]) => return Some(Ok(Val::text(""))),
        (_, [Val::Question(stage, asked), Val::Text(text), more @ ..]) => (*stage, asked, text.to_string(), more),
        _ => return None,
    };
    let mut question = Question::clone(asked);
    let (stage, part) = match (stage, name, more) {
        (_, "path" | "resource", _) if text.trim().is_empty() => {
            return Some(fail(format!("{name} must not be empty")));
        }
        (AUTHORIZER, "serviceAccount", [Val::Text(account)]) => {
            let release = Profile::latest().release();
            return Some(match () {
                () if !names::dns_subdomain(account, release).is_empty() => fail("Invalid service account name"),
                () if !names::dns_label(&text, release).is_empty() => fail("Invalid service account namespace"),
                () => {
                    question.service_account = Some((text, account.to_string()));
                    Ok(Val::Question(AUTHORIZER, Rc::new(question)))
                }
            });
        }
        (AUTHORIZER, "path" | "group", _) => {
            // The authorizer itself holds the request's resource, for `requestResource`.
            question = Question { service_account: question.service_account, ..Question::default() };
            if name == "path" { (PATH_CHECK, &mut question.path) } else { (GROUP_CHECK, &mut question.group) }
        }
        (GROUP_CHECK, "resource", _) => (RESOURCE_CHECK, &mut question.resource),
        (RESOURCE_CHECK, "subresource", _) => (stage, &mut question.subresource),
        (RESOURCE_CHECK, "namespace", _) => (stage, &mut question.namespace),
        (RESOURCE_CHECK, "name", _) => (stage, &mut question.name),
        // Roles cannot speak of selectors.
        (RESOURCE_CHECK, "fieldSelector" | "labelSelector", _) => return Some(Ok(args[0].clone())),
        (RESOURCE_CHECK | PATH_CHECK, "check", _) => {
            let (allowed, reason) = authorize?(&Question { verb: text, ..question });
            return Some(Ok(Val::Decision(allowed, Text::Shared(reason.into()))));
        }
        _ => return None,
    };
    *part = text;
    Some(Ok(Val::Question(stage, Rc::new(question))))
}
