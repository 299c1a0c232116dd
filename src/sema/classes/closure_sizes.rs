//! Holds the predicted captures of constants against the checked body ([basic.def.odr]).
//!
//! A constant has the same value whether or not it is captured, so a wrong prediction shows only in
//! the closure's size. Whatever asks for that size asks here first.

use crate::sema::checked::walk::Node;
use crate::sema::prelude::*;

impl Checker<'_> {
    /// Refuses a type that is or holds a closure whose size may not be nvcc's.
    pub fn expect_exact_captures(&mut self, ty: Type, at: TokenRange) -> Checked<()> {
        let mut pending = Vec::from_iter(self.types().class(self.types().innermost(ty)));
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(class) = pending.pop() {
            if !seen.insert(class) {
                continue;
            }
            if let Some(constant) = self.mispredicted_capture(class)? {
                let name = &self.program.locals[constant].name;
                let what = format!(
                    "the size of a lambda that may or may not capture the constant `{name}`"
                );
                return self.refuse(
                    at,
                    &what,
                    &format!("name `{name}` among the captures, or make it `static`"),
                );
            }
            let Class { bases, fields, .. } = &self.program.classes[class];
            pending.extend(bases.iter().map(|base| base.class));
            pending.extend(
                fields.iter().filter_map(|it| self.types().class(self.types().innermost(it.ty))),
            );
        }
        Ok(())
    }

    /// The same for the question whether it is empty, which any certain capture settles.
    pub fn expect_exact_emptiness(&mut self, ty: Type, at: TokenRange) -> Checked<()> {
        let closure = self.types().class(ty).and_then(|class| self.classes[class].closure.as_ref());
        let is_open = closure.is_some_and(|closure| {
            closure
                .fields
                .iter()
                .all(|&field| closure.optional.iter().any(|it| Some(it.0) == field))
        });
        if is_open { self.expect_exact_captures(ty, at) } else { Ok(()) }
    }

    pub fn note_folded_call(&self, call: Expr) {
        if let Some(closure) = self.closure().filter(|it| !it.optional.is_empty()) {
            closure.folded_calls.borrow_mut().push(call);
        }
    }

    /// Whether a range holds nothing but a name, perhaps in parentheses.
    fn is_only(&self, range: TokenRange, name: TokenRange) -> bool {
        range.start <= name.start
            && name.end + (name.start - range.start) == range.end
            && (range.start..name.start).all(|it| self.tokens.all[it as usize].text == "(")
    }

    fn mispredicted_capture(&mut self, class: ClassId) -> Checked<Option<LocalId>> {
        let closure = self.classes[class].closure.clone();
        let Some(closure) = closure.filter(|it| !it.optional.is_empty()) else { return Ok(None) };
        let operator = self.own_functions(class, "operator()").pop();
        // A generic lambda has no one body to look at.
        let Some(operator) = operator.filter(|&it| self.function_decls[it].header.is_none()) else {
            return Ok(Some(closure.optional[0].0));
        };
        let operator = self.instance(operator, Vec::new())?;
        self.check_body(operator)?;
        let body = self.program.functions[operator].body.clone().ok_or(Failure::Silent)?;
        let (mut objects, mut built) = (Vec::new(), Vec::new());
        find_objects(Node::Stmt(&body.block), &mut objects, &mut built);
        for call in closure.folded_calls.borrow().iter() {
            find_objects(Node::Expr(call), &mut objects, &mut built);
        }
        let needed = closure
            .optional
            .iter()
            .filter(|(_, at)| objects.iter().any(|it| self.is_only(*it, *at)));
        let mut needed: Vec<_> = needed.map(|&(constant, _)| Some(constant)).collect();
        for ty in built {
            if let Some(inner) = self.types().class(ty)
                && let Some(closure) = self.classes[inner].closure.clone()
            {
                if let Some(constant) = self.mispredicted_capture(inner)? {
                    return Ok(Some(constant));
                }
                needed.extend(&closure.fields);
            }
        }
        let mut constants = closure.optional.iter().map(|&(constant, _)| Some(constant));
        Ok(constants.find(|it| needed.contains(it) != closure.fields.contains(it)).flatten())
    }
}

/// Lists the places of the lvalues that are not read, and the aggregates' types.
fn find_objects(node: Node, objects: &mut Vec<TokenRange>, built: &mut Vec<Type>) {
    if let Node::Expr(&Expr { kind: ExprKind::Aggregate { .. }, ty, .. }) = node {
        built.push(ty);
    }
    let is_read = matches!(node, Node::Expr(Expr { kind: ExprKind::Load(_), .. }));
    node.each_part(&mut |part| {
        if let Node::Expr(part @ Expr { category: Category::Lvalue, .. }) = part
            && !is_read
        {
            objects.push(part.at);
        }
        find_objects(part, objects, built);
    });
}
