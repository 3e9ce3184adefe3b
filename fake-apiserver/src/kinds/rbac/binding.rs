//! RoleBinding and ClusterRoleBinding.

use crate::kinds::go::shown;
use crate::kinds::prelude::*;
use crate::kinds::validators::segment_metadata;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(in crate::kinds) const BINDING: Kind = Kind {
    strategy: CREATED_BY_PUT,
    default,
    create: &[segment_metadata, role, subjects],
    update: &[segment_metadata, role, subjects, segment_metadata, role, subjects, metadata_update, fixed_role],
    columns: &[
        NAME,
        column("Role", Cell::From(|it| format!("{}/{}", it.text("roleRef.kind"), it.text("roleRef.name")))),
        AGE,
        column("Users", Cell::From(|binding| listed(binding, "User"))).wide(),
        column("Groups", Cell::From(|binding| listed(binding, "Group"))).wide(),
        column("ServiceAccounts", Cell::From(|binding| listed(binding, "ServiceAccount"))).wide(),
    ],
    ..Kind::PLAIN
};

fn default(binding: &mut Value, _: Api) {
    binding.fill_zero("roleRef.apiGroup", GROUP).each("subjects[]", |subject| {
        if matches!(subject.text("kind"), "User" | "Group") {
            subject.fill_zero("apiGroup", GROUP);
        }
    });
}

fn role(binding: &Check, write: &Write) {
    let kinds: &[&str] = if write.api.resource.namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] };
    binding.follow(&[
        ("roleRef.apiGroup", &[OneOf(&[GROUP])]),
        ("roleRef.kind", &[OneOf(kinds)]),
        ("roleRef.name", &[Required, Text(names::path_segment)]),
    ]);
}

fn subjects(binding: &Check, write: &Write) {
    for subject in binding.at("subjects").items() {
        subject.at("name").require();
        match subject.text("kind") {
            "ServiceAccount" => {
                subject.follow(&[("name", &[IfGiven, Text(names::dns_subdomain)]), ("apiGroup", &[OneOf(&[""])])]);
                if !write.api.resource.namespaced {
                    subject.at("namespace").require();
                }
            }
            "User" | "Group" => subject.at("apiGroup").one_of(&[GROUP]),
            _ => subject.at("kind").one_of(&["ServiceAccount", "User", "Group"]),
        }
    }
}

fn fixed_role(binding: &Check, write: &Write) {
    let role = binding.at("roleRef");
    if *role != old(write)["roleRef"] {
        role.invalid_as(shown(&role, "rbac.v1.RoleRef"), "cannot change roleRef");
    }
}

fn listed(binding: &Value, kind: &str) -> String {
    let subjects = binding.list("subjects").iter().filter(|subject| subject["kind"] == kind);
    let mut names = subjects.map(|subject| match kind {
        "ServiceAccount" => format!("{}/{}", subject.text("namespace"), subject.text("name")),
        _ => subject.text("name").to_owned(),
    });
    names.join(", ")
}
