//! Why a strategic merge patch cannot be applied or made.

use crate::go_syntax::{as_text, plain, type_name};
use crate::status::{Details, Reason, Status};
use crate::value::Value;

/// Why a strategic merge patch cannot be applied or made, in the real tools' words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One of the documents is not an object.
    #[error("invalid JSON document")]
    NotAnObject,
    /// The directive for this is malformed, or contradicts the patch.
    #[error("invalid patch format of {0}")]
    BadDirective(&'static str),
    /// A list to merge holds lists.
    #[error("lists of lists are not supported")]
    ListOfLists,
    /// The patch does not fit the object or its type.
    #[error("{0}")]
    Misfit(String),
}

impl Error {
    pub(super) const BAD_RETAIN_KEYS: Self = Self::BadDirective("retainKeys");
    pub(super) const BAD_ORDER: Self = Self::BadDirective("setElementOrder list");
    pub(super) const BAD_DELETIONS: Self = Self::BadDirective("primitive list");

    pub(super) fn no_merge_key(item: &Value, key: &str) -> Self {
        Self::Misfit(format!("map: {} does not contain declared merge key: {key}", plain(item)))
    }

    pub(super) fn unknown_directive(directive: &Value, holder: &Value) -> Self {
        Self::Misfit(format!("unknown patch type: {} in map: {}", as_text(directive), plain(holder)))
    }

    pub(super) fn expected(go_type: &str, found: &Value) -> Self {
        let found = if found.is_null() { "%!s(<nil>)" } else { type_name(found) };
        Self::Misfit(format!("expected a {go_type}, but received a {found}"))
    }

    /// The real server's answer.
    pub fn status(&self) -> Status {
        match self {
            Self::NotAnObject | Self::BadDirective(_) => Status::bad_request(self.to_string()),
            Self::ListOfLists => {
                Status::new(422, Reason::Invalid, "the server rejected our request due to an error in our request")
                    .with_details(Details::default())
            }
            Self::Misfit(message) => Status::unexplained(message),
        }
    }
}
