//! A place that is the same in every version of a manifest, wherever an edit has moved it.

use reapply_model::merge::{Element, path_to};
use reapply_model::schema::Type;
use reapply_model::value::{Value, pointer_token};

#[derive(Debug, Clone, PartialEq)]
enum Turn {
    Member(String),
    /// An item by its key, if the list has keys, and by how many items of that key come before it.
    Item(Option<Element>, usize),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Place(Vec<Turn>);

/// Where a place lies in one document.
struct Spot<'a> {
    pointer: String,
    value: &'a Value,
    ty: Option<&'a Type>,
}

impl Place {
    /// The places directly in this one, in any of the documents.
    pub fn children<'a>(&self, ty: &Type, documents: impl Iterator<Item = &'a Value>) -> Vec<Self> {
        let mut children = Vec::new();
        for spot in documents.filter_map(|document| self.find(ty, document)) {
            for (turn, _) in turns(&spot) {
                let child = Self(self.0.iter().cloned().chain([turn]).collect());
                if !children.contains(&child) && !child.is_identity() {
                    children.push(child);
                }
            }
        }
        children
    }

    pub fn get<'a>(&self, ty: &'a Type, document: &'a Value) -> Option<&'a Value> {
        self.find(ty, document).map(|spot| spot.value)
    }

    pub fn get_mut<'a>(&self, ty: &Type, document: &'a mut Value) -> Option<&'a mut Value> {
        let pointer = self.find(ty, document)?.pointer;
        document.pointer_mut(&pointer)
    }

    pub fn remove(&self, ty: &Type, document: &mut Value) -> Option<Value> {
        let pointer = self.find(ty, document)?.pointer;
        let (parent, last) = pointer.rsplit_once('/')?;
        match (document.pointer_mut(parent)?, self.0.last()?) {
            (Value::Object(members), Turn::Member(key)) => members.remove(key),
            (Value::Array(items), _) => Some(items.remove(last.parse().ok()?)),
            _ => None,
        }
    }

    fn is_identity(&self) -> bool {
        match self.0.as_slice() {
            [Turn::Member(key)] => key == "apiVersion" || key == "kind",
            [Turn::Member(metadata), Turn::Member(key)] => metadata == "metadata" && key == "name",
            _ => false,
        }
    }

    fn find<'a>(&self, ty: &'a Type, document: &'a Value) -> Option<Spot<'a>> {
        let root = Spot { pointer: String::new(), value: document, ty: Some(ty) };
        self.0.iter().try_fold(root, |spot, turn| Some(turns(&spot).into_iter().find(|(each, _)| each == turn)?.1))
    }
}

fn turns<'a>(spot: &Spot<'a>) -> Vec<(Turn, Spot<'a>)> {
    let inner = |step: &str, value, ty| Spot { pointer: format!("{}/{step}", spot.pointer), value, ty };
    let mut turns = Vec::new();
    for (key, member) in spot.value.members() {
        let step = pointer_token(key);
        turns.push((Turn::Member(key.to_string()), inner(&step, member, spot.ty.and_then(|ty| ty.member(key)))));
    }
    for (index, item) in spot.value.as_array().into_iter().flatten().enumerate() {
        let key = spot.ty.and_then(|ty| path_to(ty, spot.value, &[index.into()])?.pop());
        let earlier = turns.iter().filter(|(turn, _)| matches!(turn, Turn::Item(other, _) if *other == key)).count();
        turns.push((Turn::Item(key, earlier), inner(&index.to_string(), item, spot.ty.and_then(|ty| ty.items()))));
    }
    turns
}
