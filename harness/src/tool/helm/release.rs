//! A release's name, and the marks by which Helm knows its objects.

use reapply_model::Edit;
use reapply_model::value::Value;

use crate::client::Client;
use crate::input::ObjectId;

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const NAME: &str = "meta.helm.sh/release-name";
const NAMESPACE: &str = "meta.helm.sh/release-namespace";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Release {
    pub name: String,
    /// Where Helm keeps it, and where objects go that name no namespace.
    pub namespace: String,
}

impl Release {
    /// The release that an object on a server says that it belongs to.
    pub fn of(live: &Value) -> Option<Self> {
        let annotation = |key: &str| live.annotation(key).map(str::to_owned);
        Some(Self { name: annotation(NAME)?, namespace: annotation(NAMESPACE)? })
    }

    /// Whether Helm takes this as the name of a release.
    pub fn is_name(name: &str) -> bool {
        let is_label = |part: &str| {
            !part.is_empty()
                && part.trim_matches('-') == part
                && part.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        };
        name.len() <= 53 && name.split('.').all(is_label)
    }

    pub fn owns(&self, live: &Value) -> bool {
        live["metadata"]["labels"][MANAGED_BY] == "Helm" && Self::of(live).as_ref() == Some(self)
    }

    pub(super) fn mark(&self, object: &mut Value) {
        let Self { name, namespace } = self;
        for (map, key, value) in
            [("labels", MANAGED_BY, "Helm"), ("annotations", NAME, name), ("annotations", NAMESPACE, namespace)]
        {
            let marks = &mut object["metadata"][map];
            if marks.is_object() || marks.is_null() {
                marks[key] = value.into();
            }
        }
    }

    /// `id` with the namespace that Helm puts it in, or with none if its kind has none.
    pub(super) fn placed(&self, id: &ObjectId, client: &Client) -> ObjectId {
        let id = id.placed(&self.namespace);
        ObjectId { namespace: client.endpoint(&id).map_or(id.namespace.clone(), |endpoint| endpoint.namespace), ..id }
    }

    pub(super) fn placed_key(&self, id: &ObjectId, client: &Client) -> [String; 4] {
        self.key(&self.placed(id, client))
    }

    /// The same for one object, whether or not it spells out the release's namespace.
    pub(super) fn key(&self, id: &ObjectId) -> [String; 4] {
        [id.group(), &id.kind, id.namespace.as_deref().unwrap_or(&self.namespace), &id.name].map(str::to_owned)
    }
}
