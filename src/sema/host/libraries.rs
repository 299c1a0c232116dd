//! What host code gets from the libraries that it uses most, and that we never read: pointers out of
//! containers, and types out of PyTorch's dispatching macros. Nothing here is consulted if the file
//! declares the name itself.

use super::expressions::HostOperand;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// Thrust's templates whose first argument is the type of their elements.
const THRUST_CONTAINERS: [&str; 4] =
    ["device_vector", "host_vector", "universal_vector", "device_ptr"];

const FLOATS: &[Scalar] = &[Scalar::Double, Scalar::Float];
const INTEGERS: &[Scalar] =
    &[Scalar::UChar, Scalar::SChar, Scalar::Int, Scalar::Long, Scalar::Short];

/// After `AT_DISPATCH_`: a macro, the name that it gives its lambda, and the types for that name.
const DISPATCHERS: [(&str, &str, &[&[Scalar]]); 4] = [
    ("FLOATING_TYPES", "scalar_t", &[FLOATS]),
    ("INTEGRAL_TYPES", "scalar_t", &[INTEGERS]),
    ("ALL_TYPES", "scalar_t", &[INTEGERS, FLOATS]),
    ("INDEX_TYPES", "index_t", &[&[Scalar::Int, Scalar::Long]]),
];

impl<'a> Checker<'a> {
    /// The element of one of Thrust's containers, as it is written.
    pub(super) fn thrust_element(&mut self, specifiers: &ast::Specifiers<'a>) -> Option<Type> {
        let ast::TypeSpecifier::Named(name) = specifiers.ty else { return None };
        if !THRUST_CONTAINERS.contains(&name.last.text)
            || self.require(name, LookupKind::Type).is_ok()
        {
            return None;
        }
        self.template_arguments(name.last.arguments?.get(..1)?).ok()?.first()?.as_type()
    }

    /// As the checker proper has it, but that a class without members stands for a container.
    pub(super) fn host_type(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        derivations: &'a [ast::Derivation<'a>],
    ) -> Checked<Type> {
        let at = specifiers.at;
        let base = self.specified_type(specifiers).or_else(|failure| {
            let element = self.thrust_element(specifiers).filter(|&it| !self.is_dependent(it));
            let Some(element) = element else { return Err(failure) };
            let name = format!("Thrust's container of {}", self.show(element));
            let container = self.unusable_type(&name, failure, at);
            self.host.elements.insert(container, element);
            Ok(container)
        })?;
        self.derive(base, derivations, at, &mut Spelling::default())
    }

    /// The type of `object.name(…)`.
    pub(super) fn container_result(&mut self, object: Type, name: &str) -> Option<Type> {
        // A plain pointer stands for a smart one where a function that we lack gives that.
        if self.types().pointee(object).is_some() {
            return (name == "get").then_some(object);
        }
        let element = self.element_of(object)?;
        match name {
            "data" | "get" | "operator->" | "release" => Some(self.program.types.pointer(element)),
            "at" | "back" | "front" | "operator*" | "operator[]" => {
                Some(self.program.types.reference(element, false))
            }
            "size" => Some(Type::SIZE),
            _ => None,
        }
    }

    /// Of the standard library's containers, ours has only the sizes.
    fn element_of(&mut self, container: Type) -> Option<Type> {
        if let Some(element) = self.host.elements.get(&container.unqualified()) {
            return Some(element.qualified_like(container));
        }
        let class = self.types().class(container)?;
        self.declare_members(class).ok()?;
        let Class { marks, naming, .. } = &self.program.classes[class];
        let element = *self.type_arguments_of(class).last().filter(|_| marks.is_host_object)?;
        Some(match naming.name.ends_with("_ptr") {
            true => self.types().innermost(element),
            false => element.qualified_like(container),
        })
    }

    /// The type of `name<types>(operands)`, for a function or a member that is not declared.
    pub(super) fn library_result(
        &mut self,
        name: &str,
        types: &[Type],
        operands: &[HostOperand],
    ) -> Option<Type> {
        let pointee = match (name, types, operands) {
            ("make_unique" | "make_shared", &[made], _) => self.types().innermost(made),
            ("data_ptr" | "mutable_data_ptr" | "data", &[element], []) => element,
            ("const_data_ptr", &[element], []) => element.constant(),
            ("raw_pointer_cast", [], [Ok(Operand::Value(pointer))]) => {
                self.types().pointee(pointer.ty).or_else(|| self.element_of(pointer.ty))?
            }
            _ => return None,
        };
        Some(self.program.types.pointer(pointee))
    }

    /// Follows the lambda of a dispatching macro once for each of its types, and says if it is one.
    pub(super) fn follow_dispatch(
        &mut self,
        name: &ast::Name<'a>,
        arguments: &'a [ast::Expr<'a>],
    ) -> bool {
        let dispatcher = name.last.text.strip_prefix("AT_DISPATCH_").and_then(|rest| {
            DISPATCHERS.iter().find_map(|it| Some((it, rest.strip_prefix(it.0)?)))
        });
        let Some(((&(_, alias, families), more), lambda)) = dispatcher.zip(arguments.last()) else {
            return false;
        };
        let scalars = families.iter().copied().flatten();
        let mut entities: Vec<_> =
            scalars.map(|&it| Entity::Argument(TemplateArgument::Type(Type::scalar(it)))).collect();
        if !more.is_empty() {
            let message = format!("`{}` adds types of PyTorch's own", name.last.text);
            let failure = self.error(Code::Undeclared, name.at, message);
            entities.push(Entity::Failed { failure, arity: None });
        }
        for entity in entities {
            self.in_block(|checker| {
                checker.bind(alias, entity, 0);
                let _ = checker.follow(lambda);
            });
        }
        true
    }
}
