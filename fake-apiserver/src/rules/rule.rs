//! Tables of what each field of a struct must hold.

use reapply_model::value::Value;

use crate::rules::Edit;
use crate::rules::names::Format;
use crate::rules::{Check, Feature};

/// Dotted paths, each with its rules, in the order in which the real server reports them.
pub(crate) type Table<'a> = &'a [(&'a str, &'a [Rule<'a>])];

/// One demand on a field. A field's rules run in order, until a guard, an unmet `Required` or too many items end them.
#[derive(Clone, Copy)]
pub(crate) enum Rule<'a> {
    /// Guard: the field is there, if only as a zero value.
    IfSet,
    /// Guard: the field is neither missing nor zero.
    IfGiven,
    /// Guard: the release has the feature.
    Since(Feature),
    /// The rules that follow report the field under this name.
    Called(&'a str),
    /// Neither missing nor zero.
    Required,
    /// `Required`, with an explanation.
    RequiredAs(&'a str),
    /// There, if only as a zero value.
    Present(&'a str),
    Forbidden(&'a str),
    Text(Format),
    OneOf(&'a [&'a str]),
    NonNegative,
    Between(i64, i64),
    /// From 1 to 65535.
    Port,
    MaxBytes(usize),
    MaxItems(usize),
    /// `Between`, in other words.
    Within(i64, i64, &'a str),
    Fields(Table<'a>),
    /// Rules for each item of a list.
    Each(&'a [Rule<'a>]),
    With(fn(&Check)),
}

impl Check<'_> {
    pub(crate) fn follow(&self, table: Table) {
        for (path, rules) in table {
            self.at(path).obey(rules);
        }
    }

    pub(crate) fn obey(&self, rules: &[Rule]) {
        for (position, rule) in rules.iter().enumerate() {
            match *rule {
                Rule::IfSet if !self.is_set() => return,
                Rule::IfGiven if self.is_zero() => return,
                Rule::Since(feature) if self.release().lacks(feature) => return,
                Rule::Called(name) => return renamed(self, name, &rules[position + 1..]),
                Rule::Required if self.is_zero() => return self.required(""),
                Rule::RequiredAs(why) if self.is_zero() => return self.required(why),
                Rule::Present(why) if !self.is_set() => return self.required(why),
                Rule::Forbidden(why) => self.forbidden(why),
                Rule::Text(format) => self.conforms(format),
                Rule::OneOf(choices) => self.one_of(choices),
                Rule::NonNegative => self.non_negative(),
                Rule::Between(low, high) => self.between(low, high),
                Rule::Within(low, high, why) if !(low..=high).contains(&self.number()) => {
                    self.invalid_as(self.number(), why);
                }
                Rule::Port => self.between(1, 65535),
                Rule::MaxBytes(limit) if self.str().len() > limit => self.too_long(limit),
                Rule::MaxItems(limit) if self.list("").len() > limit => {
                    return self.too_many(self.list("").len(), limit);
                }
                Rule::Fields(table) => self.follow(table),
                Rule::Each(rules) => self.items().for_each(|item| item.obey(rules)),
                Rule::With(check) => check(self),
                _ => {}
            }
        }
    }
}

fn renamed(field: &Check, name: &str, rules: &[Rule]) {
    let path = field.path();
    let parent = path.rsplit_once('.').map_or("", |(parent, _)| parent);
    field.rooted(parent).at_as("", name).obey(rules);
}

/// The members of a map.
pub(crate) fn members(map: &Value) -> impl Iterator<Item = (&str, &Value)> + Clone {
    map.members().map(|(key, value)| (key.as_str(), value))
}
