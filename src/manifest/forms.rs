//! How a kernel's blocks become work-groups.

use serde::{Deserialize, Serialize};

/// What a kernel with resumable threads keeps in its [`State`](super::ParameterKind::State) buffer.
/// Its work-groups are of one dimension and any size, and each runs one block after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resumable {
    /// For each work-group.
    pub block_bytes: u64,
    /// For each thread of its block.
    pub thread_bytes: u64,
    /// It must be launched again until it says that it is done.
    pub may_park: bool,
    /// There must be a work-group for each block.
    pub needs_all_blocks: bool,
}

/// The blocks for which a kernel's translation is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlockShape {
    /// All.
    #[default]
    Any,
    /// `blockDim.y` and `blockDim.z` are 1, or `blockDim.x` is a multiple of 32.
    OneRowOrWholeWarps,
    /// `blockDim.x` is a multiple of 32.
    WholeWarps,
}
