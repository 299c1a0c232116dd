//! Calls of functions, constructors and builtins.

use super::order::{Footprint, MEMORY, Operand};
use crate::ir::{self, build};
use crate::lower::Lowerer;
use crate::lower::walk::{is_glvalue, same_object};
use crate::sema::checked::program::{FunctionId, FunctionKind};
use crate::sema::checked::tree::{Expr, ExprKind, Order};

impl<'p> Lowerer<'p> {
    /// Lowers a call. It gives a pointer for a reference, and nothing if it builds its result in
    /// `destination`.
    pub fn call(&mut self, expr: &'p Expr, destination: Option<ir::Expr>) -> ir::Expr {
        let outer = self.frame.span;
        self.frame.span = self.span(expr.at);
        let through = destination.clone().map(|place| self.address_of(place));
        let call = match &expr.kind {
            ExprKind::Call { function, arguments, order } => {
                let mut arguments = &arguments[..];
                if self.program.functions[*function].this.is_some() && !self.takes_self(*function) {
                    self.effect(&arguments[0]);
                    arguments = &arguments[1..];
                }
                self.direct_call(*function, false, through, arguments, *order)
            }
            ExprKind::Construct { constructor, arguments, order, zero_first } => {
                if let Some(place) = destination.clone().filter(|_| *zero_first) {
                    self.clear(place, expr.ty);
                }
                let zero_first = *zero_first && destination.is_none();
                self.direct_call(*constructor, zero_first, through, arguments, *order)
            }
            ExprKind::CallPointer(pointer, arguments) => {
                let mut operands = vec![self.value_operand(pointer)];
                operands.extend(arguments.iter().map(|argument| self.argument(argument)));
                let mut arguments = self.in_sequence(operands);
                arguments.splice(1..1, through);
                self.note_effects(Footprint::CALL);
                self.dispatch(
                    self.program.types.pointee(pointer.ty).unwrap_or(pointer.ty),
                    arguments,
                )
            }
            _ => self.value(expr),
        };
        let call = if self.may_stop(expr) { self.call_as_statement(call) } else { call };
        self.frame.span = outer;
        call
    }

    fn may_stop(&mut self, call: &Expr) -> bool {
        match call.kind {
            _ if self.frame.is_static => false,
            ExprKind::Call { function, .. } | ExprKind::Construct { constructor: function, .. } => {
                self.functions.usage(function).may_stop
            }
            _ => self.functions.any_may_stop(),
        }
    }

    /// Makes a call a statement of its own, so that a thread that has failed in it can return before
    /// anything uses the result.
    fn call_as_statement(&mut self, call: ir::Expr) -> ir::Expr {
        if call.ty != ir::Type::Void {
            return self.save(call);
        }
        self.discard(call);
        // This keeps the call from being joined to the next expression by a comma.
        self.emit(ir::StmtKind::Empty);
        build::zero(ir::Type::Void)
    }

    fn direct_call(
        &mut self,
        function: FunctionId,
        zero_first: bool,
        through: Option<ir::Expr>,
        arguments: &'p [Expr],
        order: Order,
    ) -> ir::Expr {
        // The arguments lack an object that is being built, or that the function does not use.
        let callee = &self.program.functions[function];
        let lacks_object = callee.kind == FunctionKind::Constructor
            || callee.this.is_some() && !self.takes_self(function);
        let mut arguments: Vec<_> = arguments.iter().zip(usize::from(lacks_object)..).collect();
        if order == Order::RightToLeft {
            arguments.reverse();
        }
        let (mut operands, mut read_last) = (Vec::new(), 0);
        for &(argument, index) in &arguments {
            let may_change = || {
                !matches!(same_object(argument).kind, ExprKind::Materialize { .. })
                    && arguments.iter().any(|&(other, at)| at != index && other.may_have_effects())
            };
            let is_copied = self.functions.takes_value(function, index);
            operands.push(if is_copied && !may_change() {
                self.value_operand(argument)
            } else {
                // What a reference names is read after all arguments are evaluated.
                let operand = self.argument(argument);
                read_last |= if is_copied { self.points_to(&operand.expr) } else { 0 };
                operand
            });
        }
        let have_effects = operands.iter().any(|operand| operand.effects.writes != 0);
        let read_last = Footprint { reads: read_last, ..Footprint::default() };
        self.note_effects(read_last);
        let mut values = self.in_sequence_before(operands, read_last);
        if order == Order::RightToLeft {
            values.reverse();
        }
        values.splice(0..0, through);

        // What a constructor does to its own object, no other operand can see.
        let usage = self.functions.usage(function);
        let is_constructor = self.program.functions[function].kind == FunctionKind::Constructor;
        let memory_if = |condition| if condition { MEMORY } else { 0 };
        let writes = memory_if(usage.has_effects(is_constructor.into()));
        self.note_effects(Footprint { reads: memory_if(usage.reads), writes, stores: 0 });
        self.invoke(function, zero_first, values, have_effects)
    }

    fn argument(&mut self, argument: &'p Expr) -> Operand {
        self.operand(|this| {
            if is_glvalue(argument) || !this.is_immovable(argument.ty) {
                return this.bound(argument);
            }
            let object = this.temporary(argument, false);
            this.address_of(object)
        })
    }

    /// A call with all its arguments lowered, which do not interfere with one another.
    pub fn invoke(
        &mut self,
        id: FunctionId,
        zero_first: bool,
        arguments: Vec<ir::Expr>,
        have_effects: bool,
    ) -> ir::Expr {
        let (parameters, result) = self.signature(id);
        let arguments = passed(arguments, parameters);
        let kind = if self.program.functions[id].body.is_none() {
            ir::ExprKind::Builtin(self.builtin(id), arguments)
        } else {
            let function = self.function(id, zero_first);
            match self.functions.inline_body(function) {
                Some(body) if body.accepts(have_effects) => {
                    return body.apply(arguments, self.frame.span);
                }
                _ => ir::ExprKind::Call(function, arguments),
            }
        };
        ir::Expr::new(kind, result, self.frame.span)
    }
}

/// Gives arguments their parameters' qualifiers, and reads those whose references became values.
/// Those past the parameters stay as they are.
pub fn passed(arguments: Vec<ir::Expr>, parameters: Vec<ir::Type>) -> Vec<ir::Expr> {
    let mut parameters = parameters.into_iter();
    let pass = |argument: ir::Expr| match parameters.next() {
        Some(ty)
            if argument.ty.as_pointer().is_some_and(|to| to.is_const)
                && ty.as_pointer().is_some_and(|to| !to.is_const) =>
        {
            build::explicit_cast(argument, ty)
        }
        Some(ty) if ty.as_pointer().is_none() => build::folded_dereference(argument).cast(ty),
        Some(ty) => argument.cast(ty),
        None => argument,
    };
    arguments.into_iter().map(pass).collect()
}
