//! What each function holds, itself or in its callees.

use rustc_hash::FxHashMap;

use crate::ir::{Block, ExprKind, FunctionId, Module, StmtKind};
use crate::marks::{Collective, Group};
use crate::rewrite::convergence::uniformity::labels;
use crate::source::Span;

#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// Of the widest collective.
    pub group: Option<Group>,
    /// An operation that flags can never serve.
    pub operation: Option<Span>,
    pub has_grid_barrier: bool,
    /// A `goto` backwards or into a block, in a function that holds a collective.
    pub unstructured_goto: Option<Span>,
    /// It has no such `goto` itself, with a collective or without.
    is_structured: bool,
}

pub struct Outline(FxHashMap<FunctionId, Contents>);

impl Outline {
    pub fn new(module: &Module) -> Self {
        use Collective::{GridBarrier, NamedArrival, NamedVote, Poll};
        let mut outline = Self(FxHashMap::default());
        for id in module.callee_first(&module.roots) {
            let (body, mut own) = (&module.functions[id].body, Contents::default());
            body.walk_expressions(&mut |expr| match expr.kind {
                ExprKind::Builtin(id, _) => {
                    let kind = module.builtins[id].marks.collective();
                    let needs_scheduler =
                        matches!(kind, Some(GridBarrier | NamedArrival | NamedVote | Poll));
                    own.group = own.group.max(kind.map(Collective::group));
                    own.operation = own.operation.or(needs_scheduler.then_some(expr.span));
                    own.has_grid_barrier |= kind == Some(GridBarrier);
                }
                ExprKind::Call(callee, _) => {
                    let (inner, origin) = (outline.of(callee), &module.functions[callee].origin);
                    let place = |span| if origin.is_library { expr.span } else { span };
                    own.group = own.group.max(inner.group);
                    own.operation = own.operation.or(inner.operation.map(place));
                    own.has_grid_barrier |= inner.has_grid_barrier;
                    own.unstructured_goto = own.unstructured_goto.or(inner.unstructured_goto);
                }
                _ => {}
            });
            let goto = unstructured_goto(body, &mut Vec::new());
            own.is_structured = goto.is_none();
            own.unstructured_goto = own.unstructured_goto.or(own.group.and(goto));
            outline.0.insert(id, own);
        }
        outline
    }

    pub fn of(&self, id: FunctionId) -> Contents {
        self.0[&id]
    }

    pub fn is_structured(&self, id: FunctionId) -> bool {
        self.of(id).is_structured
    }

    pub fn has_barrier(&self, module: &Module, block: &Block) -> bool {
        block.contains_expression(|expr| {
            Some(Group::Block)
                == match expr.kind {
                    ExprKind::Builtin(id, _) => {
                        module.builtins[id].marks.collective().map(Collective::group)
                    }
                    ExprKind::Call(id, _) => self.of(id).group,
                    _ => None,
                }
        })
    }
}

/// `ahead` has the labels that are still to come in the blocks around this one.
fn unstructured_goto<'m>(block: &'m Block, ahead: &mut Vec<&'m str>) -> Option<Span> {
    ahead.extend(labels(&block.statements));
    block.statements.iter().find_map(|statement| match &statement.kind {
        StmtKind::Label(_) => ahead.pop().and(None),
        StmtKind::Goto(label) => (!ahead.contains(&label.as_str())).then_some(statement.span),
        _ => statement.blocks().find_map(|inner| unstructured_goto(inner, ahead)),
    })
}
