//! Variables that are not automatic, and the built-in indices.

use crate::ir::{self, WorkItem, build};
use crate::lower::Lowerer;
use crate::lower::spelling::names;
use crate::sema::checked::program::{Global, GlobalId, Storage};

pub fn global_name(global: &Global) -> String {
    if global.owner.is_some() { global.naming.name.clone() } else { names::whole(&global.naming) }
}

impl Lowerer<'_> {
    pub fn global(&mut self, id: GlobalId) -> ir::GlobalId {
        if let Some(&known) = self.objects.globals.get(&id) {
            return known;
        }
        let global = &self.program.globals[id];
        let storage = match global.storage {
            Storage::Device => ir::Storage::Device,
            Storage::Managed => ir::Storage::Managed,
            Storage::Constant => ir::Storage::Constant,
            Storage::Shared => ir::Storage::Shared,
            Storage::ExternShared => ir::Storage::ExternShared,
            Storage::Literal => ir::Storage::Frozen,
        };
        let mut variable =
            self.declared(&global_name(global), global.ty, &global.spelling, global.at);
        variable.is_const = global.ty.is_const;
        let mut origin = self.origin(&global.naming.source, global.at, &global.marks);
        if global.owner.is_some() && global.storage != Storage::Literal {
            // The statement that declares it has them.
            origin.comments = ir::Comments::default();
        }
        let lowered = ir::Global {
            variable,
            storage,
            initializer: None,
            image: None,
            is_unknown_to_host: false,
            origin,
        };
        let lowered = self.module.globals.alloc(lowered);
        self.objects.globals.insert(id, lowered);
        self.spelling.fix(global.at);
        if let Some(value) = &global.value {
            let written = global.initializer.as_ref().and_then(|written| self.as_written(written));
            let initializer =
                written.unwrap_or_else(|| self.at_file_scope(|this| this.bound(value)));
            let image = self.image(global.ty, value);
            let lowered = &mut self.module.globals[lowered];
            (lowered.initializer, lowered.image) =
                (Some(initializer.cast(lowered.variable.ty.clone())), image);
        }
        lowered
    }

    pub fn global_place(&mut self, id: GlobalId) -> ir::Expr {
        if let Some(value) = self.whole_index(id) {
            let copy = self.variable("index", value.ty.clone());
            self.emit_hoisted(ir::StmtKind::Declare(vec![(copy, Some(value))]));
            return self.local(copy);
        }
        let global = &self.program.globals[id];
        let is_reference = self.is_reference(global.ty);
        if let Some(object) = global.value.as_ref().filter(|_| is_reference) {
            return self.place(object);
        }
        let lowered = self.global(id);
        let ty = self.module.globals[lowered].variable.ty.clone();
        let place = ir::Expr::new(ir::ExprKind::Global(lowered), ty, self.frame.span);
        if is_reference { build::folded_dereference(place) } else { place }
    }

    pub fn built_in_index(&self, id: GlobalId) -> Option<WorkItem> {
        self.program.globals[id].marks.index
    }

    /// All three components, if the variable is a built-in index.
    pub fn whole_index(&mut self, id: GlobalId) -> Option<ir::Expr> {
        let (index, span) = (self.built_in_index(id)?, self.frame.span);
        let components = (0..3)
            .map(|axis| ir::Expr::new(ir::ExprKind::WorkItem(index, axis), ir::Type::UINT, span));
        let ty = self.ty(self.program.globals[id].ty);
        Some(ir::Expr::new(ir::ExprKind::Composite(components.collect()), ty, span))
    }
}
