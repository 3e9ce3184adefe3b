//! Which keywords a schema may use, and where.

use std::collections::HashSet;

use reapply_model::value::Value;

use super::structural::JUNCTORS;
use super::{Demands, lists, rules};
use crate::crd::deeper;
use crate::crd::schema::{EMBEDDED, META_FIELDS, PRESERVE_UNKNOWN, Schema};
use crate::rules::{Check, Edit, Feature};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// The nodes that have an error in or under them, by address. Their rules are not compiled.
pub(super) type Faulty = HashSet<*const Value>;

pub(super) fn validate(root: &Check, schema: &Schema, demands: Demands) -> Faulty {
    let mut faulty = Faulty::new();
    let no_default = match (demands.allows_defaults, root.release().has(Feature::CustomResourceDefaulting)) {
        (true, _) => None,
        (false, true) => {
            Some(" (cannot set default values in apiextensions.k8s.io/v1beta1 CRDs, must use apiextensions.k8s.io/v1)")
        }
        (false, false) => Some(""),
    };
    let place = Place { known_types: demands.known_types, is_root: true, in_meta: false, no_default };
    place.visit(root, Some(schema), &mut faulty);
    faulty
}

pub(super) fn has_known_type(schema: &Value) -> bool {
    schema.text("type").is_empty() || TYPES.contains(&schema.text("type"))
}

/// Reports a keyword that is missing, or is not what it has to be.
pub(super) fn demand(keyword: &Check, why: &str) {
    if keyword.is_set() { keyword.invalid(why) } else { keyword.required(why) }
}

#[derive(Clone, Copy)]
struct Place {
    known_types: bool,
    is_root: bool,
    /// Under a resource's `apiVersion`, `kind` or `metadata`.
    in_meta: bool,
    /// The end of the message, if a default is not allowed here.
    no_default: Option<&'static str>,
}

impl Place {
    fn visit(self, node: &Check, schema: Option<&Schema>, faulty: &mut Faulty) {
        if !node.is_object() {
            return;
        }
        let before = node.error_count();
        self.check_own(node);
        deeper(|| self.visit_children(node, schema, faulty));
        if node[PRESERVE_UNKNOWN] == false {
            node.at(PRESERVE_UNKNOWN).invalid("must be true or undefined");
        }
        lists::validate(node);
        rules::validate_entries(node, schema);
        if node.error_count() > before {
            faulty.insert(node.value);
        }
    }

    fn check_own(self, node: &Check) {
        if self.known_types && !has_known_type(node) {
            node.at("type").one_of(&TYPES);
        }
        if let (Some(default), Some(why)) = (node.present("default"), self.no_default) {
            default.forbidden(format!("must not be set{why}"));
        }
        for keyword in ["id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref"] {
            node.present(keyword).into_iter().for_each(|field| field.forbidden(format!("{keyword} is not supported")));
        }
        let refusals = [
            ("type", node.text("type") == "null", "type cannot be set to null, use nullable as an alternative"),
            ("items", !node.list("items").is_empty(), "items must be a schema object and not an array"),
            (EMBEDDED, self.in_meta && node.flag(EMBEDDED), "must not be used inside of resource meta"),
            (
                "uniqueItems",
                node.flag("uniqueItems"),
                "uniqueItems cannot be set to true since the runtime complexity becomes quadratic",
            ),
            (
                "additionalProperties",
                node.has("properties") && node.has("additionalProperties") && !node.flag("additionalProperties"),
                "additionalProperties and properties are mutual exclusive",
            ),
        ];
        refusals
            .iter()
            .filter(|(_, applies, _)| *applies)
            .for_each(|(keyword, _, why)| node.at(keyword).forbidden(*why));
    }

    fn visit_children(self, node: &Check, schema: Option<&Schema>, faulty: &mut Faulty) {
        let inner = Self { is_root: false, ..self };
        let in_values =
            self.in_meta.then_some(" inside additionalProperties applying to object metadata").or(self.no_default);
        let values = schema.and_then(Schema::values);
        Self { no_default: in_values, ..inner }.visit(&node.at("additionalProperties"), values, faulty);
        for (name, property) in node.at("properties").entries() {
            let no_default = match name {
                "apiVersion" if self.is_root => Some(" in top-level apiVersion"),
                "kind" if self.is_root => Some(" in top-level kind"),
                "metadata" if self.is_root => Some(" in top-level metadata"),
                _ => self.no_default,
            };
            let in_meta = self.in_meta || ((self.is_root || node.flag(EMBEDDED)) && META_FIELDS.contains(&name));
            let declared = schema.and_then(|schema| schema.properties.get(name));
            Self { in_meta, no_default, ..inner }.visit(&property, declared, faulty);
        }
        inner.visit(&node.at("not"), None, faulty);
        JUNCTORS
            .iter()
            .for_each(|keyword| node.at(keyword).items().for_each(|nested| inner.visit(&nested, None, faulty)));
        node.at("definitions").entries().for_each(|(_, definition)| inner.visit(&definition, None, faulty));
        let items = node.at("items");
        inner.visit(&items, schema.and_then(|schema| schema.items.as_deref()), faulty);
        items.items().for_each(|item| inner.visit(&item, None, faulty));
    }
}
