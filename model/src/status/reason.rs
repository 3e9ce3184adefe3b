//! Why a request was refused, in the words that programs read.

use serde::{Deserialize, Serialize};

/// A status's `reason`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is Kubernetes' `StatusReason` of that name")]
pub enum Reason {
    AlreadyExists,
    BadRequest,
    Conflict,
    Expired,
    Forbidden,
    Gone,
    InternalError,
    Invalid,
    MethodNotAllowed,
    NotAcceptable,
    NotFound,
    RequestEntityTooLarge,
    ServerTimeout,
    ServiceUnavailable,
    Timeout,
    TooManyRequests,
    Unauthorized,
    UnsupportedMediaType,
    /// The fake's own: what the real server would do is not modelled.
    NotImplemented,
    /// There is none, or none of the above.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Reason {
    pub(super) fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }
}

/// A cause's `reason`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is Kubernetes' `CauseType` of that name")]
pub enum CauseType {
    #[serde(rename = "FieldValueRequired")]
    Required,
    #[serde(rename = "FieldValueInvalid")]
    Invalid,
    #[serde(rename = "FieldValueTypeInvalid")]
    TypeInvalid,
    #[serde(rename = "FieldValueForbidden")]
    Forbidden,
    #[serde(rename = "FieldValueDuplicate")]
    Duplicate,
    #[serde(rename = "FieldValueNotFound")]
    NotFound,
    #[serde(rename = "FieldValueNotSupported")]
    NotSupported,
    #[serde(rename = "FieldValueTooLong")]
    TooLong,
    #[serde(rename = "FieldValueTooMany")]
    TooMany,
    #[serde(rename = "InternalError")]
    Internal,
    DisruptionBudget,
    FieldManagerConflict,
    NamespaceTerminating,
    ResourceVersionTooLarge,
    /// There is none, or none of the above.
    #[default]
    #[serde(other)]
    Unknown,
}

impl CauseType {
    /// The words that a field error's message starts with.
    pub fn wording(self) -> &'static str {
        match self {
            Self::Required => "Required value",
            Self::Invalid | Self::TypeInvalid => "Invalid value",
            Self::Forbidden => "Forbidden",
            Self::Duplicate => "Duplicate value",
            Self::NotFound => "Not found",
            Self::NotSupported => "Unsupported value",
            Self::TooLong => "Too long",
            Self::TooMany => "Too many",
            Self::Internal => "Internal error",
            Self::DisruptionBudget
            | Self::FieldManagerConflict
            | Self::NamespaceTerminating
            | Self::ResourceVersionTooLarge
            | Self::Unknown => "",
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }
}
