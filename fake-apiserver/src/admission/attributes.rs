//! A request as policies and webhooks see it.

use std::borrow::Cow;

use crate::admission::prelude::*;
use crate::schema::group_version;

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a> {
    pub(super) write: &'a Write<'a>,
    /// Null on a deletion. For a subresource such as `scale`, it is of that kind, as is the old one.
    pub(super) object: &'a Value,
}

impl<'a> Attributes<'a> {
    pub(super) fn of(object: &'a Value, write: &'a Write<'a>) -> Self {
        Self { write, object }
    }

    /// As rules spell it. A patch is an update, or a creation.
    pub(super) fn operation(self) -> &'static str {
        match self.write.old {
            None => "CREATE",
            Some(_) if self.object.is_null() => "DELETE",
            Some(_) => "UPDATE",
        }
    }

    pub(super) fn subresource(self) -> &'static str {
        self.write.subresource.map_or("", Subresource::name)
    }

    /// The new object, or else the one that is being deleted.
    fn either(self) -> &'a Value {
        if self.object.is_null() { old(self.write) } else { self.object }
    }

    pub(super) fn name(self) -> &'a str {
        self.either().text("metadata.name")
    }

    pub(super) fn is_about_namespace(self) -> bool {
        let resource = self.write.api.resource;
        resource.group.is_empty() && resource.plural == "namespaces"
    }

    /// A Namespace counts as lying in itself.
    pub(super) fn namespace(self) -> &'a str {
        if self.is_about_namespace() { self.name() } else { self.either().text("metadata.namespace") }
    }

    /// The new and the old object in the version that a rule matched. What there is not is null.
    pub(super) fn objects(self, matched: &Resource) -> Result<[Cow<'a, Value>; 2], Status> {
        let requested = self.write.api.resource;
        let is_same = (&matched.group, &matched.version) == (&requested.group, &requested.version);
        let convert = |object: &'a Value| match is_same || object.text("kind") != matched.kind {
            true => Ok(Cow::Borrowed(object)),
            false => self.write.cluster.in_version(object, matched).map(Cow::Owned),
        };
        Ok([convert(self.object)?, convert(old(self.write))?])
    }

    /// The `AdmissionRequest`, with an empty `uid` and null objects.
    pub(super) fn request(self, matched: &Resource) -> Value {
        let (write, operation) = (self.write, self.operation());
        let kind = |resource: &Resource| {
            let own = resource.subresource(self.subresource()).filter(|own| own.kind != resource.kind);
            let (group, version) =
                own.map_or((&*resource.group, &*resource.version), |own| group_version(&own.api_version));
            json!({"group": group, "version": version, "kind": own.map_or(&resource.kind, |own| &own.kind)})
        };
        let resource = |it: &Resource| json!({"group": it.group, "version": it.version, "resource": it.plural});
        let mut options = write.options.clone();
        let kind_of_options = format!("{}{}Options", &operation[..1], operation[1..].to_lowercase());
        options.set("apiVersion", "meta.k8s.io/v1").set("kind", kind_of_options);
        let mut request = json!({
            "uid": "", "operation": operation, "userInfo": write.user.to_value(), "dryRun": write.dry_run,
            "kind": kind(matched), "requestKind": kind(write.api.resource),
            "resource": resource(matched), "requestResource": resource(write.api.resource),
            "object": null, "oldObject": null, "options": options,
        });
        let texts = [
            ("name", self.name()),
            ("namespace", self.namespace()),
            ("subResource", self.subresource()),
            ("requestSubResource", self.subresource()),
        ];
        for (field, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            request.set(field, text);
        }
        request
    }
}
