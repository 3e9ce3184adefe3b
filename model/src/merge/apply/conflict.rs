//! The refusal of an apply that would change other managers' fields.

use crate::go_syntax::{joined, quote};

use crate::merge::{Element, Entry, Operation};
use crate::status::{Cause, CauseType, Reason, Status};

/// Each entry of `conflicts` holds only the fields in dispute.
pub(super) fn refusal(conflicts: &[Entry]) -> Status {
    let mut causes = Vec::new();
    let mut lines = Vec::new();
    for entry in conflicts {
        let owner = describe(entry);
        lines.push(format!("conflicts with {owner}:"));
        for path in entry.fields.paths() {
            let field = joined(path.iter().map(Element::to_string), "");
            lines.push(format!("- {field}"));
            causes.push(Cause {
                reason: CauseType::FieldManagerConflict,
                message: format!("conflict with {owner}"),
                field,
            });
        }
    }
    let message = match causes.as_slice() {
        [only] => format!("Apply failed with 1 conflict: {}: {}", only.message, only.field),
        _ => format!("Apply failed with {} conflicts: {}", causes.len(), lines.join("\n")),
    };
    Status::new(409, Reason::Conflict, message).with_causes(causes)
}

fn describe(entry: &Entry) -> String {
    let mut owner = quote(&entry.manager);
    if !entry.subresource.is_empty() {
        owner += &format!(" with subresource {}", quote(&entry.subresource));
    }
    if entry.operation == Operation::Update {
        owner += &format!(" using {}", entry.api_version);
    }
    owner
}
