//! A kustomization's `images`.

use serde_json::Value;

use super::{Fault, only};
use crate::input::Node;

struct Rule<'a> {
    name: &'a str,
    new_name: Option<&'a str>,
    new_tag: Option<&'a str>,
    digest: Option<&'a str>,
}

pub(super) fn apply(entry: &Node, objects: &mut [Value]) -> Result<(), Fault> {
    only(entry, &["name", "newName", "newTag", "digest"])?;
    if let Some(tag) = entry.get("newTag").filter(|tag| !tag.to_value().is_string()) {
        return Err(tag.error("`newTag` must be a string; put it in quotes").into());
    }
    let text = |key| entry.get(key).map(Node::text).transpose();
    let rule = Rule {
        name: text("name")?.unwrap_or_default(),
        new_name: text("newName")?,
        new_tag: text("newTag")?,
        digest: text("digest")?,
    };
    objects
        .iter_mut()
        .filter(|object| object["kind"] != "CustomResourceDefinition")
        .for_each(|object| rule.visit(object));
    Ok(())
}

impl Rule<'_> {
    /// Any list named `containers` or `initContainers` counts, in any kind and at any depth.
    fn visit(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(item)),
            Value::Object(map) => {
                for (key, inner) in map {
                    let containers = inner.as_array_mut().filter(|_| key == "containers" || key == "initContainers");
                    for image in containers.into_iter().flatten().filter_map(|container| container.get_mut("image")) {
                        if let Some(rewritten) = image.as_str().and_then(|image| self.rewrite(image)) {
                            *image = rewritten.into();
                        }
                    }
                    self.visit(inner);
                }
            }
            _ => {}
        }
    }

    fn rewrite(&self, image: &str) -> Option<String> {
        let old_suffix = image.strip_prefix(self.name)?;
        if !old_suffix.is_empty() && (!old_suffix.starts_with([':', '@']) || old_suffix.contains('/')) {
            return None;
        }
        let marked = |mark, part: Option<&str>| part.map(|part| format!("{mark}{part}")).unwrap_or_default();
        let new_suffix = marked(':', self.new_tag) + &marked('@', self.digest);
        Some(format!(
            "{}{}",
            self.new_name.unwrap_or(self.name),
            if new_suffix.is_empty() { old_suffix } else { &new_suffix }
        ))
    }
}
