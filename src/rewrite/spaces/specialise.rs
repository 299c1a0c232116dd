//! Builds a new module with a copy of each function for each signature that it is called with.

use std::collections::BTreeMap;

use la_arena::Arena;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clones::{self, Detail};
use super::constraints::Common;
use super::expressions::{self, BodyEffects};
use super::shape::Shape;
use super::solve::{Signature, Solver};
use super::tagged::TagNames;
use super::types::Layout;
use super::{Input, queries, split};
use crate::diagnostics::Problem;
use crate::ir::{Function, FunctionId, Module, Space, StructId, build};
use crate::source::Span;

pub struct Specialised {
    pub module: Module,
    pub problems: Vec<(FunctionId, Problem)>,
    /// Where an address in constant memory is put in device memory.
    pub stored_constants: Vec<(FunctionId, Span)>,
    pub follow_foreign_addresses: FxHashSet<FunctionId>,
}

/// A function's copy for one signature.
#[derive(Clone, Copy)]
pub struct Instance {
    pub id: FunctionId,
    pub follows_foreign_addresses: bool,
}

/// The copies of each original, with the words that name them.
type Copies<Id> = BTreeMap<Id, Vec<(Id, Vec<&'static str>)>>;

pub struct Specialiser<'p> {
    pub source: &'p Module,
    pub output: Module,
    pub solver: Solver<'p>,
    pub tag_names: TagNames,
    pub struct_of_shape: FxHashMap<(StructId, Shape), StructId>,
    pub struct_of_layout: FxHashMap<(StructId, Layout), StructId>,
    pub struct_copies: Copies<StructId>,
    instances: FxHashMap<(FunctionId, Signature), Instance>,
    /// Functions by their original, if they have one, their name and their text.
    texts: FxHashMap<(Option<FunctionId>, String, Vec<Detail>), FunctionId>,
    function_copies: Copies<FunctionId>,
    problems: Vec<(FunctionId, Problem)>,
    stored_constants: Vec<(FunctionId, Span)>,
}

/// Fails with a function that would need too many copies.
pub fn run(input: &Input) -> Result<Specialised, FunctionId> {
    let (source, solver) = (input.module, Solver::new(input));
    if let Some(function) = solver.overused {
        return Err(function);
    }
    let output = Module {
        without_doubles: None,
        without_denormals: None,
        requested_variables: source.requested_variables.clone(),
        aliases: source.aliases.clone(),
        builtins: source.builtins.clone(),
        constants: source.constants.clone(),
        functions: Arena::new(),
        globals: source.globals.clone(),
        structs: source.structs.clone(),
        roots: Vec::new(),
        editable_macros: source.editable_macros.clone(),
        abbreviations: source.abbreviations.clone(),
        file_name: source.file_name.clone(),
        comments: source.comments.clone(),
    };
    let mut specialiser = Specialiser {
        source,
        output,
        solver,
        tag_names: TagNames::default(),
        struct_of_shape: FxHashMap::default(),
        struct_of_layout: FxHashMap::default(),
        struct_copies: Copies::new(),
        instances: FxHashMap::default(),
        texts: FxHashMap::default(),
        function_copies: Copies::new(),
        problems: Vec::new(),
        stored_constants: Vec::new(),
    };
    let mut follow_foreign_addresses = FxHashSet::default();
    for &root in &source.roots {
        let signature = specialiser.solver.root_signature(root);
        let instance = specialiser.instance(root, signature, source.functions[root].origin.span);
        specialiser.output.roots.push(instance.id);
        if instance.follows_foreign_addresses {
            follow_foreign_addresses.insert(instance.id);
        }
    }
    if let Some(function) = specialiser.solver.overused {
        return Err(function);
    }
    specialiser.retype_globals();
    specialiser.name_copies();
    let Specialiser { output: module, problems, stored_constants, .. } = specialiser;
    Ok(Specialised { module, problems, stored_constants, follow_foreign_addresses })
}

impl Specialiser<'_> {
    /// Errors in the library are reported at `caller`, the user's call that led there.
    pub(super) fn instance(
        &mut self,
        id: FunctionId,
        signature: Signature,
        caller: Span,
    ) -> Instance {
        let mut solution = self.solver.solve(id, signature);
        let signature = solution.signature();
        if let Some(&instance) = self.instances.get(&(id, signature.clone())) {
            return instance;
        }
        let input = self.solver.input;
        let original = &self.source.functions[id];
        let mut function = original.clone();
        if input.querying.contains(&id) {
            queries::answer(self.source, &self.solver.shapes, &solution, &mut function);
            solution = self.solver.solve_pruned(&function, &signature);
        }
        let caller = original.origin.is_library.then_some(caller);
        let effects = expressions::rewrite(self, &solution, original, &mut function.body, caller);
        let shape_of = |local| solution.slots[solution.system.locals[local]];
        for (local, variable) in function.locals.iter_mut() {
            self.retype_variable(variable, shape_of(local));
        }
        let mut result = build::variable("", original.result.clone());
        result.alias = original.result_alias;
        self.retype_variable(&mut result, signature[original.parameters.len()]);
        (function.result, function.result_alias) = (result.ty, result.alias);
        split::rejoin(&mut function, &input.splits[&id], |part| {
            self.words(&original.locals[part].ty, shape_of(part))[0].to_owned()
        });
        if function.kernel.is_some() {
            self.keep_parameters_global(original, &mut function, &signature);
        }
        let instance = self.record(id, function, &signature, effects);
        self.instances.insert((id, signature), instance);
        instance
    }

    /// Adds a generated function to the module, unless it has one that reads the same.
    pub(super) fn helper(&mut self, function: Function) -> FunctionId {
        self.intern(None, function).0
    }

    /// The function's place, and whether it is new.
    fn intern(&mut self, original: Option<FunctionId>, function: Function) -> (FunctionId, bool) {
        let count = self.texts.len();
        let key = (original, function.name.clone(), clones::fingerprint(&function));
        let id = *self.texts.entry(key).or_insert_with(|| self.output.functions.alloc(function));
        (id, self.texts.len() > count)
    }

    fn record(
        &mut self,
        original: FunctionId,
        function: Function,
        signature: &[Shape],
        effects: BodyEffects,
    ) -> Instance {
        let (id, is_new) = self.intern(Some(original), function);
        if is_new {
            let source = &self.source.functions[original];
            let parameters = source.parameters.iter().map(|&local| &source.locals[local].ty);
            let types = parameters.chain([&source.result]).zip(signature);
            // A pointer result nearly always follows from the parameters.
            let count = source.parameters.len().max(1);
            let words = types.take(count).flat_map(|(ty, &shape)| self.words(ty, shape)).collect();
            self.function_copies.entry(original).or_default().push((id, words));
        }
        self.problems.extend(effects.problems.into_iter().map(|problem| (id, problem)));
        self.stored_constants.extend(effects.stored_constant.map(|span| (id, span)));
        Instance { id, follows_foreign_addresses: effects.follows_foreign_addresses }
    }

    /// A pointer parameter that the kernel later aims at other spaces still arrives as a buffer.
    fn keep_parameters_global(&mut self, original: &Function, kernel: &mut Function, of: &[Shape]) {
        for (index, &id) in original.parameters.iter().enumerate() {
            let ty = &original.locals[id].ty;
            if ty.as_pointer().is_some() && self.solver.shapes.facts(of[index]).is_tagged() {
                let shape = self.solver.narrow(of[index], Space::Global);
                let buffer = build::replace_parameter(kernel, index, self.retype(ty, shape));
                let value = self.convert(buffer, shape, ty, of[index]);
                kernel.body.statements.insert(0, build::declare(id, Some(value)));
            }
        }
    }

    fn retype_globals(&mut self) {
        for (id, global) in self.source.globals.iter() {
            if let Some(&shape) = self.solver.common.get(&Common::of(id, global.storage)) {
                let skeleton =
                    self.solver.shapes.skeleton(&self.source.structs, &global.variable.ty);
                // An `extern __shared__` array that nothing uses has not shaped that memory.
                if self.solver.shapes.join(shape, skeleton) == shape {
                    let mut variable = global.variable.clone();
                    self.retype_variable(&mut variable, shape);
                    self.output.globals[id].variable = variable;
                }
            }
        }
    }

    fn name_copies(&mut self) {
        let roots: FxHashSet<_> = self.output.roots.iter().copied().collect();
        for (id, suffix) in self.function_copies.values().flat_map(|all| clones::suffixes(all)) {
            if !roots.contains(&id) {
                self.output.functions[id].name += &suffix;
            }
        }
        for (id, suffix) in self.struct_copies.values().flat_map(|all| clones::suffixes(all)) {
            self.output.structs[id].name += &suffix;
        }
        // The author's comment stands above the first copy only.
        for (id, _) in self.function_copies.values().flat_map(|all| &all[1..]) {
            self.output.functions[*id].origin.comments = Default::default();
        }
    }
}
