//! `printf` in a whole program: a call copies its format, its arguments and their strings to a
//! hidden buffer. `support/print_records.cl` has the layout.
//!
//! Calls whose arguments are passed alike share a function:
//!
//! ```c
//! int print(__constant char* format, uint value, __global const char* text) {
//!     uint words[4] = {value};
//!     cu2cl_put_pointer_global(text, words + 2, cu2cl_text_limit_constant(format, words, 4, 2), output);
//!     return cu2cl_print_constant(format, words, 4, output);
//! }
//! ```

use rustc_hash::FxHashMap;

use super::{given_a_class, helper, promoted_float, text_pointer};
use crate::diagnostics::Problem;
use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Function, FunctionId, Global, GlobalId, Marks, Module,
    Origin, Scalar, Space, StmtKind, Storage, Type, Variable, build, snippet,
};
use crate::marks::Buffer;
use crate::rewrite::Context;
use crate::source::Span;

pub fn run(module: &mut Module, printfs: &[BuiltinId], context: &mut Context) {
    let mut printers = Printers::new(module);
    for id in module.callee_first(&module.roots) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        body.walk_expressions_mut(&mut |expr| {
            if let ExprKind::Builtin(builtin, arguments) = &mut expr.kind
                && printfs.contains(builtin)
            {
                match printers.call(module, std::mem::take(arguments)) {
                    Ok(call) => expr.kind = call,
                    Err(problem) => context.problems.push((id, problem)),
                }
            }
        });
        module.functions[id].body = body;
    }
}

struct Printers {
    output: GlobalId,
    by_parameters: FxHashMap<Vec<Type>, FunctionId>,
    bits_of_float: BuiltinId,
    bits_of_double: BuiltinId,
    text_limit: BuiltinId,
    put_wide: BuiltinId,
    put_pointer: BuiltinId,
    print: BuiltinId,
}

impl Printers {
    fn new(module: &mut Module) -> Self {
        let name = Buffer::Printf.name();
        let ty = Type::Array(Type::UINT.into(), 1);
        let output = module.globals.alloc(Global {
            variable: Variable { space: Space::Global, ..build::variable(name, ty) },
            storage: Storage::Device,
            initializer: None,
            image: None,
            is_unknown_to_host: true,
            origin: Origin {
                marks: Marks { buffer: Some(Buffer::Printf), ..Marks::default() },
                ..library_origin(name)
            },
        });
        let bits_of_float =
            module.add_builtin(Marks::helper(snippet!("cu2cl_bits_as_double")).pure());
        let bits_of_double = module.add_builtin(Marks::opencl("as_ulong").pure());
        let mut helper = |snippet| helper(module, Marks::helper(snippet));
        Self {
            output,
            by_parameters: FxHashMap::default(),
            bits_of_float,
            bits_of_double,
            text_limit: helper(snippet!("cu2cl_text_limit_$space")),
            put_wide: helper(snippet!("cu2cl_put_wide")),
            put_pointer: helper(snippet!("cu2cl_put_pointer_$space")),
            print: helper(snippet!("cu2cl_print_$space")),
        }
    }

    fn call(&mut self, module: &mut Module, arguments: Vec<Expr>) -> Result<ExprKind, Problem> {
        let arguments = arguments.into_iter().map(|argument| self.passed(argument));
        let arguments: Vec<Expr> = arguments.collect::<Result<_, _>>()?;
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        if !self.by_parameters.contains_key(&types) {
            let printer = module.functions.alloc(self.printer(module, &types));
            self.by_parameters.insert(types.clone(), printer);
        }
        Ok(ExprKind::Call(self.by_parameters[&types], arguments))
    }

    /// An argument as a `uint`, a `ulong` or a pointer to characters.
    fn passed(&self, argument: Expr) -> Result<Expr, Problem> {
        if let Some(float) = promoted_float(&argument) {
            return self.passed(float.clone());
        }
        let bits = |builtin, value| build::call_builtin(builtin, vec![value], Type::ULONG);
        Ok(match (&argument.ty, &argument.kind) {
            (Type::Pointer(pointer), _) => {
                let ty = text_pointer(pointer.space);
                argument.cast(ty)
            }
            (&Type::DOUBLE, ExprKind::Float(value, _)) => {
                Expr::integer(value.to_bits().into(), Type::ULONG)
            }
            (&Type::DOUBLE, _) => bits(self.bits_of_double, argument),
            (&Type::FLOAT, _) => bits(self.bits_of_float, argument),
            (Type::Scalar(Scalar::Long | Scalar::ULong), _) => argument.cast(Type::ULONG),
            (Type::Scalar(_), _) => argument.cast(Type::UINT),
            _ => return Err(given_a_class(&argument)),
        })
    }

    /// As in CUDA, each argument lies at the next place that suits its alignment.
    fn printer(&self, module: &Module, types: &[Type]) -> Function {
        let (name, result) = ("print".to_owned(), Type::INT);
        let mut function =
            Function { origin: library_origin(&name), name, result, ..Function::default() };
        let mut parameter = |name, ty: &Type| {
            let id = function.locals.alloc(build::variable(name, ty.clone()));
            function.parameters.push(id);
            Expr::local(id, ty.clone())
        };
        let format = parameter("format", &types[0]);
        let (mut values, mut length) = (Vec::new(), 0_u64);
        for ty in &types[1..] {
            let size = module.size_and_alignment(ty).0 / 4;
            let place = length.next_multiple_of(size);
            values.push((parameter("value", ty), place));
            length = place + size;
        }

        let array = Type::Array(Type::UINT.into(), length.max(1));
        let id = function.locals.alloc(build::variable("words", array.clone()));
        let words = || build::decay(Expr::local(id, array.clone()), Space::Private);
        let number = |number: u64| Expr::integer(number.into(), Type::INT);
        let output = || {
            let ty = module.globals[self.output].variable.ty.clone();
            build::decay(
                Expr::new(ExprKind::Global(self.output), ty, Span::default()),
                Space::Global,
            )
        };
        let mut statements = vec![build::declare(id, Some(build::zero(array.clone())))];
        for (value, place) in values {
            let address = words().binary(BinaryOp::Add, number(place));
            let put = match value.ty {
                Type::UINT => {
                    let word = ExprKind::Index(words().into(), number(place).into());
                    Expr::new(word, Type::UINT, Span::default()).assign(value)
                }
                Type::ULONG => build::call_builtin(self.put_wide, vec![address, value], Type::Void),
                _ => {
                    let asked = vec![format.clone(), words(), number(length), number(place)];
                    let limit = build::call_builtin(self.text_limit, asked, Type::INT);
                    build::call_builtin(
                        self.put_pointer,
                        vec![value, address, limit, output()],
                        Type::Void,
                    )
                }
            };
            statements.push(put.into_statement());
        }
        let count = build::call_builtin(
            self.print,
            vec![format, words(), number(length), output()],
            Type::INT,
        );
        statements.push(build::statement(StmtKind::Return(Some(count))));
        function.body = statements.into();
        function
    }
}

fn library_origin(name: &str) -> Origin {
    Origin { source_name: name.to_owned(), is_library: true, ..Origin::default() }
}
