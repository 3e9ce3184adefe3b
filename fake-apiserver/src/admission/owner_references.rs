//! OwnerReferencesPermissionEnforcement: owners are no way round the right to delete. It is off unless it is turned on.

use crate::admission::prelude::*;
use crate::identity::{Access, authorize};

pub(super) const HOOKS: &[Hook] = &[Hook::Validating(ANY, &[Create, Update], check)];

fn check(object: &Value, write: &Write) -> Result<(), Status> {
    let (owners, before) = (object.list("metadata.ownerReferences"), old(write).list("metadata.ownerReferences"));
    if owners == before || write.user.is_privileged() {
        return Ok(());
    }
    let require = |access: Access, why: &str| match authorize(write.cluster, write.user, &access) {
        decision if decision.allowed => Ok(()),
        decision => Err(forbidden(object, write, &format!("{why}: {}, <nil>", decision.reason))),
    };
    let (own, namespace, name) = (write.api.resource, object.text("metadata.namespace"), object.text("metadata.name"));
    if write.old.is_some() {
        let access =
            Access { verb: "delete", group: &own.group, resource: &own.plural, namespace, name, ..Access::default() };
        require(access, "cannot set an ownerRef on a resource you can't delete")?;
    }
    let blocks = |owner: &&Value| owner.flag("blockOwnerDeletion");
    for owner in
        owners.iter().filter(blocks).filter(|new| before.iter().filter(blocks).all(|old| old["uid"] != new["uid"]))
    {
        let (api_version, kind) = (owner.text("apiVersion"), owner.text("kind"));
        let Some(resource) = write.cluster.resources().find(|it| it.kind == kind && it.api_version() == api_version)
        else {
            let why = format!(
                "cannot set blockOwnerDeletion in this case because cannot find RESTMapping for APIVersion {api_version} \
                 Kind {kind}: no matches for kind {} in version {}",
                quote(kind),
                quote(api_version)
            );
            return Err(forbidden(object, write, &why));
        };
        let access = Access {
            verb: "update",
            group: &resource.group,
            resource: &resource.plural,
            subresource: "finalizers",
            namespace: if resource.namespaced { namespace } else { "" },
            name: owner.text("name"),
            path: "",
        };
        require(
            access,
            "cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on",
        )?;
    }
    Ok(())
}
