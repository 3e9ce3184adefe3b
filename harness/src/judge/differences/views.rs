//! One place in an object, as each party has it.

use reapply_model::codec::typed;
use reapply_model::schema::{Field, Shape, Type};
use reapply_model::value::Value;
use reapply_model::{facts, is_zero};

use crate::assert::same;
use crate::judge::evidence::Evidence;
use crate::judge::keys::{Keys, items};

#[derive(Clone, Default)]
pub(in crate::judge) struct Views<'a> {
    pub ty: Option<&'a Type>,
    pub field: Option<&'a Field>,
    /// The name of the type whose field this is, as the field facts know it.
    pub owner: &'a str,
    /// In NEW's manifest.
    pub written: Option<&'a Value>,
    /// What the server makes of that manifest.
    pub wanted: Option<&'a Value>,
    /// After the upgrade.
    pub found: Option<&'a Value>,
    /// After a fresh install by the tool.
    pub fresh: Option<&'a Value>,
    /// Just before the upgrade.
    pub before: Option<&'a Value>,
    /// In the manifests before NEW.
    pub earlier: Vec<&'a Value>,
    /// Before and after each write of another manager that changed it.
    pub foreign: Vec<[Option<&'a Value>; 2]>,
}

impl<'a> Views<'a> {
    /// Of the whole object.
    pub fn of(evidence: &'a Evidence) -> Self {
        Self {
            ty: evidence.ty,
            written: Some(&evidence.written),
            wanted: Some(evidence.wanted),
            found: evidence.found,
            fresh: evidence.fresh,
            before: evidence.before,
            earlier: evidence.earlier.iter().map(|old| &**old).collect(),
            foreign: evidence.past.foreign.iter().map(|pair| pair.each_ref().map(Some)).collect(),
            ..Self::default()
        }
    }

    pub fn inner(&self, ty: Option<&'a Type>, pick: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        let foreign = self.foreign.iter().map(|pair| pair.map(|side| side.and_then(&pick)));
        Self {
            ty,
            field: None,
            owner: self.owner,
            written: self.written.and_then(&pick),
            wanted: self.wanted.and_then(&pick),
            found: self.found.and_then(&pick),
            fresh: self.fresh.and_then(&pick),
            before: self.before.and_then(&pick),
            earlier: self.earlier.iter().filter_map(|value| pick(value)).collect(),
            foreign: foreign.filter(|[before, after]| !alike(*before, *after)).collect(),
        }
    }

    pub fn member(&self, key: &str) -> Self {
        let alias = facts::alias(self.type_name(), key);
        let pick = |value: &'a Value| {
            let aliased = alias.and_then(|alias| value.get(alias)).filter(|_| value.get(key).is_none_or(is_zero));
            aliased.or(value.get(key))
        };
        let (ty, field) = (self.ty.and_then(|ty| ty.member(key)), self.ty.and_then(|ty| ty.field(key)));
        Self { field, owner: self.type_name(), ..self.inner(ty, pick) }
    }

    pub fn item(&self, pick: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        self.inner(self.ty.and_then(|ty| ty.items()), pick)
    }

    /// One for each item that NEW has here.
    pub fn items(&self) -> Vec<Self> {
        let keys = Keys::of(self.ty, self.field);
        let view = |(index, wanted)| match &keys {
            Keys::Keyed(keyed) => self.item(|list| keyed.copies(Some(list), &keyed.key(wanted)).pop()),
            _ => self.item(|list| list.get(index)),
        };
        items(self.wanted).iter().enumerate().map(view).collect()
    }

    /// Whether `test` holds here, or of anything that NEW has below.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let members = self.wanted.and_then(Value::as_object).into_iter().flatten().map(|(key, _)| self.member(key));
        test(self) || members.chain(self.items()).any(|inner| inner.any(test))
    }

    pub fn type_name(&self) -> &'a str {
        self.ty.map_or("", facts::type_name)
    }

    /// Whether its keys are data, as labels' are, so that it means nothing of its own.
    pub fn is_map(&self) -> bool {
        self.ty.is_some_and(|ty| matches!(ty.shape, Shape::Map(_))) || self.type_name() == "ObjectMeta"
    }

    pub fn is_atomic(&self) -> bool {
        match self.ty.map(|ty| &ty.shape) {
            Some(Shape::Map(map)) => map.atomic,
            Some(Shape::Struct(declared)) => declared.atomic,
            _ => false,
        }
    }

    /// Whether NEW gives it. A zero value that the server fills in is not given.
    pub fn is_written(&self) -> bool {
        let is_kept = |written: &Value| written.is_object() || alike(Some(written), self.wanted);
        solid(self.written).is_some_and(|written| !is_zero(written) || solid(self.wanted).is_some() && is_kept(written))
    }

    /// Whether NEW has a null here, which the server keeps.
    pub fn is_stored_null(&self) -> bool {
        [self.written, self.wanted] == [Some(&Value::Null); 2]
    }

    /// Whether an earlier manifest gave what was found.
    pub fn was_written(&self) -> bool {
        let is_respelt = self.ty.is_some_and(|ty| {
            matches!(ty.shape, Shape::Quantity | Shape::Duration | Shape::Time | Shape::MicroTime | Shape::Bytes)
        });
        let Some(found) = solid(self.found) else { return false };
        // The server adds no defaults within a list of scalars, so such a list is either as written or not.
        let is_flat = |list: &Vec<Value>| !list.is_empty() && !list.iter().any(Value::is_object);
        let is_scalar = !found.is_object() && found.as_array().is_none_or(is_flat) && !is_respelt;
        let is_filled_in = |old: &Value| old.is_array() && is_hollow(old) && !is_hollow(found);
        self.earlier.iter().any(|old| if is_scalar { same(old, found) } else { !old.is_null() && !is_filled_in(old) })
    }

    /// Whether an earlier manifest had this very value, in whatever spelling.
    pub fn had(&self, stored: Option<&Value>) -> bool {
        let respelt = |old: &Value| Some(typed::from_value(self.ty?, old.clone()).ok()?.value);
        self.earlier.iter().any(|old| alike(Some(old), stored) || alike(respelt(old).as_ref().or(Some(old)), stored))
    }

    /// What another manager wrote here, if that still stood when the upgrade began.
    pub fn foreign_write(&self) -> Option<[Option<&'a Value>; 2]> {
        self.foreign.last().copied().filter(|[_, after]| alike(*after, self.before))
    }

    /// The live values, whose keys and items are those worth looking at.
    pub fn live(&self) -> impl Iterator<Item = &'a Value> {
        [self.wanted, self.found].into_iter().chain(self.foreign.iter().map(|[_, after]| *after)).flatten()
    }
}

/// `value`, unless it is null.
pub(in crate::judge) fn solid(value: Option<&Value>) -> Option<&Value> {
    value.filter(|value| !value.is_null())
}

pub(in crate::judge) fn alike(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (solid(a), solid(b)) {
        (Some(a), Some(b)) => same(a, b),
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// Whether it holds nothing but empty maps and lists.
pub(in crate::judge) fn is_hollow(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.values().all(is_hollow),
        Value::Array(items) => items.is_empty(),
        scalar => scalar.is_null(),
    }
}
