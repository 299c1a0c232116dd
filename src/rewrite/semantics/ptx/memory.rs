//! Loads, stores, atomics, fences, and the few instructions of control.

use std::rc::Rc;

use super::registers::literal;
use super::{Form, Lowering, Refusal, Result};
use crate::ir::ptx::Operand;
use crate::ir::{
    BinaryOp, Expr, ExprKind, Function, FunctionId, Marks, Origin, Pointer, Scalar, Type, snippet,
};
use crate::marks::{Atomic, Extension, Intrinsic, Scope};

const SCOPES: [&str; 4] = ["cta", "cluster", "gpu", "sys"];

impl Lowering<'_> {
    pub(super) fn access(&mut self, form: &mut Form) -> Result<()> {
        let ty = form.take_type()?;
        let order =
            form.take_one_of(&["weak", "volatile", "relaxed", "acquire", "release", "acq_rel"]);
        let is_for_host = form.take_one_of(&SCOPES) == Some("sys");
        let space = form.take_one_of(&["global", "shared", "shared::cta", "const", "local"]);
        // These only advise the caches, but `.cg` and `.cv` are also used to see others' stores.
        let hint = form.take_one_of(&["nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"]);
        form.take_one_of(&["ca", "cg", "cs", "nc"]);
        form.modifiers.retain(|hint| !hint.starts_with("L1::") && !hint.starts_with("L2::"));
        let is_volatile =
            order.is_some_and(|order| order != "weak") || matches!(hint, Some("cg" | "cv"));

        let (address, values) = match (form.opcode, form.operands) {
            ("ld" | "ldu", [values, address]) | ("st", [address, values]) => (address, values),
            ("atom", [_, address, value, ..]) | ("red", [address, value]) => (address, value),
            _ => return Err(Refusal::instruction()),
        };
        let memory = Pointer { pointee: Type::Scalar(ty), is_volatile, ..Pointer::default() };
        let pointer = self.address(address, memory, matches!(space, None | Some("global")))?;
        if matches!(order, Some("release" | "acq_rel")) {
            self.fence(is_for_host);
        }
        match form.opcode {
            "atom" | "red" => self.atomic(form, pointer, ty)?,
            _ => self.load_or_store(form, pointer, values, ty)?,
        }
        if matches!(order, Some("acquire" | "acq_rel")) {
            self.fence(is_for_host);
        }
        Ok(())
    }

    /// A pointer operand stays a pointer, so that its address space can be inferred.
    fn address(&mut self, address: &Operand, memory: Pointer, is_generic: bool) -> Result<Expr> {
        let Operand::Address(base, offset) = address else { return Err(Refusal::instruction()) };
        let mut base = self.register(base)?;
        if base.ty.as_pointer().is_none()
            && !(is_generic && self.module.size_and_alignment(&base.ty).0 == 8)
        {
            return Err(Refusal::new("an address that is an offset into one kind of memory"));
        }
        let is_const = base.ty.as_pointer().is_some_and(|pointer| pointer.is_const);
        let may_alias =
            base.ty.as_pointer().is_none_or(|pointer| pointer.pointee != memory.pointee);
        if let Some(offset) = offset {
            let bytes =
                Pointer { pointee: Type::Scalar(Scalar::Char), is_const, ..Pointer::default() };
            let offset = self.read(offset, Scalar::Int)?;
            base = base.cast(Type::Pointer(Rc::new(bytes))).binary(BinaryOp::Add, offset);
        }
        Ok(base.cast(Type::Pointer(Rc::new(Pointer { may_alias, ..memory }))))
    }

    fn load_or_store(
        &mut self,
        form: &mut Form,
        mut pointer: Expr,
        values: &Operand,
        ty: Scalar,
    ) -> Result<()> {
        let values = match (form.take_one_of(&["v2", "v4", "v8"]), values) {
            (Some(_), Operand::List(values)) => {
                pointer = self.temporary("address", pointer.ty.clone(), Some(pointer));
                &values[..]
            }
            _ => std::slice::from_ref(values),
        };
        for (value, index) in values.iter().zip(0..) {
            let element =
                ExprKind::Index(pointer.clone().into(), literal(index, Scalar::Int).into());
            let element = self.expr(element, Type::Scalar(ty));
            if form.opcode == "st" {
                let value = self.read(value, ty)?;
                self.emit(element.assign(value));
            } else {
                self.write(value, element)?;
            }
        }
        Ok(())
    }

    fn atomic(&mut self, form: &mut Form, pointer: Expr, ty: Scalar) -> Result<()> {
        let (destination, sources) = match form.operands {
            [destination, _, sources @ ..] if form.opcode == "atom" => (Some(destination), sources),
            operands => (None, &operands[1..]),
        };
        let (operation, name) = match form.modifiers.pop() {
            Some("exch") => (Atomic::Exchange, "xchg"),
            Some("cas") => (Atomic::CompareAndSwap, "cmpxchg"),
            Some(name @ "add") => (Atomic::Add, name),
            Some(name @ "inc") => (Atomic::Increment, name),
            Some(name @ "dec") => (Atomic::Decrement, name),
            Some(name @ "min") => (Atomic::Min, name),
            Some(name @ "max") => (Atomic::Max, name),
            Some(name @ "and") => (Atomic::And, name),
            Some(name @ "or") => (Atomic::Or, name),
            Some(name @ "xor") => (Atomic::Xor, name),
            _ => return Err(Refusal::instruction()),
        };
        let wide = |extension| Marks {
            extension: Some(extension),
            ..Marks::opencl(&format!("atom_{name}"))
        };
        let marks = match (operation, ty) {
            _ if sources.len() != 1 + usize::from(operation == Atomic::CompareAndSwap) => {
                return Err(Refusal::instruction());
            }
            (Atomic::Add, Scalar::Float) => {
                Marks::helper(snippet!("cu2cl_atomic_add_float_$space"))
            }
            (Atomic::Increment, Scalar::UInt) => {
                Marks::helper(snippet!("cu2cl_atomic_wrapping_inc_$space"))
            }
            (Atomic::Decrement, Scalar::UInt) => {
                Marks::helper(snippet!("cu2cl_atomic_wrapping_dec_$space"))
            }
            (Atomic::Increment | Atomic::Decrement, _) => return Err(Refusal::instruction()),
            _ if ty.is_float() || ty.size() < 4 => return Err(Refusal::instruction()),
            _ if ty.size() == 4 => Marks::opencl(&format!("atomic_{name}")),
            (Atomic::Add | Atomic::Exchange | Atomic::CompareAndSwap, _) => {
                wide(Extension::Int64BaseAtomics)
            }
            _ => wide(Extension::Int64ExtendedAtomics),
        };
        let mut operands = vec![pointer];
        for source in sources {
            operands.push(self.read(source, ty)?);
        }
        let old =
            self.builtin(marks.doing(Intrinsic::Atomic(operation)), operands, Type::Scalar(ty));
        match destination.filter(|&destination| *destination != Operand::Name("_".to_owned())) {
            Some(destination) => self.write(destination, old)?,
            None => self.emit(old),
        }
        Ok(())
    }

    fn fence(&mut self, is_for_host: bool) {
        let (snippet, scope) = match is_for_host {
            true => (snippet!("cu2cl_system_fence"), Scope::System),
            false => (snippet!("cu2cl_device_fence"), Scope::Device),
        };
        let marks = Marks::helper(snippet).doing(Intrinsic::Fence(scope));
        let fence = self.builtin(marks, Vec::new(), Type::Void);
        self.emit(fence);
    }

    pub(super) fn control(&mut self, form: &mut Form) -> Result<()> {
        match (form.opcode, form.operands) {
            ("membar" | "fence", []) => {
                let is_for_host = form.take("sys");
                form.modifiers.retain(|word| {
                    !SCOPES.contains(word) && !["gl", "sc", "acq_rel"].contains(word)
                });
                self.fence(is_for_host);
            }

            ("trap", []) => {
                let trap = self.trap();
                self.emit(self.expr(ExprKind::Call(trap, Vec::new()), Type::Void));
            }
            // Neither changes a result.
            ("prefetch" | "prefetchu" | "nanosleep", [_]) => form.modifiers.clear(),
            _ => return Err(Refusal::instruction()),
        }
        Ok(())
    }

    /// A function that does what the library's `__trap` does, once `failures` has defined it.
    fn trap(&mut self) -> FunctionId {
        if let Some(trap) = self.shared.trap {
            return trap;
        }
        let marks = Marks { reports_trap: true, stops_thread: true, ..Marks::default() };
        let trap = self.module.functions.alloc(Function {
            name: "trap".to_owned(),
            origin: Origin {
                source_name: "trap".into(),
                is_library: true,
                marks,
                ..<_>::default()
            },
            ..Function::default()
        });
        *self.shared.trap.insert(trap)
    }
}
