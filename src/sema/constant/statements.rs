//! Calls, and the statements of the functions that they run.

use super::memory::{Place, Root, Value};
use super::{DEEPEST_CALLS, Evaluated, Evaluator, Frame, builtins};
use crate::marks::Standard;
use crate::sema::checked::program::FunctionId;
use crate::sema::checked::tree::{
    Body, Category, Expr, ExprKind, Loop, LoopForm, Order, Stmt, StmtKind, Subobject,
};
use crate::sema::checked::types::Type;

/// Where control goes after a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

impl Evaluator<'_> {
    /// Runs a call, which builds its result, or its object, in a place.
    pub(super) fn call(&mut self, expr: &Expr, result: &Place) -> Evaluated<()> {
        match &expr.kind {
            ExprKind::Call { function, arguments, order } => {
                self.run(*function, arguments, *order, None, result)
            }
            ExprKind::Construct { constructor, arguments, order, zero_first } => {
                if *zero_first {
                    self.write(result, Value::Zero)?;
                }
                self.run(*constructor, arguments, *order, Some(result.clone()), result)
            }
            ExprKind::CallPointer(pointer, arguments) => match self.value(pointer)? {
                Value::Pointer(pointer) => match pointer.place.root {
                    Root::Function(function) => {
                        self.run(function, arguments, Order::LeftToRight, None, result)
                    }
                    _ => self.fail("it calls something that is not a function"),
                },
                _ => self.fail("it calls through a null pointer"),
            },
            _ => self.fail("it is not a call"),
        }
    }

    fn run(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        order: Order,
        object: Option<Place>,
        result: &Place,
    ) -> Evaluated<()> {
        let function = &self.program().functions[id];
        if let Some(standard) = function.marks.standard().filter(|_| function.marks.folds) {
            return self.fold(standard, arguments, result);
        }
        let has_object = function.this.is_some();
        if !function.is_constexpr {
            return self.fail("it calls a function that is not `constexpr`");
        }
        // The arguments come first, so that no body is checked for a call that is not constant.
        let mut places = Vec::with_capacity(arguments.len());
        let is_reversed = order == Order::RightToLeft;
        for index in 0..arguments.len() {
            places.push(self.named(
                &arguments[if is_reversed { arguments.len() - 1 - index } else { index }],
            )?);
        }
        if is_reversed {
            places.reverse();
        }
        let Some(body) = self.definitions.body(id) else {
            return self.fail("it calls a function that is not defined");
        };
        let mut places = places.into_iter();
        let object = object.or_else(|| if has_object { places.next() } else { None });
        let frame = Frame {
            places: body.parameters.iter().copied().zip(places).collect(),
            object,
            result: Some(result.clone()),
        };

        self.calls += 1;
        self.limit(self.calls > DEEPEST_CALLS, "its calls nest more than 512 deep")?;
        let caller = std::mem::replace(&mut self.frame, frame);
        let flow = self.body(&body)?;
        self.frame = caller;
        self.calls -= 1;
        let program = self.program();
        let returns_value = program
            .types
            .function(program.functions[id].ty)
            .is_some_and(|ty| !ty.result.is(Type::VOID));
        if returns_value && flow != Flow::Return {
            self.fail("a function ends without returning a value")
        } else {
            Ok(())
        }
    }

    /// The object that a parameter or variable stands for, given its initialiser.
    fn named(&mut self, value: &Expr) -> Evaluated<Place> {
        if value.category == Category::Prvalue { self.object(value) } else { self.place(value) }
    }

    fn fold(&mut self, function: Standard, arguments: &[Expr], result: &Place) -> Evaluated<()> {
        let mut operands = Vec::new();
        for argument in arguments {
            operands.push((self.number(argument)?, self.scalar(argument.ty)?));
        }
        let scalar = self.scalar(result.ty)?;
        let folded = builtins::fold(function, &operands, scalar)
            .ok_or("it calls a function that only the device computes");
        let folded = self.checked(folded)?;
        self.write(result, Value::Number(folded))
    }

    fn body(&mut self, body: &Body) -> Evaluated<Flow> {
        let level = self.memory.level();
        if let Some(object) = self.frame.object.clone() {
            for (subobject, value) in &body.initializers {
                let place = match subobject {
                    Subobject::Whole => object.clone(),
                    Subobject::Base(index) => self.part(object.clone(), *index)?,
                    Subobject::Field(path) => path
                        .iter()
                        .try_fold(object.clone(), |place, &index| self.field(place, index))?,
                };
                self.initialise(&place, value)?;
            }
        }
        let flow = self.statement(&body.block)?;
        self.memory.release(level);
        Ok(flow)
    }

    /// What a statement creates dies with it, unless it is a declaration.
    fn statement(&mut self, statement: &Stmt) -> Evaluated<Flow> {
        let level = self.memory.level();
        let flow = self.step(statement.at, |this| this.execute(statement))?;
        if !matches!(statement.kind, StmtKind::Declare(_)) {
            self.memory.release(level);
        }
        Ok(flow)
    }

    fn statements(&mut self, statements: &[Stmt]) -> Evaluated<Flow> {
        for statement in statements {
            let flow = self.statement(statement)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn execute(&mut self, statement: &Stmt) -> Evaluated<Flow> {
        match &statement.kind {
            StmtKind::Expr(expr) => self.effect(expr)?,
            StmtKind::Declare(variables) => {
                for (id, value) in variables {
                    let ty = self.program().locals[*id].ty;
                    let place = value.as_ref().map(|value| self.named(value)).transpose()?;
                    let place = place.unwrap_or_else(|| self.memory.allocate(ty));
                    self.frame.places.insert(*id, place);
                }
            }
            StmtKind::DeclareGlobal(_) | StmtKind::Case(_) | StmtKind::Label(_) => {}
            StmtKind::Block(statements) => return self.statements(statements),
            StmtKind::If { condition, then, otherwise } => {
                let side = if self.condition(condition)? { Some(then) } else { otherwise.as_ref() };
                return side.map_or(Ok(Flow::Next), |side| self.statement(side));
            }
            StmtKind::Switch { value, body } => return self.switch(value, body),
            StmtKind::Loop(repeat) => return self.repeat(repeat),
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return(value) => {
                match (value, self.frame.result.clone()) {
                    (Some(value), _) if value.ty.is(Type::VOID) => self.effect(value)?,
                    (Some(value), Some(result)) => self.initialise(&result, value)?,
                    _ => {}
                }
                return Ok(Flow::Return);
            }
            StmtKind::Goto(_) | StmtKind::Asm(_) => {
                return self.fail("`goto` and `asm` are never constant");
            }
        }
        Ok(Flow::Next)
    }

    fn switch(&mut self, value: &Expr, body: &Stmt) -> Evaluated<Flow> {
        let value = self.integer(value)?;
        let StmtKind::Block(statements) = &body.kind else { return Ok(Flow::Next) };
        self.spend(statements.len() as u64)?;
        let case = |wanted: Option<i128>| {
            statements.iter().position(|statement| {
                matches!(&statement.kind, StmtKind::Case(label) if label.as_ref().map(|label| label.1) == wanted)
            })
        };
        let first = case(Some(value)).or_else(|| case(None)).unwrap_or(statements.len());
        let flow = self.statements(&statements[first..])?;
        Ok(if flow == Flow::Break { Flow::Next } else { flow })
    }

    fn repeat(&mut self, repeat: &Loop) -> Evaluated<Flow> {
        self.statements(&repeat.init)?;
        let level = self.memory.level();
        let mut skips_test = repeat.form == LoopForm::DoWhile;
        loop {
            if let Some(condition) = repeat.condition.as_ref().filter(|_| !skips_test)
                && !self.condition(condition)?
            {
                return Ok(Flow::Next);
            }
            skips_test = false;
            match self.statement(&repeat.body)? {
                Flow::Break => return Ok(Flow::Next),
                Flow::Return => return Ok(Flow::Return),
                Flow::Next | Flow::Continue => {}
            }
            if let Some(step) = &repeat.step {
                self.effect(step)?;
            }
            self.memory.release(level);
        }
    }
}
