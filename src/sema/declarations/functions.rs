//! Functions: their declarations, and the instances that calls ask for ([temp.fct.spec]).

use rustc_hash::FxHashMap;

use super::{DeclaratorDecl, TemplateHead};
use crate::operators::operator_symbol;
use crate::sema::prelude::*;
use crate::sema::templates::arguments::{distribute, flatten};
use crate::sema::templates::guides::DeductionGuide;

/// The name under which a class's scope holds its constructors.
pub const CONSTRUCTOR: &str = "(constructor)";

index_vec::define_index_type! { pub struct FunctionDeclId = u32; }

/// One declaration of a function or function template.
pub struct FunctionDecl<'a> {
    pub written: DeclaratorDecl<'a>,
    pub header: Option<TemplateHead<'a>>,
    /// Where the names in it are looked up.
    pub scope: ScopeId,
    /// The scope that it is a member of.
    pub context: ScopeId,
    /// A lambda's body, which was parsed with the expression around it.
    pub lambda_body: Option<&'a ast::Stmt<'a>>,
    pub guide: Option<DeductionGuide<'a>>,
    /// All declarations of the same function. The first stands for them.
    pub group: Option<Rc<[FunctionDeclId]>>,
    pub is_overloaded: bool,
    /// False for a special member that constraints rule out.
    pub is_eligible: bool,
    pub(super) pattern: Lazy<Rc<Signature>>,
    instances: FxHashMap<Vec<TemplateArgument>, Checked<FunctionId>>,
}

pub struct Signature {
    pub parameters: Vec<Type>,
    /// For each parameter, the index of its declaration: a pack declares several.
    pub positions: Vec<usize>,
    pub result: Type,
    pub is_variadic: bool,
    pub this: Option<Type>,
    pub rvalue_qualifier: Option<bool>,
}

pub struct FunctionInfo {
    /// Functions that the compiler writes have none.
    pub declared: Option<FunctionDeclId>,
    pub arguments: Vec<TemplateArgument>,
    pub signature: Rc<Signature>,
    /// Its result is `auto` and no `return` has been seen.
    pub is_result_pending: bool,
    pub(super) state: Lazy<()>,
    /// The errors in its body.
    pub failures: Vec<Failure>,
    /// What a body with errors tried to call, which may have errors of its own.
    pub attempted_calls: Vec<(FunctionId, TokenRange)>,
}

impl<'a> FunctionDecl<'a> {
    pub fn has_body(&self) -> bool {
        self.lambda_body.is_some()
            || matches!(self.written.item.initializer, Some(ast::Initializer::Body(_)))
    }

    pub fn is_defaulted(&self) -> bool {
        matches!(self.written.item.initializer, Some(ast::Initializer::Default))
    }

    /// Whether it competes in overload resolution. A defaulted one does so as an implicit member.
    pub fn is_own_candidate(&self) -> bool {
        self.is_eligible && !self.is_defaulted()
    }

    pub fn is_deleted(&self) -> bool {
        matches!(self.written.item.initializer, Some(ast::Initializer::Delete))
    }

    pub fn parameters(&self) -> &'a [ast::Parameter<'a>] {
        self.written.signature().map_or(&[], |signature| signature.parameters)
    }
}

impl<'a> Checker<'a> {
    /// The name that a declaration is found by.
    pub fn member_name(written: DeclaratorDecl<'a>) -> &'a str {
        let name = written.name();
        let is_untyped = matches!(written.specifiers.ty, ast::TypeSpecifier::Missing)
            && written.signature().is_some();
        let is_operator = operator_symbol(name).is_some();
        if is_untyped && name != "~" && !is_operator { CONSTRUCTOR } else { name }
    }

    pub fn new_declared(
        &mut self,
        written: DeclaratorDecl<'a>,
        header: Option<TemplateHead<'a>>,
        scope: ScopeId,
        context: ScopeId,
    ) -> FunctionDeclId {
        let (written, header) = self.expand_abbreviations(written, header);
        self.function_decls.push(FunctionDecl {
            written,
            header,
            scope,
            context,
            lambda_body: None,
            guide: None,
            group: None,
            is_overloaded: false,
            is_eligible: true,
            pattern: Lazy::Pending,
            instances: FxHashMap::default(),
        })
    }

    pub fn declare_function(
        &mut self,
        written: DeclaratorDecl<'a>,
        header: Option<TemplateHead<'a>>,
        context: ScopeId,
    ) -> FunctionDeclId {
        let declared = self.new_declared(written, header, self.frame.scope, context);
        if self.adopt_guide(declared) {
            return declared;
        }
        self.bind_in(
            context,
            self.bound_name(declared),
            Entity::Function(declared),
            written.item.declarator.at.end,
        );
        if self.is_namespace(context) && !self.is_library(written.at) {
            self.top_level.functions.push(declared);
        }
        declared
    }

    pub fn bound_name(&self, declared: FunctionDeclId) -> &'a str {
        let FunctionDecl { written, context, .. } = self.function_decls[declared];
        if self.is_namespace(context) { written.name() } else { Self::member_name(written) }
    }

    /// A friend that is only declared stands for the functions of its name in the namespace around.
    pub(super) fn declare_friend(
        &mut self,
        written: DeclaratorDecl<'a>,
        header: Option<TemplateHead<'a>>,
    ) {
        let Some(class) = self.class_of_scope(self.frame.scope) else { return };
        let friends = self.classes[class].friends;
        if matches!(
            written.item.initializer,
            Some(ast::Initializer::Body(_) | ast::Initializer::Default)
        ) {
            self.declare_function(written, header, friends);
            return;
        }
        for binding in self.bindings(self.enclosing_namespace(friends), written.name()).to_vec() {
            self.bind_in(friends, written.name(), binding.entity, 0);
        }
    }

    /// The instance of a template that the explicit arguments and `deduce` lead to; or the function
    /// itself, if it is no template. An error means that it is no candidate.
    pub fn specialize(
        &mut self,
        declared: FunctionDeclId,
        explicit: Option<&[TemplateArgument]>,
        at: TokenRange,
        deduce: impl FnOnce(&mut Self, &Signature, &mut [Option<TemplateArgument>]) -> Option<()>,
    ) -> Checked<FunctionId> {
        let declared = self.redeclarations(declared)[0];
        let FunctionDecl { header, scope, .. } = self.function_decls[declared];
        let Some(header) = header else {
            return if explicit.is_some() {
                Err(Failure::Silent)
            } else {
                self.instance(declared, Vec::new())
            };
        };
        let mut slots = distribute(header, explicit.unwrap_or_default()).ok_or(Failure::Silent)?;
        let pattern = if slots.iter().all(Option::is_none) {
            self.pattern(declared)?
        } else {
            let mut arguments = self.placeholders(header, &slots);
            let bound = self.bind_header(header, scope, &arguments);
            for (parameter, argument) in header.iter().zip(&mut arguments) {
                *argument =
                    self.convert_template_argument(parameter, argument.clone(), bound, at)?;
            }
            self.signature(declared, &arguments)?
        };
        if deduce(self, &pattern, &mut slots).is_none() {
            return self.fail(
                Code::NoMatchingFunction,
                at,
                "its template arguments cannot be deduced",
            );
        }
        let arguments = self.complete_function_arguments(declared, slots, at)?;
        if arguments.iter().any(|argument| self.is_dependent_argument(argument)) {
            return Err(Failure::Dependent);
        }
        self.instance(declared, arguments)
    }

    /// Fills the empty slots with the defaults of any declaration of a function template.
    pub fn complete_function_arguments(
        &mut self,
        declared: FunctionDeclId,
        slots: Vec<Option<TemplateArgument>>,
        at: TokenRange,
    ) -> Checked<Vec<TemplateArgument>> {
        let headers: Vec<_> = self
            .redeclarations(declared)
            .iter()
            .filter_map(|&other| {
                Some((self.function_decls[other].header?, self.function_decls[other].scope))
            })
            .collect();
        let name = Some(self.function_decls[declared].written.name());
        self.substituting_into(declared, name, |checker| {
            checker.complete_arguments(&headers, slots, at)
        })
    }

    pub fn instance(
        &mut self,
        declared: FunctionDeclId,
        arguments: Vec<TemplateArgument>,
    ) -> Checked<FunctionId> {
        let declared = self.redeclarations(declared)[0];
        if let Some(known) = self.function_decls[declared].instances.get(&arguments) {
            return known.clone();
        }
        // A signature that depends on itself finds no such function.
        self.function_decls[declared].instances.insert(arguments.clone(), Err(Failure::Silent));
        let result = self.new_instance(declared, &arguments);
        self.function_decls[declared].instances.insert(arguments, result.clone());
        result
    }

    fn new_instance(
        &mut self,
        declared: FunctionDeclId,
        arguments: &[TemplateArgument],
    ) -> Checked<FunctionId> {
        let FunctionDecl { written, header, context, is_overloaded, .. } =
            self.function_decls[declared];
        let signature = if header.is_some() {
            self.signature(declared, arguments)?
        } else {
            self.pattern(declared)?
        };
        let group = self.redeclarations(declared);
        let keywords = self.keywords(declared);
        let (kind, name) = match self.bound_name(declared) {
            CONSTRUCTOR => (FunctionKind::Constructor, "constructor".to_owned()),
            "~" => (FunctionKind::Destructor, "destructor".to_owned()),
            "operator" => {
                (FunctionKind::Plain, format!("operator {}", self.show(signature.result)))
            }
            name if keywords.has(Keywords::GLOBAL) => (FunctionKind::Kernel, name.to_owned()),
            name => (FunctionKind::Plain, name.to_owned()),
        };
        let naming = if header.is_some() {
            self.instance_naming(context, &name, &flatten(arguments))
        } else {
            self.naming(context, &name, &[])
        };
        let marks = self.marks(
            group.iter().flat_map(|&other| self.function_decls[other].written.attributes()),
        )?;
        let function = self.new_function(naming, kind, signature, written.at);
        let checked = &mut self.program.functions[function];
        (checked.marks, checked.is_overloaded) = (marks, is_overloaded);
        checked.is_constexpr = keywords.has(Keywords::CONSTEXPR);
        checked.is_force_inline = keywords.has(Keywords::FORCEINLINE);
        checked.is_no_inline = keywords.has(Keywords::NOINLINE);
        self.functions[function].declared = Some(declared);
        self.functions[function].arguments = arguments.to_vec();
        Ok(function)
    }

    pub fn new_function(
        &mut self,
        naming: Naming,
        kind: FunctionKind,
        signature: Rc<Signature>,
        at: TokenRange,
    ) -> FunctionId {
        let is_result_pending = self.is_dependent(signature.result);
        let result = if is_result_pending { Type::VOID } else { signature.result };
        let ty = self.function_type(result, signature.parameters.clone(), signature.is_variadic);
        let function = self.program.functions.alloc(Function {
            naming,
            ty,
            this: signature.this,
            kind,
            at,
            is_overloaded: false,
            is_constexpr: true,
            is_force_inline: false,
            is_no_inline: false,
            launch_bounds: None,
            marks: Marks::default(),
            body: None,
        });
        let info = FunctionInfo {
            declared: None,
            arguments: Vec::new(),
            signature,
            is_result_pending,
            state: Lazy::Pending,
            failures: Vec::new(),
            attempted_calls: Vec::new(),
        };
        self.functions.insert(function, info);
        function
    }

    /// The keywords of all declarations of a function.
    pub fn keywords(&mut self, declared: FunctionDeclId) -> Keywords {
        self.redeclarations(declared).iter().fold(Keywords::default(), |all, &other| {
            all | self.function_decls[other].written.specifiers.keywords
        })
    }

    pub fn set_result(&mut self, function: FunctionId, result: Type) {
        let signature = self.functions[function].signature.clone();
        self.program.functions[function].ty =
            self.function_type(result, signature.parameters.clone(), signature.is_variadic);
        self.functions[function].is_result_pending = false;
    }

    /// A function's result type, for which an `auto` function's body is checked.
    pub fn result_of(&mut self, function: FunctionId, at: TokenRange) -> Checked<Type> {
        if self.functions[function].is_result_pending {
            if matches!(self.functions[function].state, Lazy::Busy) {
                return self.fail(
                    Code::IncompleteType,
                    at,
                    "this function is used before its `auto` result is known",
                );
            }
            self.check_body(function).map_err(|failure| {
                self.noted(
                    failure,
                    at,
                    format!("in `{}`, called here", self.program.functions[function].naming.source),
                )
            })?;
        }
        Ok(self
            .types()
            .function(self.program.functions[function].ty)
            .map_or(Type::VOID, |ty| ty.result))
    }

    /// The declaration that gives a parameter a default, and that default.
    pub fn default_of(
        &mut self,
        function: FunctionId,
        index: usize,
    ) -> Option<(FunctionDeclId, &'a ast::Expr<'a>)> {
        let position = self.functions[function].signature.positions[index];
        let group = self.redeclarations(self.functions[function].declared?);
        group.iter().find_map(|&declared| {
            Some((declared, self.function_decls[declared].parameters().get(position)?.default?))
        })
    }

    /// The scope of one of a function's declarations, with its template's parameters bound.
    pub fn instance_scope(&mut self, function: FunctionId, declared: FunctionDeclId) -> ScopeId {
        let FunctionDecl { header, scope, .. } = self.function_decls[declared];
        header.map_or(scope, |header| {
            self.bind_header(header, scope, &self.functions[function].arguments.clone())
        })
    }
}
