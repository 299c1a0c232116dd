//! Rewrites CUDA's `printf` for OpenCL's.
//!
//! OpenCL needs a literal format, has neither `ll` nor `*`, and prints only literal strings. Most
//! calls stay one call, with each argument converted to what its conversion prints. Any other
//! string is printed by a support function, letter by letter. Other work-items' output may come
//! between those, so such a call gets a warning.

use la_arena::Arena;

use super::format::{Amount, Conversion, Piece};
use super::{format, given_a_class, helper, promoted_float, text_pointer};
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    BuiltinId, Expr, ExprKind, LocalId, Marks, Module, Scalar, Space, StmtKind, Type, UnaryOp,
    Variable, build, has_effects, snippet,
};
use crate::marks::Template;
use crate::rewrite::Context;
use crate::source::Span;

/// The most calls that choices between literal strings may make of one.
const MOST_BRANCHES: usize = 8;

/// What glibc, and so CUDA, makes of a null `%p`.
const NULL: &[u8] = b"(nil)";

pub fn run(module: &mut Module, printfs: &[BuiltinId], context: &mut Context) {
    for &id in printfs {
        module.builtins[id].marks.opencl = Some(Template::new("printf"));
    }
    let helpers = Helpers::new(module);
    for id in module.callee_first(&module.roots) {
        let function = &mut module.functions[id];
        let mut temporaries = Vec::new();
        function.body.walk_statements_mut(&mut |statement| {
            let discarded = match &statement.kind {
                StmtKind::Expr(expr) => Some(expr.id()),
                _ => None,
            };
            statement.each_expression_mut(&mut |whole| {
                whole.walk_mut(&mut |expr| {
                    let is_used = discarded != Some(expr.id());
                    let ExprKind::Builtin(printf, arguments) = &expr.kind else { return };
                    if !printfs.contains(printf) {
                        return;
                    }
                    let mut call = Call {
                        printf: *printf,
                        helpers,
                        span: expr.span,
                        is_used,
                        is_in_pieces: false,
                        locals: &mut function.locals,
                        temporaries: &mut temporaries,
                    };
                    match call.rewrite(&arguments[0], &arguments[1..]) {
                        Ok(rewritten) => {
                            if call.is_in_pieces {
                                context.problems.push((id, in_pieces(expr.span)));
                            }
                            *expr = rewritten;
                        }
                        Err(problem) => context.problems.push((id, problem)),
                    }
                });
            });
        });
        if !temporaries.is_empty() {
            let declared = temporaries.into_iter().map(|id| (id, None)).collect();
            function.body.statements.insert(0, build::statement(StmtKind::Declare(declared)));
        }
    }
}

fn in_pieces(span: Span) -> Problem {
    let message = "OpenCL prints this in pieces, between which other threads' output may come";
    Problem::new(Code::Portability, span, message)
        .help("print from one thread, pass only literal strings, or build with `cu2cl cc`")
}

/// The functions of `support/printf.cl`.
#[derive(Clone, Copy)]
struct Helpers {
    string: BuiltinId,
    plain_format: BuiltinId,
    pointer: BuiltinId,
    /// `printf` itself, for a format that has `%lf`.
    with_double: BuiltinId,
}

impl Helpers {
    fn new(module: &mut Module) -> Self {
        let with_double =
            helper(module, Marks::opencl("printf").needing(snippet!("CU2CL_PRINTS_DOUBLE")));
        let mut helper = |snippet| helper(module, Marks::helper(snippet));
        Self {
            with_double,
            string: helper(snippet!("cu2cl_print_string_$space")),
            plain_format: helper(snippet!("cu2cl_print_format_$space")),
            pointer: helper(snippet!("CU2CL_PRINT_POINTER")),
        }
    }
}

/// A stretch of the output.
enum Output {
    /// A format for OpenCL's `printf`, and its arguments.
    Formatted(Vec<u8>, Vec<Expr>),
    Helper(BuiltinId, Vec<Expr>),
    /// A `%p` of a value that may be null.
    Pointer(Conversion, Expr),
}

/// One call of CUDA's `printf`.
struct Call<'f> {
    printf: BuiltinId,
    helpers: Helpers,
    span: Span,
    is_used: bool,
    is_in_pieces: bool,
    locals: &'f mut Arena<Variable>,
    temporaries: &'f mut Vec<LocalId>,
}

impl Call<'_> {
    fn rewrite(&mut self, format: &Expr, arguments: &[Expr]) -> Result<Expr, Problem> {
        match &without_conversions(format).kind {
            ExprKind::String(bytes) => {
                if let Some(branches) = self.branch_on_literals(format, arguments)? {
                    return Ok(branches);
                }
                let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
                self.rewrite_literal(text, arguments, &[])
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let then = self.rewrite(then, arguments)?;
                let otherwise = self.rewrite(otherwise, arguments)?;
                Ok(self.int(ExprKind::Conditional(
                    condition.clone(),
                    then.into(),
                    otherwise.into(),
                )))
            }
            _ if arguments.is_empty() && format.ty.as_pointer().is_some() => {
                self.is_in_pieces = true;
                Ok(self.int(ExprKind::Builtin(self.helpers.plain_format, vec![format.clone()])))
            }
            _ => Err(Problem::new(Code::Printf, format.span, "the format is not a string literal")
                .help("write the format in the call itself, by a macro if need be")),
        }
    }

    /// Makes a call for each side of an argument that chooses between literals, so that the line
    /// stays in one piece.
    fn branch_on_literals(
        &mut self,
        format: &Expr,
        arguments: &[Expr],
    ) -> Result<Option<Expr>, Problem> {
        let counts = arguments.iter().filter_map(count_literals);
        if counts.fold(1, usize::saturating_mul) > MOST_BRANCHES {
            return Ok(None);
        }
        for (index, argument) in arguments.iter().enumerate() {
            if let ExprKind::Conditional(condition, then, otherwise) =
                &without_conversions(argument).kind
                && count_literals(argument).is_some()
            {
                let mut branch = |chosen: &Expr| {
                    let mut arguments = arguments.to_vec();
                    arguments[index] = chosen.clone();
                    self.rewrite(format, &arguments).map(Box::new)
                };
                let choice =
                    ExprKind::Conditional(condition.clone(), branch(then)?, branch(otherwise)?);
                return Ok(Some(self.int(choice)));
            }
        }
        Ok(None)
    }

    /// A null pointer is printed as a word, so there is a call for each of the first pointers being
    /// null or not. `nulls` has the choices so far.
    fn rewrite_literal(
        &mut self,
        format: &[u8],
        arguments: &[Expr],
        nulls: &[bool],
    ) -> Result<Expr, Problem> {
        let pieces = format::parse(format).map_err(|text| {
            Problem::new(
                Code::Printf,
                self.span,
                format!("`{text}` is not a conversion of `printf`"),
            )
            .help("write `%%` for a percent sign")
        })?;
        let mut rest = arguments.iter();
        let (mut outputs, mut choices) = (Vec::new(), nulls.iter());
        let may_branch = 1 << nulls.len() < MOST_BRANCHES && !arguments.iter().any(has_effects);
        for piece in pieces {
            let output = match piece {
                Piece::Text(text) => Output::Formatted(text.to_vec(), Vec::new()),
                Piece::Conversion(conversion) => self.convert(conversion, &mut rest)?,
            };
            let output = match output {
                Output::Pointer(conversion, value) => match choices.next() {
                    Some(true) => Output::Formatted(conversion.applied_to(NULL), Vec::new()),
                    Some(false) => Output::Formatted(conversion.to_opencl().into(), vec![value]),
                    None if may_branch => {
                        let mut branch = |is_null| {
                            let nulls = [nulls, &[is_null]].concat();
                            self.rewrite_literal(format, arguments, &nulls).map(Box::new)
                        };
                        let condition = value.cast(Type::BOOL).into();
                        let choice =
                            ExprKind::Conditional(condition, branch(false)?, branch(true)?);
                        return Ok(self.int(choice));
                    }
                    None => Output::Pointer(conversion, value),
                },
                other => other,
            };
            match (outputs.last_mut(), output) {
                (Some(Output::Formatted(text, values)), Output::Formatted(more, more_values)) => {
                    text.extend(more);
                    values.extend(more_values);
                }
                (_, output) => outputs.push(output),
            }
        }
        let count = arguments.len() - rest.len();
        let mut steps: Vec<Expr> = rest
            .filter(|extra| has_effects(extra))
            .map(|extra| extra.clone().cast(Type::Void))
            .collect();
        // The macro for a pointer reads it twice.
        let is_split = outputs.len() > 1 || matches!(outputs[..], [Output::Pointer(..)]);
        self.is_in_pieces |= outputs.len() > 1 || matches!(outputs[..], [Output::Helper(..)]);
        let calls: Vec<Expr> = outputs
            .into_iter()
            .map(|output| self.print(output, is_split.then_some(&mut steps)))
            .collect();
        steps.extend(calls);
        // CUDA's result is the number of arguments up to 32, where OpenCL's is zero.
        if self.is_used || format.is_empty() {
            steps.push(Expr::integer(count.min(32) as i128, Type::INT));
        }
        let sequence =
            steps.into_iter().reduce(|a, b| self.int(ExprKind::Comma(a.into(), b.into())));
        Ok(sequence.expect("a format that is not empty prints something"))
    }

    /// Where one call becomes several, arguments with effects, which may print, come `earlier`.
    fn print(&mut self, output: Output, earlier: Option<&mut Vec<Expr>>) -> Expr {
        let (function, mut arguments) = match output {
            Output::Helper(helper, arguments) => (helper, arguments),
            Output::Pointer(conversion, value) => {
                let formats = [conversion.to_opencl().into(), conversion.applied_to(NULL)];
                let [plain, null] = formats.map(|format| string_literal(format, self.span));
                (self.helpers.pointer, vec![value, plain, null])
            }
            Output::Formatted(format, mut arguments) => {
                let has_double = arguments.iter().any(|argument| argument.ty == Type::DOUBLE);
                arguments.insert(0, string_literal(format, self.span));
                (if has_double { self.helpers.with_double } else { self.printf }, arguments)
            }
        };
        if let Some(earlier) = earlier {
            for argument in arguments.iter_mut().filter(|argument| has_effects(argument)) {
                let ty = argument.ty.clone();
                let variable =
                    Variable { name: "printed".into(), ty: ty.clone(), ..Variable::default() };
                let id = self.locals.alloc(variable);
                self.temporaries.push(id);
                let value = std::mem::replace(argument, Expr::local(id, ty.clone()));
                earlier.push(Expr::local(id, ty).assign(value));
            }
        }
        self.int(ExprKind::Builtin(function, arguments))
    }

    fn convert(
        &self,
        mut conversion: Conversion,
        rest: &mut std::slice::Iter<Expr>,
    ) -> Result<Output, Problem> {
        let mut next = || {
            rest.next().ok_or_else(|| {
                Problem::new(
                    Code::Printf,
                    self.span,
                    "`printf` has fewer arguments than its format asks for",
                )
                .help("pass one argument for each conversion and each `*`")
            })
        };
        let mut amount = |amount, default| match amount {
            Some(Amount::Argument) => converted(next()?, Scalar::Int),
            Some(Amount::Given(value)) => Ok(Expr::integer(value.into(), Type::INT)),
            None => Ok(Expr::integer(default, Type::INT)),
        };
        let (width, precision) = (amount(conversion.width, 0)?, amount(conversion.precision, -1)?);
        let argument = next()?;
        let value = printed_value(&conversion, argument)?;
        if !conversion.is_integer() {
            conversion.bytes = if value.ty == Type::DOUBLE { 8 } else { 4 };
        }
        let is_printable = conversion.letter != 's' || is_literal(&value);
        if let (true, Some(width), Some(precision)) =
            (is_printable, literal(&width), literal(&precision))
        {
            if width < 0 {
                conversion.flags.push('-');
            }
            conversion.width = u32::try_from(width.abs()).ok().map(Amount::Given);
            conversion.precision = u32::try_from(precision).ok().map(Amount::Given);
            return Ok(match &without_conversions(&value).kind {
                // PoCL 3.1 and 7.1 ignore the width of a string that has a precision too.
                ExprKind::String(text)
                    if conversion.letter == 's' && width != 0 && precision >= 0 =>
                {
                    let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
                    Output::Formatted(conversion.applied_to(text), Vec::new())
                }
                _ if conversion.letter == 'p' && may_be_null(argument) => {
                    Output::Pointer(conversion, value)
                }
                _ => Output::Formatted(conversion.to_opencl().into_bytes(), vec![value]),
            });
        }
        let flag = |flag| Expr::integer(conversion.flags.contains(flag).into(), Type::BOOL);
        match conversion.letter {
            's' => {
                Ok(Output::Helper(self.helpers.string, vec![value, width, precision, flag('-')]))
            }
            letter => {
                let message =
                    format!("the width or precision of `%{letter}` is known only at run time");
                Err(Problem::new(Code::Printf, self.span, message)
                    .help("write the number in the format, or build the program with `cu2cl cc`"))
            }
        }
    }

    fn int(&self, kind: ExprKind) -> Expr {
        Expr::new(kind, Type::INT, self.span)
    }
}

/// The argument in the type that the conversion prints, as OpenCL leaves any other undefined.
fn printed_value(conversion: &Conversion, argument: &Expr) -> Result<Expr, Problem> {
    use Scalar::*;
    let is_signed = "di".contains(conversion.letter);
    match (conversion.letter, conversion.bytes) {
        ('s', _) => match argument.ty.as_pointer() {
            Some(pointer) => Ok(argument.clone().cast(text_pointer(pointer.space))),
            None => Err(Problem::new(Code::Printf, argument.span, "`%s` is not given a string")
                .help("pass a pointer to characters")),
        },
        ('c', _) => converted(argument, Int),
        ('p', _) => converted(argument, ULong),
        (_, bytes) if conversion.is_integer() => match bytes {
            1 => Ok(converted(argument, if is_signed { Char } else { UChar })?.cast(Type::INT)),
            2 => Ok(converted(argument, if is_signed { Short } else { UShort })?.cast(Type::INT)),
            4 => converted(argument, if is_signed { Int } else { UInt }),
            _ => converted(argument, if is_signed { Long } else { ULong }),
        },
        _ => match promoted_float(argument) {
            Some(float) => Ok(float.clone()),
            None => converted(argument, if argument.ty == Type::DOUBLE { Double } else { Float }),
        },
    }
}

fn converted(argument: &Expr, to: Scalar) -> Result<Expr, Problem> {
    let mut value = match &argument.ty {
        Type::Pointer(_) => argument.clone().cast(Type::ULONG),
        Type::Scalar(_) => argument.clone(),
        _ => return Err(given_a_class(argument)),
    };
    // Integers of one size are passed alike, so the author's need no cast.
    let is_alike = |from: Scalar| !from.is_float() && !to.is_float() && from.size() == to.size();
    if to.size() < 4 || !value.ty.as_scalar().is_some_and(is_alike) {
        value = value.cast(Type::Scalar(to));
    }
    if let ExprKind::Cast { is_explicit, .. } = &mut value.kind {
        *is_explicit |= value.ty != argument.ty;
    }
    Ok(value)
}

fn without_conversions(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Decay(operand) | ExprKind::Cast { operand, .. } => without_conversions(operand),
        _ => expr,
    }
}

/// Local memory may start at zero, where CUDA's addresses never do.
fn may_be_null(pointer: &Expr) -> bool {
    !matches!(pointer.kind, ExprKind::AddressOf(_) | ExprKind::Decay(_))
        && pointer.ty.as_pointer().is_none_or(|pointer| pointer.space != Space::Local)
}

fn is_literal(expr: &Expr) -> bool {
    matches!(without_conversions(expr).kind, ExprKind::String(_))
}

/// How many string literals it chooses between, if it can be nothing else.
fn count_literals(expr: &Expr) -> Option<usize> {
    match &without_conversions(expr).kind {
        ExprKind::String(_) => Some(1),
        ExprKind::Conditional(_, then, otherwise) => {
            Some(count_literals(then)? + count_literals(otherwise)?)
        }
        _ => None,
    }
}

fn literal(expr: &Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Integer(value, _) => Some(*value),
        ExprKind::Unary(UnaryOp::Negate, operand) => literal(operand).map(|value| -value),
        _ => None,
    }
}

fn string_literal(mut text: Vec<u8>, span: Span) -> Expr {
    text.push(0);
    let array = Type::Array(Type::Scalar(Scalar::Char).into(), text.len() as u64);
    let literal = Expr::new(ExprKind::String(text.into()), array, span);
    Expr::new(ExprKind::Decay(literal.into()), text_pointer(Space::Constant), span)
}
