//! Shares of a run, and whether some reports add up to the whole of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Says that a report has one share of a tool's results.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub tool: String,
    /// A digest of what all the shares ran together, so that those of another run do not fit.
    pub selection: String,
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// The digest of these texts, which must be the same in every build: 64-bit FNV-1a.
    pub fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
        let bytes = texts.into_iter().flat_map(|text| text.bytes().chain([0]));
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
    }

    /// Drops the shards that add up to a whole run, and says what is wrong with the rest, if there are any.
    pub fn join(shards: &mut Vec<Self>) -> Option<String> {
        let mut runs = BTreeMap::<_, Vec<Self>>::new();
        for shard in shards.drain(..) {
            runs.entry((shard.tool.clone(), shard.selection.clone(), shard.count)).or_default().push(shard);
        }
        let mut faults = Vec::new();
        for ((tool, _, count), run) in runs {
            let times = |index| run.iter().filter(|shard| shard.index == index).count();
            let Some(index) = (1..=count).find(|index| times(*index) != 1) else { continue };
            let fault = if times(index) == 0 { "is missing" } else { "is given more than once" };
            let is_another = shards.iter().any(|shard| shard.tool == tool);
            let hint = if is_another { ", and its shards differ in their scenarios, release or number" } else { "" };
            faults.push(format!("shard {index}/{count} of {tool} {fault}{hint}"));
            shards.extend(run);
        }
        (!faults.is_empty()).then(|| faults.join("; "))
    }
}
