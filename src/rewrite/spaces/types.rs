//! The type that a type becomes under a shape. A struct with pointers is copied for each
//! combination of their spaces.

use std::rc::Rc;

use super::shape::{Facts, Shape};
use super::specialise::Specialiser;
use crate::ir::{Pointer, Space, StructId, Type, Variable};

/// How far into a type a copy's name looks for what sets it apart.
const DEEPEST_WORD: u8 = 3;

/// What decides which copy of a struct a shape asks for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Layout {
    Fields(Vec<Type>),
    /// The space of all its pointers, and whether they alias.
    Uniform(Option<Space>, bool),
}

impl Specialiser<'_> {
    pub(super) fn retype(&mut self, ty: &Type, shape: Shape) -> Type {
        match ty {
            _ if shape == Shape::EMPTY => ty.clone(),
            Type::Void | Type::Scalar(_) => ty.clone(),
            Type::Array(element, length) => {
                Type::Array(Rc::new(self.retype(element, shape)), *length)
            }
            Type::Pointer(pointer) => {
                let facts = self.solver.shapes.facts(shape);
                let Some(space) = facts.space() else { return Type::ULONG };
                let pointee = self.retype(&pointer.pointee, self.solver.shapes.target(shape));
                plain_pointer(pointer, pointee, space, facts)
            }
            Type::Struct(id) => Type::Struct(self.struct_copy(*id, shape)),
        }
    }

    pub(super) fn retype_variable(&mut self, variable: &mut Variable, shape: Shape) {
        let ty = self.retype(&variable.ty, shape);
        if indirections(&ty) < indirections(&variable.ty) {
            variable.alias = Some(self.tagged_alias());
            variable.is_restrict = false;
            variable.bounds.truncate(array_depth(&ty));
        }
        variable.ty = ty;
    }

    /// A word for each pointer in a type, from which a copy's name is made.
    pub(super) fn words(&self, ty: &Type, shape: Shape) -> Vec<&'static str> {
        let mut words = Vec::new();
        self.add_words(ty, shape, 0, &mut words);
        words
    }

    fn add_words(&self, ty: &Type, shape: Shape, depth: u8, words: &mut Vec<&'static str>) {
        let shapes = &self.solver.shapes;
        match ty.without_arrays() {
            Type::Pointer(pointer) => {
                words.push(word(shapes.facts(shape)));
                if depth < DEEPEST_WORD {
                    self.add_words(&pointer.pointee, shapes.target(shape), depth + 1, words);
                }
            }
            Type::Struct(id) if depth < DEEPEST_WORD => {
                for (index, field) in self.source.structs[*id].fields.iter().enumerate() {
                    self.add_words(
                        &field.variable.ty,
                        shapes.field(shape, index),
                        depth + 1,
                        words,
                    );
                }
            }
            _ => {}
        }
    }

    fn struct_copy(&mut self, id: StructId, shape: Shape) -> StructId {
        let skeleton = self.solver.shapes.skeleton(&self.source.structs, &Type::Struct(id));
        if skeleton == Shape::EMPTY {
            return id;
        }
        if let Some(&copy) = self.struct_of_shape.get(&(id, shape)) {
            return copy;
        }
        let mut copy = self.source.structs[id].clone();
        let layout = if self.solver.shapes.is_uniform(skeleton) {
            let facts = self.solver.shapes.facts(shape);
            Layout::Uniform(facts.space(), facts.intersects(Facts::ALIASES) && !facts.is_tagged())
        } else {
            let mut types = Vec::new();
            for (index, field) in copy.fields.iter().enumerate() {
                types.push(self.retype(&field.variable.ty, self.solver.shapes.field(shape, index)));
            }
            Layout::Fields(types)
        };
        let key = (id, layout);
        if let Some(&known) = self.struct_of_layout.get(&key) {
            self.struct_of_shape.insert((id, shape), known);
            return known;
        }
        // The copy has its place before its fields have their types, as they may point to it.
        let new = self.output.structs.alloc(copy.clone());
        self.struct_of_layout.insert(key, new);
        self.struct_of_shape.insert((id, shape), new);
        for (index, field) in copy.fields.iter_mut().enumerate() {
            self.retype_variable(&mut field.variable, self.solver.shapes.field(shape, index));
        }
        self.output.structs[new] = copy;
        let words = self.words(&Type::Struct(id), shape);
        self.struct_copies.entry(id).or_default().push((new, words));
        new
    }
}

/// A pointer like `original`, in a known space.
pub fn plain_pointer(original: &Pointer, pointee: Type, space: Space, facts: Facts) -> Type {
    Type::Pointer(Rc::new(Pointer {
        may_alias: facts.intersects(Facts::ALIASES) && super::is_aliasable(&pointee),
        pointee,
        space,
        is_const: original.is_const && space != Space::Constant,
        is_volatile: original.is_volatile,
    }))
}

pub fn space_word(space: Space) -> &'static str {
    ["private", "global", "local", "constant"][space as usize]
}

fn word(facts: Facts) -> &'static str {
    let aliased = ["aliased_private", "aliased_global", "aliased_local", "aliased_constant"];
    match facts.space() {
        Some(space) if facts.intersects(Facts::ALIASES) => aliased[space as usize],
        Some(space) => space_word(space),
        None => "any",
    }
}

fn indirections(ty: &Type) -> usize {
    ty.without_arrays().as_pointer().map_or(0, |pointer| 1 + indirections(&pointer.pointee))
}

fn array_depth(ty: &Type) -> usize {
    if let Type::Array(element, _) = ty { 1 + array_depth(element) } else { 0 }
}
