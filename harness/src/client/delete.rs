//! Deleting one object, by its name and its uid.

use http::Method;
use reapply_model::Edit;
use reapply_model::value::{Value, json};

use super::{ApiError, Client, Endpoint, PatchType, Seen, none_if_missing, resources};

/// One object that a server has shown. It is all that a [`Client`] can delete, so no request can reach a collection,
/// or another object that has since taken the name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Existing {
    path: String,
    uid: String,
}

impl Existing {
    /// `live` is a server's answer, from the collection at this path. `None` if it is no single object.
    pub fn of(collection: &str, live: &Value) -> Option<Self> {
        let (name, uid) = live.given("metadata.name").zip(live.given("metadata.uid"))?;
        Some(Self { path: resources::path_in(collection, name), uid: uid.to_owned() })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn is(&self, live: &Value) -> bool {
        live["metadata"]["uid"] == self.uid
    }
}

impl Client {
    /// Deletes it, and its dependents in the background. If the name is another object's by now, that is a conflict.
    pub fn delete(&self, object: &Existing) -> Result<Seen, ApiError> {
        self.delete_with(object, json!({}))
    }

    /// Deletes `live`, unless it has gone already.
    pub fn delete_if_there(&self, at: &Endpoint, live: &Value) -> Result<(), ApiError> {
        Existing::of(&at.collection, live).map_or(Ok(()), |existing| none_if_missing(self.delete(&existing)).map(drop))
    }

    /// Deletes `live` so that it can be made anew, with no controller to lift its finalizers.
    pub fn delete_to_replace(&self, at: &Endpoint, live: &Value) -> Result<(), ApiError> {
        Existing::of(&at.collection, live).map_or(Ok(()), |existing| self.delete_at_once(&existing))
    }

    /// As `kubectl delete --wait=false`: whichever object has the name now.
    pub fn delete_named(&self, at: &Endpoint) -> Result<Seen, ApiError> {
        let live = self.call(Method::GET, &at.path, &[], None)?;
        let nameless = || ApiError::Unreachable(format!("{} names no object, so no delete was sent", at.path));
        self.delete(&Existing::of(&at.collection, &live).ok_or_else(nameless)?)
    }

    /// Deletes it with no grace, and does the part of its finalizers' controllers. It may be gone already.
    pub fn delete_at_once(&self, object: &Existing) -> Result<(), ApiError> {
        let lifted = json!({"metadata": {"uid": object.uid, "finalizers": null}});
        let left = none_if_missing(self.delete_with(object, json!({"gracePeriodSeconds": 0})))?.map(|it| it.value());
        // The server itself lifts that of a CRD, once it has deleted the CRD's objects.
        if left.is_some_and(|it| !it["metadata"]["finalizers"].is_null() && it["kind"] != "CustomResourceDefinition") {
            none_if_missing(self.patch(&object.path, &[], PatchType::Merge, &lifted))?;
        }
        Ok(())
    }

    fn delete_with(&self, object: &Existing, mut options: Value) -> Result<Seen, ApiError> {
        (options["preconditions"], options["propagationPolicy"]) = (json!({"uid": object.uid}), "Background".into());
        self.call_for_object(Method::DELETE, &object.path, &[], Some(("application/json", &options)))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fake_apiserver::Server;
    use reapply_model::schema::Profile;

    use super::*;

    #[test]
    fn neither_a_collection_nor_a_later_namesake_can_be_deleted() {
        let client = Client::new(Arc::new(Server::start()), Profile::latest(), "default");
        let at = |name| Endpoint::new("v1", "configmaps", Some("default"), name);
        let create = || client.create(&at("").collection, &[], &json!({"metadata": {"name": "a"}})).unwrap().value();
        let first = Existing::of(&at("").collection, &create()).unwrap();
        client.delete(&first).unwrap();
        let second = create();
        assert_eq!(client.delete(&first).unwrap_err().code(), Some(409));
        client.delete_named(&at("")).unwrap_err();
        assert_eq!(client.get(&at("a").path).unwrap(), Some(second));
    }
}
