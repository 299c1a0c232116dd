//! The library's one-line functions, such as `make_float4`, `std::move` and forwarding overloads,
//! are replaced by what they return, so that the output has none of the library's plumbing. Those
//! that work on the bits of a type such as `__half` stay calls, as their names say more.

use crate::ir::{self, BinaryOp, ExprKind, StmtKind, build};
use crate::lower::Lowerer;
use crate::source::Span;

/// A function's only expression, which reads no parameter twice.
pub struct InlineBody {
    expr: ir::Expr,
    parameters: Vec<ir::LocalId>,
    /// Each argument is evaluated, and before anything that it could affect.
    is_strict: bool,
}

impl InlineBody {
    pub(super) fn accepts(&self, arguments_have_effects: bool) -> bool {
        self.is_strict || !arguments_have_effects
    }

    /// Whether it only computes with the built-in indices, and with more than two.
    pub fn is_abbreviation(&self) -> bool {
        use ExprKind::{Binary, Cast, Composite, Integer, WorkItem};
        let mut indices = 0;
        self.expr.walk(&mut |part| indices += usize::from(matches!(part.kind, WorkItem(..))));
        indices > 2
            && !self.expr.contains(|part| {
                !matches!(
                    part.kind,
                    Integer(..) | WorkItem(..) | Cast { .. } | Binary(..) | Composite(_)
                )
            })
    }

    pub(super) fn apply(&self, mut arguments: Vec<ir::Expr>, span: Span) -> ir::Expr {
        let mut expr = self.expr.clone();
        expr.walk_mut(&mut |part| {
            part.span = span;
            match &mut part.kind {
                ExprKind::Local(id) => {
                    if let Some(index) =
                        self.parameters.iter().position(|parameter| parameter == id)
                    {
                        *part = arguments[index].take();
                    }
                }
                ExprKind::Dereference(pointer) => *part = build::folded_dereference(pointer.take()),
                ExprKind::Cast { operand, .. } => {
                    if let Some(literal) = super::literals::converted(operand, &part.ty) {
                        *part = literal;
                    }
                }
                _ => {}
            }
        });
        expr
    }
}

impl Lowerer<'_> {
    pub fn record_abbreviations(&mut self) {
        let abbreviations = self.functions.abbreviated().iter().filter_map(|&id| {
            let ir::Function { name, origin, .. } = &self.module.functions[id];
            let value = self.functions.inline_body(id)?.expr.clone();
            Some(ir::Abbreviation { name: name.clone(), origin: origin.clone(), value })
        });
        self.module.abbreviations = abbreviations.collect();
    }

    /// Whether it names or sets a member whose reserved name says that it is the library's own.
    fn shows_private_member(&self, expr: &ir::Expr) -> bool {
        expr.contains(|part| {
            let whole = match &part.kind {
                ExprKind::Member(whole, _) => whole,
                ExprKind::Composite(members) if !members.is_empty() => part,
                _ => return false,
            };
            let first = whole.ty.as_struct().and_then(|id| self.module.structs[id].fields.first());
            first.is_some_and(|field| field.variable.name.starts_with("__"))
        })
    }

    pub fn find_inline_body(&mut self, id: ir::FunctionId) {
        let function = &self.module.functions[id];
        let has_meaning = function.origin.marks.must_stay_a_call();
        let mut statements = function
            .body
            .statements
            .iter()
            .filter(|statement| !matches!(statement.kind, StmtKind::Empty));
        let expr = match (statements.next().map(|statement| &statement.kind), statements.next()) {
            (Some(StmtKind::Return(Some(expr)) | StmtKind::Expr(expr)), None)
                if expr.ty == function.result =>
            {
                expr
            }
            _ => return,
        };
        let mut found = ParameterUses {
            module: &self.module,
            used: Vec::new(),
            before_call: usize::MAX,
            is_strict: true,
            is_fit: true,
        };
        found.visit(expr);
        let ParameterUses { mut used, before_call, is_strict, is_fit, .. } = found;
        let uses = used.len();
        used.sort();
        used.dedup();
        if is_fit
            && used.len() == uses
            && before_call >= uses
            && !has_meaning
            && !self.shows_private_member(expr)
            && !function.is_no_inline
            && function.kernel.is_none()
        {
            let is_strict = is_strict && uses == function.parameters.len();
            let body = InlineBody {
                expr: expr.clone(),
                parameters: function.parameters.clone(),
                is_strict,
            };
            self.functions.set_inline_body(id, body);
        }
    }
}

struct ParameterUses<'m> {
    module: &'m ir::Module,
    used: Vec<ir::LocalId>,
    /// The fewest parameters among the operands of a call that may have effects. Any other could
    /// be evaluated too late.
    before_call: usize,
    is_strict: bool,
    is_fit: bool,
}

impl ParameterUses<'_> {
    fn visit(&mut self, expr: &ir::Expr) {
        let first = self.used.len();
        expr.each_operand(&mut |operand| self.visit(operand));
        match &expr.kind {
            ExprKind::Local(id) => self.used.push(*id),
            ExprKind::Assign(..) | ExprKind::Step { .. } => self.is_fit = false,
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                self.is_fit &= place.local_under_members().is_none()
            }
            ExprKind::Builtin(id, _) if self.module.builtins[*id].marks.is_pure => {}
            ExprKind::Builtin(..) | ExprKind::Call(..) => {
                self.before_call = self.before_call.min(self.used.len() - first);
            }
            ExprKind::Conditional(..)
            | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)
            | ExprKind::Dereference(_)
            | ExprKind::Index(..)
            | ExprKind::Global(_) => self.is_strict = false,
            _ => {}
        }
    }
}
