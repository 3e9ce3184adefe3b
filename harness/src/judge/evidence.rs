//! All that is known of one object of an upgrade. The judge's three stages read this, and nothing else.

use std::borrow::Cow;

use reapply_model::facts;
use reapply_model::schema::{Profile, Release, Type};
use reapply_model::value::Value;

use super::history::Past;
use crate::assert::{Lookup, Path, Segment, owners, selected};
use crate::client::ApiError;
use crate::input::{InputError, Manifest, ObjectId};

/// Questions to the server that change nothing on the upgraded cluster.
pub(super) trait DryRuns {
    /// What the server makes of `object`, sent whole in the place of the upgraded one.
    fn replace(&self, object: &Value) -> Result<Value, ApiError>;

    /// What a plain create makes of `object`, on a server that does not have it yet.
    fn create(&self, object: &Value) -> Option<Value>;

    /// Another object, before the upgrade and after it.
    fn get(&self, _: &ObjectId) -> [Option<Value>; 2] {
        [None, None]
    }

    /// The objects of a kind before the upgrade, and then those after it.
    fn list(&self, _api_version: &str, _kind: &str) -> Vec<Value> {
        Vec::new()
    }
}

#[derive(Clone)]
pub(super) struct Evidence<'a> {
    pub release: Release,
    pub manifest: &'a Manifest,
    /// Why kubectl does not read the manifest, if it does not.
    pub unread: Option<&'a InputError>,
    /// The server's, on a plain create.
    pub warnings: &'a [String],
    pub ty: Option<&'a Type>,
    /// Whether `status` is a field like any other: a custom kind without the subresource.
    pub has_own_status: bool,
    /// What a plain create makes of the manifest.
    pub wanted: &'a Value,
    pub before: Option<&'a Value>,
    pub found: Option<&'a Value>,
    /// What a fresh install by the tool gives. It can only excuse a difference.
    pub fresh: Option<&'a Value>,
    pub past: &'a Past,
    pub server: &'a dyn DryRuns,
    /// The manifest and the earlier ones, with their write-only fields where the server puts them.
    pub written: Cow<'a, Value>,
    pub earlier: Vec<Cow<'a, Value>>,
}

impl<'a> Evidence<'a> {
    /// Of an object that no server has been seen to hold.
    pub fn new(manifest: &'a Manifest, ty: Option<&'a Type>, past: &'a Past, server: &'a dyn DryRuns) -> Self {
        let encoded = |manifest: &'a Manifest| facts::encoded(ty.map_or("", facts::type_name), &manifest.value);
        let (written, earlier) = (encoded(manifest), past.written.iter().map(encoded).collect());
        let (wanted, before, found, fresh) = (&Value::Null, None, None, None);
        let (release, has_own_status, unread, warnings) = (Profile::latest().release(), false, None, &[][..]);
        Self {
            release,
            unread,
            warnings,
            manifest,
            ty,
            has_own_status,
            wanted,
            before,
            found,
            fresh,
            past,
            server,
            written,
            earlier,
        }
    }

    pub fn unknown_fields(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().filter_map(|warning| unknown_field(warning))
    }

    pub fn is_custom(&self) -> bool {
        self.ty.is_some_and(|ty| ty.go_name.is_empty())
    }

    /// Whether another manager changed what lies at `path`.
    pub fn is_edited(&self, path: &Path) -> bool {
        self.past.foreign.iter().any(|[before, after]| path.lookup(before) != path.lookup(after))
    }

    /// The managers that own what was found at `path`.
    pub fn owners(&self, path: &Path) -> Vec<String> {
        let Some(found) = self.found else { return Vec::new() };
        match path.lookup(found) {
            Lookup::Found(_, exact) => owners(found, &exact, self.ty),
            // Items that share a key are owned together.
            Lookup::Ambiguous(Path(ref item), _) if let [list @ .., Segment::Select(key)] = &item[..] => {
                let Lookup::Found(items, exact) = Path(list.to_vec()).lookup(found) else { return Vec::new() };
                let first = selected(items, key).first().map_or(0, |(index, _)| *index);
                owners(found, &exact.child(Segment::Index(first)), self.ty)
            }
            _ => Vec::new(),
        }
    }
}

/// The field that a warning calls unknown. A warning is words alone.
pub(super) fn unknown_field(warning: &str) -> Option<&str> {
    warning.strip_prefix("unknown field \"")?.strip_suffix('"')
}
