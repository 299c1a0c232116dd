//! The builtins for `support/warps_serial.cl`.

use super::super::scratch::helper;
use crate::ir::{BuiltinId, Module};

const SHUFFLES: [&str; 4] = ["shfl", "shfl_up", "shfl_down", "shfl_xor"];

pub struct Helpers {
    pub is_serial: BuiltinId,
    pub meet: BuiltinId,
    pub part: BuiltinId,
    pub warp: BuiltinId,
    pub send: BuiltinId,
    pub receive: BuiltinId,
    pub collect: BuiltinId,
    pub deliver: BuiltinId,
    sources: [BuiltinId; 4],
}

impl Helpers {
    pub fn declare(module: &mut Module) -> Self {
        let mut with_staging = |name| helper(module, name, Some("parcels"));
        Self {
            send: with_staging("cu2cl_send"),
            receive: with_staging("cu2cl_receive"),
            collect: with_staging("cu2cl_collect"),
            deliver: with_staging("cu2cl_deliver"),
            meet: with_staging("cu2cl_meet"),
            part: helper(module, "cu2cl_part", None),
            warp: helper(module, "cu2cl_warp", None),
            is_serial: helper(module, "CU2CL_SERIAL_WARPS", None),
            sources: SHUFFLES.map(|kind| helper(module, &format!("cu2cl_{kind}_source"), None)),
        }
    }

    /// Gives the lane that a shuffle of this kind reads.
    pub fn source(&self, kind: &str) -> BuiltinId {
        let index = SHUFFLES.iter().position(|it| *it == kind);
        self.sources[index.expect("the library marks only these shuffles")]
    }
}
