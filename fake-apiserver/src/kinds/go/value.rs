//! Structs as error messages show them: in the server's internal Go types, with every field spelled out.

use super::{layout, line_diff};
use crate::codec::{json, typed};
use crate::kinds::prelude::*;
use crate::schema::{Profile, Shape, Struct, Type};

/// The type with this definition, in which `io.k8s.` is left out.
pub(crate) fn definition(release: Release, name: &str) -> Option<Type> {
    Profile::nearest(release).definition(&format!("io.k8s.{name}"))
}

pub(crate) fn int_or_string(field: &Check) -> Shown {
    Shown::Verbatim(Printer(field.release()).print(&Type::of(Shape::IntOrString), field.value))
}

/// A map of strings, which may be missing.
pub(crate) fn labels(field: &Check) -> Shown {
    collection(field, "map[string]string")
}

/// A map of quantities, which may be missing.
pub(crate) fn amounts(field: &Check) -> Shown {
    match field.as_decoded() {
        Value::Object(map) if map.is_empty() => {
            Shown::Verbatim(Printer(field.release()).braced("core.ResourceList", std::iter::empty()))
        }
        _ => collection(field, "core.ResourceList"),
    }
}

/// A list of numbers, which may be missing.
pub(crate) fn numbers(field: &Check) -> Shown {
    match field.as_array().filter(|_| field.release().lacks(Feature::JsonInErrors)) {
        Some(items) => Shown::Verbatim(Printer(field.release()).braced("[]int32", items.iter().map(Value::to_string))),
        None => collection(field, "[]int32"),
    }
}

fn collection(field: &Check, name: &str) -> Shown {
    match field.as_decoded() {
        Value::Null => Shown::Verbatim(Printer(field.release()).nil(name)),
        value => value.into(),
    }
}

/// A struct, or a list of them, whose definition is `io.k8s.api.NAME`.
pub(crate) fn shown(field: &Check, name: &str) -> Shown {
    shown_as(field, &format!("api.{name}"))
}

/// A `LabelSelector`, which may be missing.
pub(crate) fn selector(field: &Check) -> Shown {
    shown_as(field, "apimachinery.pkg.apis.meta.v1.LabelSelector")
}

fn shown_as(field: &Check, name: &str) -> Shown {
    let (printer, value) = (Printer(field.release()), field.as_decoded());
    match (definition(field.release(), name), &value) {
        (Some(ty), Value::Array(items)) => Shown::Verbatim(printer.list(&ty, items)),
        (Some(ty), Value::Object(_)) => Shown::Verbatim(printer.print(&ty, &value)),
        _ => value.into(),
    }
}

/// A unified diff of two structs whose definition is `io.k8s.api.NAME`. Before 1.34 the real one is of Go syntax.
pub(crate) fn difference(release: Release, name: &str, old: &Value, new: &Value) -> String {
    let Some(ty) = definition(release, &format!("api.{name}")) else { return String::new() };
    let [old, new] =
        [old, new].map(|value| json::indent(&Printer(Profile::latest().release()).print(&ty, value), 1) + "\n");
    line_diff::unified(&old, &new)
}

/// Prints JSON from 1.34, and Go syntax before.
#[derive(Clone, Copy)]
struct Printer(Release);

impl Printer {
    fn is_json(self) -> bool {
        self.0.has(Feature::JsonInErrors)
    }

    fn print(self, ty: &Type, value: &Value) -> String {
        self.print_within(ty, value, None)
    }

    fn print_within(self, ty: &Type, value: &Value, parent: Option<(&Struct, &Value)>) -> String {
        match (&ty.shape, value) {
            // Only the types of `meta/v1` have JSON tags inside the server.
            (Shape::Struct(_), _) if self.is_json() && is_meta(ty) => tagged(ty, value),
            (Shape::Struct(declared), _) => {
                let (owner, whole) = (reapply_model::facts::type_name(ty), (declared, value));
                let fields = layout::fields(owner, whole, parent).into_iter().map(|(field, value)| {
                    if self.is_json() && field.name == "metadata" {
                        return tagged_members(&field.ty, value);
                    }
                    let printed = match value {
                        // A plain number inside the server, and a time that prints itself.
                        _ if owner == "RollingUpdateStatefulSetStrategy" && field.name == "partition" => {
                            self.print(&field.ty, value)
                        }
                        Value::Null if field.pointer && !self.is_json() && matches!(field.ty.shape, Shape::Time) => {
                            "<nil>".to_owned()
                        }
                        Value::Null if field.pointer => self.nil(&format!("(*{})", type_name(&field.ty))),
                        _ if field.pointer && !self.is_json() => format!("(*{})(0xc000000000)", type_name(&field.ty)),
                        _ => self.print_within(&field.ty, value, Some(whole)),
                    };
                    // An enum of this struct's own group.
                    let own = type_name(ty).split('.').next().unwrap_or_default().to_owned() + ".";
                    let is_enum = matches!(field.ty.shape, Shape::String) && field.ty.go_name.ends_with("Type");
                    let printed = if is_enum { printed.replacen("(*core.", &format!("(*{own}"), 1) } else { printed };
                    let name = layout::field_name(owner, &field.name);
                    format!("{}:{printed}", if self.is_json() { quote(&name) } else { name })
                });
                self.braced(&type_name(ty), fields.filter(|field| !field.is_empty()))
            }
            (Shape::List(_) | Shape::Map(_), Value::Null) => self.nil(&type_name(ty)),
            (Shape::List(list), _) => self.list(&list.items, value.list("")),
            (Shape::Map(map), _) => {
                let entries =
                    members(value).map(|(key, value)| format!("{}:{}", quote(key), self.print(&map.values, value)));
                self.braced(&type_name(ty), entries)
            }
            (Shape::IntOrString, _) if !self.is_json() => format!(
                "intstr.IntOrString{{Type:{}, IntVal:{}, StrVal:{}}}",
                u8::from(value.is_string()),
                value.int("").unwrap_or_default(),
                quote(value.text("")),
            ),
            (Shape::Bool, Value::Null) => "false".to_owned(),
            (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Null) => "0".to_owned(),
            (Shape::String, Value::Null) => quote(""),
            (_, Value::String(text)) if !self.is_json() => quote(text),
            _ => json::to_string(value),
        }
    }

    fn list(self, ty: &Type, items: &[Value]) -> String {
        let mut items = items.iter().map(|item| self.print(ty, item));
        if self.is_json() {
            return format!("[{}]", items.join(","));
        }
        self.braced(&format!("[]{}", type_name(ty)), items)
    }

    fn braced(self, name: &str, mut parts: impl Iterator<Item = String>) -> String {
        let (name, separator) = if self.is_json() { ("", ",") } else { (name, ", ") };
        format!("{name}{{{}}}", parts.join(separator))
    }

    fn nil(self, name: &str) -> String {
        if self.is_json() { "null".to_owned() } else { format!("{name}(nil)") }
    }
}

/// A value as it is on the wire.
pub(crate) fn tagged(ty: &Type, value: &Value) -> String {
    let mut written = Vec::new();
    let without_empties = typed::from_value(ty, value.clone());
    typed::write(ty, without_empties.as_ref().map_or(value, |it| &it.value), None, &mut written);
    String::from_utf8_lossy(&written).trim_end().to_owned()
}

/// The members of an embedded struct.
fn tagged_members(ty: &Type, value: &Value) -> String {
    let whole = tagged(ty, value);
    whole.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default().to_owned()
}

fn is_meta(ty: &Type) -> bool {
    ty.definition.as_deref().is_some_and(|definition| definition.contains(".meta."))
}

/// `core.Toleration`, for `io.k8s.api.core.v1.Toleration`.
fn type_name(ty: &Type) -> String {
    let segments: Vec<&str> = ty.definition.as_deref().unwrap_or_default().split('.').collect();
    match (&ty.shape, segments.as_slice()) {
        (Shape::List(list), _) => format!("[]{}", type_name(&list.items)),
        (_, ["io", "k8s", "api", group, _, name]) => format!("{group}.{name}"),
        _ if is_meta(ty) => ty.go_name.clone(),
        _ => ty.go_name.replace("v1.", "core."),
    }
}
