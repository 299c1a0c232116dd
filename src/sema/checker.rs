//! The checker, and the frames in which it works things out on demand.
//!
//! C++'s rules call one another in a circle, so all are methods of one object, as in clang's `Sema`.
//! `Templates`, `Classes`, `Declarations` and the like keep a folder's working state to that folder.
//! What is known of each class, function, variable and enumeration is open to all of `sema`, but
//! for the fields that only its own folder needs.

use bumpalo::Bump;
use index_vec::IndexVec;
use la_arena::ArenaMap;

use super::classes::Classes;
use super::cuda::device_linking::TranslationUnits;
use super::declarations::enums::EnumInfo;
use super::declarations::functions::{FunctionDecl, FunctionInfo};
use super::declarations::variables::GlobalInfo;
use super::declarations::{Declarations, TopLevelDecls};
use super::doubts::Doubt;
use super::expressions::constants::Constants;
use super::host::HostCode;
use super::limits::Limits;
use super::prelude::*;
use super::statements::BodyState;
use super::statements::locals::LocalInfo;
use super::templates::Templates;
use super::templates::packs::Expansion;
use crate::diagnostics::Problem;
use crate::preprocess::Tokens;
use crate::settings::Settings;
use crate::syntax::Parser;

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
    pub recovers: bool,
    pub doubt: Doubt,
    /// The last name outside any template that led to what is being checked ([temp.point]).
    pub point_of_instantiation: u32,
    pub body: BodyState<'a>,
}

impl Frame<'_> {
    fn new(scope: ScopeId, point_of_instantiation: u32) -> Self {
        Self {
            scope,
            function: None,
            object: None,
            expansions: Vec::new(),
            is_unevaluated: false,
            recovers: false,
            doubt: Doubt::default(),
            point_of_instantiation,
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
    pub program: CheckedProgram,
    pub problems: Vec<Problem>,
    pub frame: Frame<'a>,
    pub limits: Limits,
    pub scopes: Scopes<'a>,
    pub declarations: Declarations<'a>,
    pub templates: Templates<'a>,
    pub classes: Classes<'a>,
    pub constants: Constants,
    pub top_level: TopLevelDecls<'a>,
    pub host: HostCode<'a>,
    pub units: TranslationUnits<'a>,
    pub function_decls: IndexVec<FunctionDeclId, FunctionDecl<'a>>,
    pub enums: ArenaMap<EnumId, EnumInfo<'a>>,
    pub functions: ArenaMap<FunctionId, FunctionInfo>,
    pub globals: ArenaMap<GlobalId, GlobalInfo>,
    pub locals: ArenaMap<LocalId, LocalInfo>,
}

impl<'a> Checker<'a> {
    pub fn new(
        arena: &'a Bump,
        tokens: &'a Tokens<'a>,
        parser: Parser<'a>,
        syntax_problems: Vec<Problem>,
        settings: &Settings,
    ) -> Self {
        Self {
            arena,
            tokens,
            parser,
            syntax_problems,
            has_cxx20: settings.standard >= 202002,
            has_cxx17: settings.standard >= 201703,
            program: CheckedProgram::default(),
            problems: Vec::new(),
            frame: Frame::new(Scopes::GLOBAL, u32::MAX),
            limits: Limits::start(),
            scopes: Scopes::with_global(),
            declarations: Declarations::default(),
            templates: Templates::default(),
            classes: Classes::default(),
            constants: Constants::default(),
            top_level: TopLevelDecls::default(),
            host: HostCode::default(),
            units: TranslationUnits::new(tokens, settings),
            function_decls: IndexVec::new(),
            enums: ArenaMap::new(),
            functions: ArenaMap::new(),
            globals: ArenaMap::new(),
            locals: ArenaMap::new(),
        }
    }

    pub fn is_library(&self, at: TokenRange) -> bool {
        at.start < self.tokens.user.start
    }

    /// Does `work` in a fresh frame.
    pub fn in_new_frame<T>(
        &mut self,
        scope: ScopeId,
        at: TokenRange,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.nested(at, |checker| {
            let frame = Frame::new(scope, checker.frame.point_of_instantiation);
            let outer = std::mem::replace(&mut checker.frame, frame);
            let result = checker.without_doubt(work);
            checker.frame = outer;
            result
        })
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
        let result = self
            .substituting(None, |checker| checker.in_new_frame(scope, at, work))
            .map_err(|failure| {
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
}
