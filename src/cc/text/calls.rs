//! Launches become calls of stubs, and the calls that can lose work tell the runtime their place.

use super::Rewriter;

const PLACE: &str = "__builtin_FILE(), __builtin_LINE()";

/// The runtime's copies, fills, allocations, launches and synchronisations, one on each line.
pub(super) const ANNOUNCED: &str = include_str!("announced.txt");

impl Rewriter<'_> {
    /// Rewrites `k<<<configuration>>>(arguments)`, if that is what the `<<` at `open` begins, to
    /// `(__cu2cl_configure(configuration) ? (void)0 : (k(arguments), __cu2cl_end_launch()))`.
    pub(super) fn launch(&mut self, open: usize) -> Option<()> {
        let tokens = self.tokens;
        let arguments = tokens.after_configuration(open)?;
        let callee = self.start_of_callee(open)?;
        let kernel = tokens.spell(callee..open);
        self.edits.replace(callee..open + 2, &format!("(__cu2cl_configure({PLACE}, "));
        self.edits.replace(arguments - 3..arguments, &format!(") ? (void)0 : ({kernel}"));
        self.edits.insert_after(tokens.partner(arguments), ", __cu2cl_end_launch()))");
        Some(())
    }

    /// Walks back over the postfix expression that ends before `end`.
    fn start_of_callee(&self, end: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut start = end;
        loop {
            let last = start.checked_sub(1)?;
            match tokens.text(last) {
                ">" => start = tokens.before_angles(last, |name| self.kernels.contains(name))?,
                ")" | "]" => {
                    start = tokens.partner(last);
                    if !self.ends_operand(start.wrapping_sub(1)) {
                        return Some(start);
                    }
                }
                _ if tokens.is_identifier(last) => {
                    start = last - usize::from(tokens.before(last) == "template");
                    if !matches!(tokens.before(start), "::" | "." | "->") {
                        return Some(start);
                    }
                    start -= 1;
                    let is_global = tokens.text(start) == "::"
                        && (tokens.before(start) == ")"
                            || !self.ends_operand(start.wrapping_sub(1)));
                    if is_global {
                        return Some(start);
                    }
                }
                _ => return None,
            }
        }
    }

    /// Whether brackets or a `::` after this token would continue its expression.
    fn ends_operand(&self, index: usize) -> bool {
        let tokens = self.tokens;
        match tokens.text(index) {
            "return" | "else" | "do" | "throw" => false,
            "]" | ">" => true,
            ")" => !matches!(
                tokens.before(tokens.partner(index)),
                "if" | "constexpr" | "for" | "while" | "switch"
            ),
            _ => tokens.is_identifier(index),
        }
    }

    /// Notes the runtime's declaration of one of the [`ANNOUNCED`] functions.
    pub(super) fn api_declaration(&mut self, name: usize) {
        let tokens = self.tokens;
        let function = tokens.text(name);
        if ANNOUNCED.lines().any(|it| it == function)
            && self.is_in_system_header[name]
            && (tokens.before(name), tokens.text(name + 1)) == ("cudaError_t", "(")
        {
            self.announced.insert(function);
        }
    }

    /// Announces the call, if `name` is that of one of those.
    pub(super) fn api_call(&mut self, name: usize) {
        let tokens = self.tokens;
        let before = tokens.before(name);
        let starts_statement = matches!(before, ";" | "{" | "}" | ")" | ":" | "else" | "do");
        let is_call = tokens.text(name + 1) == "("
            && (starts_statement
                || matches!(before, "(" | "," | "return")
                || before.ends_with('='));
        if !self.announced.contains(tokens.text(name))
            || !is_call
            || self.is_in_system_header[name]
            || self.leads_to_body(name)
        {
            return;
        }
        let close = tokens.partner(name + 1);
        let is_checked = !starts_statement || tokens.text(close + 1) != ";";
        self.edits.insert_before(name, &format!("(__cu2cl_announce({PLACE}, {is_checked}),"));
        self.edits.insert_after(close, ")");
    }

    /// Whether `name(…)` is a member's initialiser, or the head of a function's definition.
    fn leads_to_body(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let mut next = tokens.after(name + 1);
        while tokens.text(next) == "," && tokens.is_identifier(next + 1) {
            next = tokens.after(next + 2);
        }
        tokens.text(next) == "{"
    }
}
