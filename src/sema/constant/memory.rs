//! Objects during evaluation. A value is a tree, and a pointer is a path into one, so reading past
//! an array, an inactive member or a dead variable is seen for what it is.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::number::Number;
use super::{Evaluated, Evaluator, STEPS_PER_ELEMENT};
use crate::sema::checked::program::{FunctionId, GlobalId, LocalId};
use crate::sema::checked::types::Type;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Indeterminate,
    /// Of any type; a null pointer too.
    Zero,
    Number(Number),
    /// A pointer or reference.
    Pointer(Box<Pointer>),
    /// An array's first elements, or a class's first bases and fields, and the value of each other.
    Parts(Vec<Value>, Box<Value>),
    Union(usize, Box<Value>),
}

#[derive(Clone, Debug)]
pub struct Pointer {
    pub place: Place,
    /// How far it has moved other than along an array.
    pub bytes: i64,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Step>,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// An object of this evaluation. The serial number tells it from others that had its index.
    Slot {
        index: usize,
        serial: u64,
    },
    Global(GlobalId),
    /// A variable of the function around the evaluation.
    Outer(LocalId),
    String(Rc<[u8]>, Type),
    Function(FunctionId),
    /// It can be bound to a reference, but not read.
    Unknown,
}

/// A part of an object, and that object's type.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub whole: Type,
    /// An element, a union's field, or one of a class's bases and then fields.
    pub index: usize,
    pub is_union: bool,
}

#[derive(Default)]
pub struct Memory {
    slots: Vec<(u64, Value)>,
    serial: u64,
    /// The values of the constants from outside that have been read.
    constants: FxHashMap<Root, Value>,
}

const DEAD: &str = "it uses an object whose lifetime has ended";

impl Value {
    pub fn pointer(place: Place) -> Self {
        Self::Pointer(Box::new(Pointer { place, bytes: 0 }))
    }

    pub fn part(&self, index: usize) -> Result<&Self, &'static str> {
        match self {
            Self::Parts(parts, rest) => Ok(parts.get(index).unwrap_or(rest)),
            Self::Union(active, value) if *active == index => Ok(value),
            Self::Union(..) => Err("it reads a union's inactive member"),
            _ => Ok(self),
        }
    }

    /// The part, made real if it was implied. `elements` counts those that this creates.
    fn part_mut(&mut self, step: Step, elements: &mut u64) -> &mut Self {
        match self {
            Self::Parts(..) if !step.is_union => {}
            Self::Union(active, _) if *active == step.index => {}
            Self::Union(..) => *self = Self::Union(step.index, Box::default()),
            _ if step.is_union => *self = Self::Union(step.index, Box::new(std::mem::take(self))),
            _ => *self = Self::Parts(Vec::new(), Box::new(std::mem::take(self))),
        }
        match self {
            Self::Parts(parts, rest) => {
                if step.index >= parts.len() {
                    *elements += (step.index + 1 - parts.len()) as u64 * rest.size();
                    if *elements > super::MOST_STEPS / STEPS_PER_ELEMENT {
                        return rest;
                    }
                    parts.resize(step.index + 1, (**rest).clone());
                }
                &mut parts[step.index]
            }
            Self::Union(_, value) => value,
            _ => self,
        }
    }

    fn size(&self) -> u64 {
        1 + match self {
            Self::Parts(parts, rest) => parts.iter().map(Self::size).sum::<u64>() + rest.size(),
            Self::Union(_, value) => value.size(),
            _ => 0,
        }
    }
}

impl Place {
    pub fn whole(root: Root, ty: Type) -> Self {
        Self { root, path: Vec::new(), ty }
    }

    pub fn part(mut self, index: usize, is_union: bool, ty: Type) -> Self {
        self.path.push(Step { whole: self.ty, index, is_union });
        Self { ty, ..self }
    }
}

impl Memory {
    pub(super) fn allocate(&mut self, ty: Type) -> Place {
        self.serial += 1;
        self.slots.push((self.serial, Value::Indeterminate));
        Place::whole(Root::Slot { index: self.slots.len() - 1, serial: self.serial }, ty)
    }

    /// A mark for `release`.
    pub(super) fn level(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn release(&mut self, level: usize) {
        self.slots.truncate(level);
    }

    /// Ends an object's lifetime, and gives its value.
    pub fn take(&mut self, place: &Place) -> Value {
        let Root::Slot { index, .. } = place.root else { return Value::Indeterminate };
        self.slots.get_mut(index).map(|slot| std::mem::take(slot).1).unwrap_or_default()
    }

    fn root(&self, root: &Root) -> Result<&Value, &'static str> {
        match root {
            Root::Slot { index, serial } => self
                .slots
                .get(*index)
                .filter(|slot| slot.0 == *serial)
                .map(|slot| &slot.1)
                .ok_or(DEAD),
            _ => self.constants.get(root).ok_or("it reads something that is not constant"),
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn read(&mut self, place: &Place) -> Evaluated<Value> {
        self.check_bounds(place)?;
        self.fetch(&place.root)?;
        let found = (self.memory.root(&place.root)).and_then(|root| {
            place.path.iter().try_fold(root, |value, step| value.part(step.index))
        });
        let value = self.checked(found)?.clone();
        self.spend((value.size() - 1) * STEPS_PER_ELEMENT)?;
        Ok(value)
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) -> Evaluated<()> {
        self.check_bounds(place)?;
        let Root::Slot { index, .. } = place.root else {
            return self.fail("it changes something outside the constant expression");
        };
        self.checked(self.memory.root(&place.root))?;
        let value = self.fit_to_bit_field(place, value);
        let (root, mut elements) = (&mut self.memory.slots[index].1, 0);
        *place.path.iter().fold(root, |value, &step| value.part_mut(step, &mut elements)) = value;
        self.spend(elements.saturating_mul(STEPS_PER_ELEMENT))
    }

    fn check_bounds(&mut self, place: &Place) -> Evaluated<()> {
        let types = &self.program().types;
        let is_past = |step: &Step| {
            types
                .element(step.whole)
                .is_some_and(|(_, length)| length.is_some_and(|length| step.index as u64 >= length))
        };
        if place.path.iter().any(is_past) {
            self.fail("it goes past the end of an array")
        } else {
            Ok(())
        }
    }

    fn fit_to_bit_field(&mut self, place: &Place, value: Value) -> Value {
        let program = self.program();
        let bits = place.path.last().and_then(|step| {
            let class = &program.classes[program.types.class(step.whole)?];
            class.fields.get(step.index.checked_sub(class.bases.len())?)?.bits
        });
        let (Some((_, width)), Value::Number(Number::Integer(number))) = (bits, &value) else {
            return value;
        };
        let unused = 128 - width.clamp(1, 64);
        let is_signed = program.arithmetic(place.ty).is_some_and(|scalar| scalar.is_signed());
        let top = number << unused;
        Value::Number(Number::Integer(if is_signed {
            top >> unused
        } else {
            (top as u128 >> unused) as i128
        }))
    }

    /// Learns the value of a constant from outside, if it has one.
    fn fetch(&mut self, root: &Root) -> Evaluated<()> {
        if matches!(root, Root::Slot { .. }) || self.memory.constants.contains_key(root) {
            return Ok(());
        }
        let form = match root {
            Root::Global(id) if self.definitions.is_readable(*id) => {
                self.program().globals[*id].value.clone()
            }
            Root::Outer(id) => self.program().locals[*id].value.clone(),
            Root::String(bytes, _) => {
                self.memory.constants.insert(root.clone(), characters(bytes, true));
                None
            }
            _ => None,
        };
        if let Some(form) = form {
            let value = self.bound(&form)?;
            self.memory.constants.insert(root.clone(), value);
        }
        Ok(())
    }
}

pub fn characters(bytes: &[u8], is_signed: bool) -> Value {
    let number = |&byte: &u8| if is_signed { i128::from(byte as i8) } else { byte.into() };
    let parts = bytes.iter().map(|byte| Value::Number(Number::Integer(number(byte))));
    Value::Parts(parts.collect(), Box::new(Value::Zero))
}
