//! The builtins for `support/warps_serial.cl`.

use crate::ir::{BuiltinId, Marks, Module, snippet};
use crate::marks::{Intrinsic, Shuffle};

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
        let staging = |snippet| Marks::helper(snippet).doing(Intrinsic::Staging);
        Self {
            send: module.add_builtin(staging(snippet!("cu2cl_send"))),
            receive: module.add_builtin(staging(snippet!("cu2cl_receive"))),
            collect: module.add_builtin(staging(snippet!("cu2cl_collect"))),
            deliver: module.add_builtin(staging(snippet!("cu2cl_deliver"))),
            meet: module.add_builtin(staging(snippet!("cu2cl_meet"))),
            part: module.add_builtin(Marks::helper(snippet!("cu2cl_part"))),
            warp: module.add_builtin(Marks::helper(snippet!("cu2cl_warp"))),
            is_serial: module.add_builtin(Marks::helper(snippet!("CU2CL_SERIAL_WARPS"))),
            sources: [
                snippet!("cu2cl_shfl_source"),
                snippet!("cu2cl_shfl_up_source"),
                snippet!("cu2cl_shfl_down_source"),
                snippet!("cu2cl_shfl_xor_source"),
            ]
            .map(|snippet| module.add_builtin(Marks::helper(snippet))),
        }
    }

    /// Gives the lane that a shuffle of this kind reads.
    pub fn source(&self, kind: Shuffle) -> BuiltinId {
        let [index, up, down, xor] = self.sources;
        match kind {
            Shuffle::Index => index,
            Shuffle::Up => up,
            Shuffle::Down => down,
            Shuffle::Xor => xor,
        }
    }
}
