//! OpenCL C has no pointers to functions. Ours are numbers, and a call through one is a `switch`
//! over the functions of its type whose address is taken.
//!
//! The number comes from the function's name, so that a pointer kept in device memory means the
//! same to translations of one file that chose different kernels. In a whole program it also comes
//! from the file, as another file's function of that name is another function. A call through any
//! other number fails the launch.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, StmtKind, build};
use crate::lower::expressions::calls;
use crate::lower::spelling::constants::Named;
use crate::lower::spelling::names;
use crate::lower::{Frame, Lowerer};
use crate::sema::checked::program::{FunctionId, FunctionKind};
use crate::sema::checked::types::Type;

#[derive(Default)]
pub struct FunctionPointers {
    numbers: FxHashMap<FunctionId, u32>,
    taken: FxHashSet<u32>,
    /// By type, in order of first use.
    targets: FxHashMap<Type, Vec<FunctionId>>,
    dispatchers: Vec<(Type, ir::FunctionId)>,
    failure: Option<ir::FunctionId>,
}

impl Lowerer<'_> {
    pub fn number_of(&mut self, id: FunctionId) -> u32 {
        if let Some(&number) = self.functions.pointers.numbers.get(&id) {
            return number;
        }
        let function = &self.program.functions[id];
        let name =
            function.naming.source.clone() + &names::of_type(self.program, function.ty, true);
        // FNV-1a, cut to a positive `int`.
        let hash = name.bytes().fold(0x811c_9dc5 ^ self.program.identity, |hash: u32, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        let pointers = &mut self.functions.pointers;
        let mut number = hash >> 2 | 1;
        while !pointers.taken.insert(number) {
            number += 1;
        }
        pointers.numbers.insert(id, number);
        if function.kind != FunctionKind::Kernel {
            pointers.targets.entry(function.ty).or_default().push(id);
        }
        number
    }

    pub fn function_number(&mut self, id: FunctionId) -> ir::Expr {
        let constant = self.constant(Named::Function(id), |this| {
            let function = &this.program.functions[id];
            ir::Constant {
                name: function.naming.name.clone(),
                kind: ir::ConstantKind::Enumerator { group: u32::MAX },
                value: build::hexadecimal(this.number_of(id).into(), ir::Type::INT),
                origin: ir::Origin {
                    comments: ir::Comments::default(),
                    ..this.origin(&function.naming.source, function.at, &ir::Marks::default())
                },
            }
        });
        constant.cast(ir::Type::ULONG)
    }

    /// Calls the function of this type whose number is the first argument.
    pub fn dispatch(&mut self, ty: Type, arguments: Vec<ir::Expr>) -> ir::Expr {
        let (mut parameters, result) = self.plain_signature(ty);
        parameters.insert(0, ir::Type::ULONG);
        let dispatchers = &mut self.functions.pointers.dispatchers;
        let known = dispatchers.iter().find(|(other, _)| other.is(ty)).map(|&(_, id)| id);
        let dispatcher = known.unwrap_or_else(|| {
            let source_name = "a call through a function pointer".to_owned();
            let id = self.module.functions.alloc(ir::Function {
                name: "call_pointer".to_owned(),
                origin: ir::Origin {
                    source_name,
                    span: self.frame.span,
                    position: u32::MAX,
                    ..Default::default()
                },
                result: result.clone(),
                ..ir::Function::default()
            });
            dispatchers.push((ty.unqualified(), id));
            id
        });
        let call = ir::ExprKind::Call(dispatcher, calls::passed(arguments, parameters));
        ir::Expr::new(call, result, self.frame.span)
    }

    /// Lowering a target may take more addresses, so this goes on until none is new.
    pub fn define_dispatchers(&mut self) {
        let mut defined = (0, 0);
        loop {
            let pointers = &self.functions.pointers;
            let known = (pointers.numbers.len(), pointers.dispatchers.len());
            if std::mem::replace(&mut defined, known) == known {
                return;
            }
            for (ty, id) in pointers.dispatchers.clone() {
                let frame =
                    Frame { span: self.module.functions[id].origin.span, ..Frame::default() };
                let (parameters, frame) = self.in_frame(frame, |this| this.dispatcher(ty));
                let function = &mut self.module.functions[id];
                (function.parameters, function.locals) = (parameters, frame.locals);
                function.body = frame.statements.into();
            }
            self.define_functions();
        }
    }

    /// Emits a dispatcher's body, and gives its parameters.
    fn dispatcher(&mut self, ty: Type) -> Vec<ir::LocalId> {
        let (types, result) = self.plain_signature(ty);
        let mut parameters = vec![self.variable("function", ir::Type::ULONG)];
        for (ty, index) in types.into_iter().zip(1..) {
            parameters.push(self.variable(&format!("argument{index}"), ty));
        }
        let mut targets = self.functions.pointers.targets.get(&ty).cloned().unwrap_or_default();
        // A variable that no kernel reads may name a function that was never checked.
        targets.retain(|&id| {
            self.program.functions[id].body.is_some()
                || self.program.functions[id].marks.is_builtin()
        });
        let (cases, ()) = self.capture(|this| {
            for target in targets {
                let label = (this.function_number(target), this.number_of(target).into());
                this.emit(StmtKind::Case(Some(label)));
                let arguments = parameters[1..].iter().map(|&id| this.local(id)).collect();
                let call = this.invoke(target, false, arguments, false);
                if result == ir::Type::Void {
                    this.discard(call);
                    this.emit(StmtKind::Break);
                } else {
                    this.emit(StmtKind::Return(Some(call)));
                }
            }
            this.emit(StmtKind::Case(None));
            let failure = this.no_such_function();
            this.emit(StmtKind::Expr(failure));
        });
        self.emit(StmtKind::Switch { value: self.local(parameters[0]), body: cases.into() });
        if result != ir::Type::Void {
            self.emit(StmtKind::Return(Some(build::zero(result))));
        }
        parameters
    }

    /// A call that fails the launch. The thread goes on, so that no other call pays for a test.
    fn no_such_function(&mut self) -> ir::Expr {
        let function = *self.functions.pointers.failure.get_or_insert_with(|| {
            let name = "no_such_function".to_owned();
            let marks = ir::Marks { reports_trap: true, ..<_>::default() };
            let origin =
                ir::Origin { source_name: name.clone(), is_library: true, marks, ..<_>::default() };
            self.module.functions.alloc(ir::Function { name, origin, ..<_>::default() })
        });
        ir::Expr::new(ir::ExprKind::Call(function, Vec::new()), ir::Type::Void, self.frame.span)
    }
}
