//! The stored objects, as rules see them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use reapply_model::value::Value;

use super::{Family, Registry, timestamp};
use crate::codec::Decoded;
use crate::kinds::{Admission, Cluster, ServiceRange};
use crate::rules::{Edit, Status};
use crate::schema::{Resource, Type};
use crate::store::{self, Collection, Object, Store, uid};

impl Registry {
    pub(crate) fn collection(&self, family: &Family) -> &Collection {
        self.store.collection(family.collection_id, || self.initial(family))
    }

    /// What a fresh real server holds of this resource.
    fn initial(&self, family: &Family) -> Collection {
        let storage = family.storage();
        let (group, plural) = (&storage.resource.group, &storage.resource.plural);
        // Its own generator, so that the order in which resources are first read changes no uid.
        let mut hasher = DefaultHasher::new();
        (self.settings.seed, group, plural).hash(&mut hasher);
        let mut random = fastrand::Rng::with_seed(hasher.finish());
        let started = timestamp(self.started);

        let mut collection = Collection::default();
        for (revision, mut body) in (1..).zip(self.settings.profile.initial_objects(group, plural)) {
            self.move_into_service_range(&mut body);
            body.set("apiVersion", storage.api_version.as_str())
                .set("kind", storage.resource.kind.as_str())
                .set("metadata.uid", uid(&mut random))
                .set("metadata.resourceVersion", Store::FIRST_REVISION.min(revision).to_string())
                .set("metadata.creationTimestamp", started.as_str())
                .each("metadata.managedFields[]", |entry| _ = entry.set("time", started.as_str()));
            collection.reclaim(Vec::new(), (storage.kind.claims)(&body));
            let object = Object::from_value(body);
            collection.seed(store::key(object.namespace(), object.name()), object);
        }
        collection
    }

    /// The profiles were recorded with the default range.
    fn move_into_service_range(&self, body: &mut Value) {
        let (recorded, range) = (ServiceRange::default(), self.settings.service_range);
        let moves =
            || [(recorded.to_string(), range.to_string()), (recorded.host(1).to_string(), range.host(1).to_string())];
        for path in ["metadata.name", "spec.clusterIP", "spec.clusterIPs[]", "spec.cidrs[]"]
            .iter()
            .filter(|_| range != recorded)
        {
            body.each(path, |text| {
                if let Some((_, moved)) = moves().into_iter().find(|(recorded, _)| text == recorded) {
                    *text = moved.into();
                }
            });
        }
    }

    pub(super) fn new_uid(&self) -> String {
        uid(&mut self.random.borrow_mut())
    }

    fn stored(&self, group: &str, plural: &str) -> Option<&Collection> {
        self.catalog.family(group, plural).map(|family| self.collection(family))
    }
}

impl Cluster for Registry {
    fn get(&self, group: &str, plural: &str, namespace: &str, name: &str) -> Option<&Value> {
        Some(&self.stored(group, plural)?.borrowed(&store::key(namespace, name))?.body)
    }

    fn list(&self, group: &str, plural: &str, namespace: &str) -> Vec<&Value> {
        let objects = self.stored(group, plural).into_iter().flat_map(|collection| collection.within(namespace));
        objects.map(|object| &object.body).collect()
    }

    fn resources(&self) -> Box<dyn Iterator<Item = &Resource> + '_> {
        Box::new(self.catalog.resources())
    }

    fn in_version(&self, object: &Value, resource: &Resource) -> Result<Value, Status> {
        let served = self.catalog.served(&resource.group, &resource.version, &resource.plural);
        let served = served.ok_or_else(|| Status::internal(format!("{} is not served", resource.plural)))?;
        Ok(Arc::unwrap_or_clone(self.read(&Arc::new(Object::from_value(object.clone())), &served)?).body)
    }

    fn type_of(&self, object: &Value) -> Option<Type> {
        self.settings.profile.type_of(object.text("apiVersion"), object.text("kind"))
    }

    fn decode_mutated(&self, object: Value) -> Result<Decoded, String> {
        self.decode_again(object)
    }

    fn admission(&self) -> Admission<'_> {
        let (plugins, mutations) = (&self.settings.plugins, &self.settings.mutations);
        Admission { plugins, mutations, calls: self.calls.as_deref(), uncalled: &self.uncalled }
    }

    fn charge(&self, quota: Value) {
        self.charged.borrow_mut().push(quota);
    }

    fn is_claimed(&self, group: &str, plural: &str, claim: &str) -> bool {
        self.stored(group, plural).is_some_and(|collection| collection.is_claimed(claim))
    }

    fn now(&self) -> String {
        timestamp(self.seconds())
    }

    fn random(&self) -> u64 {
        self.random.borrow_mut().u64(..)
    }

    fn service_range(&self) -> ServiceRange {
        self.settings.service_range
    }

    fn enforces_rbac(&self) -> bool {
        self.settings.enforces_rbac
    }

    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }
}
