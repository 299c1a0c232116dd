//! Rewrites CUDA's `printf` for OpenCL's.
//!
//! OpenCL needs a literal format, has neither `ll` nor `*`, and prints only literal strings. Other
//! work-items' output may come between two calls, so one call must stay one. Where a string is not a
//! literal, tests pick among calls: one for each literal that it can be, or else for each length.
//!
//! ```text
//! // Before                  // After
//! printf("%s\n", parity);    parity[0] == 'e' ? printf("%s\n", "even") : printf("%s\n", "odd");
//! char tag[2] = …;
//! printf("%s\n", tag);       !tag[0] ? printf("\n") : printf("%c\n", tag[0]);
//! ```

use std::cell::Cell;

use la_arena::Arena;

use super::choices::{self, Choice, Precision, Text};
use super::format::{self, Amount, Conversion, Piece};
use super::strings::{Flow, Scope};
use super::{given_a_class, helper, may_be_null, promoted_float, text_pointer};
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    BuiltinId, Expr, ExprKind, LocalId, Marks, Module, Scalar, Space, StmtKind, Type, UnaryOp,
    Variable, build, has_effects, snippet,
};
use crate::marks::Template;
use crate::rewrite::Context;
use crate::source::Span;

/// The most calls that one may become.
const MOST_CALLS: usize = 128;

/// The most values that NVIDIA's driver 580 prints in one call.
const MOST_VALUES: usize = 32;

/// What glibc, and so CUDA, makes of a null `%p` and of a null `%s`.
const NULL_POINTER: &[u8] = b"(nil)";
const NULL_STRING: &[u8] = b"(null)";

pub fn run(module: &mut Module, printfs: &[BuiltinId], context: &mut Context) {
    for &id in printfs {
        module.builtins[id].marks.opencl = Some(Template::new("printf"));
    }
    let with_double =
        helper(module, Marks::opencl("printf").needing(snippet!("CU2CL_PRINTS_DOUBLE")));
    let flow = Flow::new(module);
    for id in module.callee_first(&module.roots) {
        let scope = Scope { function: id, globals: &module.globals };
        let function = &mut module.functions[id];
        let mut temporaries = Temporaries { locals: &mut function.locals, all: Vec::new() };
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
                    let call = Call {
                        printf: *printf,
                        with_double,
                        flow: &flow,
                        scope,
                        span: expr.span,
                        is_used,
                        calls: Cell::new(0),
                        has_tests: Cell::new(false),
                    };
                    match call.rewrite(arguments, &mut temporaries) {
                        Ok(rewritten) => *expr = rewritten,
                        Err(problem) => context.problems.push((id, problem)),
                    }
                });
            });
        });
        if !temporaries.all.is_empty() {
            let declared = temporaries.all.into_iter().map(|id| (id, None)).collect();
            function.body.statements.insert(0, build::statement(StmtKind::Declare(declared)));
        }
    }
}

struct Temporaries<'f> {
    locals: &'f mut Arena<Variable>,
    all: Vec<LocalId>,
}

impl Temporaries<'_> {
    /// The argument in a form that tests may repeat. What computes it joins `earlier`.
    fn evaluate(&mut self, argument: &Expr, earlier: &mut Vec<Expr>) -> Expr {
        if let Some(float) = promoted_float(argument) {
            return self.evaluate(float, earlier).cast(Type::DOUBLE);
        }
        if is_repeatable(argument) {
            return argument.clone();
        }
        let ty = argument.ty.clone();
        let id = self.locals.alloc(build::variable("printed", ty.clone()));
        self.all.push(id);
        earlier.push(Expr::local(id, ty.clone()).assign(argument.clone()));
        Expr { span: argument.span, ..Expr::local(id, ty) }
    }
}

/// An argument as the author wrote it, and what has its value now.
struct Argument<'e> {
    written: &'e Expr,
    value: Expr,
}

/// A stretch of a format for OpenCL's `printf`, and its values.
#[derive(Clone, Default)]
struct Output {
    format: Vec<u8>,
    values: Vec<Expr>,
    /// Some of the values are a string's letters.
    has_letters: bool,
}

impl Output {
    fn new(format: impl Into<Vec<u8>>, values: impl IntoIterator<Item = Expr>) -> Self {
        Self { format: format.into(), values: values.into_iter().collect(), has_letters: false }
    }
}

/// One call of CUDA's `printf`.
struct Call<'f> {
    printf: BuiltinId,
    /// The same, for a format that has `%lf`.
    with_double: BuiltinId,
    flow: &'f Flow,
    scope: Scope<'f>,
    span: Span,
    is_used: bool,
    /// How many it has become so far.
    calls: Cell<usize>,
    /// It reads arguments before it prints them.
    has_tests: Cell<bool>,
}

impl Call<'_> {
    fn rewrite(&self, given: &[Expr], temporaries: &mut Temporaries) -> Result<Expr, Problem> {
        let as_written = given.iter().map(|written| Argument { written, value: written.clone() });
        let rewritten = self.rewrite_arguments(&as_written.collect::<Vec<_>>())?;
        if !self.has_tests.get() || given.iter().all(is_repeatable) {
            return Ok(rewritten);
        }
        // A test must neither repeat an effect, nor read a string before an effect has changed it.
        let mut steps = Vec::new();
        let evaluate =
            |written| Argument { written, value: temporaries.evaluate(written, &mut steps) };
        let arguments: Vec<_> = given.iter().map(evaluate).collect();
        self.calls.set(0);
        steps.push(self.rewrite_arguments(&arguments)?);
        Ok(sequence(steps))
    }

    fn rewrite_arguments(&self, arguments: &[Argument]) -> Result<Expr, Problem> {
        let (format, arguments) = (&arguments[0], &arguments[1..]);
        let formats = self.literals(format)?.ok_or_else(|| {
            Problem::new(Code::Printf, format.written.span, "the format is not a string literal")
                .help("write the format in the call itself, by a macro if need be")
        })?;
        formats.expression(&mut |format| match format {
            Text::Literal(format) => self.rewrite_literal(format, arguments),
            // CUDA's result for a null format.
            _ => Ok(build::int(-1)),
        })
    }

    fn rewrite_literal(&self, format: &[u8], arguments: &[Argument]) -> Result<Expr, Problem> {
        let pieces = format::parse(format).map_err(|text| {
            self.problem(format!("`{text}` is not a conversion of `printf`"))
                .help("write `%%` for a percent sign")
        })?;
        let mut rest = arguments.iter();
        let outputs = pieces.into_iter().map(|piece| match piece {
            Piece::Text(text) => Ok(Choice::One(Output::new(text, []))),
            Piece::Conversion(conversion) => self.convert(conversion, &mut rest),
        });
        let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        let count = arguments.len() - rest.len();
        let extras = rest.map(|extra| &extra.value).filter(|extra| has_effects(extra));
        let mut steps: Vec<_> = extras.map(|extra| extra.clone().cast(Type::Void)).collect();
        steps.push(self.print(&Output::default(), &outputs)?);
        // CUDA's result is the number of arguments up to 32, where OpenCL's is zero.
        if self.is_used {
            steps.push(Expr::integer(count.min(MOST_VALUES) as i128, Type::INT));
        }
        Ok(sequence(steps))
    }

    /// A call for each way in which the output may go on from `start`.
    fn print(&self, start: &Output, rest: &[Choice<Output>]) -> Result<Expr, Problem> {
        let mut output = start.clone();
        let append = |output: &mut Output, more: &Output| {
            output.format.extend(&more.format);
            output.values.extend(more.values.iter().cloned());
            output.has_letters |= more.has_letters;
        };
        for (index, next) in rest.iter().enumerate() {
            let Choice::One(more) = next else {
                return next.expression(&mut |more| {
                    let mut output = output.clone();
                    append(&mut output, more);
                    self.print(&output, &rest[index + 1..])
                });
            };
            append(&mut output, more);
        }
        self.calls.set(self.calls.get() + 1);
        if self.calls.get() > MOST_CALLS || output.has_letters && output.values.len() > MOST_VALUES
        {
            let message =
                "these strings and pointers have too many forms for OpenCL to print in one piece";
            return Err(self.problem(message).help(
                "split the call, shorten a string with a precision such as `%.8s`, print pointers \
                 with `%llx`, or build the program with `cu2cl cc`",
            ));
        }
        let Output { format, mut values, .. } = output;
        if format.is_empty() {
            return Ok(build::int(0));
        }
        let has_double = values.iter().any(|value| value.ty == Type::DOUBLE);
        values.insert(0, string_literal(format, self.span));
        let function = if has_double { self.with_double } else { self.printf };
        Ok(Expr::new(ExprKind::Builtin(function, values), Type::INT, self.span))
    }

    fn convert(
        &self,
        mut conversion: Conversion,
        rest: &mut std::slice::Iter<Argument>,
    ) -> Result<Choice<Output>, Problem> {
        let mut next = || {
            rest.next().ok_or_else(|| {
                self.problem("`printf` has fewer arguments than its format asks for")
                    .help("pass one argument for each conversion and each `*`")
            })
        };
        let mut amount = |amount, default| match amount {
            Some(Amount::Argument) => converted(&next()?.value, Scalar::Int),
            Some(Amount::Given(value)) => Ok(Expr::integer(value.into(), Type::INT)),
            None => Ok(Expr::integer(default, Type::INT)),
        };
        let (width, precision) = (amount(conversion.width, 0)?, amount(conversion.precision, -1)?);
        let (argument, letter) = (next()?, conversion.letter);
        let known_precision = literal(&precision);
        let Some(width) = literal(&width).filter(|_| known_precision.is_some() || letter == 's')
        else {
            let message =
                format!("the width or precision of `%{letter}` is known only at run time");
            return Err(self
                .problem(message)
                .help("write the number in the format, or build the program with `cu2cl cc`"));
        };
        if width < 0 {
            conversion.flags.push('-');
        }
        conversion.width = u32::try_from(width.abs()).ok().map(Amount::Given);
        conversion.precision = known_precision.and_then(|it| it.try_into().ok()).map(Amount::Given);
        if letter == 's' {
            let precision = match known_precision.map(u64::try_from) {
                Some(known) => known.map_or(Precision::None, Precision::Known),
                None => Precision::Computed(&precision),
            };
            let text = self.text(argument, precision)?;
            return Ok(text.map(&|text| self.print_text(&conversion, text)));
        }
        let value = printed_value(&conversion, &argument.value)?;
        if !conversion.is_integer() {
            conversion.bytes = if value.ty == Type::DOUBLE { 8 } else { 4 };
        }
        let plain = Choice::One(Output::new(conversion.to_opencl(), [value.clone()]));
        if letter != 'p' || !may_be_null(argument.written) {
            return Ok(plain);
        }
        self.has_tests.set(true);
        let null = Choice::One(Output::new(conversion.applied_to(NULL_POINTER), []));
        Ok(Choice::either(value.cast(Type::BOOL), plain, null))
    }

    /// Which literal a string is, if it must be one.
    fn literals(&self, argument: &Argument) -> Result<Option<Choice<Text>>, Problem> {
        if let Some(written) = choices::written(&argument.value) {
            return Ok(Some(written));
        }
        self.has_tests.set(true);
        let strings = self.flow.strings(argument.written, self.scope);
        let pointer = as_text(&argument.value)?;
        Ok((strings.literals.len() <= MOST_CALLS)
            .then(|| choices::by_contents(&pointer, &strings))
            .flatten())
    }

    fn text(&self, argument: &Argument, precision: Precision) -> Result<Choice<Text>, Problem> {
        if !matches!(precision, Precision::Computed(_))
            && let Some(literals) = self.literals(argument)?
        {
            return Ok(literals);
        }
        self.has_tests.set(true);
        let strings = self.flow.strings(argument.written, self.scope);
        let pointer = as_text(&argument.value)?;
        choices::by_length(&pointer, &strings, precision, MOST_VALUES as u64).ok_or_else(|| {
            let message = "OpenCL cannot print in one piece a string that may be neither a literal \
                           nor of at most 32 letters";
            Problem::new(Code::Printf, argument.written.span, message).help(
                "give a precision such as `%.20s`, print its letters with `%c`, make a table of \
                 literals `const`, or build the program with `cu2cl cc`",
            )
        })
    }

    fn print_text(&self, conversion: &Conversion, text: Text) -> Output {
        let has_width = !matches!(conversion.width, None | Some(Amount::Given(0)));
        match (text, conversion.precision) {
            // PoCL 3.1 and 7.1 ignore the width of a string that has a precision too.
            (Text::Literal(text), Some(_)) if has_width => {
                Output::new(conversion.applied_to(&text), [])
            }
            (Text::Literal(text), _) => {
                Output::new(conversion.to_opencl(), [string_literal(text, self.span)])
            }
            (Text::Letters(letters), _) => {
                let format = conversion.padded(b"%c".repeat(letters.len()), letters.len());
                Output { has_letters: true, ..Output::new(format, letters) }
            }
            // glibc prints all of the word or none.
            (Text::Null, Some(Amount::Given(..6))) => Output::new(conversion.applied_to(b""), []),
            (Text::Null, _) => Output::new(conversion.applied_to(NULL_STRING), []),
        }
    }

    fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(Code::Printf, self.span, message.into())
    }
}

/// It has no effect, and if it is a string, it is short to write.
fn is_repeatable(argument: &Expr) -> bool {
    let is_text =
        argument.ty.as_pointer().is_some_and(|it| it.pointee == Type::Scalar(Scalar::Char));
    let is_short = matches!(argument.without_casts().kind, ExprKind::Decay(_) | ExprKind::Null)
        || argument.as_local().is_some()
        || choices::written(argument).is_some();
    !has_effects(argument) && (is_short || !is_text)
}

fn sequence(steps: Vec<Expr>) -> Expr {
    steps.into_iter().reduce(build::comma).expect("the last step prints")
}

fn as_text(argument: &Expr) -> Result<Expr, Problem> {
    match argument.ty.as_pointer() {
        Some(pointer) if pointer.pointee == Type::Scalar(Scalar::Char) => Ok(argument.clone()),
        Some(pointer) => Ok(build::explicit_cast(argument.clone(), text_pointer(pointer.space))),
        None => Err(Problem::new(Code::Printf, argument.span, "`%s` is not given a string")
            .help("pass a pointer to characters")),
    }
}

/// The argument in the type that the conversion prints, as OpenCL leaves any other undefined.
fn printed_value(conversion: &Conversion, argument: &Expr) -> Result<Expr, Problem> {
    use Scalar::*;
    let is_signed = "di".contains(conversion.letter);
    match (conversion.letter, conversion.bytes) {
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
