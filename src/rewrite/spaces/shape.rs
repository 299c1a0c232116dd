//! What is known of the pointers in a value: a lattice of interned trees.
//!
//! A shape mirrors a type, with [`Facts`] at each pointer, and arrays are transparent. Memory that
//! no single tree describes (a recursive struct, a union, one seen through unrelated types) is
//! *uniform*: all its pointers, at any depth, share one set of facts.

use std::rc::Rc;

use la_arena::Arena;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Space, Struct, StructId, Type};

/// A `void*` can point to itself, so trees must end somewhere.
const DEEPEST_INDIRECTION: u8 = 8;

bitflags::bitflags! {
    /// What may be true of a pointer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Facts: u16 {
        const PRIVATE = 1 << Space::Private as u8;
        const LOCAL = 1 << Space::Local as u8;
        const GLOBAL = 1 << Space::Global as u8;
        const CONSTANT = 1 << Space::Constant as u8;
        /// It went through a cast, so its type may not be that of the memory.
        const ALIASES = 1 << 4;
        /// It is an address that no kernel argument vouches for.
        const FOREIGN = 1 << 5;
        const NULL = 1 << 6;
        /// It is the address of a member that holds pointers, and arithmetic could move it to the next.
        const MEMBER = 1 << 7;
        /// Of escaped addresses: some integer may be the distance from one space to another.
        const BRIDGED = 1 << 8;
        /// It is in global memory, but in a resumable thread's or block's own, which no other sees.
        const FRAME = 1 << 9;
        /// Whatever the host, or another kernel, left in device memory.
        const STORED = Self::GLOBAL.bits() | Self::FOREIGN.bits() | Self::NULL.bits();
    }
}

impl Facts {
    pub(super) const fn of(space: Space) -> Self {
        Self::from_bits_retain(1 << space as u8)
    }

    /// Of the address of a function's variable, or of a shared one.
    pub(super) fn of_own(space: Space) -> Self {
        if space == Space::Global { Self::FRAME } else { Self::of(space) }
    }

    /// Global memory comes last: it has no tag, and is what remains when no tag matches.
    pub(super) fn spaces(self) -> impl Iterator<Item = Space> {
        [Space::Local, Space::Private, Space::Constant, Space::Global]
            .into_iter()
            .filter(move |&space| self.intersects(Self::of(space) | Self::of_own(space)))
    }

    /// The pointer's one space, or `None` if it must be tagged. One that is only ever null is
    /// taken as global.
    pub(super) fn space(self) -> Option<Space> {
        let mut spaces = self.spaces();
        let first = spaces.next().unwrap_or(Space::Global);
        spaces.next().is_none().then_some(first)
    }

    pub(super) fn is_tagged(self) -> bool {
        self.space().is_none()
    }

    /// The same facts, once the pointer is known to be in this space.
    pub(super) fn narrowed(self, space: Space) -> Self {
        let all = Self::PRIVATE | Self::LOCAL | Self::GLOBAL | Self::CONSTANT | Self::FRAME;
        let kept = self & (Self::of(space) | Self::of_own(space));
        self.difference(all) | if kept.is_empty() { Self::of(space) } else { kept }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(u32);

impl Shape {
    /// No pointers.
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    Empty,
    Pointer(Facts, Shape),
    Struct(StructId, Rc<[Shape]>),
    Uniform(Facts),
}

struct Entry {
    node: Node,
    /// The facts of all its pointers, at any depth.
    all: Facts,
    depth: u8,
}

pub struct Shapes {
    entries: Vec<Entry>,
    interned: FxHashMap<Node, Shape>,
    joins: FxHashMap<(Shape, Shape), Shape>,
    additions: FxHashMap<(Shape, Facts), Shape>,
    skeletons: FxHashMap<StructId, Shape>,
    /// The structs whose skeletons are being built.
    open: FxHashSet<StructId>,
    /// At least one struct of every cycle of types.
    recursive: FxHashSet<StructId>,
}

impl Shapes {
    pub(super) fn new() -> Self {
        let mut shapes = Self {
            entries: Vec::new(),
            interned: FxHashMap::default(),
            joins: FxHashMap::default(),
            additions: FxHashMap::default(),
            skeletons: FxHashMap::default(),
            open: FxHashSet::default(),
            recursive: FxHashSet::default(),
        };
        shapes.intern(Node::Empty);
        shapes
    }

    /// The least shape that a value of this type has.
    pub(super) fn skeleton(&mut self, structs: &Arena<Struct>, ty: &Type) -> Shape {
        match ty {
            Type::Void | Type::Scalar(_) => Shape::EMPTY,
            Type::Array(element, _) => self.skeleton(structs, element),
            Type::Pointer(pointer) => {
                let target = self.skeleton(structs, &pointer.pointee);
                self.pointer(Facts::empty(), target)
            }
            Type::Struct(id) => self.struct_skeleton(structs, *id),
        }
    }

    fn struct_skeleton(&mut self, structs: &Arena<Struct>, id: StructId) -> Shape {
        if let Some(&shape) = self.skeletons.get(&id) {
            return shape;
        }
        if !self.open.insert(id) {
            self.recursive.insert(id);
            return self.uniform(Facts::empty());
        }
        let types = structs[id].fields.iter().map(|field| &field.variable.ty);
        let fields: Rc<[Shape]> = types.map(|ty| self.skeleton(structs, ty)).collect();
        self.open.remove(&id);
        // A pointer to a uniform member may be cast to one to the whole, as in an intrusive list.
        let holds_uniform = fields.iter().any(|&field| self.is_uniform(field));
        let shape = if fields.iter().all(|&field| field == Shape::EMPTY) {
            Shape::EMPTY
        } else if structs[id].is_union || holds_uniform || self.recursive.contains(&id) {
            self.uniform(Facts::empty())
        } else {
            self.intern(Node::Struct(id, fields))
        };
        self.skeletons.insert(id, shape);
        shape
    }

    pub(super) fn pointer(&mut self, facts: Facts, mut target: Shape) -> Shape {
        if facts.intersects(Facts::GLOBAL | Facts::CONSTANT) {
            target = self.add(target, Facts::STORED);
        }
        if self.entry(target).depth >= DEEPEST_INDIRECTION {
            target = self.collapse(target);
        }
        self.intern(Node::Pointer(facts, target))
    }

    fn uniform(&mut self, facts: Facts) -> Shape {
        let in_device_memory = facts.intersects(Facts::GLOBAL | Facts::CONSTANT);
        self.intern(Node::Uniform(if in_device_memory { facts | Facts::STORED } else { facts }))
    }

    pub(super) fn collapse(&mut self, shape: Shape) -> Shape {
        self.uniform(self.entry(shape).all)
    }

    pub(super) fn is_uniform(&self, shape: Shape) -> bool {
        matches!(self.entry(shape).node, Node::Uniform(_))
    }

    /// The facts of a pointer.
    pub(super) fn facts(&self, shape: Shape) -> Facts {
        match self.entry(shape).node {
            Node::Pointer(facts, _) | Node::Uniform(facts) => facts,
            Node::Empty | Node::Struct(..) => Facts::empty(),
        }
    }

    /// The facts of the pointers in the value itself, not in memory that they point to.
    pub(super) fn own_facts(&self, shape: Shape) -> Facts {
        match &self.entry(shape).node {
            Node::Struct(_, fields) => {
                fields.iter().fold(Facts::empty(), |all, &field| all | self.own_facts(field))
            }
            _ => self.facts(shape),
        }
    }

    /// The memory that a pointer points to.
    pub(super) fn target(&self, shape: Shape) -> Shape {
        match self.entry(shape).node {
            Node::Pointer(_, target) => target,
            _ => shape,
        }
    }

    /// A field of a struct. Each part of uniform memory is as the whole.
    pub(super) fn field(&self, shape: Shape, index: usize) -> Shape {
        match &self.entry(shape).node {
            Node::Struct(_, fields) => fields[index],
            _ => shape,
        }
    }

    /// A struct's shape, with one field widened.
    pub(super) fn join_field(&mut self, shape: Shape, index: usize, field: Shape) -> Shape {
        match self.entry(shape).node.clone() {
            Node::Struct(id, fields) if !self.is_uniform(field) => {
                let mut fields = fields.to_vec();
                fields[index] = self.join(fields[index], field);
                self.intern(Node::Struct(id, fields.into()))
            }
            _ => self.uniform(self.entry(shape).all | self.entry(field).all),
        }
    }

    /// Adds facts to the pointers in the value itself.
    pub(super) fn add(&mut self, shape: Shape, facts: Facts) -> Shape {
        if shape == Shape::EMPTY {
            return shape;
        }
        if let Some(&known) = self.additions.get(&(shape, facts)) {
            return known;
        }
        let result = match self.entry(shape).node.clone() {
            Node::Empty => shape,
            Node::Pointer(own, target) => self.pointer(own | facts, target),
            Node::Uniform(own) => self.uniform(own | facts),
            Node::Struct(id, fields) => {
                let fields = fields.iter().map(|&field| self.add(field, facts)).collect();
                self.intern(Node::Struct(id, fields))
            }
        };
        self.additions.insert((shape, facts), result);
        result
    }

    /// The least shape that covers both.
    pub(super) fn join(&mut self, a: Shape, b: Shape) -> Shape {
        if a == b || b == Shape::EMPTY {
            return a;
        }
        if a == Shape::EMPTY {
            return b;
        }
        if let Some(&known) = self.joins.get(&(a, b)) {
            return known;
        }
        let result = match (self.entry(a).node.clone(), self.entry(b).node.clone()) {
            (Node::Pointer(a_facts, a_target), Node::Pointer(b_facts, b_target)) => {
                let target = self.join(a_target, b_target);
                self.pointer(a_facts | b_facts, target)
            }
            (Node::Struct(id, a_fields), Node::Struct(other, b_fields)) if id == other => {
                let pairs = a_fields.iter().zip(b_fields.iter());
                let fields = pairs.map(|(&a, &b)| self.join(a, b)).collect();
                self.intern(Node::Struct(id, fields))
            }
            _ => self.uniform(self.entry(a).all | self.entry(b).all),
        };
        self.joins.insert((a, b), result);
        result
    }

    fn entry(&self, shape: Shape) -> &Entry {
        &self.entries[shape.0 as usize]
    }

    fn intern(&mut self, node: Node) -> Shape {
        if let Some(&shape) = self.interned.get(&node) {
            return shape;
        }
        let (all, depth) = match &node {
            Node::Empty => (Facts::empty(), 0),
            Node::Uniform(facts) => (*facts, 0),
            Node::Pointer(facts, target) => {
                (*facts | self.entry(*target).all, self.entry(*target).depth + 1)
            }
            Node::Struct(_, fields) => (fields.iter().map(|&field| self.entry(field)))
                .fold((Facts::empty(), 0), |(all, depth), field| {
                    (all | field.all, depth.max(field.depth))
                }),
        };
        let shape = Shape(self.entries.len() as u32);
        self.entries.push(Entry { node: node.clone(), all, depth });
        self.interned.insert(node, shape);
        shape
    }
}
