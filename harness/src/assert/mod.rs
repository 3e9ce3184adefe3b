//! What a scenario wants of an object, and whether the object has it.

mod diff;
mod owners;
mod partial;
mod path;

use reapply_model::schema::Type;
use reapply_model::value::Value;
use serde::{Deserialize, Serialize};

pub(crate) use diff::{diff, with_wishes_met};
pub(crate) use owners::{names_item, of as owners};
pub(crate) use path::{Lookup, Path, Segment, parts, scalar_text, selected};

use crate::input::{InputError, Location};
use crate::output::page::counted;

/// One wish about one path.
#[derive(Debug, Clone)]
pub(crate) struct PathCheck {
    pub at: Location,
    pub path: Path,
    pub wish: Wish,
}

#[derive(Debug, Clone)]
pub(crate) enum Wish {
    Equals(Value),
    Absent,
    Present,
    Count(usize),
    /// Holds at least this. The path is empty.
    Matches(Value),
    /// Exactly these managers own it.
    Owners(Vec<String>),
}

/// One way in which what happened differs from what was wanted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mismatch {
    /// Empty if it concerns a whole step.
    pub object: String,
    /// Empty if it concerns a whole object.
    pub path: String,
    pub wanted: String,
    pub found: String,
}

impl Mismatch {
    /// What `found` starts with where a step failed.
    pub const AN_ERROR: &str = "an error: ";

    pub fn new(wanted: impl ToString, found: impl ToString) -> Self {
        Self { wanted: wanted.to_string(), found: found.to_string(), ..Self::default() }
    }

    pub fn at(self, path: &Path) -> Self {
        Self { path: path.to_string(), ..self }
    }

    /// The object and the path, as far as it has them.
    pub fn subject(&self) -> String {
        format!("{} {}", self.object, self.path).trim().to_owned()
    }

    pub fn of(self, object: impl ToString) -> Self {
        Self { object: object.to_string(), ..self }
    }
}

impl PathCheck {
    /// Refuses a path that objects of this kind cannot have: a wish about it would hold or fail by accident.
    pub fn verify(&self, kind: &str, ty: &Type) -> Result<(), InputError> {
        let verified = match &self.wish {
            Wish::Matches(wanted) => partial::verify(wanted, &self.path, ty),
            _ => self.path.type_in(ty).map(drop).map_err(|cause| (self.path.clone(), cause)),
        };
        verified.map_err(|(path, cause)| self.at.error(format_args!("a {kind} has no `{path}`: {cause}")))
    }

    /// The paths at which it wishes that there is nothing.
    pub fn denied_paths(&self) -> Vec<Path> {
        match &self.wish {
            Wish::Absent | Wish::Count(0) => vec![self.path.clone()],
            Wish::Matches(wanted) => {
                self.path.leaves(wanted).into_iter().filter(|(_, it)| it.is_null()).map(|(path, _)| path).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Empty if `object` meets the wish.
    pub fn mismatches(&self, object: &Value, ty: Option<&Type>) -> Vec<Mismatch> {
        let lookup = self.path.lookup(object);
        let unmet = match (&self.wish, &lookup) {
            (Wish::Matches(wanted), _) => return partial::mismatches(wanted, object, &self.path, ty),
            (Wish::Equals(wanted), Lookup::Found(found, _)) if same(wanted, found) => None,
            (Wish::Equals(wanted), _) => Some(Mismatch::new(wanted, describe(&lookup))),
            (Wish::Absent, Lookup::Missing) | (Wish::Present, Lookup::Found(..)) => None,
            (Wish::Absent, _) => Some(Mismatch::new("absent", describe(&lookup))),
            (Wish::Present, _) => Some(Mismatch::new("present", describe(&lookup))),
            (Wish::Count(wanted), _) => match self.count(object) {
                Ok(found) => {
                    (found != *wanted).then(|| Mismatch::new(counted(*wanted, "item"), counted(found, "item")))
                }
                Err(found) => Some(Mismatch::new(counted(*wanted, "item"), found)),
            },
            (Wish::Owners(wanted), Lookup::Found(_, exact)) => {
                let found = owners::of(object, exact, ty);
                (found != *wanted).then(|| Mismatch::new(owned_by(wanted), owned_by(&found)))
            }
            (Wish::Owners(wanted), _) => Some(Mismatch::new(owned_by(wanted), describe(&lookup))),
        };
        unmet.map(|mismatch| mismatch.at(&self.path)).into_iter().collect()
    }

    /// How many items the last selector matches, or how many the list or map at the path has.
    fn count(&self, object: &Value) -> Result<usize, String> {
        let ends_in_selector = matches!(self.path.0.last(), Some(Segment::Select(_)));
        match self.path.lookup(object) {
            Lookup::Missing => Ok(0),
            Lookup::Ambiguous(selector, count) if selector == self.path => Ok(count),
            Lookup::Found(..) if ends_in_selector => Ok(1),
            Lookup::Found(Value::Array(items), _) => Ok(items.len()),
            Lookup::Found(Value::Object(entries), _) => Ok(entries.len()),
            Lookup::Found(Value::Null, _) => Ok(0),
            other => Err(describe(&other)),
        }
    }
}

/// Equality, but for the spelling of numbers: 1 is 1.0.
pub(crate) fn same(wanted: &Value, found: &Value) -> bool {
    match (wanted, found) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => wanted == found,
    }
}

fn describe(lookup: &Lookup) -> String {
    match lookup {
        Lookup::Found(value, _) => value.to_string(),
        Lookup::Missing => "absent".to_owned(),
        Lookup::NoItem(item) => format!("no item {item}"),
        Lookup::Ambiguous(selector, count) => format!("{count} items match {selector}"),
    }
}

fn owned_by(managers: &[String]) -> String {
    if managers.is_empty() { "owned by nobody".to_owned() } else { format!("owned by {}", managers.join(", ")) }
}
