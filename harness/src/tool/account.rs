//! An outcome, while a tool that goes object by object writes it.

use std::fmt::{Display, Write};

use super::kubectl::Refusal;
use super::{Claim, Outcome, ToolError};
use crate::client::{ApiError, Client};
use crate::input::ObjectId;

#[derive(Default)]
pub(super) struct Account {
    outcome: Outcome,
    errors: Vec<String>,
    /// A server that does not answer gives no verdict on the tool.
    silence: Option<String>,
}

impl Account {
    pub fn did(&mut self, id: &ObjectId, claim: Claim, word: &str) {
        let _ = writeln!(self.outcome.output, "{id} {word}");
        self.outcome.claims.get_or_insert_default().push((id.to_string(), claim));
    }

    pub fn left_alone(&mut self, id: &ObjectId) {
        self.outcome.left_alone.push(id.clone());
    }

    /// What came of a request about `subject`, unless it failed.
    pub fn check<T>(&mut self, subject: impl Display, result: Result<T, impl Into<Refusal>>) -> Option<T> {
        result.map_err(|refusal| self.fail(subject, refusal.into())).ok()
    }

    pub fn fail(&mut self, subject: impl Display, refusal: Refusal) {
        match refusal {
            Refusal::Server(error @ ApiError::Unreachable(_)) => _ = self.silence.get_or_insert(error.to_string()),
            refusal => self.errors.push(format!("{subject}: {refusal}")),
        }
    }

    pub fn warn(&mut self, id: &ObjectId, warning: impl Display) {
        self.outcome.warnings.push(format!("{id}: {warning}"));
    }

    pub fn has_failed(&self) -> bool {
        !self.errors.is_empty() || self.silence.is_some()
    }

    /// For another attempt. What was changed stays changed.
    pub fn start_again(&mut self) {
        self.errors.clear();
    }

    pub fn close(mut self, client: &Client) -> Result<Outcome, ToolError> {
        if let Some(silence) = self.silence {
            return Err(ToolError::Unavailable(silence));
        }
        for warning in client.take_warnings() {
            if !self.outcome.warnings.contains(&warning) {
                self.outcome.warnings.push(warning);
            }
        }
        self.outcome.claims.get_or_insert_default();
        self.outcome.error = (!self.errors.is_empty()).then(|| self.errors.join("\n"));
        Ok(self.outcome)
    }
}
