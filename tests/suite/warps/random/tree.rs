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
    ShuffleXor(Box<Expr>, u32),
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
            Self::ShuffleXor(value, bits) => write!(f, "__shfl_xor({value}, {bits})"),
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
        let (kernel, functions) = self.0.split_last().unwrap();
        for (index, body) in functions.iter().enumerate() {
            writeln!(
                f,
                "__device__ unsigned f{index}({PARAMETERS}) {{\n{LOCALS}\n{}}}",
                Lines(body)
            )?;
        }
        writeln!(f, "__global__ void wander({PARAMETERS}) {{\n{LOCALS}")?;
        writeln!(f, "out += blockIdx.x * blockDim.x * blockDim.y + THREAD;\n{}}}", Lines(kernel))
    }
}
