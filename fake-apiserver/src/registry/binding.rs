//! Giving a Pod its node, which no update may do.

use super::{Registry, Target};
use crate::rules::{Edit, Status};
use crate::store::Object;

impl Registry {
    /// As with the real `pods/binding`, no manager comes to own the field.
    pub(crate) fn bind(&mut self, pod: &Target, node: &str) -> Result<(), Status> {
        let mut object = Object::clone(&*self.get(pod)?);
        object.body.set("spec.nodeName", node);
        self.persist(pod, object, false, false).map(drop)
    }
}
