//! Lets a whole program run on plain buffers, whose addresses OpenCL does not promise to keep.
//!
//! ```text
//! // Before                           // After
//! kernel void k(__global int** p) {   kernel void k(ulong p_argument, …the arenas…) {
//!                                         __global int** p = p_argument;
//!     int* row = p[1];                    int* row = *locate(&arenas, p + 1);
//!     *row = 0;                           *locate(&arenas, row) = 0;
//! ```
//!
//! Every pointer to global memory holds the address that the host knows, so pointers may be stored,
//! compared and made of integers. `support/arenas.cl` has the rest.

use std::mem;

use rustc_hash::FxHashSet;

use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Function, FunctionId, LocalId, Marks, Module, Origin,
    Scalar, Space, Struct, Type, build, snippet,
};
use crate::rewrite::Context;

/// As in `support/arenas.cl` and the runtime's `memory/arenas.cpp`.
const ARENAS: usize = 8;
/// What the pass adds to a kernel's parameters: the range, the extents and the arenas.
pub const PARAMETER_BYTES: u64 = 8 * (3 + ARENAS as u64);

pub fn run(module: &mut Module, context: &mut Context) {
    if !context.settings.uses_arenas {
        return;
    }
    let name = snippet!("cu2cl_arenas").name;
    let origin = Origin { is_library: true, marks: Marks::opencl(name), ..Origin::default() };
    let record = Struct { name: name.into(), size: 8, alignment: 8, origin, ..Struct::default() };
    let mut arenas = Arenas {
        ty: Type::Struct(module.structs.alloc(record)),
        locate: module.add_builtin(Marks::helper(snippet!("cu2cl_locate")).pure()),
        address_of: module.add_builtin(Marks::helper(snippet!("cu2cl_address_of")).pure()),
        users: FxHashSet::default(),
    };
    for id in module.callee_first(&module.roots) {
        let mut function = mem::take(&mut module.functions[id]);
        if function.kernel.is_some() {
            arenas.kernel(module, &mut function);
        } else if arenas.function(module, &mut function) {
            arenas.users.insert(id);
        }
        module.functions[id] = function;
    }
}

struct Arenas {
    ty: Type,
    locate: BuiltinId,
    address_of: BuiltinId,
    /// The functions that take the arenas.
    users: FxHashSet<FunctionId>,
}

impl Arenas {
    fn pointer(&self) -> Type {
        Type::pointer_to(self.ty.clone(), Space::Private)
    }

    /// Tells whether it now takes the arenas.
    fn function(&self, module: &Module, function: &mut Function) -> bool {
        let parameter = function.locals.alloc(build::variable("arenas", self.pointer()));
        let is_user = self.body(module, function, build::local(function, parameter));
        function.parameters.extend(is_user.then_some(parameter));
        is_user
    }

    fn kernel(&self, module: &mut Module, kernel: &mut Function) {
        let variable = kernel.locals.alloc(build::variable("arenas", self.ty.clone()));
        let address = build::address_of(build::local(kernel, variable), self.pointer());
        self.body(module, kernel, address);

        let mut prologue = Vec::new();
        for (index, id) in kernel.parameters.clone().into_iter().enumerate() {
            let ty = kernel.locals[id].ty.clone();
            if is_global(&ty) {
                let address = build::replace_parameter(kernel, index, Type::ULONG);
                prologue.push(build::declare(id, Some(build::explicit_cast(address, ty))));
            }
        }
        let parameters = add_parameters(kernel);
        let values = parameters.iter().map(|&id| build::local(kernel, id)).collect();
        let buffers: Vec<_> = (3..3 + ARENAS).map(|index| format!("${index}")).collect();
        let template = format!("(cu2cl_arenas){{$0, $1, $2, {{{}}}}}", buffers.join(", "));
        let whole = module.add_builtin(Marks::opencl(&template).needing(snippet!("cu2cl_arenas")));
        let value = build::call_builtin(whole, values, self.ty.clone());
        prologue.push(build::declare(variable, Some(value)));
        kernel.body.statements.splice(0..0, prologue);
    }

    /// Tells whether anything needs `arenas`.
    fn body(&self, module: &Module, function: &mut Function, arenas: Expr) -> bool {
        let mut accesses = Accesses { module, pass: self, arenas, has_any: false };
        function.body.walk_statements_mut(&mut |statement| {
            statement.each_expression_mut(&mut |expr| accesses.value(expr));
        });
        accesses.has_any
    }
}

/// In the order of the fields of `cu2cl_arenas`.
fn add_parameters(kernel: &mut Function) -> Vec<LocalId> {
    let buffer_of = |scalar| Type::pointer_to(Type::Scalar(scalar), Space::Global);
    let first = [
        build::variable("arenas_start", Type::ULONG),
        build::variable("arenas_bytes", Type::ULONG),
        build::variable("extents", buffer_of(Scalar::UShort)),
    ];
    let buffers = (0..ARENAS)
        .map(|index| build::variable(format!("arena_{index}"), buffer_of(Scalar::UChar)));
    let added: Vec<_> =
        first.into_iter().chain(buffers).map(|it| kernel.locals.alloc(it)).collect();
    kernel.parameters.extend(&added);
    added
}

fn is_global(ty: &Type) -> bool {
    ty.as_pointer().is_some_and(|pointer| pointer.space == Space::Global)
}

/// The bytes of a place that are read or written.
#[derive(Clone, Copy)]
struct Part {
    offset: u64,
    size: u64,
}

/// Of an access whose size is not known.
const FIRST_BYTE: Part = Part { offset: 0, size: 1 };

struct Accesses<'a> {
    module: &'a Module,
    pass: &'a Arenas,
    arenas: Expr,
    has_any: bool,
}

impl Accesses<'_> {
    fn value(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                return self.place(place, None);
            }
            ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Dereference(_) => {
                let size = self.module.size_and_alignment(&expr.ty).0.max(1);
                return self.place(expr, Some(Part { offset: 0, size }));
            }
            _ => expr.each_operand_mut(&mut |operand| self.value(operand)),
        }
        match &mut expr.kind {
            ExprKind::Call(callee, arguments) if self.pass.users.contains(callee) => {
                arguments.push(self.arenas());
            }
            // Its OpenCL C knows nothing of arenas.
            ExprKind::Builtin(_, arguments) => {
                for pointer in arguments.iter_mut().filter(|it| is_global(&it.ty)) {
                    *pointer = self.locate(pointer.take(), FIRST_BYTE);
                }
                if is_global(&expr.ty) {
                    *expr = self.convert(self.pass.address_of, expr.take(), &[], Type::ULONG);
                }
            }
            _ => {}
        }
    }

    /// With no part, only its address is taken.
    fn place(&mut self, place: &mut Expr, part: Option<Part>) {
        match &mut place.kind {
            ExprKind::Member(whole, field) => {
                let record = whole.ty.as_struct().expect("only structs have members");
                let start = self.module.structs[record].fields[*field].offset;
                return self.place(whole, part.map(|it| Part { offset: start + it.offset, ..it }));
            }
            ExprKind::Index(..) | ExprKind::Dereference(_) => {
                place.each_operand_mut(&mut |operand| self.value(operand));
            }
            _ => return self.value(place),
        }
        let Some(part) = part else { return };
        let pointer = match &mut place.kind {
            ExprKind::Dereference(pointer) if is_global(&pointer.ty) => pointer.take(),
            ExprKind::Index(pointer, index) if is_global(&pointer.ty) => {
                pointer.take().binary(BinaryOp::Add, index.take())
            }
            _ => return,
        };
        place.kind = ExprKind::Dereference(self.locate(pointer, part).into());
    }

    fn locate(&mut self, pointer: Expr, Part { offset, size }: Part) -> Expr {
        let bytes = Type::pointer_to(Type::Scalar(Scalar::UChar), Space::Global);
        self.convert(self.pass.locate, pointer, &[offset, size], bytes)
    }

    /// What a snippet makes of a pointer's value, as a pointer of the same type.
    fn convert(&mut self, by: BuiltinId, pointer: Expr, numbers: &[u64], result: Type) -> Expr {
        let ty = pointer.ty.clone();
        let arguments = [self.arenas(), build::explicit_cast(pointer, Type::ULONG)];
        let arguments = arguments.into_iter().chain(numbers.iter().map(|&it| build::int(it)));
        let call = build::call_builtin(by, arguments.collect(), result);
        build::explicit_cast(call, ty)
    }

    fn arenas(&mut self) -> Expr {
        self.has_any = true;
        self.arenas.clone()
    }
}
