//! Edits that keep to the tables' constraints.

use reapply_model::schema::{ListRelation, Shape};
use reapply_model::value::{Map, Value, json};

use super::Edit;
use super::site::Site;
use crate::Generator;
use crate::plan::{self, describes};
use crate::table::{Presence, Term};
use crate::values::clash;

impl Generator {
    /// Edits the field of `owner` that `site` names. `None` if this edit has no meaning there.
    pub(super) fn sound_edit(&mut self, edit: Edit, site: &Site, owner: &mut Map) -> Option<()> {
        let (name, presence) = (&site.field.name, site.owner.plan.presence(site.field));
        if site.owner.dictated || presence == Presence::Never {
            return None;
        }
        if edit == Edit::SwitchUnion {
            return self.switch_union(site, owner);
        }
        let Some(current) = owner.get_mut(name) else {
            let value = match edit {
                Edit::Add => self.fresh(site),
                Edit::SpellZero => self.zero(site)?,
                Edit::SpellDefault => self.usual(site)?,
                _ => return None,
            };
            owner.insert(name.clone(), value);
            return Some(());
        };
        let is_map = matches!(site.field.ty.shape, Shape::Map(_));
        let optional = presence != Presence::Always;
        match (edit, current) {
            (Edit::Change, current) if !matches!(site.field.ty.shape, Shape::Struct(_)) => {
                let of_structs = current[0].is_object();
                *current = (!of_structs).then(|| self.fresh(site))?;
            }
            (Edit::Add, Value::Array(items)) => {
                let Shape::List(list) = &site.field.ty.shape else { return None };
                let fresh = self.fresh(site);
                let item = fresh.as_array()?.iter().find(|new| !items.iter().any(|old| clash(list, old, new)))?;
                items.insert(self.rng.usize(..=items.len()), item.clone());
            }
            (Edit::Add, Value::Object(entries)) if is_map => entries.extend(self.fresh(site).as_object()?.clone()),
            (Edit::Drop, Value::Array(items)) if items.len() > 1 && self.rng.u8(..4) > 0 => {
                items.remove(self.rng.usize(..items.len()));
            }
            (Edit::Drop, Value::Object(entries)) if is_map && optional && entries.len() > 1 && self.rng.bool() => {
                let key = self.rng.choice(entries.keys())?.clone();
                entries.remove(&key);
            }
            (Edit::Drop, _) if optional => drop(owner.remove(name)),
            (Edit::Reorder, Value::Array(items)) if items.len() > 1 => {
                let by = self.rng.usize(1..items.len());
                items.rotate_left(by);
            }
            (Edit::Duplicate, Value::Array(items)) => {
                let twin = self.twin(site, items)?;
                items.insert(self.rng.usize(..=items.len()), twin);
            }
            (Edit::Collide, Value::Array(items)) => {
                let rival = self.rival(site, items)?;
                items.insert(self.rng.usize(..=items.len()), rival);
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn fresh(&mut self, site: &Site) -> Value {
        self.field(&site.owner.ty, site.field, &site.owner.plan)
    }

    fn zero(&mut self, site: &Site) -> Option<Value> {
        Some(match site.field.ty.shape {
            _ if self.rng.u8(..5) == 0 => Value::Null,
            Shape::Bool => false.into(),
            Shape::Int32 | Shape::Int64 | Shape::Float | Shape::IntOrString => 0.into(),
            Shape::String | Shape::Formatted | Shape::Bytes => "".into(),
            Shape::Quantity => "0".into(),
            Shape::List(_) => json!([]),
            Shape::Map(_) | Shape::Struct(_) => json!({}),
            _ => return None,
        })
    }

    /// The schemas of built-in kinds state few defaults, but a default is nearly always among an enum's values.
    fn usual(&mut self, site: &Site) -> Option<Value> {
        let declared = site.field.default.clone().filter(|value| *value != "" && *value != 0 && *value != json!({}));
        declared.or_else(|| (!site.field.choices.is_empty()).then(|| self.fresh(site)))
    }

    /// A copy of an item, or a fresh item under an existing key.
    fn twin(&mut self, site: &Site, items: &[Value]) -> Option<Value> {
        let original = self.rng.choice(items)?;
        let Some(key) = site.field.patch_merge_key.as_ref().filter(|_| self.rng.u8(..4) > 0) else {
            return Some(original.clone());
        };
        let mut twin = self.fresh(site)[0].as_object()?.clone();
        twin.insert(key.clone(), original.get(key)?.clone());
        Some(twin.into())
    }

    /// A copy of an item that differs in its last list key, and in what else must be unique.
    fn rival(&mut self, site: &Site, items: &[Value]) -> Option<Value> {
        let Shape::List(list) = &site.field.ty.shape else { return None };
        let ListRelation::Keyed(keys) = &list.relation else { return None };
        let [_, .., last] = keys.as_slice() else { return None };
        let mut rival = self.rng.choice(items)?.as_object()?.clone();
        let other = match last.as_str() {
            "protocol" => if rival.get(last).is_some_and(|it| it == "UDP") { "TCP" } else { "UDP" }.into(),
            _ => self.fresh(site)[0].get(last)?.clone(),
        };
        rival.insert(last.clone(), other);
        if let Some(Value::String(name)) = rival.get_mut("name").filter(|_| !keys.iter().any(|key| key == "name")) {
            name.push('2');
        }
        let rival = rival.into();
        (!items.iter().any(|item| clash(list, item, &rival))).then_some(rival)
    }

    /// Moves to another alternative of a rule: one that sets this field.
    fn switch_union(&mut self, site: &Site, owner: &mut Map) -> Option<()> {
        let (ty, current) = (&site.owner.ty, Value::Object(owner.clone()));
        let sets = |term: &Term| term.path == [site.field.name.as_str()] && term.presence == Some(Presence::Always);
        let unions = plan::rules(ty).iter().filter(|rule| rule.iter().flatten().any(sets) && rule.len() > 1);
        let open = |terms: &&Vec<Term>| !describes(terms, &current) && site.owner.outer.allows(ty, terms);
        let terms = self.rng.choice(unions.flatten().filter(open).collect::<Vec<_>>())?;
        let mut plan = site.owner.plan.clone();
        plan.add(terms);
        for term in terms.iter().filter(|term| !describes(std::slice::from_ref(term), &current)) {
            let field = ty.field(term.path.first()?)?;
            match (term.presence, term.path.as_slice()) {
                (Some(Presence::Never), [name]) => drop(owner.remove(name)),
                _ => drop(owner.insert(field.name.clone(), self.field(ty, field, &plan))),
            }
        }
        Some(())
    }
}
