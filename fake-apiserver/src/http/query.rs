//! A request's query string.

use std::borrow::Cow;

use crate::rules::{Status, parse_int};

pub(super) struct Query<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

impl<'a> Query<'a> {
    pub(super) fn parse(query: Option<&'a str>) -> Self {
        Self(form_urlencoded::parse(query.unwrap_or_default().as_bytes()).collect())
    }

    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_ref())
    }

    /// The first value, or `""`.
    pub(super) fn get(&self, name: &'static str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    /// As on the real server, anything but `0` and `false` is true.
    pub(super) fn flag(&self, name: &'static str) -> Option<bool> {
        self.all(name).next().map(|value| value != "0" && !value.eq_ignore_ascii_case("false"))
    }

    pub(super) fn number(&self, name: &'static str) -> Result<Option<i64>, Status> {
        self.all(name).next().map(|value| parse_int("ParseInt", value).map_err(Status::bad_request)).transpose()
    }
}
