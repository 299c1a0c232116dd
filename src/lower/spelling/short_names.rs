//! Names for what hosts do not look up, each with only as much as tells it from its siblings.
//!
//! ```text
//! // Before                                    // After
//! load<float>, the only instance               load
//! Tile<float, 8> beside Tile<float, 16>        Tile_8, Tile_16
//! typedef vec<3, float, highp> vec3;           vec3
//! operator*(vec3, float), (vec3, vec3)         vec3_multiply_float, vec3_multiply_vec3
//! ```

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Named;
use super::names::{joined, of_operator, type_name};
use crate::ir::post_order;
use crate::lower::Lowerer;
use crate::operators::operator_symbol;
use crate::sema::checked::program::{
    CheckedProgram, ClassId, Function, FunctionId, FunctionKind, GlobalId, Naming, Parent, Storage,
};
use crate::sema::checked::types::{Type, TypeKind};

/// Deep templates have arguments without bound. Those past this many letters are left out, and a
/// name that then clashes is numbered.
const LONGEST_SUFFIX: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entity {
    Class(ClassId),
    Function(FunctionId),
    Variable(GlobalId),
}

impl From<Parent> for Entity {
    fn from(parent: Parent) -> Self {
        match parent {
            Parent::Class(id) => Self::Class(id),
            Parent::Function(id) => Self::Function(id),
        }
    }
}

impl Lowerer<'_> {
    /// Runs last, when it is known what the output holds.
    pub fn give_short_names(&mut self) {
        let reach = self.module.reach(&self.module.roots);
        let mut printed = FxHashSet::from_iter(reach.functions);
        printed.extend(self.functions.abbreviated());
        let functions: Vec<_> =
            self.functions.used().iter().filter(|(_, id)| printed.contains(id)).copied().collect();
        let printed = FxHashSet::from_iter(reach.structs);
        let classes: Vec<_> =
            self.objects.structs().filter(|(_, id)| printed.contains(id)).collect();
        let constants = self.spelling.constants.keys().filter_map(|named| match *named {
            Named::Variable(id) => Some(Entity::Variable(id)),
            Named::Function(id) => Some(Entity::Function(id)),
            Named::Enumerator(id, _) => self.program.enums[id].naming.parent.map(Entity::from),
            Named::Argument(..) => None,
        });
        let mut tables: Vec<_> = self.objects.globals().iter().map(|(&a, &b)| (a, b)).collect();
        tables.retain(|&(id, _)| self.program.globals[id].storage == Storage::Literal);
        let entities = (functions.iter().map(|&(id, _)| Entity::Function(id)))
            .chain(classes.iter().map(|&(id, _)| Entity::Class(id)))
            .chain(tables.iter().map(|&(id, _)| Entity::Variable(id)))
            .chain(constants);
        let namer = Namer::new(self.program, &self.spelling.closures, entities);

        for (id, lowered) in classes {
            self.module.structs[lowered].name = namer.name(Entity::Class(id));
        }
        for (id, lowered) in tables {
            self.module.globals[lowered].variable.name = namer.name(Entity::Variable(id));
        }
        for (named, &lowered) in &self.spelling.constants {
            self.module.constants[lowered].name = match *named {
                Named::Variable(id) => namer.name(Entity::Variable(id)),
                Named::Function(id) => namer.name(Entity::Function(id)) + "_address",
                Named::Enumerator(id, index) => {
                    let enumeration = &self.program.enums[id];
                    let own = if enumeration.is_scoped { &enumeration.naming.name } else { "" };
                    let prefix = [namer.prefix(&enumeration.naming), own.to_owned()];
                    joined(&prefix, &enumeration.enumerators[index].name, &[])
                }
                Named::Argument(..) => continue,
            };
        }
        let helpers = functions.into_iter();
        let helpers = helpers.filter(|&(_, id)| self.module.functions[id].kernel.is_none());
        for (stem, overloads) in grouped(helpers, |&(id, _)| namer.stem(Entity::Function(id))) {
            let ids: Vec<_> = overloads.iter().map(|&(id, _)| id).collect();
            for ((_, lowered), words) in overloads.into_iter().zip(namer.overload_words(&ids)) {
                self.module.functions[lowered].name = with_words(stem.clone(), words);
            }
        }
    }
}

/// The names of cooperative groups as they are spoken.
fn abridged(name: &str) -> &str {
    match name {
        "cooperative_groups" => "cg",
        "thread_block" => "block",
        "thread_block_tile" => "tile",
        "grid_group" => "grid",
        _ => name,
    }
}

fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> FxHashMap<K, Vec<T>> {
    let mut groups = FxHashMap::<K, Vec<T>>::default();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

fn count_distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> usize {
    FxHashSet::from_iter(items).len()
}

fn with_words(stem: String, words: Vec<String>) -> String {
    let mut length = 0;
    let fits = |word: &String| {
        length += word.len() + 1;
        length <= LONGEST_SUFFIX
    };
    joined(&[], &stem, &words.into_iter().take_while(fits).collect::<Vec<_>>())
}

/// The places of the arguments that tell these instances apart, preferring the first.
fn telling_places(siblings: &[&[String]]) -> Vec<usize> {
    let (mut places, mut distinct) = (Vec::new(), 1);
    // Instances have one number for as long as they look alike.
    let mut kinds = vec![0; siblings.len()];
    for place in 0..siblings.iter().map(|it| it.len()).max().unwrap_or(0) {
        let mut numbers = FxHashMap::default();
        for (kind, arguments) in kinds.iter_mut().zip(siblings) {
            let next = numbers.len();
            *kind = *numbers.entry((*kind, arguments.get(place))).or_insert(next);
        }
        if numbers.len() > std::mem::replace(&mut distinct, numbers.len()) {
            places.push(place);
        }
    }
    places
}

struct Namer<'n> {
    program: &'n CheckedProgram,
    closures: &'n FxHashMap<ClassId, &'n str>,
    /// The template arguments that each name carries.
    arguments: FxHashMap<Entity, Vec<String>>,
}

impl<'n> Namer<'n> {
    fn new(
        program: &'n CheckedProgram,
        closures: &'n FxHashMap<ClassId, &'n str>,
        printed: impl Iterator<Item = Entity>,
    ) -> Self {
        let mut namer = Self { program, closures, arguments: FxHashMap::default() };
        let all = post_order(printed, |entity| namer.mentioned_by(entity));
        let template = |&entity: &Entity| {
            let Naming { parent, scopes, name, .. } = namer.naming(entity);
            let overload =
                if let Entity::Function(id) = entity { program.functions[id].at.start } else { 0 };
            (*parent, scopes, name, overload)
        };
        let mut places = FxHashMap::default();
        for siblings in grouped(all.iter().copied(), template).into_values() {
            let lists: Vec<_> =
                siblings.iter().map(|&it| &namer.naming(it).arguments[..]).collect();
            let telling = telling_places(&lists);
            places.extend(siblings.into_iter().map(|entity| (entity, telling.clone())));
        }
        for entity in all {
            let Naming { arguments, argument_types, defaults, .. } = namer.naming(entity);
            let given = &argument_types[..argument_types.len() - defaults];
            let words = places[&entity].iter().filter_map(|&place| match given.get(place)? {
                Some(ty) if ty.is_const => Some(format!("const_{}", namer.of_type(*ty))),
                Some(ty) => Some(namer.of_type(*ty)),
                None => Some(arguments[place].clone()),
            });
            let words = words.collect();
            namer.arguments.insert(entity, words);
        }
        namer
    }

    fn naming(&self, entity: Entity) -> &'n Naming {
        match entity {
            Entity::Class(id) => {
                let class = &self.program.classes[id];
                class.alias.as_ref().unwrap_or(&class.naming)
            }
            Entity::Function(id) => &self.program.functions[id].naming,
            Entity::Variable(id) => &self.program.globals[id].naming,
        }
    }

    fn parameters(&self, function: &Function) -> Vec<Type> {
        self.program.types.function(function.ty).map(|it| it.parameters.clone()).unwrap_or_default()
    }

    /// Those whose names may be part of this one's.
    fn mentioned_by(&self, entity: Entity) -> Vec<Entity> {
        let naming = self.naming(entity);
        let mut types: Vec<_> = naming.argument_types.iter().flatten().copied().collect();
        if let Entity::Function(id) = entity {
            types.extend(self.parameters(&self.program.functions[id]));
        }
        let classes = types.into_iter().filter_map(|ty| self.class_behind(ty)).map(Entity::Class);
        naming.parent.map(Entity::from).into_iter().chain(classes).collect()
    }

    fn class_behind(&self, ty: Type) -> Option<ClassId> {
        match *self.program.types.kind(ty) {
            TypeKind::Class(id) => Some(id),
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                self.class_behind(to)
            }
            _ => None,
        }
    }

    fn name(&self, entity: Entity) -> String {
        with_words(self.stem(entity), self.telling_arguments(entity))
    }

    fn telling_arguments(&self, entity: Entity) -> Vec<String> {
        self.arguments.get(&entity).cloned().unwrap_or_default()
    }

    fn prefix(&self, naming: &Naming) -> String {
        match naming.parent {
            Some(parent) => self.name(parent.into()),
            None => Vec::from_iter(naming.scopes.iter().map(|it| abridged(it))).join("_"),
        }
    }

    /// The name without its own arguments.
    fn stem(&self, entity: Entity) -> String {
        let naming = self.naming(entity);
        match entity {
            Entity::Class(id) => joined(&[self.prefix(naming)], &self.class_word(id), &[]),
            Entity::Variable(id) if self.program.globals[id].owner.is_some() => naming.name.clone(),
            Entity::Variable(_) => joined(&[self.prefix(naming)], &naming.name, &[]),
            Entity::Function(id) => self.function_stem(&self.program.functions[id]),
        }
    }

    fn class_word(&self, id: ClassId) -> String {
        let is_group = self.program.classes[id].naming.scopes == ["cooperative_groups"];
        match (self.closures.get(&id), self.naming(Entity::Class(id)).name.as_str()) {
            (Some(variable), _) => format!("{variable}_captures"),
            (None, "") => "anonymous".to_owned(),
            (None, name) if is_group => abridged(name).to_owned(),
            (None, name) => name.to_owned(),
        }
    }

    /// A type without its scopes.
    fn of_type(&self, ty: Type) -> String {
        type_name(self.program, ty, false, &|id| {
            let word = self.class_word(id).trim_start_matches('_').to_owned();
            with_words(word, self.telling_arguments(Entity::Class(id)))
        })
    }

    fn function_stem(&self, function: &Function) -> String {
        let (naming, types) = (&function.naming, &self.program.types);
        let owner = function.this.and_then(|this| types.class(this));
        let word = match (function.kind, operator_symbol(&naming.name)) {
            (FunctionKind::Constructor, _) => "construct".to_owned(),
            (FunctionKind::Destructor, _) => "destroy".to_owned(),
            (_, Some("()")) if let Some(variable) = owner.and_then(|id| self.closures.get(&id)) => {
                let outer = owner.map(|id| self.prefix(&self.program.classes[id].naming));
                return joined(outer.as_slice(), variable, &[]);
            }
            (_, Some(symbol)) if owner.is_some() && symbol.starts_with(' ') => {
                let result = types.function(function.ty).map_or(Type::VOID, |it| it.result);
                format!("to_{}", self.of_type(result))
            }
            (_, Some(symbol)) => {
                let operands = self.parameters(function);
                let word =
                    of_operator(symbol.trim(), operands.len() + usize::from(owner.is_some()));
                let mut classes =
                    operands.iter().filter_map(|&ty| types.class(types.referent(ty).unwrap_or(ty)));
                match classes.next().filter(|_| owner.is_none()) {
                    Some(subject) => {
                        return format!("{}_{word}", self.name(Entity::Class(subject)));
                    }
                    None => word,
                }
            }
            _ => naming.name.clone(),
        };
        joined(&[self.prefix(naming)], &word, &[])
    }

    /// What tells apart each of the functions that have one stem.
    fn overload_words(&self, ids: &[FunctionId]) -> Vec<Vec<String>> {
        let functions: Vec<_> = ids.iter().map(|&id| &self.program.functions[id]).collect();
        let arguments = ids.iter().map(|&id| self.telling_arguments(Entity::Function(id)));
        let is_instance =
            |it: &&Function| it.at == functions[0].at && !it.naming.arguments.is_empty();
        if functions.iter().all(is_instance) {
            return arguments.collect();
        }
        let types = |function| self.parameters(function).into_iter().map(|ty| self.of_type(ty));
        let mut lists: Vec<Vec<_>> = functions.iter().map(|it| types(it).collect()).collect();
        // What they all start with tells none from another.
        let is_shared =
            |&place: &usize| lists.iter().all(|it| it.get(place) == lists[0].get(place));
        let shared = (0..lists[0].len()).take_while(is_shared).count();
        lists.iter_mut().for_each(|list| *list = with_runs(&list[shared..]));
        let is_const = |function: &Function| function.this.is_some_and(|this| this.is_const);
        let mut words = lists.clone();
        let alike = grouped(0..ids.len(), |&index| &lists[index]);
        for (index, arguments) in arguments.enumerate() {
            let alike = &alike[&lists[index]];
            if alike.len() > 1 {
                words[index].extend(arguments);
                let differs = count_distinct(alike.iter().map(|&it| is_const(functions[it]))) > 1;
                words[index]
                    .extend((differs && is_const(functions[index])).then(|| "const".into()));
            }
        }
        words
    }
}

/// Three `float` in a row become `float_x3`.
fn with_runs(words: &[String]) -> Vec<String> {
    let run = |run: &[String]| match run.len() {
        ..3 => run.to_vec(),
        length => vec![format!("{}_x{length}", run[0])],
    };
    words.chunk_by(|a, b| a == b).flat_map(run).collect()
}
