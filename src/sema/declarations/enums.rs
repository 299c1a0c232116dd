//! Enumerations ([dcl.enum]).

use super::attributes::has_attribute;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

pub struct EnumInfo<'a> {
    pub scope: ScopeId,
    pub syntax: &'a ast::Enum<'a>,
    state: Lazy<()>,
    /// Its underlying type is written, or implied by `enum class`.
    pub is_fixed: bool,
    /// The type that its values are promoted to.
    pub promoted: Scalar,
    /// The types that the enumerators have until the closing brace.
    early_types: Vec<Type>,
}

/// The first of `candidates` that holds all the values.
fn holding(candidates: &[Scalar], enumerators: &[Enumerator]) -> Scalar {
    let holds = |scalar: &Scalar| {
        enumerators.iter().all(|enumerator| scalar.wrap(enumerator.value) == enumerator.value)
    };
    candidates.iter().copied().find(holds).unwrap_or(Scalar::ULong)
}

impl<'a> Checker<'a> {
    pub(super) fn enum_specifier(&mut self, syntax: &'a ast::Enum<'a>) -> Checked<Type> {
        let outer = self.frame.scope;
        if let Some(ty) = self.declarations.defined_type(syntax.at, outer) {
            return Ok(ty);
        }
        let is_fixed = syntax.is_scoped || syntax.underlying.is_some();
        if let (Some(name), None, false) = (syntax.name, syntax.enumerators, is_fixed) {
            let entity = self.require(name, LookupKind::Tag)?.swap_remove(0);
            return self.entity_type(entity, &name.last);
        }
        let name = syntax.name.map_or("", |name| name.last.text);
        let earlier = self.bindings(outer, name).iter().find_map(|binding| match binding.entity {
            Entity::Tag(ty) => match self.kind(ty) {
                TypeKind::Enum(id)
                    if self.enums[id].syntax.enumerators.is_none()
                        || syntax.enumerators.is_none() =>
                {
                    Some(id)
                }
                _ => None,
            },
            _ => None,
        });
        let id = earlier.unwrap_or_else(|| {
            let naming = self.naming(outer, name, &[]);
            let id = self.program.enums.alloc(Enum {
                naming,
                is_scoped: syntax.is_scoped,
                underlying: Scalar::Int,
                enumerators: Vec::new(),
            });
            let scope = self.new_scope(outer, ScopeKind::Enum);
            self.enums.insert(
                id,
                EnumInfo {
                    scope,
                    syntax,
                    state: Lazy::Pending,
                    is_fixed,
                    promoted: Scalar::Int,
                    early_types: Vec::new(),
                },
            );
            id
        });
        let ty = self.program.types.intern(TypeKind::Enum(id));
        self.declarations.define_type(syntax.at, outer, ty);
        if !name.is_empty() && earlier.is_none() {
            self.bind(name, Entity::Tag(ty), syntax.at.start + 1);
        }
        for (index, enumerator) in syntax.enumerators.into_iter().flatten().enumerate() {
            (self.enums[id].syntax, self.enums[id].state) = (syntax, Lazy::Pending);
            self.bind_in(
                self.enums[id].scope,
                enumerator.name,
                Entity::Enumerator(id, index),
                enumerator.at.end,
            );
            if !syntax.is_scoped {
                self.bind(enumerator.name, Entity::Enumerator(id, index), enumerator.at.end);
            }
        }
        Ok(ty)
    }

    pub fn complete_enum(&mut self, id: EnumId) -> Checked<()> {
        let EnumInfo { scope, syntax, is_fixed, .. } = self.enums[id];
        if matches!(self.enums[id].state, Lazy::Busy) {
            return Ok(());
        }
        self.force(
            |checker| &mut checker.enums[id].state,
            scope,
            syntax.at,
            |checker| {
                checker.refuse_attributes(syntax.attributes)?;
                if let Some(written) = syntax.underlying {
                    let ty = checker.type_name(written)?;
                    match checker.types().scalar(ty).filter(|scalar| !scalar.is_float()) {
                        Some(scalar) => checker.program.enums[id].underlying = scalar,
                        None => {
                            return checker.fail(
                                Code::TypeMismatch,
                                written.at,
                                "an enumeration's underlying type must be an integer",
                            );
                        }
                    }
                }
                checker.evaluate_enumerators(id)?;
                let enumeration = &mut checker.program.enums[id];
                let widest =
                    holding(&[Scalar::Int, Scalar::UInt, Scalar::Long], &enumeration.enumerators);
                if !is_fixed {
                    use Scalar::*;
                    let is_packed = has_attribute(syntax.attributes.iter(), "packed");
                    enumeration.underlying = if is_packed {
                        holding(&[UChar, SChar, UShort, Short, widest], &enumeration.enumerators)
                    } else {
                        widest
                    };
                }
                checker.enums[id].promoted =
                    if is_fixed { enumeration.underlying.promoted() } else { widest };
                let underlying = Type::scalar(checker.program.enums[id].underlying);
                checker.refuse_realignment(underlying, syntax.attributes.iter(), syntax.at)
            },
        )
    }

    fn evaluate_enumerators(&mut self, id: EnumId) -> Checked<()> {
        let EnumInfo { syntax, is_fixed, .. } = self.enums[id];
        let (mut value, mut scalar) = (-1, Scalar::Int);
        for enumerator in syntax.enumerators.into_iter().flatten() {
            if let Some(written) = enumerator.value {
                let (expr, written) = self.constant_integer(written)?;
                (value, scalar) =
                    (written, self.program.arithmetic(expr.ty).unwrap_or(Scalar::Int));
            } else {
                value += 1;
                scalar = if scalar.wrap(value) == value { scalar } else { Scalar::Long };
            }
            if is_fixed {
                scalar = self.program.enums[id].underlying;
                value = scalar.wrap(value);
            }
            self.enums[id].early_types.push(Type::scalar(scalar));
            self.program.enums[id].enumerators.push(Enumerator {
                name: enumerator.name.to_owned(),
                value,
                at: enumerator.at,
            });
        }
        Ok(())
    }

    pub fn enumerator(&mut self, id: EnumId, index: usize, at: TokenRange) -> Checked<Expr> {
        self.complete_enum(id)?;
        match self.program.enums[id].enumerators.get(index) {
            None => {
                self.fail(Code::NotConstant, at, "this enumerator is used before it has a value")
            }
            Some(known) if matches!(self.enums[id].state, Lazy::Busy) => {
                Ok(Expr::integer(known.value, self.enums[id].early_types[index], at))
            }
            Some(_) => Ok(Expr::prvalue(
                ExprKind::Enumerator(id, index),
                self.program.types.intern(TypeKind::Enum(id)),
                at,
            )),
        }
    }

    /// The underlying type that the host compiler gives it: unsigned, unless a value is negative.
    /// It is otherwise kept as `int`, which reads better, until a bit-field would tell them apart.
    pub fn exact_underlying(&self, id: EnumId) -> Scalar {
        let enumeration = &self.program.enums[id];
        match enumeration.underlying {
            underlying
                if self.enums[id].is_fixed
                    || enumeration.enumerators.iter().any(|one| one.value < 0) =>
            {
                underlying
            }
            Scalar::Int => Scalar::UInt,
            Scalar::Long => Scalar::ULong,
            underlying => underlying,
        }
    }
}
