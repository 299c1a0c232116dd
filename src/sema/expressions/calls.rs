//! Calls of functions, members, objects and pointers ([expr.call]).

use super::members::Member;
use crate::sema::classes::special_members::SpecialMember;
use crate::sema::names::lookup::LookupKind;
use crate::sema::overloads::{Call, Callee, Candidate};
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a ast::Expr<'a>,
        arguments: &'a [ast::Expr<'a>],
        at: TokenRange,
    ) -> Checked<Expr> {
        let mut inner = callee;
        while let ast::ExprKind::Parentheses(inside) = inner.kind {
            inner = inside;
        }
        let target = match inner.kind {
            ast::ExprKind::Name(name) => {
                let is_bare = matches!(callee.kind, ast::ExprKind::Name(_));
                return self.call_name(name, is_bare, arguments, at);
            }
            ast::ExprKind::Member { object, is_arrow, name } => {
                let object = self.member_object(object, is_arrow)?;
                if name.last.text == "~" {
                    if self.types().class(object.ty).is_some() {
                        self.require_complete_type(object.ty, at)?;
                        self.expect_destructible(object.ty, at)?;
                    }
                    return Ok(Expr::prvalue(
                        ExprKind::Destroy(Box::new(object.materialized())),
                        Type::VOID,
                        at,
                    ));
                }
                match self.member(object, name, inner.at)? {
                    Member::Value(value) => value,
                    Member::OverloadSet(object, found) => {
                        let explicit = self.explicit_arguments(&name.last)?;
                        let operands = self.operands(arguments)?;
                        return match name.last.text {
                            "operator=" if name.qualifiers.is_empty() && operands.len() == 1 => {
                                self.class_assignment(object, operands, at)
                            }
                            text => self.call_found(
                                text,
                                &found,
                                explicit.as_deref(),
                                Some(object),
                                operands,
                                at,
                            ),
                        };
                    }
                }
            }
            _ => self.expression(inner)?,
        };
        let operands = self.operands(arguments)?;
        self.call_value(target, operands, at)
    }

    pub(super) fn explicit_arguments(
        &mut self,
        part: &ast::NamePart<'a>,
    ) -> Checked<Option<Vec<TemplateArgument>>> {
        let explicit =
            part.arguments.map(|arguments| self.template_arguments(arguments)).transpose()?;
        if explicit.iter().flatten().any(|argument| self.is_dependent_argument(argument)) {
            return Err(Failure::Dependent);
        }
        Ok(explicit)
    }

    fn call_name(
        &mut self,
        name: &'a ast::Name<'a>,
        is_bare: bool,
        arguments: &'a [ast::Expr<'a>],
        at: TokenRange,
    ) -> Checked<Expr> {
        let (part, within) = (&name.last, self.qualifier_of(name)?);
        let mut found = self.lookup_part(within, part, LookupKind::Ordinary)?;
        if let (Some(class), "operator=") =
            (within.and_then(|scope| self.class_of_scope(scope)), part.text)
        {
            let (object, base) = (self.this_object(at)?, self.class_type(class));
            let (object, operands) = (self.as_base(object, base)?, self.operands(arguments)?);
            return self.class_assignment(object, operands, at);
        }
        if found.first().is_some_and(|entity| !matches!(entity, Entity::Function(_))) {
            found = self.expect_found(found, within, part, LookupKind::Ordinary)?;
            if self.is_type(&found[0]) {
                let init = super::initializers::Init::Parentheses(self.operands(arguments)?);
                let ty = match found.swap_remove(0) {
                    Entity::Template(template) if part.arguments.is_none() => {
                        self.deduce_class(template, &init, at)?
                    }
                    entity => self.entity_type(entity, part)?,
                };
                return self.functional_cast(ty, init, at);
            }
            let target = self.entity_operand(found, part, name.at)?;
            let (target, operands) = (self.resolved_operand(target)?, self.operands(arguments)?);
            return self.call_value(target, operands, at);
        }
        let explicit = self.explicit_arguments(part)?;
        let callee = match found[..] {
            [Entity::Function(declared), ..] => Some(declared),
            _ => None,
        };
        let outer = std::mem::replace(&mut self.frame.body.callee, callee);
        let operands = self.operands(arguments);
        self.frame.body.callee = outer;
        let operands = operands?;
        let class = found.iter().find_map(|entity| {
            if let Entity::Function(declared) = entity {
                self.class_of_scope(self.function_decls[*declared].context)
            } else {
                None
            }
        });
        if let Some(class) = class {
            let named = within.and_then(|scope| self.class_of_scope(scope));
            let class = self.class_type(class);
            let object = self
                .this_object(at)
                .ok()
                .filter(|object| self.base_distance(object.ty, class).is_some());
            let function = self.choose_function(
                part.text,
                &found,
                explicit.as_deref(),
                object.as_ref(),
                &operands,
                at,
            )?;
            if let Some(named) = named {
                self.expect_function_access(named, function, at)?;
            }
            return self.build_call(function, object, operands, Order::Unspecified, at);
        }
        let mut call =
            Call { explicit: explicit.as_deref(), ..Call::new(part.text, None, &operands, at) };
        let candidates =
            self.free_candidates(found, within, is_bare && within.is_none(), &mut call)?;
        if candidates.is_empty() && call.rejected.is_empty() && call.doubts.is_empty() {
            // Valid code may leave a function undeclared for its arguments to find.
            let is_absent =
                is_bare && within.is_none() && !self.may_lack_function(part.text, &operands);
            let failure = self.undeclared(within, part, LookupKind::Ordinary);
            return Err(if is_absent { failure.because(Cause::Invalid) } else { failure });
        }
        let chosen = self.choose_candidate(candidates, &call)?;
        self.build_call(
            chosen.function().ok_or(Failure::Silent)?,
            None,
            operands,
            Order::Unspecified,
            at,
        )
    }

    /// The viable functions among those found and, if `by_arguments`, in the arguments' namespaces.
    /// Where there is none, functions that are declared later are tried: nvcc finds those from
    /// templates, and from classes whose friends they are.
    pub fn free_candidates(
        &mut self,
        mut found: Vec<Entity>,
        within: Option<ScopeId>,
        by_arguments: bool,
        call: &mut Call,
    ) -> Checked<Vec<Candidate>> {
        if by_arguments {
            found.extend(self.lookup_for_call(call));
        }
        let candidates = self.candidates(&found, call);
        let is_in_class = self
            .enclosing_scopes(self.frame.scope)
            .any(|scope| self.class_of_scope(scope).is_some());
        if !candidates.is_empty()
            || !call.doubts.is_empty()
            || self.frame.function.is_none()
            || !(is_in_class || self.is_in_template())
        {
            return Ok(candidates);
        }
        let mut later = match within {
            Some(scope) => {
                self.lookup_qualified(scope, call.name, u32::MAX, LookupKind::Ordinary)?
            }
            None => self.in_scope(self.enclosing_namespace(self.frame.scope), |checker| {
                checker.lookup_unqualified(call.name, u32::MAX, LookupKind::Ordinary)
            })?,
        };
        later.extend(self.lookup_argument_dependent(call.name, call.operands, u32::MAX));
        later.retain(|entity| matches!(entity, Entity::Function(_)));
        if !later.is_empty() {
            call.rejected.clear();
        }
        Ok(self.candidates(&later, call))
    }

    pub fn call_found(
        &mut self,
        name: &str,
        found: &[Entity],
        explicit: Option<&[TemplateArgument]>,
        object: Option<Expr>,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let function =
            self.choose_function(name, found, explicit, object.as_ref(), &operands, at)?;
        self.build_call(function, object, operands, Order::Unspecified, at)
    }

    fn choose_function(
        &mut self,
        name: &str,
        found: &[Entity],
        explicit: Option<&[TemplateArgument]>,
        object: Option<&Expr>,
        operands: &[Operand],
        at: TokenRange,
    ) -> Checked<FunctionId> {
        let mut call = Call { explicit, ..Call::new(name, object, operands, at) };
        let candidates = self.candidates(found, &mut call);
        self.choose_candidate(candidates, &call)?.function().ok_or(Failure::Silent)
    }

    pub fn members_named(&mut self, ty: Type, name: &str) -> Checked<Vec<Entity>> {
        self.types()
            .class(ty)
            .map_or(Ok(Vec::new()), |class| self.lookup_member(class, name, LookupKind::Ordinary))
    }

    fn call_value(
        &mut self,
        target: Expr,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let found = self.members_named(target.ty, "operator()")?;
        if !found.is_empty() {
            return self.call_found("operator()", &found, None, Some(target), operands, at);
        }
        let ty = target.ty;
        let pointer = self
            .scalar_value(target)
            .map_err(|failure| self.unless_lacking(failure, ty, "operator()"))?;
        // A template parameter names its function outright.
        if let ExprKind::Decay(function) | ExprKind::AddressOf(function) = &pointer.kind
            && let ExprKind::Function(function) = function.kind
        {
            self.viable(function, &Call::new("", None, &operands, at)).map_err(|_| {
                self.error(Code::NoMatchingFunction, at, "these arguments do not fit the function")
            })?;
            return self.build_call(function, None, operands, Order::Unspecified, at);
        }
        let Some(ty) = self.types().pointee(pointer.ty).and_then(|to| self.types().function(to))
        else {
            return self.fail(
                Code::TypeMismatch,
                pointer.at,
                format!("a `{}` cannot be called", self.show(pointer.ty)),
            );
        };
        if operands.len() != ty.parameters.len() {
            return self.fail(
                Code::NoMatchingFunction,
                at,
                format!(
                    "this function takes {} arguments, not {}",
                    ty.parameters.len(),
                    operands.len()
                ),
            );
        }
        let plain = self.types().pointee(pointer.ty).unwrap_or(pointer.ty);
        let plain = self.program.types.with_exceptions(plain, Exceptions::Possible);
        let plain = self.program.types.pointer(plain);
        let pointer = self.converted(pointer, plain, false);
        let arguments = operands
            .into_iter()
            .zip(&ty.parameters)
            .map(|(operand, &parameter)| self.convert(operand, parameter))
            .collect::<Checked<_>>()?;
        self.call_result(ExprKind::CallPointer(Box::new(pointer), arguments), ty.result, at)
    }

    /// Converts a call's operands, and adds the defaults.
    pub fn pass_arguments(
        &mut self,
        function: FunctionId,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Vec<Expr>> {
        if let Some(declared) = self.functions[function].declared
            && self.function_decls[declared].is_deleted()
        {
            return self.fail(
                Code::NoMatchingFunction,
                at,
                format!("`{}` is deleted", self.program.functions[function].naming.source),
            );
        }
        if !self.frame.is_unevaluated {
            self.frame.body.add_call(function, at);
        }
        let signature = self.functions[function].signature.clone();
        let mut arguments = Vec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            arguments.push(match signature.parameters.get(index) {
                Some(&parameter) => {
                    if matches!(operand, Operand::Value(_)) {
                        self.expect_destructible(parameter, at)?;
                    }
                    self.convert(operand, parameter)?
                }
                None => self.variadic_argument(operand)?,
            });
        }
        for (index, &parameter) in signature.parameters.iter().enumerate().skip(arguments.len()) {
            let (declared, default) = self.default_of(function, index).ok_or(Failure::Silent)?;
            let scope = self.instance_scope(function, declared);
            arguments.push(self.in_new_frame(scope, at, |checker| {
                let operand = checker.operand(default)?;
                checker.convert(operand, parameter)
            })?);
        }
        Ok(arguments)
    }

    fn variadic_argument(&mut self, operand: Operand) -> Checked<Expr> {
        let value = self.resolved_operand(operand)?;
        let value = self.value(value)?.loaded();
        Ok(match self.program.arithmetic(value.ty) {
            Some(Scalar::Float) => self.converted(value, Type::scalar(Scalar::Double), false),
            Some(underlying) if self.is_scoped_enum(value.ty) => {
                self.converted(value, Type::scalar(underlying.promoted()), false)
            }
            _ => self.promoted(value),
        })
    }

    pub fn build_call(
        &mut self,
        function: FunctionId,
        object: Option<Expr>,
        operands: Vec<Operand>,
        order: Order,
        at: TokenRange,
    ) -> Checked<Expr> {
        let Function { this, kind, is_constexpr, .. } = self.program.functions[function];
        if kind == FunctionKind::Kernel
            && self.frame.function.is_some()
            && !self.frame.is_unevaluated
        {
            return self.fail(Code::InvalidKernel, at, "a kernel cannot be called like a function");
        }
        self.refuse_virtual_call(function, at)?;
        if let Some(class) = object.as_ref().and_then(|object| self.types().class(object.ty)) {
            self.expect_function_access(class, function, at)?;
        }
        let mut arguments = self.pass_arguments(function, operands, at)?;
        let mut effect = None;
        match (this, object) {
            (Some(this), Some(object)) => {
                let object = self.as_base(object.materialized(), this)?;
                arguments.insert(0, object);
            }
            (Some(_), None) => {
                return self.fail(
                    Code::NoMatchingFunction,
                    at,
                    format!("`{}` needs an object", self.program.functions[function].naming.source),
                );
            }
            (None, object) => effect = object.filter(Expr::may_have_effects),
        }
        let result = self.result_of(function, at)?;
        let mut call =
            self.call_result(ExprKind::Call { function, arguments, order }, result, at)?;
        // Folding is what ends a `constexpr` function's recursion.
        if is_constexpr
            && self.limits.allows_folding()
            && !self.frame.is_unevaluated
            && self.program.arithmetic(result).is_some()
            && let Some(known) = self.try_constant(&call)
        {
            self.program.evaluated.push(at);
            self.note_folded_call(std::mem::replace(&mut call, known));
        }
        Ok(match effect {
            Some(effect) => effect.then(call),
            None => call,
        })
    }

    fn call_result(&mut self, kind: ExprKind, result: Type, at: TokenRange) -> Checked<Expr> {
        if self.types().class(result).is_some() && !self.frame.is_unevaluated {
            self.require_complete_type(result, at)?;
        }
        Ok(self.of_declared_type(kind, result, at))
    }

    /// An expression that gives a `ty`, which may be a reference.
    pub fn of_declared_type(&self, kind: ExprKind, ty: Type, at: TokenRange) -> Expr {
        match *self.types().kind(ty) {
            TypeKind::Reference { to, is_rvalue } => Expr {
                kind,
                ty: to,
                category: if is_rvalue && self.types().function(to).is_none() {
                    Category::Xvalue
                } else {
                    Category::Lvalue
                },
                at,
            },
            _ => Expr::prvalue(kind, ty.unqualified(), at),
        }
    }

    pub fn class_assignment(
        &mut self,
        target: Expr,
        operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let Some(class) = self.types().class(target.ty) else { return Err(Failure::Silent) };
        self.complete_class(class, at)?;
        self.refuse_constant_write(&target)?;
        let own = self
            .own_functions(class, "operator=")
            .into_iter()
            .filter(|&declared| self.function_decls[declared].is_own_candidate());
        let found: Vec<_> =
            own.map(Entity::Function).chain(self.unread_members(class, "operator=")).collect();
        let mut call = Call::new("operator=", Some(&target), &operands, at);
        let mut candidates = self.candidates(&found, &mut call);
        for special in [SpecialMember::CopyAssign, SpecialMember::MoveAssign] {
            candidates.extend(self.implicit_candidate(class, special, &call));
        }
        let chosen = self.choose_candidate(candidates, &call)?;
        if let Callee::Implicit(special) = chosen.callee {
            self.expect_special(class, special, at)?;
        }
        let function = match chosen.callee {
            Callee::Implicit(_) if self.classes[class].special_members.has_trivial_assignment => {
                let ty = target.ty;
                let value = self.bytewise_source(operands, chosen.parameters[0], ty)?;
                return Ok(Expr::lvalue(
                    ExprKind::Assign(Box::new(target.materialized()), Box::new(value)),
                    ty,
                    at,
                ));
            }
            Callee::Implicit(special) => self.implicit_definition(class, special, at)?,
            _ => chosen.function().ok_or(Failure::Silent)?,
        };
        self.build_call(function, Some(target), operands, Order::RightToLeft, at)
    }
}
