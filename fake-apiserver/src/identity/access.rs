//! What a user asks to do, and whether a rule of a role allows it.

use reapply_model::value::Value;

use crate::kinds::User;
use crate::rules::{Details, Edit, Reason, Status, Subject, quote};

/// A verb on a resource, or on a `path` if `resource` is empty and that is not.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Access<'a> {
    pub(crate) verb: &'a str,
    pub(crate) group: &'a str,
    pub(crate) resource: &'a str,
    pub(crate) subresource: &'a str,
    pub(crate) namespace: &'a str,
    pub(crate) name: &'a str,
    pub(crate) path: &'a str,
}

impl Access<'_> {
    fn is_to_path(&self) -> bool {
        self.resource.is_empty() && !self.path.is_empty()
    }

    /// `pods`, or `pods/log`.
    fn whole_resource(&self) -> String {
        if self.subresource.is_empty() { self.resource.to_owned() } else { [self.resource, self.subresource].join("/") }
    }

    pub(super) fn is_allowed_by(&self, rule: &Value) -> bool {
        let listed = |field: &str| rule.texts(field);
        let covers = |field: &str, wanted: &str| listed(field).any(|each| each == "*" || each == wanted);
        if !covers("verbs", self.verb) {
            return false;
        }
        if self.is_to_path() {
            return listed("nonResourceURLs")
                .any(|url| url == self.path || url.ends_with('*') && self.path.starts_with(url.trim_end_matches('*')));
        }
        let of_any_resource =
            |each: &str| !self.subresource.is_empty() && each.strip_prefix("*/") == Some(self.subresource);
        covers("apiGroups", self.group)
            && (covers("resources", &self.whole_resource()) || listed("resources").any(of_any_resource))
            && (rule.list("resourceNames").is_empty() || listed("resourceNames").any(|name| name == self.name))
    }

    /// The 403, which ends with the authorizer's `reason` if there is one.
    pub(super) fn refusal(&self, user: &User, reason: &str) -> Status {
        let object = if self.is_to_path() {
            format!("path {}", quote(self.path))
        } else {
            let scope = match self.namespace {
                "" => "at the cluster scope".to_owned(),
                namespace => format!("in the namespace {}", quote(namespace)),
            };
            format!("resource {} in API group {} {scope}", quote(&self.whole_resource()), quote(self.group))
        };
        let said = format!("User {} cannot {} {object}", quote(&user.name), self.verb);
        let said = said.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let why = if reason.is_empty() { said } else { format!("{said}: {reason}") };
        if self.is_to_path() {
            return Status::new(403, Reason::Forbidden, format!("forbidden: {why}")).with_details(Details::default());
        }
        Subject { group: self.group, kind: self.resource, name: self.name }.forbidden(&why)
    }
}
