//! nvcc's `-ftz=true`: arithmetic on `float` takes denormal operands and results as zero, while
//! copies and doubles keep them.
//!
//! OpenCL's option for that is only a hint, and on a CPU it covers doubles too. So the output says
//! where to flush: `y = a * x[i] + y` becomes `y = FTZ(a * FTZ(x[i]) + y)`, if `a` and `y` only ever
//! hold results. The macros are empty where the driver is known to do the work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{call, helper, is_constant, magnitude, rewrite_expressions};
use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Function, LocalId, Module, StmtKind, Type, UnaryOp, build,
    post_order, snippet,
};
use crate::marks::{Intrinsic, Standard};
use crate::settings::FloatOptions;

/// Whether its result is denormal only if an operand is.
fn makes_no_denormals(function: Standard) -> bool {
    use Standard::*;
    matches!(function, Fabs | Fmin | Fmax | Floor | Ceil | Trunc | Rint | Round)
}

pub fn run(module: &mut Module, options: FloatOptions) {
    if options.flushes_to_zero() {
        let arithmetic = helper(module, snippet!("FTZ"));
        let bits = helper(module, snippet!("FTZ_BITS"));
        let ptx = helper(module, snippet!("FTZ_PTX"));
        for id in module.callee_first(&module.roots) {
            let mut function = std::mem::take(&mut module.functions[id]);
            let fuses = options.allows_contraction();
            let flusher =
                Flusher { module, arithmetic, bits, ptx, fuses, unflushed: Default::default() };
            flusher.function(&mut function);
            module.functions[id] = function;
        }
    }
    // The library asks for this where it computes with integers or PTX, which no driver flushes.
    rewrite_expressions(module, |module, expr| {
        let ExprKind::Builtin(id, operands) = &mut expr.kind else { return };
        let flushes = options.flushes_to_zero() && expr.ty == Type::FLOAT;
        let marks = &module.builtins[*id].marks;
        if marks.intrinsic == Some(Intrinsic::Flush) {
            if flushes {
                *id = helper(module, snippet!("cu2cl_flush"));
            } else {
                *expr = operands[0].take();
            }
        } else if flushes && marks.flushes {
            match marks.standard() {
                Some(Standard::Fma) => *id = helper(module, snippet!("cu2cl_ftz_fma")),
                Some(Standard::Nextafter) => *id = helper(module, snippet!("cu2cl_ftz_nextafter")),
                _ => {}
            }
        }
    });
}

struct Flusher<'m> {
    module: &'m Module,
    /// Around operators, which some drivers flush when told to.
    arithmetic: BuiltinId,
    /// Around functions, which none is sure to flush.
    bits: BuiltinId,
    /// Around functions that are flushing instructions on NVIDIA's driver 580, whose option does
    /// not reach its library.
    ptx: BuiltinId,
    fuses: bool,
    /// The variables that may hold a denormal number.
    unflushed: FxHashSet<LocalId>,
}

impl Flusher<'_> {
    fn function(mut self, function: &mut Function) {
        function.body.walk_expressions_mut(&mut |expr| {
            if matches!(&expr.kind, ExprKind::Assign(Some(_), target, value)
                if target.ty == Type::FLOAT || value.ty == Type::FLOAT)
            {
                build::write_out_assignment(expr);
            }
        });
        self.unflushed = self.find_unflushed(function);
        function.body.walk_statements_mut(&mut |statement| {
            statement.each_expression_mut(&mut |expr| self.rewrite(expr, false));
        });
    }

    fn find_unflushed(&self, function: &Function) -> FxHashSet<LocalId> {
        let mut unflushed = function.parameters.clone();
        let mut copies = FxHashMap::<_, Vec<_>>::default();
        let mut note = |target: &LocalId, value: Option<&Expr>| {
            let mut copy = |source| copies.entry(source).or_default().push(*target);
            if value.is_none_or(|value| !self.is_flushed_if(value, &mut copy)) {
                unflushed.push(*target);
            }
        };
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Declare(variables) = &statement.kind {
                let initialised = variables.iter().filter(|(_, value)| value.is_some());
                initialised.for_each(|(id, value)| note(id, value.as_ref()));
            }
        });
        function.body.walk_expressions(&mut |expr| {
            let (place, value) = match &expr.kind {
                ExprKind::Assign(_, place, value) => (place, Some(&**value)),
                ExprKind::AddressOf(place) => (place, None),
                _ => return,
            };
            if let ExprKind::Local(id) = &place.kind {
                note(id, value);
            }
        });
        post_order(unflushed, |id| copies.remove(&id).unwrap_or_default()).into_iter().collect()
    }

    /// Whether a value will not be denormal, unless a variable that it copies is.
    fn is_flushed_if(&self, expr: &Expr, copies: &mut impl FnMut(LocalId)) -> bool {
        match &expr.kind {
            _ if expr.ty != Type::FLOAT => true,
            _ if is_constant(expr) => magnitude(self.module, expr)
                .is_some_and(|size| size == 0.0 || size >= f32::MIN_POSITIVE.into()),
            ExprKind::Local(id) => {
                copies(*id);
                true
            }
            ExprKind::Conditional(_, then, otherwise) => {
                self.is_flushed_if(then, copies) && self.is_flushed_if(otherwise, copies)
            }
            ExprKind::Assign(_, _, value) | ExprKind::Comma(_, value) => {
                self.is_flushed_if(value, copies)
            }
            ExprKind::Cast { operand, .. } => self.is_flushed_if(operand, copies),
            _ => self.flush_for(expr).is_some(),
        }
    }

    fn is_flushed(&self, expr: &Expr) -> bool {
        let mut copies_denormal = false;
        self.is_flushed_if(expr, &mut |id| copies_denormal |= self.unflushed.contains(&id))
            && !copies_denormal
    }

    /// The macro for an operation's operands and result, if it flushes those that are `float`.
    fn flush_for(&self, expr: &Expr) -> Option<BuiltinId> {
        match &expr.kind {
            ExprKind::Binary(..) => Some(self.arithmetic),
            ExprKind::Cast { operand, .. } => {
                let other = if expr.ty == Type::FLOAT { &operand.ty } else { &expr.ty };
                matches!(*other, Type::DOUBLE | Type::BOOL).then_some(self.arithmetic)
            }
            ExprKind::Unary(UnaryOp::Negate, _) => Some(self.ptx),
            ExprKind::Builtin(id, _) => {
                let marks = &self.module.builtins[*id].marks;
                // This pass replaces `fma`, and the next one `sqrt`.
                let is_ptx = marks.ptx_flushes
                    || matches!(marks.standard(), Some(Standard::Fma | Standard::Sqrt));
                marks.flushes.then_some(if is_ptx { self.ptx } else { self.bits })
            }
            _ => None,
        }
    }

    /// A product that is an operand of a sum may be fused with it, and is then never rounded.
    fn rewrite(&self, expr: &mut Expr, is_summand: bool) {
        use BinaryOp::{Add, Multiply, Subtract};
        if is_constant(expr) {
            return;
        }
        let flush = self.flush_for(expr);
        let is_sum = matches!(expr.kind, ExprKind::Binary(Add | Subtract, ..));
        expr.each_operand_mut(&mut |operand| {
            let needed = flush.filter(|_| !self.is_flushed(operand));
            self.rewrite(operand, is_sum);
            needed.into_iter().for_each(|flush| *operand = call(flush, vec![operand.take()]));
        });
        let may_be_denormal = match &expr.kind {
            ExprKind::Binary(Multiply, ..) => !(is_summand && self.fuses),
            ExprKind::Cast { operand, .. } => operand.ty == Type::DOUBLE,
            ExprKind::Unary(..) => false,
            ExprKind::Builtin(id, _) => {
                !self.module.builtins[*id].marks.standard().is_some_and(makes_no_denormals)
            }
            _ => true,
        };
        if let Some(flush) = flush.filter(|_| may_be_denormal && expr.ty == Type::FLOAT) {
            *expr = call(flush, vec![expr.take()]);
        }
    }
}
