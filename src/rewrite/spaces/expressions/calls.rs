//! Calls of functions and builtins.

use super::{Operand, Rewriter};
use crate::diagnostics::{Code, Problem};
use crate::ir::{Expr, ExprKind, Space, Type};
use crate::rewrite::spaces::queries;
use crate::rewrite::spaces::shape::Facts;
use crate::rewrite::spaces::tagged::Argument;

/// The most combinations of spaces that one call of a builtin is written out for.
const MOST_COMBINATIONS: usize = 256;

impl Rewriter<'_, '_> {
    pub(super) fn call(&mut self, expr: &mut Expr, operands: &[Operand]) {
        let ExprKind::Call(callee, values) = &mut expr.kind else { return };
        let signature = self.solution.call(self.calls);
        self.calls += 1;
        let (source, function) = (*callee, &self.specialiser.source.functions[*callee]);
        let type_of = |index: usize| &function.locals[function.parameters[index]].ty;
        for (index, (value, operand)) in values.iter_mut().zip(operands).enumerate() {
            self.convert(value, operand, type_of(index), signature[index]);
        }
        let caller = self.caller.unwrap_or(expr.span);
        if self.specialiser.solver.input.is_dispatched(source)
            && operands.iter().any(|operand| self.facts(operand).intersects(Facts::FRAME))
        {
            let message = format!(
                "`{}` is asked about a variable that resumable threads keep in global memory",
                function.origin.source_name
            );
            let help = "pass what kind of memory it is beside the pointer";
            self.report(Problem::new(Code::AddressSpace, expr.span, message).help(help));
        }
        let dispatched = self.specialiser.solver.dispatched(source, &signature);
        if dispatched.is_empty() {
            let instance = self.specialiser.instance(source, signature, caller);
            self.effects.follows_foreign_addresses |= instance.follows_foreign_addresses;
            *callee = instance.id;
            return;
        }
        let shapes = &self.specialiser.solver.shapes;
        let arguments = values.drain(..).enumerate().map(|(index, value)| {
            let name = function.locals[function.parameters[index]].name.clone();
            let spaces = shapes.facts(signature[index]).spaces().collect();
            let tagged = (type_of(index).clone(), signature[index], spaces);
            Argument { name, value, tagged: dispatched.contains(&index).then_some(tagged) }
        });
        let (arguments, name) = (arguments.collect(), format!("{}_any", function.name));
        let (ty, effects) = (expr.ty.clone(), &mut self.effects);
        *expr =
            self.specialiser.dispatch(name, arguments, ty.clone(), &mut |specialiser, plain| {
                let mut variant = signature.clone();
                for (shape, (_, narrowed)) in variant.iter_mut().zip(&plain) {
                    *shape = narrowed.unwrap_or(*shape);
                }
                let wanted = specialiser.solver.solve(source, variant.clone()).signature();
                let instance = specialiser.instance(source, variant.clone(), caller);
                effects.follows_foreign_addresses |= instance.follows_foreign_addresses;
                let values = plain.into_iter().enumerate().map(|(index, (value, _))| {
                    specialiser.convert(value, variant[index], type_of(index), wanted[index])
                });
                Expr::new(ExprKind::Call(instance.id, values.collect()), ty.clone(), caller)
            });
    }

    pub(super) fn builtin(&mut self, expr: &mut Expr, this: &Operand, operands: &[Operand]) {
        let ExprKind::Builtin(id, values) = &mut expr.kind else { return };
        let (id, builtin) = (*id, &self.specialiser.source.builtins[*id]);
        if let Some(space) = queries::queried_space(builtin) {
            *expr = self.specialiser.is_in(values[0].take(), space).cast(expr.ty.clone());
            return;
        }
        let writes = builtin.marks.effects().writes;
        let mut arguments = Vec::new();
        let mut combinations = 1usize;
        for (value, operand) in values.drain(..).zip(operands) {
            let mut argument = Argument { name: "value".into(), value, tagged: None };
            if let Some(pointer) = operand.ty.as_pointer() {
                let (facts, is_written) = (self.facts(operand), !pointer.is_const && writes);
                self.follow(facts);
                let is_possible = |space: &Space| match space {
                    Space::Constant => !is_written,
                    // Neither CUDA nor OpenCL has atomics on private memory.
                    Space::Private => builtin.marks.atomic().is_none(),
                    Space::Global | Space::Local => true,
                };
                let spaces: Vec<_> = facts.spaces().filter(is_possible).collect();
                if spaces.is_empty() && facts.intersects(Facts::CONSTANT) {
                    self.report_constant_written(expr.span);
                } else if spaces.is_empty() && facts.intersects(Facts::PRIVATE) {
                    let message = format!("`{}` is given a thread's own variable", builtin.name);
                    let help =
                        "atomics work on global and shared memory only: use a plain operation";
                    self.report(Problem::new(Code::AddressSpace, expr.span, message).help(help));
                } else if facts.is_tagged() {
                    combinations = combinations.saturating_mul(spaces.len());
                    argument.name = "address".into();
                    argument.tagged = Some((operand.ty.clone(), operand.shape, spaces));
                }
            }
            arguments.push(argument);
        }
        if combinations > MOST_COMBINATIONS {
            let message = format!("too many pointers of unknown space for one `{}`", builtin.name);
            let problem = Problem::new(Code::AddressSpace, expr.span, message);
            self.report(problem.help("spread them over several calls"));
        } else if arguments.iter().any(|argument| argument.tagged.is_some()) {
            let (name, ty, span) = (format!("{}_any", builtin.name), expr.ty.clone(), expr.span);
            let first = operands.iter().position(|operand| operand.ty.as_pointer().is_some());
            *expr = self.specialiser.dispatch(name, arguments, ty, &mut |specialiser, plain| {
                // A pointer result is in the first pointer's space.
                let space = first.and_then(|first| Some(plain[first].0.ty.as_pointer()?.space));
                let shape = match (space, &this.ty) {
                    (Some(space), Type::Pointer(_)) => specialiser.solver.narrow(this.shape, space),
                    _ => this.shape,
                };
                let values = plain.into_iter().map(|(value, _)| value).collect();
                let ty = specialiser.retype(&this.ty, shape);
                let call = Expr::new(ExprKind::Builtin(id, values), ty, span);
                specialiser.convert(call, shape, &this.ty, this.shape)
            });
            return;
        }
        values.extend(arguments.into_iter().map(|argument| argument.value));
    }
}
