//! Removes what a manager has stopped applying, unless another manager still wants it.

use std::collections::BTreeMap;

use super::FieldManager;
use super::form::{Form, Parts, identify};
use super::mention::{mentioned, with_holders};
use crate::merge::{Element, Entry, FieldSet};
use crate::value::{Map, Value};

impl FieldManager<'_> {
    /// `merged` without the fields of the applier's `previous` entry that none of `entries`, its new one included, owns.
    ///
    /// A struct goes with its last owned field, even if it still holds defaults.
    pub(super) fn prune(&self, merged: Value, previous: &Entry, entries: &[Entry]) -> Result<Value, String> {
        let version = previous.api_version.as_str();
        let Some(ty) = self.versions.type_of(version).filter(|_| !previous.fields.is_empty()) else {
            return Ok(merged);
        };
        let form = Form::of(&ty);
        let whole = self
            .convert(&merged, self.api_version, version, &ty)
            .map_err(|cause| format!("failed to convert merged object to last applied version: {cause}"))?;
        let candidates = with_holders(form, &previous.fields);
        let (rest, rest_version) = self
            .restore_owned(&whole, without(form, &whole, &candidates), version, entries)
            .map_err(|cause| format!("failed add back owned items: {cause}"))?;
        let rest = self.convert(&rest, rest_version, version, &ty).map_err(|cause| {
            format!("failed add back dangling items: failed to convert pruned object to last applied version: {cause}")
        })?;
        let doomed = present(form, &whole).difference(&present(form, &rest)).intersection(&candidates);
        let pruned = without(form, &whole, &doomed);
        match self.versions.type_of(self.api_version).filter(|_| version != self.api_version) {
            Some(ty) => Ok(self.convert(&pruned, version, self.api_version, &ty)?.into_owned()),
            None => Ok(pruned),
        }
    }

    /// Puts back into `rest` what any entry owns of `whole`, one version after another, beginning with their own.
    /// Gives the result and the version that it ends in.
    fn restore_owned<'e>(
        &self,
        whole: &Value,
        mut rest: Value,
        mut version: &'e str,
        entries: &'e [Entry],
    ) -> Result<(Value, &'e str), String> {
        let mut owned = BTreeMap::<(bool, &str), FieldSet>::new();
        for entry in entries {
            let all = owned.entry((entry.api_version != version, &entry.api_version)).or_default();
            *all = all.union(&entry.fields);
        }
        let whole_version = version;
        for ((_, target), owned) in owned {
            let Some(ty) = self.versions.type_of(target) else { continue };
            let form = Form::of(&ty);
            let failed = |which: &str, cause| format!("failed to convert {which} object at version {target}: {cause}");
            let whole = self.convert(whole, whole_version, target, &ty).map_err(|cause| failed("merged", cause))?;
            let so_far = self.convert(&rest, version, target, &ty).map_err(|cause| failed("pruned", cause))?;
            let wanted = present(form, &so_far).union(&with_holders(form, &owned));
            (rest, version) = (without(form, &whole, &present(form, &whole).difference(&wanted)), target);
        }
        Ok((rest, version))
    }
}

fn present(form: Form<'_>, value: &Value) -> FieldSet {
    with_holders(form, &mentioned(form, value))
}

/// `value` without the members of `doomed`. A map or list that is left with nothing becomes null, as on the real server.
fn without(form: Form<'_>, value: &Value, doomed: &FieldSet) -> Value {
    let survivor = |element: Element, part: &Value| match doomed.under(&element) {
        None => Some(part.clone()),
        Some(below) if below.is_member() => None,
        Some(below) => Some(without(form.under(&element), part, below)),
    };
    match form.parts(value) {
        Some(Parts::Members(members)) => {
            let kept =
                members.iter().filter_map(|(name, part)| Some((name.clone(), survivor(Element::field(name), part)?)));
            Some(kept.collect::<Map>()).filter(|kept| !kept.is_empty()).into()
        }
        Some(Parts::Items(list, items)) => {
            let kept = items.iter().filter_map(|item| survivor(identify(list, item), item));
            Some(kept.collect::<Vec<_>>()).filter(|kept| !kept.is_empty()).into()
        }
        None if value.is_object() || value.is_array() => Value::Null,
        None => value.clone(),
    }
}
