//! `#define TILE 16` stays `TILE`.
//!
//! A use keeps its name if the macro became exactly one expression made of literals. The macro is
//! then safe to edit in the output, unless translation relied on its value or spelled it out
//! somewhere. In that case an integer is pinned to its value, and anything else loses its name.
//! `pipeline/macros.rs` pins those that the passes rely on.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, BinaryOp, ConstantKind};
use crate::lex::TokenKind;
use crate::lower::Lowerer;
use crate::lower::walk::is_glvalue;
use crate::preprocess::{TokenRange, Tokens};
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::constant::number::Number;
use crate::source::Span;

pub struct Macros {
    /// The indices of the uses that became each range, outermost first.
    uses: FxHashMap<TokenRange, Vec<usize>>,
    defined: FxHashMap<Span, Definition>,
    /// The uses whose own expansion is being lowered.
    open: Vec<usize>,
    named: FxHashSet<usize>,
    /// The source that is translated.
    pub(super) covered: Vec<TokenRange>,
    /// Source whose value is recorded somewhere besides the output's text.
    pub(super) fixed: Vec<TokenRange>,
}

struct Definition {
    constant: ir::ConstantId,
    value: Number,
    /// The preprocessor would compute the same value, so that `#if` can guard it.
    can_be_guarded: bool,
}

impl Macros {
    pub(super) fn new(tokens: &Tokens) -> Self {
        let mut uses: FxHashMap<TokenRange, Vec<usize>> = FxHashMap::default();
        for (index, used) in tokens.macro_uses.iter().enumerate() {
            uses.entry(used.range).or_default().push(index);
        }
        let (open, covered, fixed) = Default::default();
        Self {
            uses,
            defined: FxHashMap::default(),
            open,
            named: FxHashSet::default(),
            covered,
            fixed,
        }
    }
}

/// The type that OpenCL C gives a macro which it defines as C does.
fn predefined(name: &str) -> Option<ir::Type> {
    Some(match name {
        "CHAR_BIT" | "SCHAR_MAX" | "SCHAR_MIN" | "UCHAR_MAX" | "SHRT_MAX" | "SHRT_MIN"
        | "USHRT_MAX" | "INT_MAX" | "INT_MIN" => ir::Type::INT,
        "UINT_MAX" => ir::Type::UINT,
        "LONG_MAX" | "LONG_MIN" => ir::Type::LONG,
        "ULONG_MAX" => ir::Type::ULONG,
        "FLT_MAX" | "FLT_MIN" | "FLT_EPSILON" => ir::Type::FLOAT,
        "DBL_MAX" | "DBL_MIN" | "DBL_EPSILON" | "M_E" | "M_LOG2E" | "M_LOG10E" | "M_LN2"
        | "M_LN10" | "M_PI" | "M_PI_2" | "M_PI_4" | "M_1_PI" | "M_2_PI" | "M_2_SQRTPI"
        | "M_SQRT2" | "M_SQRT1_2" => ir::Type::DOUBLE,
        _ => return None,
    })
}

/// Ranges of tokens that can be asked whether they touch another.
struct Ranges(Vec<TokenRange>);

impl Ranges {
    /// Each end becomes the furthest so far, so that only one range need be looked at.
    fn new(mut ranges: Vec<TokenRange>) -> Self {
        ranges.sort_unstable_by_key(|range| range.start);
        let mut end = 0;
        for range in &mut ranges {
            end = range.end.max(end);
            range.end = end;
        }
        Self(ranges)
    }

    fn touch(&self, other: TokenRange) -> bool {
        let earlier = &self.0[..self.0.partition_point(|range| range.start < other.end)];
        earlier.last().is_some_and(|last| last.end > other.start)
    }
}

impl<'p> Lowerer<'p> {
    /// The macro's name, if the expression is all that a macro became.
    pub fn macro_use(&mut self, expr: &'p Expr) -> Option<ir::Expr> {
        if matches!(expr.kind, ExprKind::Convert { is_explicit: false, .. }) {
            return None;
        }
        let index = std::iter::successors(Some(expr.at), |&at| self.inside(at))
            .flat_map(|at| self.spelling.macros.uses.get(&at).into_iter().flatten().copied())
            .find(|index| !self.spelling.macros.open.contains(index))?;
        let used = &self.tokens.macro_uses[index];
        let ty = self.ty(expr.ty);
        let tokens = &self.tokens.all[used.range.start as usize..used.range.end as usize];
        let words = || tokens.iter().filter(|token| token.kind == TokenKind::Identifier);
        let keywords =
            ["true", "false", "unsigned", "int", "long", "short", "char", "float", "double"];
        if used.is_library && predefined(used.name).as_ref() != Some(&ty)
            || words().any(|word| !keywords.contains(&word.text))
        {
            return None;
        }
        let mut can_be_guarded = words().next().is_none();
        let value = self.literal_value(expr, &mut can_be_guarded)?;

        // Lowering every use notes the macros inside it.
        self.spelling.macros.open.push(index);
        let lowered = self.value(expr);
        self.spelling.macros.open.pop();
        if !self.spelling.macros.defined.contains_key(&used.definition) {
            let kind = if used.is_library {
                ConstantKind::Predefined
            } else {
                ConstantKind::Macro { pinned: None }
            };
            let origin = ir::Origin {
                source_name: used.name.to_owned(),
                span: used.definition,
                is_library: used.is_library,
                comments: super::comments::of_macro(self.tokens, used.definition),
                ..Default::default()
            };
            let constant =
                ir::Constant { name: used.name.to_owned(), kind, value: lowered.clone(), origin };
            let constant = self.module.constants.alloc(constant);
            self.spelling
                .macros
                .defined
                .insert(used.definition, Definition { constant, value, can_be_guarded });
        }
        let definition = &self.spelling.macros.defined[&used.definition];
        let name = self.constant_use(definition.constant);
        if definition.value != value || name.ty != ty {
            return Some(lowered);
        }
        self.spelling.macros.named.insert(index);
        Some(name)
    }

    /// The value of an expression made of literals. Clears `is_exact` if anything in it is not an
    /// integer or depends on the width of its type.
    fn literal_value(&self, expr: &Expr, is_exact: &mut bool) -> Option<Number> {
        let scalar = self.program.types.scalar(expr.ty).filter(|_| !is_glvalue(expr))?;
        *is_exact &= !scalar.is_float();
        let wide = crate::sema::checked::types::Scalar::Long;
        let (value, unbounded) = match &expr.kind {
            ExprKind::Integer(value) => return Some(Number::Integer(*value)),
            ExprKind::Float(value) => return Some(Number::Float(*value)),
            ExprKind::Convert { operand, .. } => {
                let operand = self.literal_value(operand, is_exact)?;
                (operand.convert(scalar), Ok(operand))
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.literal_value(operand, is_exact)?;
                (operand.unary(*op, scalar), operand.unary(*op, wide))
            }
            ExprKind::Binary(op, left, right) if !matches!(op, BinaryOp::And | BinaryOp::Or) => {
                let (left, right) =
                    (self.literal_value(left, is_exact)?, self.literal_value(right, is_exact)?);
                (left.binary(*op, right, scalar), left.binary(*op, right, wide))
            }
            _ => return None,
        };
        *is_exact &= value == unbounded;
        value.ok()
    }

    /// Pins or removes the macros that are not safe to edit.
    pub fn settle_macros(&mut self) {
        let macros = &mut self.spelling.macros;
        macros.fixed.extend(&self.program.evaluated);
        let covered = Ranges::new(std::mem::take(&mut macros.covered));
        let fixed = Ranges::new(std::mem::take(&mut macros.fixed));
        let relied_on = self.tokens.macro_uses.iter().enumerate().filter(|(index, used)| {
            fixed.touch(used.range) || covered.touch(used.range) && !macros.named.contains(index)
        });
        let relied_on =
            relied_on.map(|(_, used)| &used.definition).chain(&self.tokens.consumed_macros);
        let mut removed = FxHashMap::default();
        for definition in relied_on.filter_map(|span| macros.defined.get(span)) {
            let constant = &mut self.module.constants[definition.constant];
            match (&mut constant.kind, definition.value) {
                (ConstantKind::Macro { pinned }, Number::Integer(value))
                    if definition.can_be_guarded =>
                {
                    *pinned = Some(value)
                }
                (ConstantKind::Macro { .. }, _) => {
                    removed.entry(definition.constant).or_insert_with(|| constant.value.clone());
                }
                _ => {}
            }
        }
        for &Definition { constant, value, .. } in macros.defined.values() {
            if let Number::Integer(value) = value
                && self.module.constants[constant].kind == (ConstantKind::Macro { pinned: None })
                && !removed.contains_key(&constant)
            {
                self.module.editable_macros.push((constant, value));
            }
        }
        if !removed.is_empty() {
            each_expression(&mut self.module, &mut |expr| spell_out(expr, &removed));
        }
    }
}

fn spell_out(expr: &mut ir::Expr, removed: &FxHashMap<ir::ConstantId, ir::Expr>) {
    while let ir::ExprKind::Constant(id) = expr.kind
        && let Some(value) = removed.get(&id)
    {
        expr.kind = value.kind.clone();
    }
    expr.each_operand_mut(&mut |operand| spell_out(operand, removed));
}

/// Visits every outermost expression of a module.
fn each_expression(module: &mut ir::Module, visit: &mut impl FnMut(&mut ir::Expr)) {
    let mut variables = Vec::new();
    for (_, function) in module.functions.iter_mut() {
        function.body.walk_statements_mut(&mut |statement| statement.each_expression_mut(visit));
        variables.extend(function.locals.values_mut());
    }
    for (_, global) in module.globals.iter_mut() {
        global.initializer.iter_mut().for_each(&mut *visit);
        variables.push(&mut global.variable);
    }
    let fields = module.structs.values_mut().flat_map(|lowered| &mut lowered.fields);
    variables.extend(fields.map(|field| &mut field.variable));
    variables
        .into_iter()
        .flat_map(|variable| variable.bounds.iter_mut().flatten())
        .for_each(&mut *visit);
    module.constants.values_mut().for_each(|constant| visit(&mut constant.value));
}
