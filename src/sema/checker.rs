//! The checker's state, its errors, and the limits that keep it from running away.

use bumpalo::Bump;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::classes::ClassInfo;
use super::constant::{self, Definitions};
use super::cuda::device_linking::Units;
use super::declarations::enums::EnumInfo;
use super::declarations::functions::{Declared, FunctionInfo};
use super::declarations::redeclarations::{Outside, Specializations};
use super::declarations::variables::{GlobalInfo, Variable};
use super::declarations::{FileItems, Typedef};
use super::names::scopes::Scope;
use super::prelude::*;
use super::statements::BodyState;
use super::statements::locals::LocalInfo;
use super::templates::Template;
use super::templates::arguments::Expansion;
use crate::diagnostics::Problem;
use crate::preprocess::Tokens;
use crate::syntax::Parser;

/// How deeply definitions may wait on one another, as a recursive template's instances do.
pub const DEPTH_LIMIT: u32 = 2048;
/// How many scopes templates may open, beyond a share for each token of the file.
const SCOPE_LIMIT: usize = 700_000;
/// How much of the stack nested definitions may take, leaving the rest to one deep expression.
const STACK_LIMIT: usize = 128 << 20;

fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

pub type Checked<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    Error(Rc<Problem>, TokenRange, Cause),
    /// It follows from an error that has been recorded.
    Silent,
    /// A pattern for deduction needs a template parameter's value.
    Dependent,
    /// A pack that is being expanded has no more elements.
    Exhausted,
}

/// What an error says about the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// C++ forbids it. In a substitution, that rules the template out.
    Invalid,
    /// It may well be valid, and we cannot tell what it means. No choice may rest on it.
    Unknown,
}

impl Failure {
    pub fn new(problem: Problem, at: TokenRange) -> Self {
        let cause = match problem.code {
            Code::Unsupported
            | Code::Undeclared
            | Code::Syntax
            | Code::InvalidToken
            | Code::LimitExceeded => Cause::Unknown,
            _ => Cause::Invalid,
        };
        Self::Error(Rc::new(problem), at, cause)
    }

    pub fn amend(self, change: impl FnOnce(Problem) -> Problem) -> Self {
        match self {
            Self::Error(problem, at, cause) => {
                Self::Error(Rc::new(change(Rc::unwrap_or_clone(problem))), at, cause)
            }
            other => other,
        }
    }

    pub fn because(self, cause: Cause) -> Self {
        match self {
            Self::Error(problem, at, _) => Self::Error(problem, at, cause),
            other => other,
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Error(.., Cause::Unknown))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.amend(|problem| problem.help(help))
    }

    pub fn is_refusal(&self) -> bool {
        self.code() == Some(Code::Unsupported)
    }

    pub fn code(&self) -> Option<Code> {
        if let Self::Error(problem, ..) = self { Some(problem.code) } else { None }
    }
}

/// A fact that is worked out once, when it is first needed.
#[derive(Clone, Default)]
pub enum Lazy<T> {
    #[default]
    Pending,
    Busy,
    Done(Checked<T>),
}

/// Where checking stands. Each lazily checked thing gets a frame of its own.
pub struct Frame<'a> {
    pub scope: ScopeId,
    pub function: Option<FunctionId>,
    /// The object that `this` points to; in a lambda, the closure.
    pub object: Option<Expr>,
    pub expansions: Vec<Expansion>,
    /// Inside `sizeof` or `decltype`.
    pub is_unevaluated: bool,
    /// It makes a pattern, in which what cannot be resolved is left open.
    pub leaves_holes: bool,
    /// Something that an answer since the last [`Checker::certain`] had to do without.
    pub doubt: Option<Failure>,
    pub body: BodyState<'a>,
}

impl Frame<'_> {
    fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            function: None,
            object: None,
            expansions: Vec::new(),
            is_unevaluated: false,
            leaves_holes: false,
            doubt: None,
            body: BodyState::default(),
        }
    }
}

pub struct Checker<'a> {
    pub arena: &'a Bump,
    pub tokens: &'a Tokens<'a>,
    pub parser: Parser<'a>,
    pub syntax_problems: Vec<Problem>,
    /// Only rules that would change the meaning of older code ask.
    pub has_cxx20: bool,
    pub has_cxx17: bool,
    /// The name of the template whose substitution is being checked; empty for a trait or a constraint.
    pub substitution: Option<&'a str>,
    /// That template, if it is a function.
    pub substituted_function: Option<DeclaredId>,
    pub program: Program,
    pub problems: Vec<Problem>,
    pub frame: Frame<'a>,
    pub scopes: Table<ScopeId, Scope<'a>>,
    pub global_scope: ScopeId,
    pub file: FileItems<'a>,
    pub units: Units<'a>,
    pub declared: Table<DeclaredId, Declared<'a>>,
    pub templates: Table<TemplateId, Template<'a>>,
    pub typedefs: Table<TypedefId, Typedef<'a>>,
    pub variables: Table<VariableId, Variable<'a>>,
    pub classes: ArenaMap<ClassId, ClassInfo<'a>>,
    pub enums: ArenaMap<EnumId, EnumInfo<'a>>,
    pub functions: ArenaMap<FunctionId, FunctionInfo>,
    pub globals: ArenaMap<GlobalId, GlobalInfo>,
    pub locals: ArenaMap<LocalId, LocalInfo>,
    /// Definitions that stand apart from their declarations, by their last name.
    pub outside: FxHashMap<&'a str, Vec<Outside<'a>>>,
    pub specializations: FxHashMap<(ScopeId, &'a str), Specializations>,
    /// An explicit specialisation of a member that cannot be read, and may be the one for the class
    /// with this scope; with the global scope, for any instance of this name.
    pub unread_specializations: FxHashMap<(ScopeId, &'a str), Failure>,
    /// Explicit specialisations of member classes that cannot be read: the instance as written, the
    /// member's name, and where that stands.
    pub unread_member_classes: Vec<(ast::NamePart<'a>, &'a str, ScopeId, Failure)>,
    /// The plain function that stands for each call operator of a lambda without captures.
    pub closure_functions: FxHashMap<FunctionId, FunctionId>,
    /// The class or enumeration that the specifier at a token defines in a scope.
    pub defined_types: FxHashMap<(u32, ScopeId), Type>,
    /// The classes that stand for types that cannot be read.
    pub refused_types: FxHashMap<String, ClassId>,
    /// The classes that stand for pointers to members, by their class and the member's type.
    pub member_pointers: FxHashMap<[Type; 2], ClassId>,
    /// The lists that [`Dependent::Applied`] refers to.
    pub argument_lists: Vec<Vec<Argument>>,
    /// The values of the `long double` literals that have more digits than these.
    pub rounded_literals: Vec<f64>,
    /// A limit was passed. From then on nothing more is checked.
    pub overflow: Option<Failure>,
    /// The error in the last function that constant evaluation could not run.
    invalid_body: Option<Failure>,
    /// How often evaluation that was only tried has run into its limit.
    pub exhausted_trials: u32,
    /// How many braced lists have been tried against a parameter.
    pub list_trials: usize,
    /// The last name outside any template that led to what is being checked.
    pub point: u32,
    depth: u32,
    stack_start: usize,
}

impl<'a> Checker<'a> {
    pub fn new(
        arena: &'a Bump,
        tokens: &'a Tokens<'a>,
        parser: Parser<'a>,
        syntax_problems: Vec<Problem>,
    ) -> Self {
        let mut scopes = Table::new();
        let global_scope =
            scopes.alloc(Scope::new(None, ScopeKind::Namespace { name: "", is_inline: false }));
        Self {
            arena,
            tokens,
            parser,
            syntax_problems,
            scopes,
            global_scope,
            frame: Frame::new(global_scope),
            has_cxx20: false,
            has_cxx17: true,
            substitution: None,
            substituted_function: None,
            program: Program::default(),
            problems: Vec::new(),
            file: FileItems::default(),
            units: Units::default(),
            declared: Table::new(),
            templates: Table::new(),
            typedefs: Table::new(),
            variables: Table::new(),
            classes: ArenaMap::new(),
            enums: ArenaMap::new(),
            functions: ArenaMap::new(),
            globals: ArenaMap::new(),
            locals: ArenaMap::new(),
            outside: FxHashMap::default(),
            defined_types: FxHashMap::default(),
            argument_lists: Vec::new(),
            specializations: FxHashMap::default(),
            unread_specializations: FxHashMap::default(),
            unread_member_classes: Vec::new(),
            closure_functions: FxHashMap::default(),
            refused_types: FxHashMap::default(),
            member_pointers: FxHashMap::default(),
            rounded_literals: Vec::new(),
            overflow: None,
            invalid_body: None,
            exhausted_trials: 0,
            list_trials: 0,
            point: u32::MAX,
            depth: 0,
            stack_start: stack_position(),
        }
    }

    pub fn error(&self, code: Code, at: TokenRange, message: impl Into<String>) -> Failure {
        Failure::new(Problem::new(code, self.tokens.span(at), message), at)
    }

    pub fn fail<T>(&self, code: Code, at: TokenRange, message: impl Into<String>) -> Checked<T> {
        Err(self.error(code, at, message))
    }

    /// Refuses valid CUDA that has no translation.
    pub fn refuse<T>(&self, at: TokenRange, what: &str, way_round: &str) -> Checked<T> {
        Err(self.refusal(at, what, way_round))
    }

    pub fn refusal(&self, at: TokenRange, what: &str, way_round: &str) -> Failure {
        self.error(Code::Unsupported, at, format!("{what} cannot be translated")).help(way_round)
    }

    /// Adds a place that led to a failure. A failure inside the library moves to the user's place.
    pub fn noted(&self, failure: Failure, at: TokenRange, note: impl Into<String>) -> Failure {
        match failure {
            Failure::Error(problem, place, cause)
                if self.is_library(place) && !self.is_library(at) =>
            {
                let moved = Problem { span: self.tokens.span(at), ..Rc::unwrap_or_clone(problem) };
                Failure::Error(Rc::new(moved), at, cause)
            }
            _ => failure.amend(|problem| problem.note(self.tokens.span(at), note)),
        }
    }

    pub fn is_library(&self, at: TokenRange) -> bool {
        at.start < self.tokens.user.start
    }

    /// Fails once nesting or the number of instances has passed its limit.
    pub fn check_limits(&mut self, at: TokenRange) -> Checked<()> {
        if self.depth >= DEPTH_LIMIT || self.stack_start.abs_diff(stack_position()) > STACK_LIMIT {
            self.overflow(
                at,
                format!("templates or definitions nest more than {DEPTH_LIMIT} deep"),
            );
        } else if self.scopes.len() > SCOPE_LIMIT + self.tokens.all.len() {
            self.overflow(at, "templates have too many instances".to_owned());
        }
        self.overflow.clone().map_or(Ok(()), Err)
    }

    /// Does `work` in a fresh frame.
    pub fn within<T>(
        &mut self,
        scope: ScopeId,
        at: TokenRange,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.check_limits(at)?;
        let outer = std::mem::replace(&mut self.frame, Frame::new(scope));
        let point = self.point;
        self.depth += 1;
        let result = self.certain(work);
        self.depth -= 1;
        (self.frame, self.point) = (outer, point);
        result
    }

    pub fn is_in_frame(&self) -> bool {
        self.depth > 0
    }

    pub fn overflow(&mut self, at: TokenRange, message: String) {
        let failure = self
            .error(Code::LimitExceeded, at, message)
            .help("check that each recursion and loop has a case that ends it");
        self.overflow.get_or_insert(failure);
    }

    /// Does `work` in another scope of the same frame.
    pub fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        let result = work(self);
        self.frame.scope = outer;
        result
    }

    pub fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope(self.frame.scope, ScopeKind::Block);
        self.in_scope(scope, work)
    }

    pub fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.is_unevaluated, true);
        let result = work(self);
        self.frame.is_unevaluated = outer;
        result
    }

    /// The fact in `slot`, which `work` computes in a fresh frame the first time. It is no part of
    /// any substitution that asks for it, so in a valid program an error in it is our own.
    pub fn force<T: Clone>(
        &mut self,
        slot: impl Fn(&mut Self) -> &mut Lazy<T>,
        scope: ScopeId,
        at: TokenRange,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        match slot(self) {
            Lazy::Done(result) => return result.clone(),
            Lazy::Busy => {
                return self.fail(Code::IncompleteType, at, "this declaration depends on itself");
            }
            pending => *pending = Lazy::Busy,
        }
        let result =
            self.substituting(None, |checker| checker.within(scope, at, work)).map_err(|failure| {
                // The library's templates use their members' errors to rule themselves out.
                match self.is_library(at) || failure.code() == Some(Code::IncompleteType) {
                    true => failure,
                    false => failure.because(Cause::Unknown),
                }
            });
        *slot(self) = Lazy::Done(result.clone());
        result
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        self.program.types.kind(ty).clone()
    }

    pub fn types(&self) -> &Types {
        &self.program.types
    }

    pub fn class_type(&mut self, class: ClassId) -> Type {
        self.program.types.intern(TypeKind::Class(class))
    }

    /// The constant form of an expression whose value the program's meaning depends on.
    pub fn constant(&mut self, expr: &Expr) -> Checked<Expr> {
        self.overflow.clone().map_or(Ok(()), Err)?;
        self.program.evaluated.push(expr.at);
        self.invalid_body = None;
        constant::evaluate(self, expr).map_err(|why| {
            if let Some(failure) = self.invalid_body.take() {
                return self.noted(failure, expr.at, "this constant needs it");
            }
            if why.is_limit {
                self.overflow(expr.at, format!("cannot evaluate this constant: {}", why.reason));
                return self.overflow.clone().unwrap_or(Failure::Silent);
            }
            let failure = self.error(
                Code::NotConstant,
                expr.at,
                format!("expected a constant expression: {}", why.reason),
            );
            if why.at == expr.at {
                failure
            } else {
                self.noted(failure, why.at, "evaluation stops here")
            }
        })
    }

    pub fn try_constant(&mut self, expr: &Expr) -> Option<Expr> {
        constant::evaluate(self, expr)
            .inspect_err(|why| self.exhausted_trials += u32::from(why.is_limit))
            .ok()
    }

    pub fn integer_value(&mut self, expr: &Expr) -> Checked<i128> {
        match self.constant(expr)?.kind {
            ExprKind::Integer(value) => Ok(value),
            ExprKind::Zero => Ok(0),
            _ => self.fail(Code::NotConstant, expr.at, "expected an integer constant"),
        }
    }

    /// A constant integer or enumerator as written, and its value.
    pub fn constant_integer(&mut self, expr: &'a ast::Expr<'a>) -> Checked<(Expr, i128)> {
        let expr = self.expression(expr)?;
        let expr = self.scalar_value(expr)?;
        let value = self.integer_value(&expr)?;
        Ok((expr, value))
    }
}

impl Definitions for Checker<'_> {
    fn program(&mut self) -> &mut Program {
        &mut self.program
    }

    fn body(&mut self, function: FunctionId) -> Option<Rc<Body>> {
        if let Err(failure) = self.check_body(function) {
            self.invalid_body = Some(failure);
            return None;
        }
        self.program.functions[function].body.clone()
    }

    fn is_readable(&mut self, global: GlobalId) -> bool {
        self.globals[global].is_readable && self.program.globals[global].value.is_some()
    }
}
