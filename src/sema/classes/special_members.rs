//! The constructors and assignments that a class has without writing them ([special]).

use crate::sema::declarations::DeclaratorDecl;
use crate::sema::declarations::functions::{CONSTRUCTOR, FunctionDecl, Signature};
use crate::sema::prelude::*;

/// The longest array that is copied element by element.
const ELEMENT_LIMIT: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecialMember {
    Default,
    Copy,
    Move,
    CopyAssign,
    MoveAssign,
}

#[derive(Clone, Copy, Default)]
pub struct SpecialMembers {
    /// By [`SpecialMember`]: the compiler provides it.
    pub is_implicit: [bool; 5],
    /// It declares a move constructor or assignment, which deletes the implicit copies.
    pub declares_move: bool,
    /// By [`SpecialMember`]: the copy takes a `T&`, and no `const T&`.
    takes_mutable: [bool; 5],
    pub is_aggregate: bool,
    /// Default initialisation does nothing.
    pub has_trivial_default: bool,
    /// Copying and moving are bytewise.
    pub has_trivial_copy: bool,
    pub has_trivial_assignment: bool,
    /// It is or holds a class that is copied bytewise here, but by functions in CUDA's headers.
    pub seems_nontrivial: bool,
    pub has_standard_layout: bool,
    /// It is or holds a class of which only the size is known, such as `std::vector`.
    pub has_host_objects: bool,
    /// It is or holds a class of the library whose data is not the real one's.
    pub has_own_layout: bool,
    implicit_definition: [Option<FunctionId>; 5],
}

impl<'a> Checker<'a> {
    pub fn own_functions(&self, class: ClassId, name: &str) -> Vec<FunctionDeclId> {
        let bindings = self.bindings(self.classes[class].scope, name).iter();
        bindings
            .filter_map(|binding| {
                if let Entity::Function(declared) = binding.entity { Some(declared) } else { None }
            })
            .collect()
    }

    /// The functions of a name that do not parse.
    pub fn unread_members(&self, class: ClassId, name: &str) -> Vec<Entity> {
        let all = self.bindings(self.classes[class].scope, name).iter().map(|it| it.entity.clone());
        all.filter(|entity| matches!(entity, Entity::Failed { arity: Some(_), .. })).collect()
    }

    /// A constructor that does not parse is left under the class's name.
    pub(super) fn unread_constructors(&self, class: ClassId) -> Vec<Entity> {
        self.unread_members(class, &self.program.classes[class].naming.name)
    }

    pub fn special_kind(&mut self, class: Type, declared: FunctionDeclId) -> Option<SpecialMember> {
        self.function_decls[declared].header.is_none().then_some(())?;
        let is_constructor = self.bound_name(declared) == CONSTRUCTOR;
        let has_defaults = self.function_decls[declared]
            .parameters()
            .iter()
            .skip(1)
            .all(|parameter| parameter.default.is_some());
        let unconstrained = self.without_clause(declared);
        let signature = self.pattern(unconstrained).ok()?;
        let Some(&first) = signature.parameters.first() else {
            return is_constructor.then_some(SpecialMember::Default);
        };
        let (ty, is_move) = match self.kind(first) {
            TypeKind::Reference { to, is_rvalue } => (to, is_rvalue),
            _ => (first, false),
        };
        (ty.is(class) && has_defaults).then_some(match (is_constructor, is_move) {
            (true, false) => SpecialMember::Copy,
            (true, true) => SpecialMember::Move,
            (false, false) => SpecialMember::CopyAssign,
            (false, true) => SpecialMember::MoveAssign,
        })
    }

    fn without_clause(&mut self, declared: FunctionDeclId) -> FunctionDeclId {
        let FunctionDecl { written, header, scope, context, .. } = self.function_decls[declared];
        if written.item.clause.is_none() {
            return declared;
        }
        let item = self.arena.alloc(ast::InitDeclarator { clause: None, ..*written.item });
        self.new_declared(DeclaratorDecl { item, ..written }, header, scope, context)
    }

    /// Rules out the special members whose `requires` fails, or asks for less than another's.
    fn mark_ineligible(&mut self, functions: &[FunctionDeclId]) -> Checked<()> {
        if functions
            .iter()
            .all(|&function| self.function_decls[function].written.item.clause.is_none())
        {
            return Ok(());
        }
        let mut satisfied = Vec::new();
        for &function in functions {
            match self.pattern(function) {
                Ok(it) => {
                    satisfied.push((function, (self.bound_name(function), it.parameters.clone())))
                }
                Err(failure) if failure.is_unknown() => return Err(failure),
                Err(_) => self.function_decls[function].is_eligible = false,
            }
        }
        for (function, form) in &satisfied {
            self.function_decls[*function].is_eligible =
                !satisfied.iter().any(|(other, other_form)| {
                    other_form == form && self.is_more_constrained(*other, *function) == Some(true)
                });
        }
        Ok(())
    }

    /// Works out what a class that has its fields can do without being told.
    pub(super) fn find_special_members(&mut self, class: ClassId) -> Checked<()> {
        let ty = self.class_type(class);
        let constructors = self.own_functions(class, CONSTRUCTOR);
        let (mut declared, mut defaulted, mut provided) = ([false; 5], [false; 5], [false; 5]);
        let has_unread = !self.unread_constructors(class).is_empty();
        let is_provided = |checker: &Self, function: FunctionDeclId| {
            !checker.function_decls[function].is_defaulted()
                && !checker.function_decls[function].is_deleted()
        };
        let special_members =
            constructors.iter().copied().chain(self.own_functions(class, "operator="));
        let special_members: Vec<_> = special_members
            .filter_map(|function| Some((function, self.special_kind(ty, function)?)))
            .collect();
        self.mark_ineligible(&Vec::from_iter(
            special_members.iter().map(|&(function, _)| function),
        ))?;
        let mut takes_const = [false; 5];
        for (function, kind) in special_members {
            let unconstrained = self.without_clause(function);
            let source = self.pattern(unconstrained)?.parameters.first().copied();
            takes_const[kind as usize] |=
                source.and_then(|it| self.types().referent(it)).is_none_or(|it| it.is_const);
            declared[kind as usize] = true;
            if self.function_decls[function].is_eligible {
                defaulted[kind as usize] |= self.function_decls[function].is_defaulted();
                provided[kind as usize] |= is_provided(self, function);
            }
        }
        let destructors = self.own_functions(class, "~");
        self.mark_ineligible(&destructors)?;
        let destructor = destructors.iter().copied().find(|&function| {
            self.function_decls[function].is_eligible && is_provided(self, function)
        });
        let destructor =
            destructor.map(|function| self.instance(function, Vec::new())).transpose()?;

        let checked = &self.program.classes[class];
        let fields = checked
            .fields
            .iter()
            .filter_map(|field| self.types().class(self.types().innermost(field.ty)));
        let parts: Vec<_> = checked.bases.iter().map(|base| base.class).chain(fields).collect();
        let all = |holds: fn(&SpecialMembers) -> bool| {
            parts.iter().all(|&part| holds(&self.classes[part].special_members))
        };
        let info = &self.classes[class];
        let counts_any = self.has_cxx20 && !self.is_library(checked.at);
        let has_constructor = has_unread
            || constructors.iter().any(|&function| {
                counts_any
                    || is_provided(self, function)
                    || self.function_decls[function].written.has(Keywords::EXPLICIT)
            });
        let has_initializers = info
            .members
            .iter()
            .any(|member| member.item.is_some_and(|item| item.initializer.is_some()));
        let has_references =
            checked.fields.iter().any(|field| self.types().referent(field.ty).is_some());
        let may_move = !declared[1..].contains(&true) && destructors.is_empty();
        let by_default = [
            constructors.is_empty() || !info.inherited.is_empty() && !declared[0],
            !declared[1],
            may_move,
            !declared[3],
            may_move,
        ];
        let is_implicit: [bool; 5] =
            std::array::from_fn(|kind| by_default[kind] || defaulted[kind]);
        let special_members = SpecialMembers {
            is_implicit,
            takes_mutable: std::array::from_fn(|kind| match declared[kind] {
                true => !takes_const[kind],
                false => {
                    parts.iter().any(|&part| self.classes[part].special_members.takes_mutable[kind])
                }
            }),
            declares_move: declared[2] || declared[4],
            is_aggregate: !has_constructor
                && info.inherited.is_empty()
                && info
                    .base_access
                    .iter()
                    .chain(&info.data_access)
                    .all(|&it| it == ast::Access::Public)
                && info.closure.is_none(),
            has_trivial_default: is_implicit[0]
                && !has_initializers
                && all(|part| part.has_trivial_default),
            has_trivial_copy: !provided[1] && !provided[2] && all(|part| part.has_trivial_copy),
            has_trivial_assignment: !provided[3]
                && !provided[4]
                && all(|part| part.has_trivial_assignment),
            seems_nontrivial: checked.marks.seems_nontrivial || !all(|part| !part.seems_nontrivial),
            has_standard_layout: self.arranges_data_as_c_does(class)
                && !has_references
                && !checked.marks.seems_nonstandard
                && all(|part| part.has_standard_layout),
            has_own_layout: checked.marks.has_own_layout || !all(|part| !part.has_own_layout),
            has_host_objects: checked.marks.is_host_object || !all(|part| !part.has_host_objects),
            implicit_definition: [None; 5],
        };
        let needs_destruction = destructor.is_some()
            || (!checked.is_union
                && parts.iter().any(|&part| self.program.classes[part].needs_destruction));
        let is_layout_pod = special_members.is_aggregate
            && checked.bases.is_empty()
            && !has_initializers
            && !has_references
            && !provided[3]
            && destructor.is_none()
            && parts.iter().all(|&part| self.classes[part].is_layout_pod);
        (self.classes[class].special_members, self.classes[class].is_layout_pod) =
            (special_members, is_layout_pod);
        let checked = &mut self.program.classes[class];
        (checked.destructor, checked.needs_destruction) = (destructor, needs_destruction);
        checked.is_trivially_copyable = special_members.has_trivial_copy && !needs_destruction;
        Ok(())
    }

    pub fn special_parameters(&mut self, class: ClassId, special: SpecialMember) -> Vec<Type> {
        let ty = self.class_type(class);
        match special {
            SpecialMember::Default => Vec::new(),
            SpecialMember::Copy | SpecialMember::CopyAssign => {
                let is_mutable =
                    self.classes[class].special_members.takes_mutable[special as usize];
                vec![
                    self.program
                        .types
                        .reference(if is_mutable { ty } else { ty.constant() }, false),
                ]
            }
            SpecialMember::Move | SpecialMember::MoveAssign => {
                vec![self.program.types.reference(ty, true)]
            }
        }
    }

    fn special_members_of(&self, ty: Type) -> Option<SpecialMembers> {
        self.types()
            .class(self.types().innermost(ty))
            .map(|class| self.classes[class].special_members)
    }

    /// Copies or moves a glvalue, as a member of its type is when its class is.
    pub fn copy_object(&mut self, source: Expr) -> Checked<Expr> {
        let (ty, at) = (source.ty.unqualified(), source.at);
        if self
            .special_members_of(ty)
            .is_none_or(|special_members| special_members.has_trivial_copy)
        {
            return Ok(Expr::prvalue(ExprKind::Load(Box::new(source)), ty, at));
        }
        match self.elements_of(&source)? {
            Some(elements) => {
                let elements = elements
                    .into_iter()
                    .map(|element| self.copy_object(element))
                    .collect::<Checked<_>>()?;
                Ok(Expr::prvalue(ExprKind::Aggregate { elements, filler: None }, ty, at))
            }
            None => self.construct(ty, vec![source.into()], true, Order::Unspecified, at),
        }
    }

    pub fn elements_of(&mut self, array: &Expr) -> Checked<Option<Vec<Expr>>> {
        let Some((_, length)) = self.types().element(array.ty) else { return Ok(None) };
        if length > Some(ELEMENT_LIMIT) {
            return self.refuse(
                array.at,
                "the implicit copy or comparison of so long an array",
                "do it in a loop of your own",
            );
        }
        let elements = (0..length.unwrap_or(0)).map(|index| {
            Ok(Expr { category: array.category, ..self.element_at(array.clone(), index)? })
        });
        elements.collect::<Checked<_>>().map(Some)
    }

    fn assign_object(&mut self, target: Expr, source: Expr, out: &mut Vec<Stmt>) -> Checked<()> {
        let (ty, at) = (target.ty, target.at);
        let assignment = if self
            .special_members_of(ty)
            .is_none_or(|special_members| special_members.has_trivial_assignment)
        {
            let value = Expr::prvalue(ExprKind::Load(Box::new(source)), ty.unqualified(), at);
            Expr::lvalue(ExprKind::Assign(Box::new(target), Box::new(value)), ty, at)
        } else if let Some((targets, sources)) =
            self.elements_of(&target)?.zip(self.elements_of(&source)?)
        {
            return targets
                .into_iter()
                .zip(sources)
                .try_for_each(|(target, source)| self.assign_object(target, source, out));
        } else {
            self.binary("=", target.into(), source.into(), at)?
        };
        out.push(Stmt { kind: StmtKind::Expr(assignment), at });
        Ok(())
    }

    pub fn memberwise_assignment(&mut self, source: LocalId, at: TokenRange) -> Checked<Vec<Stmt>> {
        let (object, mut statements) = (self.this_object(at)?, Vec::new());
        self.require_complete_type(object.ty, at)?;
        let sources = self.subobjects(&self.forwarded(source, at));
        for ((_, target), (_, source)) in self.subobjects(&object).into_iter().zip(sources) {
            self.assign_object(target, source, &mut statements)?;
        }
        statements.push(Stmt { kind: StmtKind::Return(Some(object)), at });
        Ok(statements)
    }

    /// The bases and then the fields of a glvalue.
    pub fn subobjects(&mut self, object: &Expr) -> Vec<(Subobject, Expr)> {
        let Some(class) = self.types().class(object.ty) else { return Vec::new() };
        let (bases, fields) =
            (self.program.classes[class].bases.len(), self.program.classes[class].fields.len());
        let mut all: Vec<_> = (0..bases)
            .map(|index| (Subobject::Base(index), self.base_of(object.clone(), index)))
            .collect();
        all.extend((0..fields).map(|index| {
            (Subobject::Field(vec![index]), self.field_of(object.clone(), index, object.at))
        }));
        all
    }

    /// A parameter as what it was bound to: an xvalue if it is an rvalue reference.
    pub(super) fn forwarded(&self, parameter: LocalId, at: TokenRange) -> Expr {
        let local = self.own_local(parameter, at);
        let is_move = matches!(
            self.kind(self.program.locals[parameter].ty),
            TypeKind::Reference { is_rvalue: true, .. }
        );
        if is_move { local.moved() } else { local }
    }

    pub fn copy_initializers(
        &mut self,
        class: Type,
        source: LocalId,
        at: TokenRange,
    ) -> Checked<Vec<(Subobject, Expr)>> {
        let copy = |(subobject, part): (Subobject, Expr), checker: &mut Self| {
            let is_reference = matches!(&subobject, Subobject::Field(path) if checker.field(class, path[0]).is_some_and(|field| checker.types().referent(field.ty).is_some()));
            Ok((subobject, if is_reference { part } else { checker.copy_object(part)? }))
        };
        self.subobjects(&self.forwarded(source, at))
            .into_iter()
            .map(|part| copy(part, self))
            .collect()
    }

    /// The implicit copy, move or assignment of a class that cannot do it bytewise, as a function.
    pub fn implicit_definition(
        &mut self,
        class: ClassId,
        special: SpecialMember,
        at: TokenRange,
    ) -> Checked<FunctionId> {
        if let Some(function) =
            self.classes[class].special_members.implicit_definition[special as usize]
        {
            return Ok(function);
        }
        let (ty, scope) = (self.class_type(class), self.classes[class].scope);
        let is_constructor = matches!(special, SpecialMember::Copy | SpecialMember::Move);
        let parameters = self.special_parameters(class, special);
        let result =
            if is_constructor { Type::VOID } else { self.program.types.reference(ty, false) };
        let (kind, name) = if is_constructor {
            (FunctionKind::Constructor, "constructor")
        } else {
            (FunctionKind::Plain, "operator=")
        };
        let signature = Signature {
            parameters: parameters.clone(),
            positions: vec![0],
            result,
            is_variadic: false,
            this: Some(ty),
            rvalue_qualifier: None,
        };
        let place = TokenRange {
            start: self.program.classes[class].at.end - 1,
            end: self.program.classes[class].at.end,
        };
        let function =
            self.new_function(self.naming(scope, name, &[]), kind, Rc::new(signature), place);
        let body = self.in_new_frame(scope, at, |checker| {
            checker.frame.function = Some(function);
            checker.set_this(Some(ty), place);
            let source = checker.new_local("other", parameters[0], Spelling::default(), place);
            let (mut initializers, mut statements) = (Vec::new(), Vec::new());
            if is_constructor {
                initializers = checker.copy_initializers(ty, source, place)?;
            } else {
                statements = checker.memberwise_assignment(source, place)?;
            }
            Ok(Body {
                parameters: vec![source],
                initializers,
                block: Stmt { kind: StmtKind::Block(statements), at: place },
            })
        })?;
        self.program.functions[function].body = Some(Rc::new(body));
        self.program.functions[function].is_overloaded = true;
        self.classes[class].special_members.implicit_definition[special as usize] = Some(function);
        Ok(function)
    }

    /// The rules of [class.prop] on bases and access, as nvcc reads them. Unlike g++ it looks into
    /// a first member that is an array, and unlike clang into no class and no indirect base.
    fn arranges_data_as_c_does(&self, class: ClassId) -> bool {
        let (info, checked) = (&self.classes[class], &self.program.classes[class]);
        let mut hierarchy = vec![class];
        let mut next = 0;
        while let Some(&derived) = hierarchy.get(next) {
            for &(base, _) in &self.classes[derived].bases {
                if hierarchy.contains(&base) {
                    return false;
                }
                hierarchy.push(base);
            }
            next += 1;
        }
        // An unnamed bit-field counts as a member.
        let with_data = hierarchy.iter().filter(|&&it| {
            !self.classes[it].members.is_empty() || !self.program.classes[it].fields.is_empty()
        });
        let first = info.members.first().and_then(|member| checked.fields.get(member.field?));
        let first = first.and_then(|field| self.types().class(self.types().innermost(field.ty)));
        with_data.count() <= 1
            && info.data_access.windows(2).all(|pair| pair[0] == pair[1])
            && info.bases.iter().all(|&(base, _)| Some(base) != first)
    }
}
