//! Structured bindings ([dcl.struct.bind]).

use super::locals::Declarators;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// Declares the names of a structured binding. Where the whole is a plain copy that nothing
    /// else can see, they are copies of its parts, and otherwise references to them.
    pub(super) fn bind_parts(
        &mut self,
        whole: LocalId,
        item: &'a ast::InitDeclarator<'a>,
        out: &mut Declarators,
    ) -> Checked<()> {
        let is_owned = self.types().referent(self.program.locals[whole].ty).is_none();
        let parts = self.parts_of(self.own_local(whole, item.at), item.bindings.len())?;
        if parts.len() != item.bindings.len() {
            return self.fail(
                Code::TypeMismatch,
                item.at,
                format!("{} names are bound to {} parts", item.bindings.len(), parts.len()),
            );
        }
        for (&name, part) in item.bindings.iter().zip(parts) {
            let is_reference_field = matches!(&part.kind, ExprKind::Field(object, index) if self.field(object.ty, *index).is_some_and(|field| self.types().referent(field.ty).is_some()));
            let is_copied = part.category == Category::Prvalue
                || (is_owned
                    && !is_reference_field
                    && matches!(part.kind, ExprKind::Field(..) | ExprKind::Index(..))
                    && self.program.arithmetic(part.ty).is_some());
            if !is_copied && self.bit_field_width(&part).is_some() {
                return self.refuse(
                    item.at,
                    "a reference binding to a bit-field",
                    "name the member where it is used",
                );
            }
            let ty = if is_copied { part.ty } else { self.program.types.reference(part.ty, false) };
            let initializer = if is_copied { self.convert(part.into(), ty)? } else { part };
            let (_, declarator) = self.hidden_local(name, ty, initializer);
            self.locals[declarator.0].is_binding = true;
            self.bind(name, Entity::Local(declarator.0), item.at.end);
            out.push(declarator);
        }
        Ok(())
    }

    fn parts_of(&mut self, mut whole: Expr, count: usize) -> Checked<Vec<Expr>> {
        let at = whole.at;
        if let Some((_, Some(length))) = self.types().element(whole.ty) {
            return (0..length.min(count as u64 + 1))
                .map(|index| self.element_at(whole.clone(), index))
                .collect();
        }
        let Some(mut class) = self.types().class(whole.ty) else {
            return self.fail(
                Code::TypeMismatch,
                at,
                format!("a `{}` has no parts to bind", self.show(whole.ty)),
            );
        };
        self.complete_class(class, at)?;
        if let Some(std) = self.tuple_protocol(whole.ty, at) {
            return (0..count).map(|index| self.tuple_element(std, whole.clone(), index)).collect();
        }
        while self.program.classes[class].fields.is_empty()
            && let Some(index) = self.program.classes[class]
                .bases
                .iter()
                .position(|base| self.program.classes[base.class].data_size > 0)
        {
            class = self.program.classes[class].bases[index].class;
            whole = self.base_of(whole, index);
        }
        Ok((0..self.program.classes[class].fields.len())
            .map(|index| self.field_of(whole.clone(), index, at))
            .collect())
    }

    /// The namespace `std`, if `std::tuple_size` knows the type and `get` is the way to its parts.
    fn tuple_protocol(&mut self, ty: Type, at: TokenRange) -> Option<ScopeId> {
        let [Entity::Namespace(std)] =
            self.lookup_qualified(Scopes::GLOBAL, "std", u32::MAX, LookupKind::Type).ok()?[..]
        else {
            return None;
        };
        let is_library_tuple = self.types().class(ty).is_some_and(|class| {
            let Class { naming, at, .. } = &self.program.classes[class];
            self.is_library(*at) && matches!(naming.name.as_str(), "tuple" | "array")
        });
        let is_sized = |checker: &mut Self| {
            let [Entity::Template(template)] =
                checker.lookup_qualified(std, "tuple_size", u32::MAX, LookupKind::Type).ok()?[..]
            else {
                return None;
            };
            let size = checker
                .template_type(template, vec![TemplateArgument::Type(ty.unqualified())], at)
                .ok()?;
            let measures = checker.require_complete_type(size, at);
            checker.or_doubt(measures)
        };
        (is_library_tuple || is_sized(self).is_some()).then_some(std)
    }

    fn tuple_element(&mut self, std: ScopeId, whole: Expr, index: usize) -> Checked<Expr> {
        let (at, explicit) = (whole.at, vec![TemplateArgument::Value(index as i128, Type::SIZE)]);
        let members = self.types().class(whole.ty).map_or(Ok(Vec::new()), |class| {
            self.lookup_member(class, "get", LookupKind::Ordinary)
        })?;
        if !members.is_empty() {
            return self.call_found("get", &members, Some(&explicit), Some(whole), Vec::new(), at);
        }
        let operands = vec![whole.into()];
        let mut found = self.lookup_argument_dependent("get", &operands, u32::MAX);
        found.extend(self.lookup_qualified(std, "get", u32::MAX, LookupKind::Ordinary)?);
        self.call_found("get", &found, Some(&explicit), None, operands, at)
    }
}
