//! Statements, with the author's braces and comments.

use super::expressions::assigned;
use super::layout::{BREAK, CLOSE, HANG, OPEN};
use super::operators::Precedence;
use super::{Printer, layout, literals};
use crate::ir::{
    Asm, Block, Expr, ExprKind, LocalId, Loop, LoopForm, Stmt, StmtKind, Unroll, snippet,
};

impl Printer<'_> {
    /// The statements of a block, one level further in.
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        self.output.depth += 1;
        let mut rest = statements;
        while let [statement, following @ ..] = rest {
            rest = following;
            match (&statement.kind, following) {
                // The brace of a case's block goes on the case's line.
                (
                    StmtKind::Case(value),
                    [Stmt { kind: StmtKind::Block(block), comments, .. }, ..],
                ) if comments.before.is_empty() => {
                    self.output.depth -= 1;
                    self.output.comments(&statement.comments);
                    self.output.trail(comments.after.as_deref());
                    self.braced(&format!("{}: ", self.case(value.as_ref())), block);
                    self.output.depth += 1;
                    rest = &following[1..];
                }
                _ => self.statement(statement, following),
            }
        }
        self.output.depth -= 1;
    }

    fn statement(&mut self, statement: &Stmt, following: &[Stmt]) {
        self.output.comments(&statement.comments);
        if let StmtKind::Loop(repeat) = &statement.kind {
            return self.loop_statement(statement, repeat);
        }
        if !matches!(statement.kind, StmtKind::Empty) {
            self.locate(statement.span);
        }
        match &statement.kind {
            StmtKind::Empty => self.output.flush_comment(),
            StmtKind::Declare(variables) => {
                let is_enumerated = |id| self.local(id).enumerated.is_some();
                let runs = variables.chunk_by(|a, b| is_enumerated(a.0) == is_enumerated(b.0));
                let lines = runs.flat_map(|run| match is_enumerated(run[0].0) {
                    true => self.enumerated(run).to_vec(),
                    false => self.declarations(run),
                });
                Vec::from_iter(lines).iter().for_each(|line| self.output.code(line));
            }
            StmtKind::Block(block) => self.braced("", block),
            StmtKind::If { .. } => self.if_statement(statement),
            StmtKind::Switch { value, body } => {
                self.braced(&format!("switch ({}) ", self.typed(value).text), body);
            }
            StmtKind::Case(value) => self.label(&self.case(value.as_ref()), following),
            StmtKind::Label(name) => self.label(name, following),
            StmtKind::Asm(asm) => self.output.code(&self.asm(asm)),
            _ => self.output.code(&self.simple(statement).expect("the other kinds are simple")),
        }
    }

    /// The one line of a statement that may stand beside the `if` or loop that governs it.
    fn simple(&self, statement: &Stmt) -> Option<String> {
        Some(match &statement.kind {
            StmtKind::Expr(expr) => format!("{};", self.effect(expr).text),
            StmtKind::Goto(label) => format!("goto {label};"),
            StmtKind::Break => "break;".to_owned(),
            StmtKind::Continue => "continue;".to_owned(),
            StmtKind::Return(None) => "return;".to_owned(),
            StmtKind::Return(Some(value)) => format!("return {};", self.converted(value).text),
            _ => return None,
        })
    }

    /// One line for each run of variables that share their specifiers.
    fn declarations(&self, variables: &[(LocalId, Option<Expr>)]) -> Vec<String> {
        let mut runs: Vec<(_, Vec<String>)> = Vec::new();
        for (id, initializer) in variables {
            let declaration = self.declare_variable(self.local(*id));
            let initialized = |target: &str| match initializer {
                Some(value) => assigned(target, "", &self.initializer(value)),
                None => target.to_owned(),
            };
            match runs.last_mut() {
                Some((first, items)) if super::types::Declaration::takes(first, &declaration) => {
                    items.push(initialized(&declaration.declarator));
                }
                _ => {
                    let items = vec![initialized(&declaration.text())];
                    runs.push((declaration, items));
                }
            }
        }
        let line =
            |items: Vec<String>| format!("{HANG}{}{CLOSE};", items.join(&format!(",{BREAK}")));
        runs.into_iter().map(|(_, items)| line(items)).collect()
    }

    fn enumerated(&self, variables: &[(LocalId, Option<Expr>)]) -> [String; 2] {
        let members = variables.iter().filter_map(|(id, definition)| {
            let variable = self.local(*id);
            Some((&*variable.name, definition.as_ref()?, variable.enumerated?.to_string()))
        });
        self.guarded_enumeration(&Vec::from_iter(members))
    }

    fn case(&self, value: Option<&(Expr, i128)>) -> String {
        match value {
            Some((value, _)) => format!("case {}", self.converted(value).at(Precedence::Or)),
            None => "default".to_owned(),
        }
    }

    /// In C a label needs a statement after it, and a declaration is not one.
    fn label(&mut self, label: &str, following: &[Stmt]) {
        let next = following.iter().find(|next| !matches!(next.kind, StmtKind::Empty));
        let is_followed = next.is_some_and(|next| !matches!(next.kind, StmtKind::Declare(_)));
        self.output.depth -= 1;
        self.output.code(&format!("{label}:{}", if is_followed { "" } else { ";" }));
        self.output.depth += 1;
    }

    fn braced(&mut self, head: &str, block: &Block) {
        self.output.code(&format!("{head}{{"));
        self.statements(&block.statements);
        self.output.close("}");
    }

    /// Writes a head and the block that it governs, but no closing brace. Says if one is owed.
    fn substatement(&mut self, head: &str, block: &Block, precedes_else: bool) -> bool {
        let Some(only) = bare_statement(block).filter(|only| !precedes_else || is_simple(only))
        else {
            self.output.code(&format!("{head} {{"));
            self.statements(&block.statements);
            return true;
        };
        let line = self.simple(only).map(|line| format!("{head} {line}"));
        match line.filter(|line| self.sources.is_none() && self.output.fits(line)) {
            Some(line) => {
                self.output.trail(only.comments.after.as_deref());
                self.output.code(&line);
            }
            None => {
                self.output.code(head);
                self.statements(&block.statements);
            }
        }
        false
    }

    /// An `if`, and each `else if` after it.
    fn if_statement(&mut self, mut statement: &Stmt) {
        let mut lead = "";
        let mut is_open = false;
        while let StmtKind::If { condition, then, otherwise } = &statement.kind {
            let head = format!("{lead}if ({})", self.condition(condition));
            let otherwise = otherwise.as_ref().filter(|block| !block.statements.is_empty());
            is_open = self.substatement_after(&head, then, otherwise.is_some(), is_open);
            let Some(otherwise) = otherwise else { break };
            match &otherwise.statements[..] {
                [next @ Stmt { kind: StmtKind::If { .. }, .. }]
                    if otherwise.is_bare && next.comments.before.is_empty() =>
                {
                    self.output.trail(next.comments.after.as_deref());
                    self.locate(next.span);
                    (statement, lead) = (next, "else ");
                }
                _ => {
                    is_open = self.substatement_after("else", otherwise, false, is_open);
                    break;
                }
            }
        }
        if is_open {
            self.output.close("}");
        }
    }

    fn substatement_after(
        &mut self,
        head: &str,
        block: &Block,
        precedes_else: bool,
        is_open: bool,
    ) -> bool {
        if is_open {
            self.output.drop_blank();
        }
        self.substatement(
            &format!("{}{head}", if is_open { "} " } else { "" }),
            block,
            precedes_else,
        )
    }

    /// Compilers warn of an assignment in a condition, unless it has its own parentheses.
    fn condition(&self, condition: &Expr) -> String {
        self.truth(condition).at(Precedence::Conditional)
    }

    fn loop_statement(&mut self, statement: &Stmt, repeat: &Loop) {
        let mut init = match repeat.init.as_ref().map(|init| &init.kind) {
            Some(StmtKind::Declare(variables)) => self.declarations(variables),
            Some(StmtKind::Expr(expr)) => vec![format!("{};", self.effect(expr).text)],
            _ => Vec::new(),
        };
        // A `for` has room for one declaration; the others go into a block around it.
        let last = init.pop().unwrap_or_else(|| ";".to_owned());
        if !init.is_empty() {
            self.output.code("{");
            self.output.depth += 1;
            init.iter().for_each(|line| self.output.code(line));
        }
        if let Some(Unroll { count, repeats_barriers }) = repeat.unroll {
            let count = count.map(|it| it.max(1).to_string()).unwrap_or_default();
            self.output.indented(&match repeats_barriers {
                true => format!("{}({count})", snippet!("CU2CL_UNROLL").name),
                false => format!("#pragma unroll {count}"),
            });
        }
        self.locate(statement.span);
        let condition = repeat.condition.as_ref().map(|condition| self.condition(condition));
        let head = match (repeat.form, &condition) {
            (LoopForm::DoWhile, _) => "do".to_owned(),
            (LoopForm::While, Some(condition)) => format!("while ({condition})"),
            _ => {
                let spaced = |part: Option<&String>| part.map(|part| format!("{BREAK}{part}"));
                let step = repeat.step.as_ref().map(|step| self.effect(step).text);
                let [condition, step] = [condition.as_ref(), step.as_ref()]
                    .map(|part| spaced(part).unwrap_or_default());
                format!("for ({OPEN}{last}{condition};{step}{CLOSE})")
            }
        };
        let is_open = self.substatement(&head, &repeat.body, false);
        match (repeat.form, condition) {
            (LoopForm::DoWhile, Some(condition)) => {
                self.output
                    .close(&format!("{}while ({condition});", if is_open { "} " } else { "" }));
            }
            _ if is_open => self.output.close("}"),
            _ => {}
        }
        if !init.is_empty() {
            self.output.depth -= 1;
            self.output.close("}");
        }
    }

    fn asm(&self, asm: &Asm) -> String {
        let operands = |list: &[(String, Expr)]| -> Vec<String> {
            let operand = |(constraint, value): &(String, Expr)| {
                let value = match value.kind {
                    ExprKind::Integer(..) if constraint == "n" => self.converted(value),
                    _ => self.overloading(value),
                };
                format!("{}({})", literals::string(constraint.as_bytes()), value.text)
            };
            list.iter().map(operand).collect()
        };
        let clobbers = asm.clobbers.iter().map(|name| literals::string(name.as_bytes())).collect();
        let mut sections = vec![operands(&asm.outputs), operands(&asm.inputs), clobbers];
        let text = escape_register_names(&asm.text);
        // Without a colon, `%%` would stay two characters.
        let least = usize::from(text.contains("%%"));
        while sections.len() > least && sections.last().is_some_and(Vec::is_empty) {
            sections.pop();
        }
        let lines = text.split_inclusive('\n').map(|line| literals::string(line.as_bytes()));
        let mut parts: Vec<String> = lines.collect();
        if parts.is_empty() {
            parts.push(literals::string(b""));
        }
        for section in sections {
            parts.push(layout::list(if section.is_empty() { ":" } else { ": " }, section, ""));
        }
        let volatile = if asm.is_volatile { " volatile" } else { "" };
        format!("__asm__{volatile}({OPEN}{}{CLOSE});", parts.join(&BREAK.to_string()))
    }
}

/// nvcc takes `%name` for a register, where NVIDIA's driver 580 refuses all but `%%name`.
fn escape_register_names(text: &str) -> String {
    let escape = |piece: &str| {
        let mut escaped = String::new();
        for (index, character) in piece.char_indices() {
            escaped.push(character);
            let starts_name = |next: char| next.is_ascii_alphabetic() || next == '_';
            if character == '%' && piece[index + 1..].starts_with(starts_name) {
                escaped.push('%');
            }
        }
        escaped
    };
    text.split("%%").map(escape).collect::<Vec<_>>().join("%%")
}

/// The one statement of a block that can do without braces. An `if` with an `else` cannot: its
/// `else` might seem to dangle.
fn bare_statement(block: &Block) -> Option<&Stmt> {
    let [only] = &block.statements[..] else { return None };
    let can_stand = is_simple(only)
        || matches!(only.kind, StmtKind::If { otherwise: None, .. } | StmtKind::Loop(_));
    (block.is_bare && can_stand && only.comments.before.is_empty()).then_some(only)
}

fn is_simple(statement: &Stmt) -> bool {
    use StmtKind::{Break, Continue, Expr, Goto, Return};
    matches!(statement.kind, Expr(_) | Goto(_) | Break | Continue | Return(_))
}
