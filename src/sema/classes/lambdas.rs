//! Lambdas, as classes whose fields are the captures ([expr.prim.lambda.closure]).

use std::cell::RefCell;

use super::captures::Uses;
use super::layout::LayoutBuilder;
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::declarations::functions::Signature;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

pub struct Closure {
    /// For each field, the variable that it captures, or `None` for `*this`.
    pub(super) fields: Vec<Option<LocalId>>,
    /// Where the body names a constant that is captured only if its object is needed.
    pub(super) optional: Vec<(LocalId, TokenRange)>,
    /// The calls that the checked body has lost to folding, if there are such constants.
    pub(super) folded_calls: RefCell<Vec<Expr>>,
    /// The tokens at which the body needs a constant's object, and not just its value.
    object_uses: Vec<u32>,
    /// It has `[=]`.
    copies: bool,
}

struct Capture {
    local: Option<LocalId>,
    name: String,
    ty: Type,
    value: Expr,
}

impl<'a> Checker<'a> {
    /// The closure whose call operator is being checked.
    pub fn closure(&self) -> Option<Rc<Closure>> {
        self.classes[self.types().class(self.frame.object.as_ref()?.ty)?].closure.clone()
    }

    pub fn captured(&self, local: Option<LocalId>, at: TokenRange) -> Option<Expr> {
        let closure = self.closure()?;
        if local.is_some_and(|local| self.is_scalar_constant(local))
            && !closure.object_uses.contains(&at.start)
        {
            return None;
        }
        let index = closure.fields.iter().position(|captured| *captured == local)?;
        Some(self.field_of(self.frame.object.clone()?, index, at))
    }

    /// The type that an outer variable has in the body, even where nothing captures it.
    pub fn type_if_captured(&self, local: LocalId, ty: Type, at: TokenRange) -> Type {
        match (self.captured(Some(local), at), self.closure(), &self.frame.object) {
            (Some(capture), ..) => capture.ty,
            (None, Some(closure), Some(object))
                if closure.copies && self.locals[local].owner.is_some() =>
            {
                ty.qualified_like(object.ty)
            }
            _ => ty,
        }
    }

    pub fn lambda(&mut self, lambda: &'a ast::Lambda<'a>, at: TokenRange) -> Checked<Expr> {
        let scope = self.new_scope(self.frame.scope, ScopeKind::Block);
        let mut captures = Vec::new();
        for capture in lambda.captures {
            self.explicit_capture(capture, scope, &mut captures)?;
        }
        let Uses { objects: uses, constants: mut optional } =
            self.in_scope(scope, |checker| checker.outer_uses(lambda));
        optional.retain(|&(local, _)| {
            lambda.default_by_reference.is_some()
                && captures.iter().all(|it| it.local != Some(local))
        });
        if let Some(by_reference) = lambda.default_by_reference {
            for &(local, at) in &uses {
                let is_explicit = captures.iter().any(|capture| capture.local == local);
                // What cannot be captured is an error where the body uses it.
                if !is_explicit && self.captured_object(local, at).is_ok() {
                    self.capture(local, by_reference || local.is_none(), at, &mut captures)?;
                }
            }
        }
        if !lambda.signature.keywords.has(Keywords::MUTABLE) {
            for Capture { ty, .. } in &mut captures {
                (ty.is_const, ty.is_volatile) = (false, false);
            }
        }
        let class = self.new_class(scope, self.naming(scope, "lambda", &[]), at);
        self.program.classes[class].is_closure = true;
        let mut layout = LayoutBuilder::default();
        for Capture { name, ty, .. } in &captures {
            self.place_field(
                class,
                Field {
                    name: name.clone(),
                    ty: *ty,
                    offset: 0,
                    bits: None,
                    spelling: Spelling::default(),
                    at,
                },
                false,
                &mut layout,
            )?;
        }
        let info = &mut self.classes[class];
        info.closure = Some(Rc::new(Closure {
            fields: captures.iter().map(|capture| capture.local).collect(),
            optional,
            folded_calls: RefCell::default(),
            copies: lambda.default_by_reference == Some(false),
            object_uses: uses.iter().map(|(_, at)| at.start).collect(),
        }));
        (info.members_state, info.layout_state) = (Lazy::Done(Ok(())), Lazy::Done(Ok(())));
        self.finish_layout(class, &layout)?;
        self.declare_call_operator(class, lambda, at);
        let elements = captures.into_iter().map(|capture| capture.value).collect();
        Ok(Expr::prvalue(
            ExprKind::Aggregate { elements, filler: None },
            self.class_type(class),
            at,
        ))
    }

    /// The class of a lambda in host code. It can be called, but has no fields and so no layout.
    pub fn host_closure(&mut self, lambda: &'a ast::Lambda<'a>, at: TokenRange) -> ClassId {
        let scope = self.frame.scope;
        let class = self.new_class(scope, self.naming(scope, "lambda", &[]), at);
        self.program.classes[class].is_closure = true;
        let way_round = "use a class with a `__device__ operator()`, declared outside any function";
        let refusal = self.refusal(at, "a lambda from host code", way_round);
        let info = &mut self.classes[class];
        (info.members_state, info.layout_state) = (Lazy::Done(Ok(())), Lazy::Done(Err(refusal)));
        self.declare_call_operator(class, lambda, at);
        class
    }

    fn explicit_capture(
        &mut self,
        capture: &'a ast::Capture<'a>,
        scope: ScopeId,
        captures: &mut Vec<Capture>,
    ) -> Checked<()> {
        let at = capture.at;
        if capture.initializer.is_some() {
            let (all, _) =
                self.expand_if(capture.is_pack, at, |it| it.initialized_capture(capture))?;
            let mut locals = all.iter().filter_map(|it| it.local.map(Entity::Local));
            let entity = match capture.is_pack {
                true => Some(Entity::Pack { elements: locals.collect(), is_open: false }),
                false => locals.next(),
            };
            self.bind_in(scope, capture.name, entity.ok_or(Failure::Silent)?, 0);
            captures.extend(all);
            return Ok(());
        }
        if capture.name == "this" {
            return self.capture(None, capture.by_reference, at, captures);
        }
        let found = self.lookup_unqualified(capture.name, at.start, LookupKind::Ordinary)?;
        let locals = locals_among(&found);
        if locals.is_empty() && !matches!(found[..], [Entity::Pack { .. } | Entity::Variable(_)]) {
            return self.fail(
                Code::Undeclared,
                at,
                format!("`{}` is not a local variable to capture", capture.name),
            );
        }
        locals
            .into_iter()
            .try_for_each(|local| self.capture(Some(local), capture.by_reference, at, captures))
    }

    fn initialized_capture(&mut self, capture: &'a ast::Capture<'a>) -> Checked<Capture> {
        let (at, init) = (capture.at, self.init(capture.initializer)?);
        let [operand] = init.operands() else {
            return self.fail(Code::InvalidDeclaration, at, "a capture takes one initialiser");
        };
        let auto = self.dependent(Dependent::Parameter(0));
        let pattern =
            if capture.by_reference { self.program.types.reference(auto, false) } else { auto };
        let ty = self.deduce_auto(pattern, operand)?;
        let value = self.initialize(ty, init, at)?;
        let local = self.new_local(capture.name, ty, Spelling::default(), at);
        Ok(Capture { local: Some(local), name: capture.name.to_owned(), ty, value })
    }

    fn captured_object(&mut self, local: Option<LocalId>, at: TokenRange) -> Checked<Expr> {
        match local {
            Some(local) => self.local_value(local, at),
            None => self.this_object(at),
        }
    }

    fn capture(
        &mut self,
        local: Option<LocalId>,
        by_reference: bool,
        at: TokenRange,
        captures: &mut Vec<Capture>,
    ) -> Checked<()> {
        if captures.iter().any(|capture| capture.local == local) {
            return Ok(());
        }
        let name = local.map_or("self", |local| &self.program.locals[local].name).to_owned();
        let source = self.captured_object(local, at)?;
        let by_reference = by_reference || self.types().function(source.ty).is_some();
        let (ty, value) = if by_reference {
            (self.program.types.reference(source.ty, false), source)
        } else {
            (source.ty, self.copy_object(source)?)
        };
        captures.push(Capture { local, name, ty, value });
        Ok(())
    }

    /// Writes out `auto operator()(…) const`.
    fn declare_call_operator(
        &mut self,
        class: ClassId,
        lambda: &'a ast::Lambda<'a>,
        at: TokenRange,
    ) {
        let keywords = if lambda.signature.keywords.has(Keywords::MUTABLE) {
            Keywords::default()
        } else {
            Keywords::CONST
        };
        let signature = self.arena.alloc(ast::Signature { keywords, ..*lambda.signature });
        let place = TokenRange { start: at.start, end: at.start + 1 };
        let declarator = ast::Declarator {
            name: Some(self.plain_name("operator()", place)),
            derivations: self.arena.alloc([ast::Derivation::Function(signature)]),
            is_pack: false,
            attributes: &[],
            at: place,
        };
        let written = DeclaratorDecl {
            specifiers: self.arena.alloc(ast::Specifiers {
                keywords: Keywords::DEVICE | Keywords::CONSTEXPR,
                ty: ast::TypeSpecifier::Auto(None),
                attributes: &[],
                at: place,
            }),
            item: self.arena.alloc(ast::InitDeclarator {
                declarator,
                bindings: &[],
                bit_width: None,
                clause: lambda.clause,
                initializer: None,
                at,
            }),
            at,
        };
        let header = Some(lambda.header).filter(|header| !header.is_empty());
        let scope = self.classes[class].scope;
        let declared =
            self.in_scope(scope, |checker| checker.declare_function(written, header, scope));
        self.function_decls[declared].lambda_body = Some(lambda.body);
    }

    fn captureless(&self, closure: &Expr) -> Option<ClassId> {
        self.types().class(closure.ty).filter(|&class| {
            self.classes[class].closure.as_ref().is_some_and(|closure| closure.fields.is_empty())
        })
    }

    /// The call operator that lets a lambda without captures stand for a pointer of type `to`.
    pub fn closure_operator(&mut self, closure: &Expr, to: Type) -> Option<FunctionId> {
        let class = self.captureless(closure)?;
        let found = self.lookup_member(class, "operator()", LookupKind::Ordinary).ok()?;
        self.function_of_type(&found, None, self.types().pointee(to)?, closure.at)
    }

    pub fn closure_pointer_type(&mut self, closure: &Expr) -> Option<Type> {
        let class = self.captureless(closure)?;
        let operator = self.own_functions(class, "operator()").pop()?;
        let operator = self.specialize(operator, None, closure.at, |_, _, _| None).ok()?;
        let ty = self.type_of_function(operator, closure.at);
        let ty = self.or_doubt(ty)?;
        Some(self.program.types.pointer(ty))
    }

    /// A pointer to a plain function that calls a lambda without captures.
    pub fn closure_pointer(&mut self, closure: &Expr, operator: FunctionId) -> Checked<Expr> {
        let (at, parameters) = (closure.at, self.functions[operator].signature.parameters.clone());
        let result = self.result_of(operator, at)?;
        let function = match self.classes.closure_functions.get(&operator) {
            Some(&function) => function,
            None => {
                let signature = Signature {
                    positions: (0..parameters.len()).collect(),
                    parameters: parameters.clone(),
                    result,
                    is_variadic: false,
                    this: None,
                    rvalue_qualifier: None,
                };
                let naming = Naming {
                    name: "function".to_owned(),
                    ..self.program.functions[operator].naming.clone()
                };
                let function =
                    self.new_function(naming, FunctionKind::Plain, Rc::new(signature), at);
                let body = self.in_new_frame(self.frame.scope, at, |checker| {
                    checker.frame.function = Some(function);
                    let parameters: Vec<_> = parameters
                        .iter()
                        .map(|&ty| checker.new_local("argument", ty, Spelling::default(), at))
                        .collect();
                    let operands = parameters
                        .iter()
                        .map(|&parameter| checker.forwarded(parameter, at).into())
                        .collect();
                    let object = Expr::prvalue(ExprKind::Zero, closure.ty.unqualified(), at);
                    let call = checker.build_call(
                        operator,
                        Some(object),
                        operands,
                        Order::Unspecified,
                        at,
                    )?;
                    let block = Stmt {
                        kind: StmtKind::Block(vec![Stmt {
                            kind: StmtKind::Return(Some(call)),
                            at,
                        }]),
                        at,
                    };
                    Ok(Body { parameters, initializers: Vec::new(), block })
                })?;
                self.program.functions[function].body = Some(Rc::new(body));
                *self.classes.closure_functions.entry(operator).or_insert(function)
            }
        };
        let function = self.function_value(function, at)?;
        self.value(function)
    }
}

pub(super) fn locals_among(found: &[Entity]) -> Vec<LocalId> {
    match found {
        [Entity::Local(local)] => vec![*local],
        [Entity::Pack { elements, .. }] => elements.chunks(1).flat_map(locals_among).collect(),
        _ => Vec::new(),
    }
}
