//! Gives back the author's words for what the other passes had to see spelled out. Nothing here
//! changes a meaning.
//!
//! ```text
//! // Before                                    // After
//! A += 8;                                      A += BK;
//! tile[(threadIdx.z * blockDim.y + …) …]       tile[cg_block_thread_rank()]
//! dir.anonymous_2.y                            dir.y
//! ```

mod abbreviations;
mod anonymous;
mod arguments;
mod sizes;

use crate::ir::Module;

pub fn run(module: &mut Module) {
    abbreviations::restore(module);
    let reach = module.reach(&module.roots);
    for &id in &reach.functions {
        arguments::name(module, id);
        let mut function = std::mem::take(&mut module.functions[id]);
        sizes::name(&mut function, module);
        module.functions[id] = function;
    }
    anonymous::name_where_needed(module, &reach);
}
