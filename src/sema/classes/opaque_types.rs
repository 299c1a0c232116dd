//! Types that have a name and no objects: pointers to members ([dcl.mptr]), and what cannot be read.
//! A class stands for each.

use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// Traits may ask about a class's members, so a pointer to one has a type: an unusable class.
    pub fn member_pointer_type(
        &mut self,
        owner: Type,
        member: Type,
        at: TokenRange,
    ) -> Checked<Type> {
        let parts = [owner.unqualified(), member];
        if !self.is_dependent(owner)
            && (self.types().class(owner).is_none() || self.is_member_pointer(owner))
        {
            let message = format!("`{}` is not a class", self.show(owner));
            return self.fail(Code::TypeMismatch, at, message);
        }
        if let Some(&known) = self.classes.member_pointers.get(&parts) {
            return Ok(self.class_type(known));
        }
        let name = format!("{} {}::*", self.show(member), self.show(parts[0]));
        let class = self.new_class(Scopes::GLOBAL, self.naming(Scopes::GLOBAL, &name, &[]), at);
        self.classes[class].members_state = Lazy::Done(Err(self.member_pointer_refusal(at)));
        self.classes[class].is_dependent = parts.iter().any(|&part| self.is_dependent(part));
        self.classes[class].member_pointer = Some(parts);
        self.classes.member_pointers.insert(parts, class);
        Ok(self.class_type(class))
    }

    pub fn is_member_pointer(&self, ty: Type) -> bool {
        self.types().class(ty).is_some_and(|class| self.classes[class].member_pointer.is_some())
    }

    pub fn member_pointer_refusal(&self, at: TokenRange) -> Failure {
        self.refusal(
            at,
            "a pointer to a member",
            "pass a lambda or a functor that picks the member",
        )
    }

    /// A class of which any use but a pointer's gives `failure`.
    pub fn unusable_type(&mut self, name: &str, failure: Failure, at: TokenRange) -> Type {
        let class = match self.classes.refused_types.get(name) {
            Some(&class) => class,
            None => self.new_class(Scopes::GLOBAL, self.naming(Scopes::GLOBAL, name, &[]), at),
        };
        self.classes.refused_types.insert(name.to_owned(), class);
        self.classes[class].members_state = Lazy::Done(Err(failure));
        self.class_type(class)
    }

    pub fn is_unusable(&self, class: ClassId) -> bool {
        self.classes.refused_types.values().any(|&it| it == class)
    }
}
