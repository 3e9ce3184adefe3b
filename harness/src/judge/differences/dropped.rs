//! What NEW says and the server itself does not store, so that every install lacks it.

use reapply_model::is_zero;
use reapply_model::schema::{Field, Type};
use reapply_model::value::Value;

use super::Observed;
use super::fields::Walk;
use crate::assert::{Lookup, Path, Segment};
use crate::judge::keys::Keys;
use crate::judge::{FindingKind, bookkeeping};

impl Walk<'_> {
    pub fn dropped(&mut self, written: &Value, stored: &Value, ty: Option<&Type>, field: Option<&Field>) {
        if written == stored {
            return;
        }
        match (written, stored) {
            (Value::Object(members), Value::Object(_) | Value::Null) => {
                for (key, inner) in members {
                    // A claim template's status is the server's to fill, as the object's own is.
                    let is_status = key == "status" && !self.path.is_empty();
                    if is_status || bookkeeping::is_ignored(&self.path, key, self.evidence.has_own_status) {
                        continue;
                    }
                    let (ty, field) = (ty.and_then(|ty| ty.member(key)), ty.and_then(|ty| ty.field(key)));
                    self.within(Segment::Key(key.clone()), |walk| match &stored[key] {
                        Value::Null if !says_nothing(inner) && !matches!(key.as_str(), "apiVersion" | "kind") => {
                            walk.not_stored(inner);
                        }
                        stored => walk.dropped(inner, stored, ty, field),
                    });
                }
            }
            (Value::Array(items), Value::Array(stored)) if items.len() == stored.len() => {
                let keys = Keys::of(ty, field);
                for (index, (item, stored)) in items.iter().zip(stored).enumerate() {
                    let ty = ty.and_then(|ty| ty.items());
                    self.within(keys.segment(index, stored), |walk| walk.dropped(item, stored, ty, None));
                }
            }
            (Value::Array(items), Value::Array(_)) if let Keys::Keyed(keyed) = Keys::of(ty, field) => {
                for (item, key) in items.iter().map(|item| (item, keyed.key(item))).filter(|(_, key)| !key.is_empty()) {
                    let kept = keyed.copies(Some(stored), &key).pop();
                    self.within(Segment::Select(key), |walk| match kept {
                        Some(kept) => walk.dropped(item, kept, ty.and_then(|ty| ty.items()), None),
                        None => walk.not_stored(item),
                    });
                }
            }
            _ => {}
        }
    }

    fn not_stored(&mut self, written: &Value) {
        if self.evidence.found.is_some_and(|found| Path(self.path.clone()).lookup(found) == Lookup::Missing) {
            self.note_inexact(FindingKind::Lost, Observed::NotStored, [Some(written), None]);
        }
    }
}

fn says_nothing(value: &Value) -> bool {
    is_zero(value) || value.as_object().is_some_and(|members| members.values().all(says_nothing))
}
