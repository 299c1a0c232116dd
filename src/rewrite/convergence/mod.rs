use super::Context;
use crate::ir::Module;

pub fn run(_module: &mut Module, _context: &mut Context) {}
