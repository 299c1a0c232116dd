//! Inline PTX, for devices that have none: the common scalar instructions become plain statements,
//! and any other is an error that names it. The `nvidia` target keeps the text as it is.
//!
//! ```text
//! // Before                                                 // After
//! asm("add.u32 %0, %1, %2;" : "=r"(c) : "r"(a), "r"(b));    c = a + b;
//! ```
//!
//! Registers are variables without a fixed meaning: each instruction reads and writes their bits as
//! its own type (`registers`). The instructions are lowered by family: `integers`, `floats`,
//! `moves`, `memory`, `barriers` and `warps`.

mod barriers;
mod carry;
mod floats;
mod integers;
mod memory;
mod moves;
mod registers;
mod warps;

use la_arena::Arena;
use rustc_hash::FxHashMap;

use crate::diagnostics::{Code, Problem};
use crate::ir::ptx::{self, Instruction, Operand, Statement};
use crate::ir::{
    Asm, Block, BuiltinId, Expr, ExprKind, FunctionId, LocalId, Module, Scalar, Stmt, StmtKind,
    Type, Variable, build,
};
use crate::rewrite::Context;
use crate::source::Span;

type Result<T> = std::result::Result<T, Refusal>;

/// What could not be lowered, in words.
#[derive(Debug)]
struct Refusal(String);

impl Refusal {
    fn new(what: impl Into<String>) -> Self {
        Self(what.into())
    }

    /// For the instruction being lowered, whose name is filled in later.
    fn instruction() -> Self {
        Self(String::new())
    }
}

pub fn run(module: &mut Module, context: &mut Context) {
    if context.settings.abilities.takes_ptx {
        return;
    }
    let mut shared = Shared::default();
    let mut flags = FxHashMap::default();
    for id in module.callee_first(&module.roots) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let locals = std::mem::take(&mut module.functions[id].locals);
        let mut lowering = Lowering {
            module,
            shared: &mut shared,
            locals,
            lasting: Vec::new(),
            scopes: vec![FxHashMap::default()],
            flag: None,
            statements: Vec::new(),
            span: Span::default(),
        };
        lowering.function(&mut body, &mut |problem| context.problems.push((id, problem)));
        let Lowering { locals, flag, .. } = lowering;
        flags.extend(flag.map(|flag| (id, flag)));
        (module.functions[id].body, module.functions[id].locals) = (body, locals);
    }
    carry::declare_flags(module, &flags);
}

/// What all functions' lowerings add to the module once.
#[derive(Default)]
struct Shared {
    builtins: Vec<BuiltinId>,
    trap: Option<FunctionId>,
}

/// The lowering of one function's `asm` statements.
struct Lowering<'m> {
    module: &'m mut Module,
    shared: &'m mut Shared,
    locals: Arena<Variable>,
    /// Registers declared outside any braces, which later statements may use.
    lasting: Vec<LocalId>,
    /// What each name stands for: the lasting registers, the operands, and each open brace's.
    scopes: Vec<FxHashMap<String, Expr>>,
    flag: Option<carry::Flag>,
    statements: Vec<Stmt>,
    span: Span,
}

impl Lowering<'_> {
    fn function(&mut self, body: &mut Block, report: &mut impl FnMut(Problem)) {
        body.walk_statements_mut(&mut |statement| self.replace(statement, report));
        let lasting = self.lasting.iter().map(|&id| StmtKind::Declare(vec![(id, None)]));
        body.statements.splice(0..0, lasting.map(build::statement));
    }

    /// An `asm` statement becomes its one statement, or a block of them.
    fn replace(&mut self, statement: &mut Stmt, report: &mut impl FnMut(Problem)) {
        let StmtKind::Asm(asm) = &statement.kind else { return };
        self.span = statement.span;
        let result = self.asm(asm);
        self.scopes.truncate(1);
        let mut statements = std::mem::take(&mut self.statements);
        statement.kind = match (result, &statements[..]) {
            (Err(Refusal(what)), _) => {
                let message = format!("inline PTX with {what} has no portable translation");
                report(Problem::new(Code::InlinePtx, self.span, message).help(
                    "use CUDA's function for the operation, or `--target nvidia`, which keeps PTX",
                ));
                StmtKind::Empty
            }
            (_, []) => StmtKind::Empty,
            (_, [Stmt { kind: StmtKind::Expr(_), .. }]) => statements.remove(0).kind,
            _ => StmtKind::Block(statements.into()),
        };
    }

    fn asm(&mut self, asm: &Asm) -> Result<()> {
        let statements = ptx::parse(&asm.text).map_err(Refusal)?;
        let write_backs = self.bind_operands(asm, &statements);
        for statement in &statements {
            match statement {
                Statement::Open => self.scopes.push(FxHashMap::default()),
                Statement::Close if self.scopes.len() > 2 => drop(self.scopes.pop()),
                Statement::Close => {
                    return Err(Refusal::new("a `}` that closes another statement's block"));
                }
                Statement::Registers { ty, names } => self.declare_registers(ty, names)?,
                Statement::Instruction(instruction) => self.guarded(instruction)?,
            }
        }
        if self.scopes.len() > 2 {
            return Err(Refusal::new("a `{` that another statement closes"));
        }
        write_backs.into_iter().for_each(|assignment| self.emit(assignment));
        Ok(())
    }

    fn guarded(&mut self, instruction: &Instruction) -> Result<()> {
        let start = self.statements.len();
        self.instruction(instruction).map_err(|refusal| match refusal.0.is_empty() {
            true => Refusal::new(format!("`{}`", instruction.name)),
            false => refusal,
        })?;
        if let Some(guard) = &instruction.guard {
            let condition = self.read(guard, Scalar::Bool)?;
            let then = Block { statements: self.statements.split_off(start), is_bare: true };
            self.push(StmtKind::If { condition, then, otherwise: None });
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let mut words = instruction.name.split('.');
        let opcode = words.next().unwrap_or_default();
        let mut form = Form { opcode, modifiers: words.collect(), operands: &instruction.operands };
        let is_float = form.modifiers.last().is_some_and(|ty| matches!(*ty, "f32" | "f64"));
        match opcode {
            "mov" | "cvta" | "selp" | "slct" | "set" | "setp" => self.move_or_compare(&mut form)?,
            "shfl" | "vote" | "activemask" => self.warp_operation(&mut form)?,
            "cvt" => self.convert(&mut form)?,
            "ld" | "ldu" | "st" | "atom" | "red" => self.access(&mut form)?,
            "bar" | "barrier" => self.barrier(&mut form)?,
            "membar" | "fence" | "trap" | "prefetch" | "prefetchu" | "nanosleep" => {
                self.control(&mut form)?
            }
            _ if matches!(form.modifiers.last(), Some(&("f16" | "f16x2"))) => {
                self.half_operation(&mut form)?
            }
            _ if is_float => self.float_operation(&mut form)?,
            _ => self.integer_operation(&mut form)?,
        }
        // A modifier that nothing took might have changed the result.
        if form.modifiers.is_empty() { Ok(()) } else { Err(Refusal::instruction()) }
    }

    fn push(&mut self, kind: StmtKind) {
        self.statements.push(Stmt::new(kind, self.span));
    }

    fn emit(&mut self, expr: Expr) {
        self.push(StmtKind::Expr(expr));
    }

    fn expr(&self, kind: ExprKind, ty: Type) -> Expr {
        Expr::new(kind, ty, self.span)
    }
}

/// An instruction taken apart. Each modifier is removed as it is understood.
struct Form<'i> {
    opcode: &'i str,
    modifiers: Vec<&'i str>,
    operands: &'i [Operand],
}

impl<'i> Form<'i> {
    fn take(&mut self, modifier: &str) -> bool {
        self.take_one_of(&[modifier]).is_some()
    }

    fn take_one_of(&mut self, choices: &[&str]) -> Option<&'i str> {
        let index = self.modifiers.iter().position(|modifier| choices.contains(modifier))?;
        Some(self.modifiers.remove(index))
    }

    /// The last modifier, which is a type.
    fn take_type(&mut self) -> Result<Scalar> {
        self.modifiers.pop().and_then(scalar).ok_or_else(Refusal::instruction)
    }

    fn operands<const N: usize>(&self) -> Result<&'i [Operand; N]> {
        self.operands.try_into().map_err(|_| Refusal::instruction())
    }
}

/// Untyped bits count as unsigned.
fn scalar(ty: &str) -> Option<Scalar> {
    Some(match ty {
        "pred" => Scalar::Bool,
        "s8" => Scalar::Char,
        "u8" | "b8" => Scalar::UChar,
        "s16" => Scalar::Short,
        "u16" | "b16" => Scalar::UShort,
        "s32" => Scalar::Int,
        "u32" | "b32" => Scalar::UInt,
        "s64" => Scalar::Long,
        "u64" | "b64" => Scalar::ULong,
        "f32" => Scalar::Float,
        "f64" => Scalar::Double,
        _ => return None,
    })
}

/// The integer type of this many bytes.
fn integer(size: u64, is_signed: bool) -> Scalar {
    let bits = format!("{}{}", if is_signed { "s" } else { "u" }, 8 * size.min(8));
    scalar(&bits).expect("sizes are powers of two")
}
