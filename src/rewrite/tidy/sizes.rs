//! A constant variable that sizes an array becomes an enumerator, as C takes no other for a bound.
//!
//! ```text
//! // Before                // After
//! const int TILE = 16;     enum { TILE = 16 };
//! float row[16];           float row[TILE];
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Expr, ExprKind, Function, LocalId, Module, Notation, StmtKind, Type};
use crate::source::Span;

pub fn name(function: &mut Function, module: &Module) {
    let mut unfit = FxHashSet::default();
    function.body.walk_expressions(&mut |expr| match &expr.kind {
        ExprKind::AddressOf(place) => unfit.extend(place.as_local()),
        _ => unfit.extend(expr.assigned_place().and_then(Expr::as_local)),
    });
    let mut body = std::mem::take(&mut function.body);
    Bounds { function, unfit, visible: FxHashMap::default() }.block(&body);
    if function.locals.values().any(|local| local.enumerated.is_some()) {
        let mut as_int = |expr: &mut Expr| {
            if expr.as_local().is_some_and(|id| function.locals[id].enumerated.is_some()) {
                let ty = std::mem::replace(&mut expr.ty, Type::INT);
                *expr = expr.take().cast(ty);
            }
        };
        body.walk_expressions_mut(&mut as_int);
        body.walk_statements_mut(&mut |statement| {
            let StmtKind::Declare(variables) = &mut statement.kind else { return };
            for (id, value) in variables {
                let Some(known) = function.locals[*id].enumerated else { continue };
                let written = value.take().filter(|value| is_constant(value, function, module));
                *value = Some(written.unwrap_or(Expr::integer(known, Type::INT)).cast(Type::INT));
                function.locals[*id].ty = Type::INT;
            }
        });
    }
    function.body = body;
}

/// Whether C takes it for an integer constant.
fn is_constant(value: &Expr, function: &Function, module: &Module) -> bool {
    use ExprKind::*;
    !value.contains(|part| {
        part.ty.as_scalar().is_none_or(|scalar| scalar.is_float())
            || match part.kind {
                Integer(..)
                | SizeOf(_)
                | Cast { .. }
                | Unary(..)
                | Binary(..)
                | Conditional(..) => false,
                Constant(id) => !is_constant(&module.constants[id].value, function, module),
                Local(id) => function.locals[id].enumerated.is_none(),
                _ => true,
            }
    })
}

struct Bounds<'b> {
    function: &'b mut Function,
    /// The variables that must stay objects.
    unfit: FxHashSet<LocalId>,
    /// The constants in scope, by where they are declared.
    visible: FxHashMap<Span, LocalId>,
}

impl Bounds<'_> {
    fn block(&mut self, block: &Block) {
        let mut declared = Vec::new();
        for statement in &block.statements {
            statement.blocks().for_each(|inner| self.block(inner));
            let StmtKind::Declare(variables) = &statement.kind else { continue };
            for (id, value) in variables {
                self.name_bounds(*id);
                let local = &self.function.locals[*id];
                if local.is_const && value.is_some() && !self.unfit.contains(id) {
                    self.visible.insert(local.span, *id);
                    declared.push(local.span);
                }
            }
        }
        declared.iter().for_each(|span| _ = self.visible.remove(span));
    }

    fn name_bounds(&mut self, array: LocalId) {
        let mut bounds = std::mem::take(&mut self.function.locals[array].bounds);
        let mut name = |expr: &mut Expr| {
            if let ExprKind::Integer(value, Notation::Variable(span)) = expr.kind
                && let Some(&id) = self.visible.get(&span)
                && self.function.locals[id].ty == expr.ty
            {
                self.function.locals[id].enumerated = Some(value);
                *expr = Expr::local(id, Type::INT).cast(expr.ty.clone());
            }
        };
        bounds.iter_mut().flatten().for_each(|bound| bound.walk_mut(&mut name));
        self.function.locals[array].bounds = bounds;
    }
}
