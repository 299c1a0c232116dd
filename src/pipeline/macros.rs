//! Guards the integer macros and constants whose values a pass has counted on.
//!
//! No pass has to say so. The module is translated again with values that nothing can know, and
//! what is right for those is right for any edit. So a macro stays free only if that text is the same.

use rustc_hash::FxHashSet;

use crate::ir::{self, BinaryOp, ConstantId, ConstantKind, Expr, ExprKind, Item, Module, Type};
use crate::manifest::Manifest;
use crate::settings::Settings;
use crate::source::{SourceMap, Span};
use crate::{emit, rewrite};

/// `module` and `manifest` are what the passes made of `lowered`.
pub fn guard(
    module: &mut Module,
    manifest: &Manifest,
    lowered: &Module,
    settings: &Settings,
    sources: &SourceMap,
) {
    let text = emit::opencl(module, manifest, sources, settings).opencl;
    let mut free: Vec<_> = lowered.editable_macros.iter().map(|&(id, _)| id).collect();
    // The first round spares those that stand on no line that changes, and the second none.
    for is_last in [false, true] {
        let (other, other_manifest) = with_unknown(&free, lowered, settings, sources);
        if other == text && other_manifest.to_json() == manifest.to_json() {
            break;
        }
        let unchanged: FxHashSet<_> = other.lines().collect();
        let changed = text.lines().filter(|line| !unchanged.contains(line));
        let words: FxHashSet<_> = changed.flat_map(ir::words).collect();
        let suspects = free.iter().filter(|&&id| words.contains(&*module.constants[id].name));
        let suspects =
            ir::post_order(suspects.map(|&id| Item::Constant(id)), |it| module.dependencies(it));
        free.retain(|&id| !is_last && !suspects.contains(&Item::Constant(id)));
        if free.is_empty() {
            break;
        }
    }
    for &(id, value) in lowered.editable_macros.iter().filter(|(id, _)| !free.contains(id)) {
        let kind = match module.constants[id].kind {
            ConstantKind::Macro { .. } => ConstantKind::Macro { pinned: Some(value) },
            _ => ConstantKind::Guarded(value),
        };
        each_form(module, &mut |form| form.constants[id].kind = kind);
    }
}

fn with_unknown(
    macros: &[ConstantId],
    lowered: &Module,
    settings: &Settings,
    sources: &SourceMap,
) -> (String, Manifest) {
    let mut module = lowered.clone();
    for &id in macros {
        let value = &mut module.constants[id].value;
        *value = unknown().cast(value.ty.clone());
    }
    let manifest = rewrite::rewrite(&mut module, settings, sources, &mut Vec::new());
    each_form(&mut module, &mut |form| {
        macros
            .iter()
            .for_each(|&id| form.constants[id].value = lowered.constants[id].value.clone());
    });
    (emit::opencl(&module, &manifest, sources, settings).opencl, manifest)
}

/// A number that is the same in all threads, and may have any bits.
fn unknown() -> Expr {
    let size = ExprKind::WorkItem(ir::WorkItem::GridDim, 0);
    let size = Expr::new(size, Type::UINT, Span::default()).cast(Type::ULONG);
    let factor = Expr::integer(0x9e37_79b9_7f4a_7c15, Type::ULONG);
    size.binary(BinaryOp::Multiply, factor).cast(Type::LONG)
}

fn each_form(module: &mut Module, change: &mut dyn FnMut(&mut Module)) {
    change(module);
    for copy in [&mut module.without_doubles, &mut module.without_denormals].into_iter().flatten() {
        each_form(copy, change);
    }
}
