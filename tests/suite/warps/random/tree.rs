//! A small language of divergent programs, and its spelling in CUDA. All values are `unsigned`.

use std::fmt::{self, Display, Formatter};

/// `v0` and `v1` are a function's parameters; the counters of its loops follow the variables.
pub const VARIABLES: usize = 4;
pub const TABLE_LENGTH: usize = 16;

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
    /// The intrinsic's name, the value, the step or source lane, and the width.
    Shuffle(&'static str, Box<Expr>, Box<Expr>, u32),
    /// The sum over the warp's active lanes.
    Sum(Box<Expr>),
    /// The active lanes that have the same value.
    Match(Box<Expr>),
    Ballot(Box<Expr>),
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
    /// Adds the result of `__syncthreads_count` to a variable.
    Count(usize, Expr),
    /// Adds to a variable what another thread has put in shared memory, or zero if that one is
    /// not here. The other is this far away, in the block or in the warp.
    Pass {
        variable: usize,
        distance: u32,
        is_in_warp: bool,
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
pub struct Source(pub Vec<Vec<Stmt>>);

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
            Self::Shuffle(name, value, step, width) => {
                write!(f, "{name}(unsigned({value}), {step}, {width})")
            }
            Self::Sum(value) => write!(f, "__reduce_add_sync(__activemask(), unsigned({value}))"),
            Self::Match(value) => write!(f, "__match_any_sync(__activemask(), {value})"),
            Self::Ballot(value) => write!(f, "__ballot({value})"),
            Self::Call(index, a, b) => write!(f, "f{index}({a}, {b}, table, out)"),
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
            Self::Count(index, value) => write!(f, "v{index} += __syncthreads_count({value});"),
            Self::Pass { variable, distance, is_in_warp } => {
                let barrier =
                    if *is_in_warp { "__syncwarp(__activemask())" } else { "__syncthreads()" };
                writeln!(f, "board[THREAD] = v{variable}; {barrier};")?;
                write!(
                    f,
                    "v{variable} += board[THREAD ^ {distance}]; {barrier}; board[THREAD] = 0; {barrier};"
                )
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
        const PARAMETERS: &str = "unsigned v0, unsigned v1, const unsigned* table, unsigned* out";
        const LOCALS: &str = "unsigned v2 = 2, v3 = THREAD;";
        writeln!(f, "#define THREAD (threadIdx.y * blockDim.x + threadIdx.x)")?;
        writeln!(f, "__shared__ unsigned board[128];")?;
        let (kernel, functions) = self.0.split_last().unwrap();
        for (index, body) in functions.iter().enumerate() {
            writeln!(
                f,
                "__device__ unsigned f{index}({PARAMETERS}) {{\n{LOCALS}\n{}}}",
                Lines(body)
            )?;
        }
        writeln!(f, "__global__ void wander({PARAMETERS}) {{\n{LOCALS}")?;
        writeln!(
            f,
            "board[THREAD] = 0; if (THREAD < 58) board[70 + THREAD] = 0; __syncthreads();"
        )?;
        writeln!(f, "out += blockIdx.x * blockDim.x * blockDim.y + THREAD;\n{}}}", Lines(kernel))
    }
}
