//! Objects named as kubectl takes them.

use reapply_model::schema::{Profile, Resource, TypedResource, group_version};

use crate::input::ObjectId;

/// `KIND[.VERSION][.GROUP]/NAME`, where KIND is a kind, a plural or a short name.
#[derive(Debug, Clone, PartialEq, Eq, derive_more::Display)]
#[display("{kind}{}{name}", if name.is_empty() { "" } else { "/" })]
pub(crate) struct ObjectName {
    /// All before the slash, in lower case.
    pub kind: String,
    /// Empty for every object of the kind.
    pub name: String,
}

impl ObjectName {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.split_once('/') {
            Some((kind, name)) if !kind.is_empty() && !name.is_empty() && !name.contains('/') => {
                Ok(Self { kind: kind.to_lowercase(), name: name.to_owned() })
            }
            _ => Err(format!("`{text}` is not an object's name; write KIND/NAME, as in deployment/web")),
        }
    }

    fn parts(&self) -> (&str, &str) {
        self.kind.split_once('.').unwrap_or((&self.kind, ""))
    }

    /// Whether the group and version, as far as it names them, are these.
    pub fn admits(&self, group: &str, version: &str) -> bool {
        let rest = self.parts().1;
        let (first, after) = rest.split_once('.').unwrap_or((rest, ""));
        let abbreviated = group.strip_prefix(rest).is_some_and(|more| more.is_empty() || more.starts_with('.'));
        rest.is_empty() || abbreviated || (first == version && after == group)
    }

    pub fn is_of(&self, resource: &Resource) -> bool {
        let word = self.parts().0;
        let mut words = [&resource.kind, &resource.plural, &resource.singular].into_iter().chain(&resource.short_names);
        words.any(|name| name.eq_ignore_ascii_case(word)) && self.admits(&resource.group, &resource.version)
    }

    /// The built-in resource that it means, if any.
    pub fn built_in(&self, profile: &'static Profile) -> Option<TypedResource> {
        let resource = profile.resources().iter().find(|resource| self.is_of(resource))?;
        let ty = profile.type_of(&resource.api_version(), &resource.kind)?;
        Some(TypedResource { resource: resource.clone(), ty })
    }

    /// Whether it names an object as written, whose apiVersion no server need know. `known` lends other names to kinds.
    pub fn names<'a>(&self, id: &ObjectId, known: impl IntoIterator<Item = &'a Resource>) -> bool {
        let (group, version) = group_version(&id.api_version);
        if !self.name.is_empty() && self.name != id.name || !self.admits(group, version) {
            return false;
        }
        let bare = Self { kind: self.parts().0.to_owned(), name: String::new() };
        let kind = id.kind.to_lowercase();
        [kind.clone(), format!("{kind}s")].contains(&bare.kind)
            || known.into_iter().any(|resource| resource.kind == id.kind && bare.is_of(resource))
    }
}
