//! Classes as structs with the same bytes.
//!
//! A base is a member, with two exceptions. An empty base has no bytes of its own. And a base whose
//! tail padding some derived class fills is *overlaid*: its members are listed among the derived
//! class's, and it is copied member by member so as to spare its neighbours.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir;
use crate::lower::Lowerer;
use crate::lower::expressions::bit_fields::{self, Piece};
use crate::sema::checked::program::{CheckedProgram, Class, ClassId};

pub struct Layouts {
    overlaid: FxHashSet<ClassId>,
    structs: FxHashMap<ClassId, ir::StructId>,
    /// The classes that have a struct, in order of first use.
    used: Vec<ClassId>,
    shapes: FxHashMap<ClassId, Rc<RecordLayout>>,
}

/// Where the parts of a class are among its struct's members.
#[derive(Default)]
pub struct RecordLayout {
    pub bases: Vec<BaseSlot>,
    pub fields: Vec<FieldSlot>,
    pub members: Vec<ir::Type>,
}

pub enum BaseSlot {
    Empty,
    Member(usize),
    Flattened(Range<usize>),
}

pub enum FieldSlot {
    Member(usize),
    Bits(Vec<Piece>),
}

impl Layouts {
    pub(super) fn new(program: &CheckedProgram) -> Self {
        let mut overlaid = FxHashSet::default();
        for (_, class) in program.classes.iter().filter(|(_, class)| !class.bases.is_empty()) {
            let filled =
                class.bases.iter().filter(|base| program.classes[base.class].data_size > 0);
            let starts = filled.clone().map(|base| base.offset);
            let starts = starts.chain(class.fields.first().map(|field| field.offset));
            for (base, next) in filled.zip(starts.skip(1)) {
                if next < base.offset + program.classes[base.class].size {
                    overlay(program, base.class, &mut overlaid);
                }
            }
        }
        Self {
            overlaid,
            structs: FxHashMap::default(),
            used: Vec::new(),
            shapes: FxHashMap::default(),
        }
    }

    pub(super) fn structs(&self) -> impl Iterator<Item = (ClassId, ir::StructId)> {
        self.used.iter().map(|&class| (class, self.structs[&class]))
    }

    pub(super) fn is_overlaid(&self, class: ClassId) -> bool {
        self.overlaid.contains(&class)
    }
}

/// A class's tail padding may be that of its last base too.
fn overlay(program: &CheckedProgram, id: ClassId, overlaid: &mut FxHashSet<ClassId>) {
    let class = &program.classes[id];
    if overlaid.insert(id) {
        for base in &class.bases {
            if base.offset + program.classes[base.class].size > class.data_size {
                overlay(program, base.class, overlaid);
            }
        }
    }
}

impl<'p> Lowerer<'p> {
    /// The struct for a class. Its members come later, as they may point back to it.
    pub fn struct_of(&mut self, id: ClassId) -> ir::StructId {
        if let Some(&known) = self.objects.layouts.structs.get(&id) {
            return known;
        }
        let class = &self.program.classes[id];
        let lowered = ir::Struct {
            name: self.class_name(id),
            host_name: self.class_name(id),
            is_union: class.is_union,
            is_anonymous: false,
            fields: Vec::new(),
            size: class.size.max(class.fields.is_empty().into()),
            alignment: class.alignment.max(1),
            origin: self.origin(&class.naming.source, class.at, &class.marks),
        };
        let lowered = self.module.structs.alloc(lowered);
        self.objects.layouts.structs.insert(id, lowered);
        self.objects.layouts.used.push(id);
        lowered
    }

    pub fn define_structs(&mut self) {
        let mut next = 0;
        while let Some(&class) = self.objects.layouts.used.get(next) {
            self.shape(class);
            next += 1;
        }
    }

    pub fn shape(&mut self, id: ClassId) -> Rc<RecordLayout> {
        if let Some(shape) = self.objects.layouts.shapes.get(&id) {
            return shape.clone();
        }
        let class = &self.program.classes[id];
        let mut members = Vec::new();
        let bases = self.add_bases(class, &mut members);
        let fields = self.add_fields(id, &mut members);
        let types = members.iter().map(|member| member.variable.ty.clone()).collect();
        let shape = Rc::new(RecordLayout { bases, fields, members: types });
        let lowered = self.struct_of(id);
        self.module.structs[lowered].fields = members;
        self.objects.layouts.shapes.insert(id, shape.clone());
        self.spelling.cover(class.at);
        shape
    }

    fn add_bases(&mut self, class: &'p Class, members: &mut Vec<ir::Field>) -> Vec<BaseSlot> {
        let mut slots = Vec::new();
        for base in &class.bases {
            let (inherited, first) = (&self.program.classes[base.class], members.len());
            if inherited.data_size == 0 {
                slots.push(BaseSlot::Empty);
                continue;
            }
            let lowered = self.struct_of(base.class);
            if self.objects.layouts.is_overlaid(base.class) {
                self.shape(base.class);
                let own = self.module.structs[lowered].fields.iter().cloned();
                members
                    .extend(own.map(|own| ir::Field { offset: base.offset + own.offset, ..own }));
                slots.push(BaseSlot::Flattened(first..members.len()));
            } else {
                let name = match class.bases.len() {
                    1 => "base".to_owned(),
                    _ => format!("base_{}", inherited.naming.name),
                };
                members.push(member(name, ir::Type::Struct(lowered), base.offset));
                slots.push(BaseSlot::Member(first));
            }
        }
        slots
    }

    fn add_fields(&mut self, id: ClassId, members: &mut Vec<ir::Field>) -> Vec<FieldSlot> {
        let class = &self.program.classes[id];
        let end = if self.objects.layouts.is_overlaid(id) { class.data_size } else { class.size };
        let mut slots = Vec::new();
        while let Some(field) = class.fields.get(slots.len()) {
            let rest = &class.fields[slots.len()..];
            if field.bits.is_none() {
                slots.push(FieldSlot::Member(members.len()));
                let name = match field.name.as_str() {
                    "" => "anonymous",
                    "this" | "*this" => "self",
                    name => name,
                };
                let variable = self.declared(name, field.ty, &field.spelling, field.at);
                if let Some(inner) = variable.ty.as_struct().filter(|_| field.name.is_empty()) {
                    self.module.structs[inner].is_anonymous = !class.is_closure;
                }
                // A closure's fields stand where their variables are used.
                let is_written = !class.is_closure;
                let comments =
                    if is_written { self.field_comments(field.at) } else { Default::default() };
                members.push(ir::Field { variable, offset: field.offset, comments });
                continue;
            }
            let count = rest.iter().take_while(|field| field.bits.is_some()).count();
            let count = if class.is_union { 1 } else { count };
            let limit = rest.get(count).filter(|_| !class.is_union).map_or(end, |next| next.offset);
            let run = bit_fields::store_run(self.program, class, &rest[..count], limit, members);
            slots.extend(run.into_iter().map(FieldSlot::Bits));
        }
        slots
    }
}

pub fn member(name: String, ty: ir::Type, offset: u64) -> ir::Field {
    let variable = ir::Variable { name, ty, ..ir::Variable::default() };
    ir::Field { variable, offset, comments: ir::Comments::default() }
}
