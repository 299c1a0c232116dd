//! Declaring the bases and members of a class, by name only ([class.derived], [class.mem]).

use super::{DataMember, anonymous_class};
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::declarations::functions::CONSTRUCTOR;
use crate::sema::prelude::*;

const ANCESTOR_LIMIT: usize = 4096;

fn default_access(class: &ast::Class) -> ast::Access {
    if class.key == "class" { ast::Access::Private } else { ast::Access::Public }
}

impl<'a> Checker<'a> {
    /// Instantiates the class if need be, and enters its members' names.
    pub fn declare_members(&mut self, class: ClassId) -> Checked<()> {
        let info = &self.classes[class];
        match info.members_state {
            Lazy::Busy | Lazy::Done(Ok(())) => return Ok(()),
            _ if info.is_dependent => return Err(Failure::Dependent),
            _ => {}
        }
        let (scope, at) = (info.scope, self.program.classes[class].at);
        self.force(
            |checker| &mut checker.classes[class].members_state,
            scope,
            at,
            |checker| {
                checker.expect_class_read(class)?;
                checker.choose_class_definition(class)?;
                checker.adopt_out_of_line_definition(class);
                let Some(syntax) = checker.classes[class].syntax else {
                    let name = &checker.program.classes[class].naming.source;
                    return checker.fail(
                        Code::IncompleteType,
                        at,
                        format!("`{name}` is declared but not defined"),
                    );
                };
                let marks = checker.marks(syntax.attributes.iter())?;
                checker.refuse_unsupported(&marks, at)?;
                let checked = &mut checker.program.classes[class];
                (checked.marks, checked.at, checked.is_union) =
                    (marks, syntax.at, syntax.key == "union");
                let outer = checker.scopes.parent(scope).unwrap_or(scope);
                // Host code is followed into a class even if its base is not known.
                let bases = checker.in_scope(outer, |checker| checker.declare_bases(class, syntax));
                if let Some(name) = syntax.name {
                    let ty = checker.class_type(class);
                    checker.bind(name.last.text, Entity::Tag(ty), 0);
                }
                checker.scopes.set_access(scope, default_access(syntax));
                for member in syntax.members.into_iter().flatten() {
                    let fields = checker.classes[class].members.len();
                    if let Err(failure) = checker.declare_member(class, member) {
                        return bases.and(Err(failure));
                    }
                    if checker.classes[class].members.len() > fields {
                        checker.classes[class].data_access.push(checker.scopes.access(scope));
                    }
                }
                checker.scopes.set_access(scope, ast::Access::Public);
                bases
            },
        )?;
        Ok(())
    }

    /// A class that an instance only declares may be defined after its template.
    fn adopt_out_of_line_definition(&mut self, class: ClassId) {
        let scope = self.classes[class].scope;
        let (None, Some(context)) = (self.classes[class].syntax, self.scopes.parent(scope)) else {
            return;
        };
        for (written, inner, header) in
            self.out_of_line_members(context, &self.program.classes[class].naming.name.clone())
        {
            if let (ast::TypeSpecifier::Class(syntax), None) = (written.specifiers.ty, header) {
                self.classes[class].syntax = Some(syntax);
                self.scopes.reparent(scope, inner);
            }
        }
    }

    fn declare_bases(&mut self, class: ClassId, syntax: &'a ast::Class<'a>) -> Checked<()> {
        for base in syntax.bases {
            let at = base.ty.at;
            if base.is_virtual {
                return self.refuse(
                    at,
                    "a virtual base class",
                    "inherit without `virtual`, or hold the base as a member",
                );
            }
            let is_dependent = self.mentions_template_parameter(at);
            let access = base.access.unwrap_or(default_access(syntax));
            for ty in self
                .expand_if(base.ty.declarator.is_pack, at, |checker| checker.type_name(base.ty))?
                .0
            {
                let Some(base) = self.types().class(ty) else {
                    return self.fail(
                        Code::TypeMismatch,
                        at,
                        format!("the base `{}` is not a class", self.show(ty)),
                    );
                };
                self.declare_members(base)?;
                if base == class || self.base_path(base, class).is_some() {
                    return self.fail(Code::IncompleteType, at, "a class cannot be its own base");
                }
                self.classes[class].bases.push((base, is_dependent));
                self.classes[class].base_access.push(access);
                self.classes[class].ancestors += self.classes[base].ancestors + 1;
                if self.classes[class].ancestors > ANCESTOR_LIMIT {
                    return self.fail(
                        Code::LimitExceeded,
                        at,
                        format!(
                            "this class has more than {ANCESTOR_LIMIT} bases, direct and indirect"
                        ),
                    );
                }
            }
        }
        Ok(())
    }

    fn mentions_template_parameter(&self, at: TokenRange) -> bool {
        let tokens = &self.tokens.all[at.start as usize..at.end as usize];
        let mut templates = self
            .enclosing_scopes(self.frame.scope)
            .filter(|&scope| self.scopes.kind(scope) == ScopeKind::Template);
        templates
            .any(|scope| tokens.iter().any(|token| !self.bindings(scope, token.text).is_empty()))
    }

    fn declare_member(&mut self, class: ClassId, member: &'a ast::Declaration<'a>) -> Checked<()> {
        const NOT_DATA: Keywords =
            Keywords::STATIC.union(Keywords::TYPEDEF).union(Keywords::FRIEND);
        match member.kind {
            ast::DeclarationKind::Access(access) => {
                self.scopes.set_access(self.classes[class].scope, access)
            }
            // Layout checks these, when every member is known.
            ast::DeclarationKind::StaticAssert(..) => {}
            ast::DeclarationKind::Using([name]) if self.names_constructors(name) => {
                let scope = self.qualifier(name.is_global, name.qualifiers)?;
                let base = scope.and_then(|scope| self.class_of_scope(scope));
                self.classes[class].inherited.extend(base);
            }
            ast::DeclarationKind::Simple(simple) if !simple.specifiers.keywords.has(NOT_DATA) => {
                self.declare_tag(simple)?;
                if let Some(syntax) = anonymous_class(simple) {
                    let index = self.add_data_member(
                        class,
                        DataMember {
                            specifiers: &simple.specifiers,
                            item: None,
                            field: Some(0),
                            at: member.at,
                        },
                    );
                    self.expose_members(syntax, Entity::Field(class, index))?;
                }
                for item in simple.declarators {
                    let written =
                        DeclaratorDecl { specifiers: &simple.specifiers, item, at: member.at };
                    if written.signature().is_some() {
                        self.note_virtual(
                            class,
                            simple.specifiers.keywords,
                            &[written.name()],
                            written.place(),
                        );
                        self.note_macro_call(class, written);
                        self.declare_function(written, None, self.frame.scope);
                        continue;
                    }
                    let field = item.declarator.name.map(|_| 0);
                    let index = self.add_data_member(
                        class,
                        DataMember {
                            specifiers: &simple.specifiers,
                            item: Some(item),
                            field,
                            at: member.at,
                        },
                    );
                    if field.is_some() {
                        self.bind(written.name(), Entity::Field(class, index), 0);
                    }
                }
            }
            _ => {
                if let ast::DeclarationKind::Broken(broken) = member.kind {
                    self.note_virtual(class, broken.keywords, broken.names, member.at);
                    if broken.may_hold_data || broken.may_be_special {
                        let failure = self.broken_failure(broken, member.at);
                        self.classes[class].defect.get_or_insert(failure);
                    }
                }
                self.declare(member, &[], member.at)?;
            }
        }
        Ok(())
    }

    /// Whether a using-declaration has the form `Base::Base`.
    fn names_constructors(&mut self, name: &'a ast::Name<'a>) -> bool {
        let base = self
            .qualifier(name.is_global, name.qualifiers)
            .ok()
            .flatten()
            .and_then(|scope| self.class_of_scope(scope));
        name.qualifiers.last().is_some_and(|part| part.text == name.last.text)
            || base.is_some_and(|base| self.program.classes[base].naming.name == name.last.text)
    }

    /// `NAME(a, b);` looks like a constructor, but is a macro that we lack, and may declare data.
    fn note_macro_call(&mut self, class: ClassId, written: DeclaratorDecl<'a>) {
        let own = self.classes[class].syntax.and_then(|syntax| syntax.name);
        if Self::member_name(written) == CONSTRUCTOR
            && own.is_none_or(|own| own.last.text != written.name())
            && written.signature().is_some_and(|it| it.trailing_return.is_none())
        {
            let message = format!("`{}` is neither a constructor nor a macro", written.name());
            let failure = self.error(Code::Undeclared, written.place(), message);
            let help = "define it with `-D`, or give its header's directory with `-I`";
            self.classes[class].defect.get_or_insert(failure.help(help));
        }
    }

    /// Numbers the member if it is a field, and gives that number.
    fn add_data_member(&mut self, class: ClassId, member: DataMember<'a>) -> usize {
        let members = &mut self.classes[class].members;
        let index = members.iter().rev().find_map(|member| member.field).map_or(0, |last| last + 1);
        members.push(DataMember { field: member.field.map(|_| index), ..member });
        index
    }

    /// Makes the fields of an anonymous struct or union, which `holder` holds, names of this scope.
    pub fn expose_members(&mut self, syntax: &'a ast::Class<'a>, holder: Entity) -> Checked<()> {
        let ty = self.class_specifier(syntax, false)?;
        let Some(class) = self.types().class(ty) else { return Ok(()) };
        self.declare_members(class)?;
        self.classes[class].holder = Some(holder);
        self.import_names(self.classes[class].scope, syntax.at.end, |it| {
            matches!(it, Entity::Field(..))
        });
        Ok(())
    }
}
