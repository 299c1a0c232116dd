//! A small language of divergent programs, and its spelling in CUDA. All values are `unsigned`.

use std::fmt::{self, Display, Formatter};

/// `v0` and `v1` are a function's parameters; the counters of its loops follow the variables.
pub const VARIABLES: usize = 4;
pub const TABLE_LENGTH: usize = 16;
/// Two dimensions, and a last warp that is short.
pub const BLOCK: [usize; 2] = [10, 7];
pub const THREADS: usize = BLOCK[0] * BLOCK[1];
pub const BLOCKS: usize = 3;
pub const LOCKS: usize = 3;
/// How many messages a thread sends at most.
pub const MESSAGES: usize = 4;

/// Who takes part in a warp operation.
#[derive(Clone, Copy, PartialEq)]
pub enum Lanes {
    /// Those that are here together.
    Present,
    /// These wait for each other, wherever they are.
    All,
    Half,
    EveryOther,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    /// The intrinsic's name and the width.
    Shuffle(&'static str, u32),
    /// As a shuffle by `xor`, but through shared memory.
    Pass,
    Sum,
    /// The lanes that have the same value.
    Match,
    Ballot,
}

pub enum Expr {
    Number(u32),
    Variable(usize),
    Thread,
    Warp,
    Block,
    Load(Box<Expr>),
    Remainder(Box<Expr>, u32),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Choice(Box<Expr>, Box<Expr>, Box<Expr>),
    /// With the value, and a shuffle's step or source lane.
    Together(Lanes, Operation, Box<Expr>, Box<Expr>),
    Call(usize, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopForm {
    For,
    While,
    DoWhile,
}

pub enum Stmt {
    Assign(usize, Expr),
    /// Adds to the thread's output, so that a thread that should be idle gives itself away.
    Record(Expr),
    /// Adds to a variable what the thread at this distance offers at the block's next barrier.
    Meet(usize, usize),
    /// Sends a variable to one thread of the grid, and adds to it the next message of the thread at
    /// this distance, or zero if that one ends first.
    Message(usize, usize),
    /// Adds a value to a total under its lock, which is spun for in one of several ways.
    Locked {
        lock: usize,
        way: usize,
        value: Expr,
    },
    /// A loop whose counter is halved from `first` down to 1.
    Ladder {
        counter: usize,
        first: u32,
        body: Vec<Stmt>,
    },
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop {
        form: LoopForm,
        counter: usize,
        limit: Expr,
        body: Vec<Stmt>,
    },
    /// The last case is the default. Cases fall through.
    Switch(Expr, Vec<Vec<Stmt>>),
    /// Statements, and then the label with this number.
    Labelled(Vec<Stmt>, usize),
    Goto(usize),
    Break,
    Continue,
    /// In the kernel it has no value.
    Return(Option<Expr>),
}

/// Each function may call those before it. The last is the kernel.
pub struct Source {
    pub functions: Vec<Vec<Stmt>>,
    /// The barrier also counts the threads that offer an odd value.
    pub counts: bool,
}

impl Display for Lanes {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Present => "__activemask()",
            Self::All => "0xffffffffu",
            Self::Half => "0xffffu << (THREAD & 16)",
            Self::EveryOther => "0x55555555u << (THREAD & 1)",
        })
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value}u"),
            Self::Variable(index) => write!(f, "v{index}"),
            Self::Thread => write!(f, "THREAD"),
            Self::Warp => write!(f, "(THREAD / 32)"),
            Self::Block => write!(f, "blockIdx.x"),
            Self::Load(index) => write!(f, "table[{index} % {TABLE_LENGTH}]"),
            Self::Remainder(value, by) => write!(f, "({value} % {by}u)"),
            Self::Binary(op, left, right) => write!(f, "unsigned({left} {op} {right})"),
            Self::Choice(test, then, otherwise) => write!(f, "({test} ? {then} : {otherwise})"),
            Self::Together(lanes, operation, value, step) => match (lanes, operation) {
                (Lanes::Present, Operation::Shuffle(name, width)) => {
                    write!(f, "{name}(unsigned({value}), {step}, {width})")
                }
                (Lanes::Present, Operation::Ballot) => write!(f, "__ballot({value})"),
                (_, Operation::Shuffle(name, width)) => {
                    write!(f, "{name}_sync({lanes}, unsigned({value}), {step}, {width})")
                }
                (_, Operation::Pass) => write!(f, "pass({lanes}, {value}, {step})"),
                (_, Operation::Sum) => write!(f, "__reduce_add_sync({lanes}, unsigned({value}))"),
                (_, Operation::Match) => write!(f, "__match_any_sync({lanes}, unsigned({value}))"),
                (_, Operation::Ballot) => write!(f, "__ballot_sync({lanes}, {value})"),
            },
            Self::Call(index, a, b) => write!(f, "f{index}({a}, {b}, table, out, memory)"),
        }
    }
}

struct Lines<'s>(&'s [Stmt]);

impl Display for Lines<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|statement| writeln!(f, "{statement}"))
    }
}

impl Display for Stmt {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Assign(index, value) => write!(f, "v{index} = {value};"),
            Self::Record(value) => write!(f, "{{ unsigned more = {value}; *out += more + 1; }}"),
            Self::Meet(index, distance) => write!(f, "MEET(v{index}, {distance});"),
            Self::Message(index, distance) => {
                write!(f, "v{index} += message(memory, v{index}, {distance});")
            }
            Self::Locked { lock, way, value } => {
                write!(f, "add_locked_{way}(memory, {lock}, {value});")
            }
            Self::Ladder { counter, first, body } => {
                let (i, body) = (format!("v{counter}"), Lines(body));
                write!(f, "for (unsigned {i} = {first}; {i} > 0; {i} /= 2) {{\n{body}}}")
            }
            Self::If(test, then, otherwise) if otherwise.is_empty() => {
                write!(f, "if ({test}) {{\n{}}}", Lines(then))
            }
            Self::If(test, then, otherwise) => {
                write!(f, "if ({test}) {{\n{}}} else {{\n{}}}", Lines(then), Lines(otherwise))
            }
            Self::Loop { form, counter, limit, body } => {
                let (i, body) = (format!("v{counter}"), Lines(body));
                match form {
                    LoopForm::For => {
                        write!(f, "for (unsigned {i} = 0; {i} < {limit}; {i}++) {{\n{body}}}")
                    }
                    LoopForm::While => {
                        write!(
                            f,
                            "{{ unsigned {i} = 0; while ({i} < {limit}) {{ {i}++;\n{body}}} }}"
                        )
                    }
                    LoopForm::DoWhile => {
                        write!(
                            f,
                            "{{ unsigned {i} = 0; do {{ {i}++;\n{body}}} while ({i} < {limit}); }}"
                        )
                    }
                }
            }
            Self::Switch(value, cases) => {
                writeln!(f, "switch ({value}) {{")?;
                for (index, case) in cases.iter().enumerate() {
                    let is_last = index + 1 == cases.len();
                    let label = if is_last { "default".into() } else { format!("case {index}") };
                    write!(f, "{label}:;\n{}", Lines(case))?;
                }
                write!(f, "}}")
            }
            Self::Labelled(body, label) => write!(f, "{{\n{}after{label}:;\n}}", Lines(body)),
            Self::Goto(label) => write!(f, "goto after{label};"),
            Self::Break => write!(f, "break;"),
            Self::Continue => write!(f, "continue;"),
            Self::Return(Some(value)) => write!(f, "return {value};"),
            Self::Return(None) => write!(f, "return;"),
        }
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        const PARAMETERS: &str =
            "unsigned v0, unsigned v1, const unsigned* table, unsigned* out, Memory* memory";
        const LOCALS: &str = "unsigned v2 = 2, v3 = THREAD;";
        let counts = u8::from(self.counts);
        writeln!(
            f,
            "enum {{ THREADS = {THREADS}, BLOCKS = {BLOCKS}, LOCKS = {LOCKS}, MESSAGES = {MESSAGES} }};"
        )?;
        writeln!(f, "#define COUNTS {counts}\n{}", include_str!("prelude.cuh"))?;
        let (kernel, functions) = self.functions.split_last().unwrap();
        for (index, body) in functions.iter().enumerate() {
            writeln!(
                f,
                "__device__ unsigned f{index}({PARAMETERS}) {{\n{LOCALS}\n{}}}",
                Lines(body)
            )?;
        }
        writeln!(f, "__global__ void wander({PARAMETERS}) {{\n{LOCALS}")?;
        writeln!(f, "Life life(memory);\nout += RANK;\n{}}}", Lines(kernel))
    }
}
