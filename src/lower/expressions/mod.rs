//! Expressions, for their values, their places or their effects.

mod assignments;
pub mod bit_fields;
pub mod calls;
mod inline;
mod literals;
pub mod order;
mod places;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir;
pub use inline::InlineBody;

/// What the order of evaluation depends on.
#[derive(Default)]
pub struct FrameState {
    /// Variables that no pointer reaches.
    unaliased: FxHashSet<ir::LocalId>,
    /// Variables that keep the first value they get.
    fixed: FxHashSet<ir::LocalId>,
    /// Where those of them that are pointers may lead.
    points_to: FxHashMap<ir::LocalId, order::Locations>,
    /// The latest variable that holds an operand's value.
    last_saved: Option<ir::LocalId>,
    /// What has been evaluated since the innermost operand began.
    effects: order::Footprint,
}
