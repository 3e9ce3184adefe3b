//! Why a step gives no result.

use crate::assert::Mismatch;
use crate::client::ApiError;
use crate::input::InputError;
use crate::tool::ToolError;

/// Why a scenario ends before its last step is through.
#[derive(Debug, derive_more::Display)]
pub(crate) enum Stop {
    /// What was wanted did not happen. The text is a diff of the objects concerned.
    #[display("a step failed")]
    Failed(Vec<Mismatch>, String),
    Unsupported(String),
    /// The tool hung or crashed.
    Broken(String),
    /// A file is faulty, or a tool or the server cannot be reached: there is no verdict on the tool.
    CannotRun(String),
}

impl From<InputError> for Stop {
    fn from(error: InputError) -> Self {
        Self::CannotRun(error.to_string())
    }
}

impl From<ApiError> for Stop {
    fn from(error: ApiError) -> Self {
        Self::CannotRun(error.to_string())
    }
}

impl From<ToolError> for Stop {
    fn from(error: ToolError) -> Self {
        match error {
            ToolError::Unsupported(reason) => Self::Unsupported(reason),
            ToolError::Broken(reason) => Self::Broken(reason),
            ToolError::Unavailable(reason) => Self::CannotRun(reason),
        }
    }
}
