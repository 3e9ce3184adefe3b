//! `may-recreate`: which objects a tool may delete and create again in order to change them.

use super::Target;
use crate::input::{InputError, Node};

/// Every other object that an `apply` edits must keep its uid.
pub(crate) enum MayRecreate {
    Any,
    Only(Vec<Target>),
}

impl MayRecreate {
    /// With no key, a scenario that requires the capability `recreate` allows it for every object.
    pub(super) fn parse(node: Option<&Node>, requires: &[String]) -> Result<Self, InputError> {
        let any_if = |is_allowed| if is_allowed { Self::Any } else { Self::Only(Vec::new()) };
        let Some(node) = node else { return Ok(any_if(requires.iter().any(|capability| capability == "recreate"))) };
        match node.boolean() {
            Ok(is_allowed) => Ok(any_if(is_allowed)),
            Err(_) => node.one_or_many().iter().map(Target::named).collect::<Result<_, _>>().map(Self::Only),
        }
    }
}
