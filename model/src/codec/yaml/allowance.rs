//! How much users' files may hold. In memory, a value takes a hundred times the bytes that it may take in a file.

const MAX_NODES: usize = 4_000_000;
/// The real server counts nodes alone, and would copy a long text as often as it is named.
pub(super) const MAX_ALIASED_BYTES: usize = 32 << 20;

/// What is left for the files that share it. A copy that an alias makes counts as the original does.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    /// Keys and values.
    pub(super) nodes: usize,
    pub(super) aliased_bytes: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { nodes: MAX_NODES, aliased_bytes: MAX_ALIASED_BYTES }
    }
}

impl Allowance {
    /// What is left after this much, or why nothing is.
    pub(super) fn less(self, nodes: usize, aliased_bytes: usize) -> Result<Self, String> {
        let too_many = || format!("the input passes the limit of {MAX_NODES} keys and values here");
        let too_long = || format!("aliases pass the limit of {} MiB here", MAX_ALIASED_BYTES >> 20);
        Ok(Self {
            nodes: self.nodes.checked_sub(nodes).ok_or_else(too_many)?,
            aliased_bytes: self.aliased_bytes.checked_sub(aliased_bytes).ok_or_else(too_long)?,
        })
    }
}
