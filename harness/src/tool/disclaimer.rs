//! A tool file's `unsupported`: what a tool does not claim to do.
//!
//! Whether a step asks for such a thing is read from its manifests and its server, so no scenario has to say so.

use reapply_model::schema::Profile;

use super::Task;
use crate::input::{InputError, Manifest, Node, ObjectId};

#[derive(Clone, Copy)]
pub(super) struct Disclaimer {
    name: &'static str,
    /// Whether an object of a step asks for it.
    is_asked_by: fn(&Manifest, &Step) -> bool,
}

/// What a tool was asked to do.
pub(super) struct Step<'a> {
    pub task: &'a Task<'a>,
    /// Those of its objects that someone else made.
    pub foreign: &'a [ObjectId],
}

const ALL: [Disclaimer; 5] = [
    Disclaimer {
        name: "adopt",
        is_asked_by: |object, step| {
            step.foreign.iter().any(|id| id.kind == object.id.kind && id.name == object.id.name)
        },
    },
    Disclaimer {
        name: "old-api-versions",
        is_asked_by: |object, step| {
            let serves = |profile: &Profile| profile.resource(&object.id.api_version, &object.id.kind).is_some();
            serves(step.task.client.profile) && !serves(Profile::latest())
        },
    },
    Disclaimer {
        name: "crd-with-resources",
        is_asked_by: |object, step| step.task.manifests.objects.iter().any(|crd| crd.defines(&object.id)),
    },
    Disclaimer { name: "generate-name", is_asked_by: |object, _| object.id.name.is_empty() },
    Disclaimer { name: "status", is_asked_by: |object, _| object.value.get("status").is_some() },
];

impl Disclaimer {
    pub fn parse(node: &Node) -> Result<Self, InputError> {
        let name = node.text()?;
        ALL.into_iter().find(|known| known.name == name).ok_or_else(|| {
            let known = ALL.map(|known| known.name).join(", ");
            node.error(format_args!("`{name}` cannot be declared unsupported; there are {known}"))
        })
    }

    /// Why a refusal of `step` is no failure, if this makes it none.
    pub fn excuse(self, step: &Step) -> Option<String> {
        let object = step.task.manifests.objects.iter().find(|object| (self.is_asked_by)(object, step))?;
        Some(format!("its file declares `{}` unsupported, which {} needs", self.name, object.id))
    }
}
