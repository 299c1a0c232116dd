//! Variables that are not automatic, and CUDA's memory qualifiers ([basic.stc.static]).

use super::DeclaratorDecl;
use super::type_names::is_auto;
use crate::sema::expressions::initializers::Init;
use crate::sema::prelude::*;

pub const MEMORY: Keywords =
    Keywords::DEVICE.union(Keywords::SHARED).union(Keywords::CONSTANT).union(Keywords::MANAGED);

const IMAGE_LIMIT: u64 = 32 << 20;

index_vec::define_index_type! { pub struct VariableId = u32; }

pub(super) struct Variable<'a> {
    written: DeclaratorDecl<'a>,
    scope: ScopeId,
    /// A variable template's.
    arguments: Vec<TemplateArgument>,
    /// Some declaration of it says `extern`.
    is_extern: bool,
    /// Known before its initialiser is checked, which may take its address.
    global: Option<GlobalId>,
    state: Lazy<GlobalId>,
}

#[derive(Default)]
pub struct GlobalInfo {
    /// Constant expressions may read it.
    pub is_readable: bool,
    /// Why device code cannot use it, other than in `sizeof` and the like.
    pub host_only: Option<Failure>,
}

impl<'a> Checker<'a> {
    pub fn new_variable(
        &mut self,
        written: DeclaratorDecl<'a>,
        scope: ScopeId,
        arguments: Vec<TemplateArgument>,
    ) -> VariableId {
        self.declarations.variables.push(Variable {
            written,
            scope,
            arguments,
            is_extern: false,
            global: None,
            state: Lazy::Pending,
        })
    }

    pub fn variable_declaration(&self, variable: VariableId) -> (DeclaratorDecl<'a>, ScopeId) {
        let Variable { written, scope, .. } = self.declarations.variables[variable];
        (written, scope)
    }

    pub(super) fn declare_variable(&mut self, written: DeclaratorDecl<'a>) {
        let (scope, name) = (self.frame.scope, written.name());
        let is_same = |variable: &VariableId| {
            let Variable { written: other, scope: context, .. } =
                self.declarations.variables[*variable];
            let is_linked = !self.is_internal_variable(*variable)
                && !self.is_internal(written.specifiers.keywords, scope)
                && (written.has(Keywords::EXTERN)
                    || other.has(Keywords::EXTERN) && other.item.initializer.is_none());
            context == scope
                && self.is_library(other.at) == self.is_library(written.at)
                && (is_linked || self.is_same_unit(other.at, written.at))
        };
        let variables = self.bindings(scope, name).iter().filter_map(|binding| {
            if let Entity::Variable(variable) = binding.entity { Some(variable) } else { None }
        });
        let earlier = variables
            .rev()
            .find(is_same)
            .filter(|_| !written.has(Keywords::SHARED) || !written.has(Keywords::EXTERN));
        let variable = earlier.unwrap_or_else(|| self.new_variable(written, scope, Vec::new()));
        if written.item.initializer.is_some() || !written.has(Keywords::EXTERN) {
            self.declarations.variables[variable].written = written;
        }
        self.declarations.variables[variable].is_extern |= written.has(Keywords::EXTERN);
        self.bind(name, Entity::Variable(variable), written.item.declarator.at.end);
        if earlier.is_none() && self.is_namespace(scope) && !self.is_library(written.at) {
            self.top_level.variables.push(variable);
        }
    }

    /// A constant at namespace scope is its file's own unless some declaration says `extern`.
    fn is_internal_variable(&self, variable: VariableId) -> bool {
        let Variable { written, scope, is_extern, .. } = self.declarations.variables[variable];
        let is_constant = written.has(Keywords::CONST | Keywords::CONSTEXPR)
            && written
                .item
                .declarator
                .derivations
                .iter()
                .all(|one| matches!(one, ast::Derivation::Array(_)));
        self.is_internal(written.specifiers.keywords, scope)
            || (is_constant && !is_extern && self.is_namespace(scope))
    }

    pub fn variable_value(&mut self, variable: VariableId, at: TokenRange) -> Checked<Expr> {
        let global = self.global(variable)?;
        self.refuse_unsupported(&self.program.globals[global].marks, at)?;
        Ok(match self.referent_of(global) {
            Some(object) => Expr { at, ..object.clone() },
            None => self.global_value(global, at),
        })
    }

    /// A reference is bound at compile time, so it is only another name for its object.
    pub fn referent_of(&self, global: GlobalId) -> Option<&Expr> {
        let Global { ty, value, .. } = &self.program.globals[global];
        self.types().referent(*ty).and(value.as_ref())
    }

    pub fn global_value(&self, global: GlobalId, at: TokenRange) -> Expr {
        let ty = self.program.globals[global].ty;
        Expr::lvalue(ExprKind::Global(global), self.types().referent(ty).unwrap_or(ty), at)
    }

    pub fn global(&mut self, variable: VariableId) -> Checked<GlobalId> {
        let Variable { written, scope, global, ref state, .. } =
            self.declarations.variables[variable];
        if let (Lazy::Busy, Some(global)) = (state, global) {
            return Ok(global);
        }
        self.force(
            |checker| &mut checker.declarations.variables[variable].state,
            scope,
            written.place(),
            |checker| checker.define_global(variable),
        )
    }

    /// `None` for a variable that only the host has.
    fn storage(
        &mut self,
        written: DeclaratorDecl<'a>,
        ty: Type,
        is_local: bool,
    ) -> Checked<Option<Storage>> {
        let spaces = [
            (Keywords::SHARED, "__shared__"),
            (Keywords::CONSTANT, "__constant__"),
            (Keywords::MANAGED, "__managed__"),
            (Keywords::LOCAL, "__local__"),
        ];
        let named: Vec<_> = spaces
            .iter()
            .filter(|(keyword, _)| written.has(*keyword))
            .map(|(_, name)| name)
            .collect();
        if let [first, second, ..] = named[..] {
            let message = format!("`{}` cannot be both `{first}` and `{second}`", written.name());
            return Err(self
                .error(Code::InvalidQualifier, written.place(), message)
                .help("keep one of the two"));
        }
        if written.has(Keywords::LOCAL | Keywords::THREAD_LOCAL) {
            return self.refuse(
                written.place(),
                "a variable for each thread that outlives a function",
                "declare it in the kernel, and pass it down",
            );
        }
        let is_device_object = self.types().class(ty).is_some_and(|class| {
            self.declare_members(class).is_ok()
                && self.program.classes[class].marks.is_device_object
        });
        let is_unsized = matches!(self.kind(ty), TypeKind::Array(_, None));
        Ok(match () {
            () if written.has(Keywords::SHARED)
                && written.has(Keywords::EXTERN)
                && (is_unsized || is_local) =>
            {
                Some(Storage::ExternShared)
            }
            () if written.has(Keywords::SHARED) => Some(Storage::Shared),
            () if written.has(Keywords::MANAGED) => Some(Storage::Managed),
            () if written.has(Keywords::CONSTEXPR) => Some(Storage::Literal),
            () if written.has(Keywords::CONSTANT) => Some(Storage::Constant),
            () if written.has(Keywords::DEVICE) || is_device_object => Some(Storage::Device),
            () if ty.is_const && !ty.is_volatile => Some(Storage::Literal),
            () => is_local.then_some(Storage::Device),
        })
    }

    fn define_global(&mut self, variable: VariableId) -> Checked<GlobalId> {
        let Variable { written: declaration, scope, .. } = self.declarations.variables[variable];
        let mut written = declaration;
        if written.item.initializer.is_none()
            && let Some(&(outside, inner, _)) =
                self.out_of_line_members(scope, written.name()).iter().rfind(|(outside, ..)| {
                    outside.item.declarator.name.is_some_and(|name| name.last.arguments.is_none())
                })
        {
            (written, self.frame.scope) = (outside, inner);
        }
        self.expect_specializations_read(scope, written.name())?;
        let place = written.place();
        let owner = self
            .enclosing_scopes(scope)
            .take_while(|&scope| self.class_of_scope(scope).is_none())
            .find_map(|scope| match self.scopes.kind(scope) {
                ScopeKind::Function(function) => Some(function),
                _ => None,
            });
        let (mut ty, mut spelling) = self.variable_type(written)?;
        ty.is_const |= declaration.has(Keywords::CONSTEXPR);
        let mut init = None;
        if is_auto(written.specifiers) || self.is_dependent(ty) {
            let checked = init.insert(self.init(written.item.initializer)?);
            ty = self.deduce_variable(written, ty, checked)?;
        }
        spelling.alignment = self.alignment(written.attributes())?;
        let storage = self.storage(declaration, ty, owner.is_some())?;
        let arguments = self.declarations.variables[variable].arguments.clone();
        let mut naming = self.naming(scope, written.name(), &arguments);
        if let Some(unit) =
            self.units.of(written.at.start).filter(|_| self.is_internal_variable(variable))
        {
            naming.source += &format!("@{unit}");
        }
        let global = self.program.globals.alloc(Global {
            naming,
            ty,
            storage: storage.unwrap_or(Storage::Literal),
            spelling,
            initializer: None,
            value: None,
            owner,
            marks: self.marks(written.attributes())?,
            at: written.at,
        });
        self.globals.insert(global, GlobalInfo::default());
        self.declarations.variables[variable].global = Some(global);
        match storage {
            Some(_) if self.types().referent(ty).is_some() => {
                let init = init.map_or_else(|| self.init(written.item.initializer), Ok)?;
                let object = self.initialize(ty, init, place)?;
                let address = self.address_of(object);
                let Some(address) = self.try_constant(&address) else {
                    return self.refuse(
                        place,
                        "a reference outside a function to something other than a variable",
                        "declare the object itself",
                    );
                };
                let object = self.dereference(address, place)?;
                let checked = &mut self.program.globals[global];
                (checked.storage, checked.value) = (Storage::Literal, Some(object));
            }
            Some(Storage::Shared | Storage::ExternShared) => self.check_shared(global, written)?,
            Some(Storage::Literal) if owner.is_none() => {
                let is_index = self.program.globals[global].marks.index.is_some();
                if !is_index && let Err(failure) = self.initialize_global(global, written, init) {
                    if written.has(Keywords::CONSTEXPR)
                        || failure.code() == Some(Code::LimitExceeded)
                    {
                        return Err(failure);
                    }
                    self.globals[global].host_only = Some(failure);
                }
            }
            Some(_) => self.initialize_global(global, written, init)?,
            None => {
                self.globals[global].host_only = Some(Failure::Silent);
                // Device code may still measure an array that its initialiser sizes.
                if matches!(self.kind(ty), TypeKind::Array(_, None))
                    && let Ok(value) = self
                        .init(written.item.initializer)
                        .and_then(|init| self.initialize(ty, init, place))
                {
                    self.program.globals[global].ty = self.sized_by(ty, &value);
                }
            }
        }
        Ok(global)
    }

    /// The declared type, which has a placeholder where it is left to the initialiser.
    pub fn variable_type(&mut self, written: DeclaratorDecl<'a>) -> Checked<(Type, Spelling)> {
        if matches!(written.specifiers.ty, ast::TypeSpecifier::Missing) {
            let message = format!("`{}` has no type, so it is taken to be `int`", written.name());
            self.report(
                &self
                    .error(Code::ImplicitInt, written.place(), message)
                    .help("write `int` before it"),
            );
        }
        let (mut ty, spelling) = match self.deduced_template(written.specifiers) {
            Some(_) => (self.dependent(Dependent::Unknown), Spelling::default()),
            None => self.declared_type(written.specifiers, &written.item.declarator)?,
        };
        ty.is_const |= written.has(Keywords::CONSTEXPR) && self.types().referent(ty).is_none();
        Ok((ty, spelling))
    }

    fn check_shared(&mut self, global: GlobalId, written: DeclaratorDecl<'a>) -> Checked<()> {
        if written.item.initializer.is_some() {
            let message = format!(
                "the `__shared__` variable `{}` cannot have an initialiser",
                written.name()
            );
            return Err(self
                .error(Code::InvalidQualifier, written.place(), message)
                .help("let one thread assign it, and then call `__syncthreads()`"));
        }
        let Global { ty, storage, .. } = self.program.globals[global];
        let sized = self
            .types()
            .element(ty)
            .filter(|_| storage == Storage::ExternShared)
            .map_or(ty, |(element, _)| element);
        self.require_complete_type(sized, written.place()).map(drop)
    }

    fn initialize_global(
        &mut self,
        global: GlobalId,
        written: DeclaratorDecl<'a>,
        init: Option<Init>,
    ) -> Checked<()> {
        let (Global { ty, storage, .. }, at) = (&self.program.globals[global], written.place());
        let (ty, storage) = (*ty, *storage);
        if written.item.initializer.is_none() {
            self.require_complete_type(ty, at)?;
            let is_class = self.types().class(self.types().innermost(ty)).is_some();
            if storage == Storage::Literal && (!is_class || written.has(Keywords::EXTERN)) {
                return self.fail(Code::NotConstant, at, "its value is not in this file");
            }
            // CUDA allows only constructors that are constant or do nothing.
            let value = match self.default_initialize(ty, at) {
                Ok(Expr { kind: ExprKind::Indeterminate, .. }) => None,
                value => {
                    let value = value.and_then(|value| self.constant(&value));
                    self.or_doubt(value)
                }
            };
            value.iter().try_for_each(|value| self.check_image_size(value, at))?;
            let is_known = storage == Storage::Literal;
            self.program.globals[global].value = value
                .or_else(|| is_known.then(|| Expr::prvalue(ExprKind::Zero, ty.unqualified(), at)));
            self.program.globals[global].initializer = self.program.globals[global].value.clone();
            self.globals[global].is_readable = is_known;
            return Ok(());
        }
        let init = init.map_or_else(|| self.init(written.item.initializer), Ok)?;
        let initializer = self.initialize(ty, init, at)?;
        let ty = self.sized_by(ty, &initializer);
        self.program.globals[global].ty = ty;
        self.require_complete_type(ty, at)?;
        // A literal's uses decide whether its macros are fixed; other values are in the manifest.
        let value = match self.try_constant(&initializer).filter(|_| {
            storage == Storage::Literal && self.types().scalar(ty).is_some_and(Scalar::is_float)
        }) {
            Some(value) => value,
            None => self.constant(&initializer)?,
        };
        self.check_image_size(&value, at)?;
        let checked = &mut self.program.globals[global];
        (checked.initializer, checked.value) = (Some(initializer), Some(value));
        self.globals[global].is_readable = ty.is_const && !ty.is_volatile;
        Ok(())
    }

    /// The manifest spells out a variable's first bytes, unless they are all zero.
    fn check_image_size(&self, value: &Expr, at: TokenRange) -> Checked<()> {
        if self.program.size_and_alignment(value.ty).0 <= IMAGE_LIMIT || value.is_zero() {
            return Ok(());
        }
        Err(self
            .error(
                Code::LimitExceeded,
                at,
                "a variable of more than 32 MiB can only start as zeros",
            )
            .help("let the host or a kernel fill it"))
    }

    /// An array of unknown length takes its initialiser's.
    pub fn sized_by(&self, ty: Type, initializer: &Expr) -> Type {
        if matches!(self.kind(ty), TypeKind::Array(_, None)) {
            initializer.ty.qualified_like(ty)
        } else {
            ty
        }
    }

    /// Checks the device variables that no kernel uses, which the host may still name.
    pub fn collect_device_variables(&mut self) {
        for variable in std::mem::take(&mut self.top_level.variables) {
            let written = self.declarations.variables[variable].written;
            let is_instance = matches!(written.specifiers.ty, ast::TypeSpecifier::Named(name) if name.last.arguments.is_some());
            if written.has(MEMORY) || (is_instance && written.item.initializer.is_none()) {
                match self.global(variable) {
                    Err(failure) if failure.code() == Some(Code::InvalidQualifier) => {
                        self.report(&failure)
                    }
                    Ok(global)
                        if matches!(
                            self.program.globals[global].storage,
                            Storage::Device | Storage::Managed | Storage::Constant
                        ) =>
                    {
                        self.program.device_variables.push(global)
                    }
                    _ => {}
                }
            }
        }
    }
}
