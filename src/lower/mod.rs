//! Checked C++ to the intermediate form.
//!
//! ```text
//! // Before                             // After
//! void Counter::add(const long& n) {    void Counter_add(Counter* self, const long* n) {
//!     count += n;                           self->count += *n;
//! }                                     }
//! counter.add(i);                       long temp = (long)i;
//!                                       Counter_add(&counter, &temp);
//! ```
//!
//! An expression of C++ becomes an expression of C and the statements that must run before it,
//! which are emitted as they are met. `values`, `places` and `objects` lower an expression for its
//! value, its address, or to build it somewhere; `order` keeps operands in sequence when some of
//! them need statements. Types, functions, variables and constants are lowered on first use.
//!
//! Each folder adds its methods to [`Lowerer`], and keeps what it remembers in a struct whose
//! fields only it can see: one for the module, and a `FrameState` for the function at hand.

mod expressions;
mod functions;
mod objects;
mod spelling;
mod statements;
mod subscripts;

use la_arena::Arena;
use rustc_hash::FxHashMap;

use crate::diagnostics::{Code, Problem};
use crate::ir;
use crate::outline::Outline;
use crate::preprocess::{TokenRange, Tokens};
use crate::sema::checked::program::{CheckedProgram, LocalId};
use crate::sema::checked::types::Type;
use crate::sema::checked::walk;
use crate::settings::FloatOptions;
use crate::source::Span;

/// Bounds the code that the source only implies, which can grow far faster than the source does.
const MOST_COPIES: usize = 2_000_000;
/// What a destructor's call or a loop's step counts as. An initial value counts as one.
const STATEMENT_COST: usize = 8;

/// Lowers what the program's roots reach, and its device variables.
pub fn lower(
    mut program: CheckedProgram,
    tokens: &Tokens,
    outline: &Outline,
    floats: FloatOptions,
    problems: &mut Vec<Problem>,
) -> ir::Module {
    subscripts::fold(&mut program);
    let program = &program;
    let mut lowerer = Lowerer {
        program,
        tokens,
        floats,
        problems,
        module: ir::Module::default(),
        frame: Frame::default(),
        functions: functions::Functions::new(program),
        objects: objects::Objects::new(program),
        spelling: spelling::Spelling::new(program, tokens),
        copies: 0,
    };
    lowerer.module.comments = spelling::opening_comments(tokens);
    for &global in &program.device_variables {
        lowerer.global(global);
    }
    let requested = program.requested_variables.iter();
    lowerer.module.requested_variables =
        requested.map(|global| lowerer.objects.globals().get(global.as_ref()?).copied()).collect();
    lowerer.module.roots =
        program.roots.iter().map(|&root| lowerer.function(root, false)).collect();
    lowerer.define_functions();
    lowerer.define_dispatchers();
    lowerer.define_structs();
    statements::drop_unused_tags(&mut lowerer.module);
    lowerer.give_short_names();
    lowerer.record_abbreviations();
    lowerer.settle_macros();
    lowerer.settle_constants();
    lowerer.mark_unknown_to_host(outline);
    lowerer.module
}

struct Lowerer<'p> {
    program: &'p CheckedProgram,
    tokens: &'p Tokens<'p>,
    floats: FloatOptions,
    problems: &'p mut Vec<Problem>,
    module: ir::Module,
    frame: Frame<'p>,
    functions: functions::Functions<'p>,
    objects: objects::Objects<'p>,
    spelling: spelling::Spelling<'p>,
    copies: usize,
}

/// The state of the function, or static initialiser, that is being lowered.
#[derive(Default)]
struct Frame<'p> {
    locals: Arena<ir::Variable>,
    /// The object that each name stands for.
    places: FxHashMap<LocalId, ir::Expr>,
    /// `*this`.
    object: Option<ir::Expr>,
    result: functions::ReturnConvention,
    /// The statements so far of the innermost list.
    statements: Vec<ir::Stmt>,
    /// Nothing here may need a statement.
    is_static: bool,
    /// The statement that is being lowered.
    span: Span,
    expressions: expressions::FrameState,
    objects: objects::FrameState,
    spelling: spelling::FrameState,
    control: statements::FrameState<'p>,
}

impl<'p> Lowerer<'p> {
    fn span(&self, at: TokenRange) -> Span {
        self.tokens.span(at)
    }

    fn is_library(&self, at: TokenRange) -> bool {
        at.start < self.tokens.user.start
    }

    fn token_text(&self, index: u32) -> &'p str {
        self.tokens.all.get(index as usize).map_or("", |token| token.text)
    }

    /// Does some work in another frame, and gives that frame back too.
    fn in_frame<T>(
        &mut self,
        frame: Frame<'p>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Frame<'p>) {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        (result, std::mem::replace(&mut self.frame, outer))
    }

    /// Does some work outside any function.
    fn at_file_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.in_frame(Frame { is_static: true, ..Frame::default() }, work).0
    }

    /// Reports what cannot be lowered, and gives an lvalue to go on with.
    fn refuse(&mut self, at: TokenRange, ty: Type, what: &str, help: &str) -> ir::Expr {
        let message = format!("{what} is not supported");
        self.problems.push(Problem::new(Code::Unsupported, self.span(at), message).help(help));
        let ty = self.ty(ty);
        let id = self.frame.locals.alloc(ir::Variable { ty: ty.clone(), ..Default::default() });
        ir::Expr::local(id, ty)
    }

    /// Whether there is room for so many more copies.
    fn may_copy(&mut self, count: usize, span: Span) -> bool {
        let had_room = self.copies <= MOST_COPIES;
        self.copies = self.copies.saturating_add(count);
        if had_room && self.copies > MOST_COPIES {
            let message = format!(
                "the output would repeat more than {MOST_COPIES} initial values, or {} destructor \
                 calls and loop steps",
                MOST_COPIES / STATEMENT_COST
            );
            self.problems.push(Problem::new(Code::LimitExceeded, span, message));
        }
        self.copies <= MOST_COPIES
    }

    fn emit(&mut self, kind: ir::StmtKind) {
        self.frame.statements.push(ir::Stmt::new(kind, self.frame.span));
    }

    fn emit_all(&mut self, statements: Vec<ir::Stmt>) {
        self.frame.statements.extend(statements);
    }

    fn emit_assignment(&mut self, target: ir::Expr, value: ir::Expr) {
        let assignment = ir::Expr { span: self.frame.span, ..target.assign(value) };
        self.emit(ir::StmtKind::Expr(assignment));
    }

    /// The statements that some work emits, and its result.
    fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Vec<ir::Stmt>, T) {
        let outer = std::mem::take(&mut self.frame.statements);
        let result = work(self);
        (std::mem::replace(&mut self.frame.statements, outer), result)
    }

    /// A new variable, not yet declared.
    fn variable(&mut self, name: &str, ty: ir::Type) -> ir::LocalId {
        let span = self.frame.span;
        self.frame.locals.alloc(ir::Variable {
            name: name.to_owned(),
            ty,
            span,
            ..Default::default()
        })
    }

    fn local(&self, id: ir::LocalId) -> ir::Expr {
        ir::Expr::new(ir::ExprKind::Local(id), self.frame.locals[id].ty.clone(), self.frame.span)
    }

    /// Declares a new variable here.
    fn declare(&mut self, name: &str, ty: ir::Type, value: Option<ir::Expr>) -> ir::Expr {
        let id = self.variable(name, ty);
        self.emit(ir::StmtKind::Declare(vec![(id, value)]));
        self.local(id)
    }
}
