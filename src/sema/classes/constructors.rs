//! Building class objects: the choice of a constructor, and what constructors initialise
//! ([class.init]).

use super::special_members::SpecialMember;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::doubts::library_classes::CONSTRUCTORS;
use crate::sema::expressions::initializers::Init;
use crate::sema::names::lookup::LookupKind;
use crate::sema::overloads::{Call, Callee, Candidate};
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// The viable constructors. Those of `class` that are `explicit` count only if `is_direct`.
    pub fn constructor_candidates(
        &mut self,
        class: ClassId,
        call: &mut Call,
        is_direct: bool,
    ) -> Vec<Candidate> {
        let is_usable = |checker: &Self, declared: &FunctionDeclId| {
            let declared = &checker.function_decls[*declared];
            declared.is_own_candidate() && (is_direct || !declared.written.has(Keywords::EXPLICIT))
        };
        let own: Vec<_> = self
            .own_functions(class, CONSTRUCTOR)
            .into_iter()
            .filter(|declared| is_usable(self, declared))
            .map(Entity::Function)
            .chain(self.unread_constructors(class))
            .collect();
        let mut candidates = self.candidates(&own, call);
        for special in [SpecialMember::Default, SpecialMember::Copy, SpecialMember::Move] {
            candidates.extend(self.implicit_candidate(class, special, call));
        }
        for base in self.classes[class].inherited.clone() {
            for candidate in self.constructor_candidates(base, call, is_direct) {
                let is_copy = matches!(candidate.parameters[..], [only] if self.types().referent(only).and_then(|ty| self.types().class(ty)) == Some(base));
                if matches!(candidate.callee, Callee::Function(_))
                    && !is_copy
                    && candidates.iter().all(|own| own.parameters != candidate.parameters)
                {
                    candidates.push(candidate);
                }
            }
        }
        candidates
    }

    pub fn construct(
        &mut self,
        ty: Type,
        operands: Vec<Operand>,
        is_direct: bool,
        order: Order,
        at: TokenRange,
    ) -> Checked<Expr> {
        let Some(class) = self.types().class(ty) else { return Err(Failure::Silent) };
        // Constructors that take one another's classes by value can call for each other forever.
        self.check_limits(at)?;
        self.complete_class(class, at)?;
        let name = self.program.classes[class].naming.source.clone();
        let mut call = Call::new(&name, None, &operands, at);
        let candidates = self.constructor_candidates(class, &mut call, is_direct);
        let is_unmatched = candidates.is_empty();
        let chosen =
            self.choose_candidate(candidates, &call).map_err(|failure| match is_unmatched {
                true => self.unless_lacking(failure, ty, CONSTRUCTORS),
                false => failure,
            })?;
        self.build_object(class, &chosen, operands, order, at)
    }

    pub fn build_object(
        &mut self,
        class: ClassId,
        chosen: &Candidate,
        operands: Vec<Operand>,
        order: Order,
        at: TokenRange,
    ) -> Checked<Expr> {
        let ty = self.class_type(class);
        match chosen.callee {
            Callee::Function(constructor) => self.expect_function_access(class, constructor, at)?,
            Callee::Implicit(special) => self.expect_special(class, special, at)?,
            Callee::Builtin => {}
        }

        let constructor = match chosen.callee {
            Callee::Function(constructor) => constructor,
            Callee::Implicit(SpecialMember::Default) | Callee::Builtin => {
                return self.memberwise_default(class, false, None, at);
            }
            Callee::Implicit(_) if self.classes[class].special_members.has_trivial_copy => {
                return self.bytewise_source(operands, chosen.parameters[0], ty);
            }
            Callee::Implicit(special) => self.implicit_definition(class, special, at)?,
        };
        let owner = self.program.functions[constructor].this.unwrap_or(ty);
        if !owner.is(ty) {
            return self.build_inherited(class, owner, chosen, operands, order, at);
        }
        let arguments = self.pass_arguments(constructor, operands, at)?;
        Ok(Expr::prvalue(
            ExprKind::Construct { constructor, arguments, order, zero_first: false },
            ty,
            at,
        ))
    }

    fn build_inherited(
        &mut self,
        class: ClassId,
        owner: Type,
        chosen: &Candidate,
        operands: Vec<Operand>,
        order: Order,
        at: TokenRange,
    ) -> Checked<Expr> {
        let path = self
            .types()
            .class(owner)
            .and_then(|owner| self.base_path(class, owner))
            .ok_or(Failure::Silent)?;
        let base = self.build_object(
            self.program.classes[class].bases[path[0]].class,
            chosen,
            operands,
            order,
            at,
        )?;
        self.memberwise_default(class, false, Some((path[0], base)), at)
    }

    /// The value that a bytewise copy or assignment takes from its operand.
    pub fn bytewise_source(
        &mut self,
        mut operands: Vec<Operand>,
        parameter: Type,
        ty: Type,
    ) -> Checked<Expr> {
        let source = self.convert(operands.swap_remove(0), parameter)?;
        let is_plain = self
            .types()
            .class(ty)
            .is_some_and(|class| self.program.classes[class].is_trivially_copyable);
        Ok(match source.kind {
            ExprKind::Materialize { value, .. } if is_plain => *value,
            _ => source.loaded(),
        })
    }

    /// What `T x;` does.
    pub fn default_initialize(&mut self, ty: Type, at: TokenRange) -> Checked<Expr> {
        self.initialize_implicitly(ty, false, at)
    }

    /// What `T()` does.
    pub fn value_initialize(&mut self, ty: Type, at: TokenRange) -> Checked<Expr> {
        self.initialize_implicitly(ty, true, at)
    }

    fn initialize_implicitly(
        &mut self,
        ty: Type,
        is_zeroed: bool,
        at: TokenRange,
    ) -> Checked<Expr> {
        self.require_complete_type(ty, at)?;
        let ty = ty.unqualified();
        let is_trivial = self
            .types()
            .class(self.types().innermost(ty))
            .is_none_or(|class| self.classes[class].special_members.has_trivial_default);
        if let Some(class) = self.types().class(self.types().innermost(ty))
            && self.classes[class].special_members.is_implicit[SpecialMember::Default as usize]
        {
            self.expect_special(class, SpecialMember::Default, at)?;
        }
        let kind = match self.kind(ty) {
            TypeKind::Reference { .. } => {
                return self.fail(Code::InvalidDeclaration, at, "a reference must be initialised");
            }
            _ if is_trivial && !is_zeroed => ExprKind::Indeterminate,
            TypeKind::Scalar(scalar) if scalar.is_float() => ExprKind::Float(0.0),
            TypeKind::Scalar(_) | TypeKind::Enum(_) => ExprKind::Integer(0),
            TypeKind::Pointer(_) | TypeKind::NullPtr => ExprKind::Null,
            _ if is_trivial => ExprKind::Zero,
            TypeKind::Array(element, _) => ExprKind::Aggregate {
                elements: Vec::new(),
                filler: Some(Box::new(self.initialize_implicitly(element, is_zeroed, at)?)),
            },
            TypeKind::Class(class)
                if self.classes[class].special_members.is_implicit
                    [SpecialMember::Default as usize] =>
            {
                return self.memberwise_default(class, is_zeroed, None, at);
            }
            _ => return self.construct(ty, Vec::new(), true, Order::Unspecified, at),
        };
        Ok(Expr::prvalue(kind, ty, at))
    }

    /// What an implicit default constructor does, perhaps with one base already given.
    fn memberwise_default(
        &mut self,
        class: ClassId,
        is_zeroed: bool,
        given: Option<(usize, Expr)>,
        at: TokenRange,
    ) -> Checked<Expr> {
        // It has the class's own access to its parts.
        self.substituting(None, |checker| checker.default_parts(class, is_zeroed, given, at))
    }

    fn default_parts(
        &mut self,
        class: ClassId,
        is_zeroed: bool,
        mut given: Option<(usize, Expr)>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let ty = self.class_type(class);
        let object = Expr::lvalue(ExprKind::Initialised, ty, at);
        let checked = &self.program.classes[class];
        let (bases, fields): (Vec<_>, Vec<_>) = (
            checked.bases.iter().map(|base| base.class).collect(),
            checked.fields.iter().map(|field| field.ty).collect(),
        );
        if checked.is_union {
            for index in 0..fields.len() {
                if let Some(value) = self.member_default(&object, index)? {
                    return Ok(Expr::prvalue(ExprKind::Union(index, Box::new(value)), ty, at));
                }
            }
            return Ok(Expr::prvalue(
                if is_zeroed { ExprKind::Zero } else { ExprKind::Indeterminate },
                ty,
                at,
            ));
        }
        let mut elements = Vec::new();
        for (index, base) in bases.into_iter().enumerate() {
            let base = self.class_type(base);
            elements.push(given.take_if(|(which, _)| *which == index).map_or_else(
                || self.initialize_implicitly(base, is_zeroed, at),
                |(_, value)| Ok(value),
            )?);
        }
        for (index, field) in fields.into_iter().enumerate() {
            elements.push(
                self.member_default(&object, index)?
                    .map_or_else(|| self.initialize_implicitly(field, is_zeroed, at), Ok)?,
            );
        }
        for element in elements.iter_mut().filter(|_| is_zeroed) {
            if let ExprKind::Construct { zero_first, .. } = &mut element.kind {
                *zero_first = true;
            }
        }
        Ok(Expr::prvalue(ExprKind::Aggregate { elements, filler: None }, ty, at))
    }

    /// A field's default member initialiser, for this object.
    pub fn member_default(&mut self, object: &Expr, index: usize) -> Checked<Option<Expr>> {
        let Some(class) = self.types().class(object.ty) else { return Ok(None) };
        let Some(item) = self
            .data_member(class, index)
            .and_then(|member| member.item)
            .filter(|item| item.initializer.is_some())
        else {
            return Ok(None);
        };
        let ty = self.program.classes[class].fields[index].ty;
        self.in_new_frame(self.classes[class].scope, item.at, |checker| {
            checker.frame.object = Some(object.clone());
            let init = checker.init(item.initializer)?;
            checker.initialize(ty, init, item.at).map(Some)
        })
    }

    /// All that a constructor initialises before its body, in order.
    pub fn member_initializers(
        &mut self,
        ty: Type,
        written: &'a [ast::MemberInitializer<'a>],
        at: TokenRange,
    ) -> Checked<Vec<(Subobject, Expr)>> {
        let Some(class) = self.types().class(ty) else { return Ok(Vec::new()) };
        self.complete_class(class, at)?;
        let mut given = Vec::new();
        for initializer in written {
            given.extend(
                self.expand_if(initializer.is_pack, initializer.at, |checker| {
                    checker.member_initializer(class, initializer)
                })?
                .0,
            );
        }
        if matches!(given[..], [(Subobject::Whole, _)]) {
            return Ok(given);
        }
        let mut all = Vec::new();
        for index in 0..self.program.classes[class].bases.len() {
            let base = self.class_type(self.program.classes[class].bases[index].class);
            match given.iter().position(
                |(subobject, _)| matches!(subobject, Subobject::Base(which) if *which == index),
            ) {
                Some(position) => all.push(given.remove(position)),
                None => all.push((Subobject::Base(index), self.default_initialize(base, at)?)),
            }
        }
        let object = self.this_object(at)?;
        self.field_initializers(&object, &[], &mut given, &mut all)?;
        all.retain(|(_, value)| !matches!(value.kind, ExprKind::Indeterminate));
        Ok(all)
    }

    /// Initialises the fields of `object`, which `path` leads to through anonymous members.
    fn field_initializers(
        &mut self,
        object: &Expr,
        path: &[usize],
        given: &mut Vec<(Subobject, Expr)>,
        all: &mut Vec<(Subobject, Expr)>,
    ) -> Checked<()> {
        let Some(class) = self.types().class(object.ty) else { return Ok(()) };
        let starts = |given: &[(Subobject, Expr)], prefix: &[usize]| {
            given.iter().position(|(subobject, _)| matches!(subobject, Subobject::Field(path) if path.starts_with(prefix)))
        };
        let is_union = self.program.classes[class].is_union;
        let is_chosen = is_union && starts(given, path).is_some();
        for index in 0..self.program.classes[class].fields.len() {
            let (path, Field { ty, name, .. }) =
                ([path, &[index]].concat(), &self.program.classes[class].fields[index]);
            let (ty, is_anonymous) = (*ty, name.is_empty());
            match starts(given, &path) {
                Some(_) if is_anonymous => {
                    let inner = self.field_of(object.clone(), index, object.at);
                    self.field_initializers(&inner, &path, given, all)?;
                }
                Some(position) => all.push(given.remove(position)),
                None if is_chosen => {}
                None => match self.member_default(object, index)? {
                    Some(value) => all.push((Subobject::Field(path), value)),
                    None if is_union || matches!(self.kind(ty), TypeKind::Array(_, None)) => {}
                    None => {
                        all.push((Subobject::Field(path), self.default_initialize(ty, object.at)?))
                    }
                },
            }
        }
        Ok(())
    }

    fn member_initializer(
        &mut self,
        class: ClassId,
        written: &'a ast::MemberInitializer<'a>,
    ) -> Checked<(Subobject, Expr)> {
        let found = if written.name.qualifiers.is_empty() {
            self.lookup_member(class, written.name.last.text, LookupKind::Ordinary)?
        } else {
            Vec::new()
        };
        let (subobject, ty) = if let [Entity::Field(mut owner, index)] = found[..] {
            let ty = self.program.classes[owner].fields[index].ty;
            let mut path = vec![index];
            while owner != class {
                let Some(Entity::Field(outer, index)) = self.classes[owner].holder else {
                    return self.fail(
                        Code::UnknownMember,
                        written.name.at,
                        "a constructor cannot initialise its base's members",
                    );
                };
                path.insert(0, index);
                owner = outer;
            }
            (Subobject::Field(path), ty)
        } else {
            let ty = self.named_type(written.name)?;
            let named = self.types().class(ty);
            match self.program.classes[class]
                .bases
                .iter()
                .position(|base| Some(base.class) == named)
            {
                Some(index) => (Subobject::Base(index), ty),
                None if named == Some(class) => (Subobject::Whole, ty),
                None => {
                    return self.fail(
                        Code::UnknownMember,
                        written.name.at,
                        format!("`{}` is neither a member nor a direct base", self.show(ty)),
                    );
                }
            }
        };
        let init: Init = self.init(Some(written.initializer))?;
        Ok((subobject, self.initialize(ty, init, written.at)?))
    }
}
