//! An object of a custom kind with two versions, and just enough of a server to write it.

use std::sync::LazyLock;

use crate::Edit;
use crate::codec::yaml;
use crate::crd::{Definition, Version};
use crate::merge::{FieldManager, Managers, Versions};
use crate::schema::{Profile, Release, Type};
use crate::status::Status;
use crate::value::{Value, json};

pub(super) const V1: &str = "merge.example.com/v1";

static DEFINITION: LazyLock<Definition> = LazyLock::new(|| {
    let spec = yaml::parse(include_bytes!("thing.yaml")).unwrap().value;
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec, "status": spec}}});
    let version = |name| json!({"name": name, "served": true, "storage": name == "v1", "schema": schema});
    let names = json!({"kind": "Thing", "plural": "things"});
    let spec = json!({"group": "merge.example.com", "names": names, "versions": [version("v1"), version("v2")]});
    Definition::compile(&json!({"spec": spec, "status": {"acceptedNames": names}}), Profile::latest())
});

fn version(api_version: &str) -> Option<&'static Version> {
    DEFINITION.version(api_version.rsplit('/').next()?)
}

struct Things;

impl Versions for Things {
    fn type_of(&self, api_version: &str) -> Option<Type> {
        version(api_version).map(|version| version.typed.ty.clone())
    }

    fn convert(&self, object: &Value, api_version: &str) -> Result<Value, String> {
        Ok(object.clone().set("apiVersion", api_version).take())
    }

    fn unowned(&self, _: &str) -> &[&str] {
        &["status"]
    }
}

#[derive(Clone)]
pub(super) struct Thing {
    pub(super) live: Option<Value>,
    pub(super) managers: Managers,
    /// What the next write uses.
    pub(super) api_version: String,
    pub(super) release: Release,
    /// Each write takes one second.
    seconds: u32,
}

impl Thing {
    pub(super) fn new() -> Self {
        Self {
            live: None,
            managers: Managers::default(),
            api_version: V1.to_owned(),
            release: Release::new(34),
            seconds: 0,
        }
    }

    pub(super) fn spec(&self) -> &Value {
        &self.live.as_ref().unwrap()["spec"]
    }

    pub(super) fn object(&self, spec: Value) -> Value {
        json!({"apiVersion": self.api_version, "kind": "Thing", "metadata": {"name": "thing"}, "spec": spec})
    }

    pub(super) fn apply(&mut self, manager: &str, spec: Value, force: bool) -> Result<(), Status> {
        self.apply_object(manager, self.object(spec), force)
    }

    pub(super) fn apply_object(&mut self, manager: &str, object: Value, force: bool) -> Result<(), Status> {
        self.write(manager, |fields| fields.apply(object, force))
    }

    pub(super) fn update(&mut self, manager: &str, spec: Value) {
        self.update_object(manager, self.object(spec), None);
    }

    pub(super) fn update_object(&mut self, manager: &str, object: Value, sent: Option<&Value>) {
        self.write(manager, |fields| Ok((object.clone(), fields.update(&object, sent)))).unwrap();
    }

    fn write(
        &mut self,
        manager: &str,
        write: impl FnOnce(&FieldManager) -> Result<(Value, Managers), Status>,
    ) -> Result<(), Status> {
        self.seconds += 1;
        let (api_version, release) = (self.api_version.as_str(), self.release);
        let now = &format!("2026-01-01T00:00:{:02}Z", self.seconds);
        let empty = &json!({"apiVersion": api_version, "kind": "Thing"});
        let live = self.live.as_ref().map(|live| Things.convert(live, api_version).unwrap());
        let fields = FieldManager {
            versions: &Things,
            api_version,
            kind: "Thing",
            subresource: "",
            now,
            release,
            empty,
            unwritten: &Default::default(),
            live: live.as_ref().map(|live| (live, &self.managers)),
            manager,
        };

        let (mut object, managers) = write(&fields)?;
        // The schema's one default.
        for part in ["spec.ports[]", "status.ports[]"] {
            object.each(part, |port| _ = port.fill("protocol", "TCP"));
        }
        (self.live, self.managers) = (Some(object), managers);
        Ok(())
    }
}
