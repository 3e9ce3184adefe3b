//! What a kind's rules and admission know of a request, and of the server.

use reapply_model::value::Value;

use super::{Kind, ServiceRange, User};
use crate::codec::Decoded;
use crate::crd;
use crate::merge::Managers;
use crate::rules::{Edit, Status, Subject};
use crate::schema::{Release, Resource, Type};
use crate::webhooks::{Calls, Mutation, Uncalled};

/// A fault of a past release that can be turned on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// Kubernetes 1.7 mirrored init containers into annotations, and let those win on input.
    InitContainerAnnotations,
}

impl Quirk {
    pub(crate) const ALL: [(&'static str, Self); 1] = [("init-container-annotations", Self::InitContainerAnnotations)];
}

/// The subresources that are modelled. A request for any other is answered with "not implemented".
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Subresource {
    Approval,
    Binding,
    EphemeralContainers,
    Eviction,
    Finalize,
    Resize,
    Scale,
    Status,
    Token,
}

impl Subresource {
    /// The last segment of its URL.
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_of(self, resource: &Resource) -> bool {
        resource.subresource(self.name()).is_some()
    }
}

/// A kind at one API version of one server.
#[derive(Clone, Copy)]
pub(crate) struct Api<'a> {
    pub(crate) release: Release,
    pub(crate) quirks: &'a [Quirk],
    pub(crate) resource: &'a Resource,
    pub(crate) kind: &'static Kind,
    /// What its definition says, if the kind is a custom one.
    pub(crate) custom: Option<&'a crd::Version>,
}

/// What rules may see of the server. Resources are named by storage group and plural.
pub(crate) trait Cluster {
    fn get(&self, group: &str, plural: &str, namespace: &str, name: &str) -> Option<&Value>;

    /// The objects in `namespace`, or all if it is empty, in key order.
    fn list(&self, group: &str, plural: &str, namespace: &str) -> Vec<&Value>;

    /// Each resource that is served, in each of its versions.
    fn resources(&self) -> Box<dyn Iterator<Item = &Resource> + '_>;

    /// An object as a request for another version of its resource would see it.
    fn in_version(&self, object: &Value, resource: &Resource) -> Result<Value, Status>;

    /// The type of a built-in object.
    fn type_of(&self, object: &Value) -> Option<Type>;

    /// An object that admission has patched, as a client's would be decoded and defaulted.
    fn decode_mutated(&self, object: Value) -> Result<Decoded, String>;

    fn admission(&self) -> Admission<'_>;

    /// Has the status of a ResourceQuota written, once the request has passed admission.
    fn charge(&self, quota: Value);

    /// Whether some object of the resource has `claim` among its [`Kind::claims`].
    fn is_claimed(&self, group: &str, plural: &str, claim: &str) -> bool;

    /// The server's clock, in RFC 3339.
    fn now(&self) -> String;

    /// A number from the server's generator, which users can seed.
    fn random(&self) -> u64;

    fn service_range(&self) -> ServiceRange;

    /// Whether roles decide what a user may do. If not, anyone may do anything.
    fn enforces_rbac(&self) -> bool;

    /// Adds a warning to the answer.
    fn warn(&self, warning: String);
}

/// How admission is set up for the request under way.
#[derive(Clone, Copy)]
pub(crate) struct Admission<'a> {
    /// The plugins that were turned on or off. The last word on each counts.
    pub(crate) plugins: &'a [(String, bool)],
    pub(crate) mutations: &'a [Mutation],
    /// `None` while webhooks are not called.
    pub(crate) calls: Option<&'a Calls>,
    pub(crate) uncalled: &'a Uncalled,
}

impl Admission<'_> {
    pub(crate) fn is_turned_on(self, plugin: &str) -> Option<bool> {
        self.plugins.iter().rfind(|(name, _)| name == plugin).map(|(_, on)| *on)
    }
}

/// Five characters that spell no word.
pub(crate) fn random_suffix(cluster: &dyn Cluster) -> String {
    const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
    (0..5).map(|_| char::from(LETTERS[cluster.random() as usize % LETTERS.len()])).collect()
}

/// One create or update.
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub(crate) api: Api<'a>,
    /// The live object in the request's version, on an update.
    pub(crate) old: Option<&'a Value>,
    /// To a kind's rules, a write to `scale` arrives as one to the resource itself.
    pub(crate) subresource: Option<Subresource>,
    pub(crate) dry_run: bool,
    /// The fields of `CreateOptions` or the like that the client gave, or null.
    pub(crate) options: &'a Value,
    /// Whether a new object had labels before it was defaulted.
    pub(crate) sent_labels: bool,
    /// The layout of the new object's [`Unwritten`](crate::codec::typed::Unwritten).
    pub(crate) unwritten: &'a Value,
    /// Those of the new object and of the old one, which webhooks are shown.
    pub(crate) managers: [Option<&'a Managers>; 2],
    /// Who asks, after impersonation.
    pub(crate) user: &'a User,
    pub(crate) cluster: &'a dyn Cluster,
}

impl Write<'_> {
    /// `object` as the subject of a refusal.
    pub(crate) fn subject<'b>(&'b self, object: &'b Value) -> Subject<'b> {
        let resource = self.api.resource;
        Subject { group: &resource.group, kind: &resource.plural, name: object.text("metadata.name") }
    }

    pub(crate) fn is_to_status(&self) -> bool {
        self.subresource == Some(Subresource::Status)
    }
}

/// The live object, or null on a create.
pub(crate) fn old<'a>(write: &Write<'a>) -> &'a Value {
    write.old.unwrap_or(&Value::Null)
}
