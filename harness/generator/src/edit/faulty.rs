//! Edits that a server should refuse, or warn about.

use reapply_model::schema::{Shape, Type};
use reapply_model::value::{Map, Value, json};

use super::Edit;
use super::site::Site;
use crate::table::Presence;
use crate::{Generator, custom};

const BAD_TEXT: [&str; 10] =
    ["", "Bad_Value!", "UPPER", "-dash", "a/b/c", "../up", "/root", "two words", "1.2.3.4", "0"];

impl Generator {
    /// Edits the field of `owner` that `site` names. `None` if this edit has no meaning there.
    pub(super) fn faulty_edit(&mut self, edit: Edit, site: &Site, owner: &mut Map) -> Option<()> {
        let name = site.field.name.clone();
        let is_set = owner.contains_key(&name);
        let value = match (edit, site.owner.plan.presence(site.field)) {
            (Edit::BreakRule, Presence::Always) => return owner.remove(&name).map(drop),
            (Edit::BreakRule, Presence::Never) if !is_set => self.fresh(site),
            (Edit::BadValue, _) if is_set || self.rng.u8(..4) == 0 => {
                let listed = site.owner.ty.go_name.is_empty().then(|| custom::sample(&name, false, &mut self.rng));
                listed.flatten().or_else(|| self.bad(&site.field.ty))?
            }
            (Edit::WrongType, _) if is_set => {
                let others =
                    [json!("text"), json!(7), json!(1.5), json!(true), json!(["a"]), json!({"a": "b"}), json!([null])];
                self.pick(&others)
            }
            (Edit::UnknownField, _) if is_set => {
                let unknown = if self.rng.u8(..4) == 0 { name.to_uppercase() } else { "unknown".to_owned() };
                owner.insert(unknown, self.pick(&[json!("x"), json!({"a": 1})]));
                return Some(());
            }
            _ => return None,
        };
        owner.insert(name, value);
        Some(())
    }

    fn bad(&mut self, ty: &Type) -> Option<Value> {
        Some(match &ty.shape {
            Shape::String if self.rng.u8(..8) == 0 => "x".repeat(if self.rng.bool() { 64 } else { 254 }).into(),
            Shape::String | Shape::Formatted => self.pick(&BAD_TEXT),
            Shape::Int32 | Shape::Int64 => self.pick(&[-1_i64, -1, 0, 101, 70_000, 2_147_483_647, 2_147_483_648]),
            Shape::Float => self.pick(&[-1.5, 1e30]),
            Shape::IntOrString => {
                self.pick(&[json!(-1), json!(0), json!(70_000), json!("101%"), json!("5"), json!("A b")])
            }
            Shape::Quantity => self.pick(&["-1", "0", "1.5", "1Ei", "lots", "1 Gi"]),
            Shape::Bytes | Shape::Time | Shape::MicroTime | Shape::Duration => self.pick(&["not valid!", "2020-01-02"]),
            Shape::List(_) if self.rng.u8(..4) == 0 => json!([]),
            Shape::List(list) => json!([self.bad(&list.items)?]),
            Shape::Map(map) => {
                let key = self.rng.choice(["cpu", "storage", "ok", "bad key!", "", "a/b/c", "kubernetes.io/x"])?;
                json!({key: self.bad(&map.values)?})
            }
            Shape::Struct(_) => json!({}),
            Shape::Bool | Shape::Any | Shape::Special(_) => return None,
        })
    }
}
