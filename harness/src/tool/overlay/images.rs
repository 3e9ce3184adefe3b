//! A kustomization's `images`.

use reapply_model::value::Value;
use regex::Regex;

use super::subset::{self, lacks, only};
use crate::input::{InputError, Node};

struct Rule<'a> {
    entry: &'a Node,
    /// Matches the images that it is about, and captures their name and what follows it.
    pattern: Regex,
    new_name: Option<&'a str>,
    /// The new tag and digest, each with its mark. Either replaces both of the old ones.
    new_suffix: String,
}

pub(super) fn apply(entry: &Node, objects: &mut [Value]) -> Result<(), InputError> {
    only(entry, &["name", "newName", "newTag", "digest"])?;
    let text = |key, marks: &str| {
        let text = entry.get(key).map(subset::string).transpose()?.filter(|text| !text.is_empty());
        match text.is_none_or(|text| text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))) {
            true => Ok(text),
            false => Err(lacks(entry, format_args!("such characters in `{key}`"))),
        }
    };
    let name = text("name", "._-/:")?.ok_or_else(|| lacks(entry, "images with no name"))?;
    let new_name = text("newName", "._-/:")?;
    let has_tag = |name: &str| name.rsplit('/').next().is_some_and(|last| last.contains(':'));
    if has_tag(name) || new_name.is_some_and(has_tag) {
        return Err(lacks(entry, "tags inside an image's name"));
    }
    // To kustomize the name is a pattern, so a dot in it matches any character.
    let pattern = format!("^({name})((?::[a-zA-Z0-9_.{{}}-]*)?(?:@sha256:[a-zA-Z0-9_.{{}}-]*)?)$");
    let marked = |mark, part: Option<&str>| part.map(|part| format!("{mark}{part}")).unwrap_or_default();
    let new_suffix = marked(':', text("newTag", "._-")?) + &marked('@', text("digest", ":")?);
    let rule = Rule { entry, pattern: Regex::new(&pattern).map_err(|error| entry.error(error))?, new_name, new_suffix };
    let mut others = objects.iter_mut().filter(|object| object["kind"] != "CustomResourceDefinition");
    others.try_for_each(|object| rule.visit(object))
}

impl Rule<'_> {
    /// Any list named `containers` or `initContainers` counts, in any kind and at any depth.
    fn visit(&self, value: &mut Value) -> Result<(), InputError> {
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.visit(item)),
            Value::Object(map) => map.iter_mut().try_for_each(|(key, inner)| {
                match (key.as_str(), &mut *inner) {
                    ("containers" | "initContainers", Value::Array(all)) => {
                        all.iter_mut().try_for_each(|container| self.rewrite(container))?;
                    }
                    ("containers" | "initContainers", _) => return Err(lacks(self.entry, "containers but in a list")),
                    ("volumes", all) if !all.as_array().is_some_and(|all| all.iter().all(has_no_image)) => {
                        return Err(lacks(self.entry, "`images` for volumes"));
                    }
                    _ => {}
                }
                self.visit(inner)
            }),
            _ => Ok(()),
        }
    }

    fn rewrite(&self, container: &mut Value) -> Result<(), InputError> {
        if has_no_image(container) {
            return Ok(());
        }
        let image = container["image"].as_str().filter(|image| !image.ends_with(':') && !image.contains(":@"));
        let image = image.ok_or_else(|| lacks(self.entry, "images that are not text, or have an empty tag"))?;
        if let Some((_, [name, suffix])) = self.pattern.captures(image).map(|found| found.extract()) {
            let suffix = if self.new_suffix.is_empty() { suffix } else { &self.new_suffix };
            container["image"] = format!("{}{suffix}", self.new_name.unwrap_or(name)).into();
        }
        Ok(())
    }
}

fn has_no_image(item: &Value) -> bool {
    item.as_object().is_some_and(|item| !item.contains_key("image"))
}
