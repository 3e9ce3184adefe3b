//! What a live object should become: the manifest, with what other managers and the server put there.

use reapply_model::facts::{self, Fact, type_name};
use reapply_model::merge::{Element, FieldSet, fields_of};
use reapply_model::schema::{ListRelation, Shape, Type};
use reapply_model::value::{Map, Value};

use super::ownership::Ownership;
use super::service;
use super::shapes::{holds_empty_list, keys};

/// Old servers copy `initContainers` to these annotations, which then beat the field.
const MIRRORS: [&str; 2] = ["pod.alpha.kubernetes.io/init-containers", "pod.beta.kubernetes.io/init-containers"];

/// The result of a merge.
pub(super) struct Merged {
    pub object: Value,
    /// Whether it only adds to the live object, at the end of lists, and changes values. Server-side apply gets that
    /// right on every release.
    pub is_plain: bool,
    /// Each field that would be taken from another applier, with that applier.
    pub conflicts: Vec<String>,
    /// What stays, beside the manifest's fields, for the sake of a manager that updates.
    pub kept: Vec<Vec<Element>>,
}

/// What goes besides the tool's own fields, where the server would refuse the object otherwise.
#[derive(Clone, Copy, Default)]
pub(super) struct Leeway<'a> {
    /// What nobody owns, so that the server works its defaults out afresh.
    pub sweep: bool,
    /// One of [`Merged::kept`].
    pub overruled: Option<&'a [Element]>,
}

pub(super) fn merge(ty: &Type, live: &Value, wanted: &Value, ownership: &Ownership, leeway: Leeway) -> Merged {
    let Leeway { sweep, overruled } = leeway;
    let mut walk =
        Walk { ownership, overruled, path: Vec::new(), is_plain: true, conflicts: Vec::new(), kept: Vec::new() };
    let place = Place { ty: Some(ty), ours: Some(&ownership.ours), theirs: Some(&ownership.theirs), sweep };
    let object = walk.value(place, Some(live), Some(wanted)).unwrap_or_default();
    Merged { object, is_plain: walk.is_plain, conflicts: walk.conflicts, kept: walk.kept }
}

/// One place in the object: its type if that is known, and who owns what in it.
#[derive(Clone, Copy)]
struct Place<'a> {
    ty: Option<&'a Type>,
    ours: Option<&'a FieldSet>,
    theirs: Option<&'a FieldSet>,
    sweep: bool,
}

impl<'a> Place<'a> {
    fn under(self, element: &Element, ty: Option<&'a Type>) -> Self {
        let under = |fields: Option<&'a FieldSet>| fields?.under(element);
        Self { ty, ours: under(self.ours), theirs: under(self.theirs), ..self }
    }

    /// Whether the parts of `value` are owned one by one.
    fn has_parts(self, value: &Value) -> bool {
        match (self.ty.map(|ty| &ty.shape), value) {
            (Some(Shape::List(list)), Value::Array(_)) => list.relation != ListRelation::Atomic,
            (Some(Shape::Map(map)), Value::Object(_)) => !map.atomic,
            (Some(Shape::Struct(declared)), Value::Object(_)) => !declared.atomic,
            (None | Some(Shape::Any), Value::Object(_)) => true,
            _ => false,
        }
    }

    fn is_custom(self) -> bool {
        self.ty.is_some_and(|ty| ty.go_name.is_empty() && matches!(ty.shape, Shape::Struct(_)))
    }

    /// Whether what nobody owns in it is a default.
    fn has_defaults(self) -> bool {
        self.ty.is_some_and(|ty| matches!(ty.shape, Shape::Struct(_)) && type_name(ty) != "ObjectMeta")
    }
}

struct Walk<'a> {
    ownership: &'a Ownership,
    overruled: Option<&'a [Element]>,
    path: Vec<Element>,
    is_plain: bool,
    conflicts: Vec<String>,
    kept: Vec<Vec<Element>>,
}

impl Walk<'_> {
    fn value(&mut self, place: Place, live: Option<&Value>, wanted: Option<&Value>) -> Option<Value> {
        let Some(live) = live else { return wanted.cloned() };
        let Some(wanted) = wanted else {
            let rest = self.unwanted(place, live).filter(|_| self.overruled != Some(&self.path));
            let is_applied = || self.ownership.appliers().any(|entry| entry.fields.at(&self.path).is_some());
            if rest.is_some() && place.theirs.is_some() && !is_applied() && !is_the_servers(&self.path) {
                self.kept.push(self.path.clone());
            }
            return rest;
        };
        // In a custom resource's list, what no other manager has is the tool's or a default. The manifest replaces both.
        let is_default = live.is_array() && place.ours.is_none() && self.is_unclaimed(place);
        if place.has_parts(live) && place.has_parts(wanted) && !is_default {
            return Some(self.parts(place, live, wanted));
        }
        if live != wanted {
            self.is_plain &= !place.has_parts(live) && !wanted.is_null();
            self.overwrite();
        }
        Some(wanted.clone())
    }

    /// Whether the place is in a custom resource, and no other manager has any of it.
    fn is_unclaimed(&self, place: Place) -> bool {
        place.theirs.is_none() && !self.ownership.is_vague && place.ty.is_some_and(|ty| ty.go_name.is_empty())
    }

    /// What is left of a value that the manifest does not have.
    fn unwanted(&mut self, place: Place, live: &Value) -> Option<Value> {
        // No field set records an empty list, so what nobody owns and holds one came from an earlier manifest.
        let is_unrecorded =
            place.theirs.is_none() && place.is_custom() && self.path.first() == Some(&Element::field("spec"));
        if place.ours.is_none() && !place.sweep && !(is_unrecorded && holds_empty_list(live)) {
            return Some(live.clone());
        }
        let is_item = !matches!(self.path.last(), Some(Element::Field(_)));
        let is_ours_alone = match place.theirs {
            // Someone who edited an item of ours did not ask for the item.
            Some(theirs) => is_item && !theirs.is_member() && place.ours.is_some_and(FieldSet::is_member),
            // A struct goes with its defaults. What nobody owns in a map, a list or metadata came from admission.
            None => place.has_defaults() || !place.has_parts(live),
        };
        let rest = match live {
            _ if is_ours_alone => None,
            _ if is_item || !place.has_parts(live) => return Some(live.clone()),
            Value::Array(_) => Some(self.parts(place, live, &Value::Array(Vec::new()))),
            _ => Some(self.parts(place, live, &Map::new().into())),
        };
        let has_substance = |rest: &Value| match place.ty.zip(place.theirs) {
            Some((ty, theirs)) if place.has_defaults() => reaches(theirs, &fields_of(ty, rest)),
            _ => !rest.as_object().is_some_and(Map::is_empty) && *rest != Value::Array(Vec::new()),
        };
        let rest = rest.filter(|rest| place.theirs.is_some_and(FieldSet::is_member) || has_substance(rest));
        self.is_plain &= rest.is_some();
        rest
    }

    fn parts(&mut self, place: Place, live: &Value, wanted: &Value) -> Value {
        match (live, wanted, place.ty) {
            (Value::Object(live), Value::Object(wanted), _) => self.members(place, live, wanted).into(),
            (_, _, Some(ty)) => self.items(place, ty, live, wanted).into(),
            _ => wanted.clone(),
        }
    }

    fn members(&mut self, place: Place, live: &Map, wanted: &Map) -> Map {
        let (mut merged, owner) = (Map::new(), place.ty.map_or("", type_name));
        for key in live.keys().chain(wanted.keys().filter(|key| !live.contains_key(key))) {
            let element = Element::field(key);
            let mut below = place.under(&element, place.ty.and_then(|ty| ty.member(key)).map(|ty| ty as &Type));
            self.path.push(element);
            below.sweep &=
                key != "metadata" && !is_the_servers(&self.path) && !facts::holds(owner, key, Fact::Assigned);
            let is_mirror = MIRRORS.contains(&key.as_str()) && !wanted.contains_key(key);
            if is_mirror || !wanted.contains_key(key) && place.ty.is_some_and(|ty| facts::excludes(ty, wanted, key)) {
                self.is_plain = false;
                self.overwrite();
            } else {
                // The mirrors lie in metadata, which the manifest may not have.
                let none = (key == "metadata" || key == "annotations") && live.get(key).is_some_and(holds_mirror);
                let none = none.then(|| Value::from(Map::new()));
                let value = self.value(below, live.get(key), wanted.get(key).or(none.as_ref()));
                merged.extend(value.map(|value| (key.clone(), value)));
            }
            self.path.pop();
        }
        // An embedded object that stays for another manager's sake is invalid without its type.
        let is_resource = place.ty.and_then(|ty| ty.member("metadata")).is_some_and(|ty| type_name(ty) == "ObjectMeta");
        if is_resource && place.is_custom() && wanted.is_empty() && !merged.is_empty() {
            merged.extend(["apiVersion", "kind"].into_iter().filter_map(|key| Some((key, live.get(key)?.clone()))));
        }
        if owner == "ServiceSpec" {
            service::follow_type(live, wanted, &mut merged);
        }
        for aliases in facts::twins(owner) {
            let has_gone = |alias: &&str| live.contains_key(alias) && !merged.contains_key(alias);
            if aliases.iter().any(has_gone) {
                merged.retain(|key, _| !aliases.contains(&key.as_str()) || wanted.contains_key(key));
            }
        }
        merged
    }

    /// The manifest's items in its order. An item of someone else's stays behind the one that it followed.
    fn items(&mut self, place: Place, ty: &Type, live: &Value, wanted: &Value) -> Vec<Value> {
        let (live_keys, wanted_keys) = (keys(ty, live), keys(ty, wanted));
        let only = |keys: &[Element], key: &Element| {
            let mut places = (0..keys.len()).filter(|&at| keys[at] == *key);
            places.next().filter(|_| places.next().is_none())
        };
        let mut merged = Vec::new();
        for (at, key) in wanted_keys.iter().enumerate() {
            // Items that share a key cannot be paired, so they are written as they stand.
            let old = only(&wanted_keys, key).and(only(&live_keys, key)).map(|at| &live[at]);
            merged.extend(self.item(place, key, old, Some(&wanted[at])).map(|item| (key, item)));
        }
        let mut next = 0;
        for (at, key) in live_keys.iter().enumerate() {
            if wanted_keys.contains(key) {
                next = merged.iter().rposition(|(other, _)| *other == key).map_or(next, |found| found + 1);
            } else if (0..live_keys.len()).any(|copy| live_keys[copy] == *key && is_renumbered(ty, &live[copy], wanted))
            {
                self.path.push(key.clone());
                self.overwrite();
                self.path.pop();
            } else if place.ours.is_some() && self.is_unclaimed(place.under(key, ty.items())) {
                self.is_plain = false;
            } else if let Some(item) = self.item(place, key, Some(&live[at]), None) {
                merged.insert(next, (key, item));
                next += 1;
            }
        }
        self.is_plain &= live_keys.iter().eq(merged.iter().map(|(key, _)| *key).take(live_keys.len()));
        merged.into_iter().map(|(_, item)| item).collect()
    }

    fn item(&mut self, list: Place, key: &Element, live: Option<&Value>, wanted: Option<&Value>) -> Option<Value> {
        let mut place = list.under(key, list.ty.and_then(|ty| ty.items()));
        // Of items that shared a key, only the key is on record. The server may have stored just one of them.
        place.sweep |= place.ours.is_some_and(|ours| ours.children().is_empty());
        self.path.push(key.clone());
        let item = self.value(place, live, wanted);
        self.path.pop();
        item
    }

    /// Notes the appliers that lose the current place.
    fn overwrite(&mut self) {
        for entry in self.ownership.appliers().filter(|entry| entry.fields.at(&self.path).is_some()) {
            let path: String = self.path.iter().map(ToString::to_string).collect();
            self.conflicts.push(format!("conflict with {:?}: {path}", entry.manager));
        }
    }
}

/// Whether one of the paths in `owned` leads to something that is `present`.
fn reaches(owned: &FieldSet, present: &FieldSet) -> bool {
    let is_there = |(element, below): &(Element, FieldSet)| {
        present.under(element).is_some_and(|present| below.is_member() || reaches(below, present))
    };
    owned.children().iter().any(is_there)
}

/// Whether `path` lies in the object's own metadata or status.
fn is_the_servers(path: &[Element]) -> bool {
    matches!(path.first(), Some(Element::Field(name)) if name == "metadata" || name == "status")
}

/// Ports are keyed by number, but their names must differ too. One with a name of the manifest's is that port.
fn is_renumbered(list: &Type, item: &Value, wanted: &Value) -> bool {
    list.items().is_some_and(|ty| matches!(type_name(ty), "ServicePort" | "ContainerPort"))
        && item["name"].is_string()
        && wanted.as_array().into_iter().flatten().any(|port| port["name"] == item["name"])
}

fn holds_mirror(value: &Value) -> bool {
    MIRRORS.iter().any(|mirror| value.get("annotations").unwrap_or(value).get(mirror).is_some())
}
