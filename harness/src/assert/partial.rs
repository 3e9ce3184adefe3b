//! `matches`: an object holds at least what is written.

use reapply_model::schema::{ListRelation, Shape, Type};
use reapply_model::value::{Key, Value};

use super::path::{scalar_text, selected};
use super::{Mismatch, Path, Segment, same};

/// Finds a path in `wanted` that the type lacks.
pub(super) fn verify(wanted: &Value, path: &Path, root: &Type) -> Result<(), (Path, String)> {
    if path.type_in(root).map_err(|cause| (path.clone(), cause))?.is_none() {
        return Ok(());
    }
    super::parts(wanted).try_for_each(|(segment, inner)| verify(inner, &path.child(segment), root))
}

pub(super) fn mismatches(wanted: &Value, found: &Value, path: &Path, ty: Option<&Type>) -> Vec<Mismatch> {
    match (wanted, found) {
        (Value::Object(map), Value::Object(_)) => {
            let member = |(key, wanted): (&Key, &Value)| {
                let path = path.child(Segment::Key(key.clone()));
                match found.get(key) {
                    Some(found) => mismatches(wanted, found, &path, ty.and_then(|ty| ty.member(key))),
                    None if wanted.is_null() => Vec::new(),
                    None => vec![Mismatch::new(wanted, "absent").at(&path)],
                }
            };
            map.iter().flat_map(member).collect()
        }
        (Value::Array(list), Value::Array(live)) => {
            let item_type = ty.and_then(|ty| ty.items());
            let selectors: Option<Vec<_>> = list.iter().map(|item| selector(item, ty)).collect();
            match selectors.filter(|_| !list.is_empty()) {
                Some(selectors) => {
                    let keyed = |(item, keys): (&Value, Vec<(String, String)>)| {
                        let matching = selected(found, &keys);
                        let path = path.child(Segment::Select(keys));
                        match matching.as_slice() {
                            [(_, only)] => mismatches(item, only, &path, item_type),
                            [] => vec![Mismatch::new(item, "absent").at(&path)],
                            many => vec![Mismatch::new("1 item", format!("{} items", many.len())).at(&path)],
                        }
                    };
                    list.iter().zip(selectors).flat_map(keyed).collect()
                }
                None if list.len() != live.len() => vec![Mismatch::new(wanted, found).at(path)],
                None => (list.iter().zip(live).enumerate())
                    .flat_map(|(index, (item, live))| {
                        mismatches(item, live, &path.child(Segment::Index(index)), item_type)
                    })
                    .collect(),
            }
        }
        _ if same(wanted, found) => Vec::new(),
        (Value::Null, _) => vec![Mismatch::new("absent", found).at(path)],
        _ => vec![Mismatch::new(wanted, found).at(path)],
    }
}

/// Those of its list's keys that `item` has. Where the schema gives the list none, `name` serves.
fn selector(item: &Value, list: Option<&Type>) -> Option<Vec<(String, String)>> {
    let declared = match list.map(|list| &list.shape) {
        Some(Shape::List(list)) if let ListRelation::Keyed(keys) = &list.relation => Some(keys.as_slice()),
        _ => None,
    };
    let among = |keys: &[String]| {
        let given: Vec<_> = keys.iter().filter_map(|key| Some((key.clone(), scalar_text(item.get(key)?)?))).collect();
        Some(given).filter(|given| !given.is_empty())
    };
    declared.and_then(among).or_else(|| among(&["name".to_owned()]))
}
