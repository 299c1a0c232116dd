//! The one form of `new` that needs no heap ([expr.new]).

use super::initializers::Init;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub(super) fn placement_new(
        &mut self,
        place: &'a ast::Expr<'a>,
        ty: &'a ast::TypeName<'a>,
        initializer: Option<ast::Initializer<'a>>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let (place, ty) = (self.expression(place)?, self.type_name(ty)?);
        let place = self.value(place)?;
        if self.types().pointee(place.ty).is_none() || self.types().element(ty).is_some() {
            return self.refuse(
                at,
                "this form of `new`",
                "construct one object at a time, at a pointer",
            );
        }
        let is_global = self.tokens.all[(at.start as usize).saturating_sub(1)].text == "::";
        if !is_global && !self.members_named(ty, "operator new")?.is_empty()
            || self.has_own_allocator(place.ty)?
        {
            return self.refuse(
                at,
                "`new` where the program has an `operator new` of its own",
                "call that function, and pass its result to `::new` as a `void*`",
            );
        }
        let (init, pointer): (Init, _) = (self.init(initializer)?, self.program.types.pointer(ty));
        let value = self.initialize(ty, init, at)?;
        Ok(Expr::prvalue(
            ExprKind::Emplace(Box::new(self.converted(place, pointer, true)), Box::new(value)),
            pointer,
            at,
        ))
    }

    /// Whether `new` at a pointer of this type may call a global function of the user's.
    fn has_own_allocator(&mut self, place: Type) -> Checked<bool> {
        let global =
            self.lookup_qualified(Scopes::GLOBAL, "operator new", u32::MAX, LookupKind::Ordinary)?;
        let is_plain = self.types().pointee(place) == Some(Type::VOID);
        Ok(!is_plain && global.iter().any(|entity| matches!(*entity, Entity::Function(it) if self.function_decls[it].parameters().len() > 1 && !self.is_library(self.function_decls[it].written.at) && self.function_decls[it].written.has(Keywords::DEVICE))))
    }
}
