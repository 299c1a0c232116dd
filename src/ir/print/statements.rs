//! Statements. Every block has its braces.

use super::{Printer, list};
use crate::ir::{Asm, Block, Expr, Item, Loop, LoopForm, Stmt, StmtKind};

impl Printer<'_> {
    /// Leaves the closing brace to the caller.
    pub(super) fn block(&mut self, head: &str, block: &Block) {
        self.line(&format!("{head}{{"));
        self.depth += 1;
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Stmt) {
        let last_line = match &statement.kind {
            StmtKind::Empty => return,
            StmtKind::Expr(_) | StmtKind::Declare(_) => format!("{};", self.clause(statement)),
            StmtKind::DeclareGlobal(ids) => {
                format!("declare {};", list(ids, |&id| self.items.get(Item::Global(id)).into()))
            }
            StmtKind::Block(block) => {
                self.block("", block);
                "}".to_owned()
            }
            StmtKind::If { condition, then, otherwise } => {
                self.block(&format!("if ({}) ", self.full(condition)), then);
                otherwise.iter().for_each(|block| self.block("} else ", block));
                "}".to_owned()
            }
            StmtKind::Switch { value, body } => {
                self.block(&format!("switch ({}) ", self.full(value)), body);
                "}".to_owned()
            }
            StmtKind::Case(Some((value, _))) => format!("case {}:", self.full(value)),
            StmtKind::Case(None) => "default:".to_owned(),
            StmtKind::Loop(repeat) => return self.repeat(repeat),
            StmtKind::Label(name) => format!("{name}:"),
            StmtKind::Goto(name) => format!("goto {name};"),
            StmtKind::Break => "break;".to_owned(),
            StmtKind::Continue => "continue;".to_owned(),
            StmtKind::Return(Some(value)) => format!("return {};", self.full(value)),
            StmtKind::Return(None) => "return;".to_owned(),
            StmtKind::Asm(asm) => self.asm(asm),
        };
        self.line(&last_line);
    }

    /// A statement that may also start a `for` loop.
    fn clause(&self, statement: &Stmt) -> String {
        match &statement.kind {
            StmtKind::Expr(expr) => self.full(expr),
            StmtKind::Declare(variables) => {
                list(variables, |(id, value)| self.local(*id) + &self.initializer(value.as_ref()))
            }
            _ => String::new(),
        }
    }

    pub(super) fn initializer(&self, value: Option<&Expr>) -> String {
        value.map(|value| format!(" = {}", self.full(value))).unwrap_or_default()
    }

    fn repeat(&mut self, repeat: &Loop) {
        let [condition, step] = [&repeat.condition, &repeat.step]
            .map(|part| part.as_ref().map(|expr| self.full(expr)).unwrap_or_default());
        let init = repeat.init.as_ref().map(|init| self.clause(init)).unwrap_or_default();
        let (head, tail) = match repeat.form {
            LoopForm::For => (format!("for ({init}; {condition}; {step}) "), "}".to_owned()),
            LoopForm::While => (format!("while ({condition}) "), "}".to_owned()),
            LoopForm::DoWhile => ("do ".to_owned(), format!("}} while ({condition});")),
        };
        let unroll = match repeat.unroll.map(|it| it.count) {
            None => String::new(),
            Some(None) => "unroll ".to_owned(),
            Some(Some(count)) => format!("unroll({count}) "),
        };
        self.block(&(unroll + &head), &repeat.body);
        self.line(&tail);
    }

    fn asm(&self, asm: &Asm) -> String {
        let [outputs, inputs] = [&asm.outputs, &asm.inputs].map(|operands| {
            list(operands, |(constraint, value)| format!("{constraint:?}({})", self.full(value)))
        });
        let volatile = if asm.is_volatile { " volatile" } else { "" };
        let clobbers = list(&asm.clobbers, |clobber| format!("{clobber:?}"));
        format!("asm{volatile}({:?} : {outputs} : {inputs} : {clobbers});", asm.text)
    }
}
