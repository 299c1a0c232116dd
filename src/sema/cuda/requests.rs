//! What a host compiler shares with the device: the variables that it names, and the types that
//! cross between the two, which both must lay out alike.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::sema::declarations::type_names::is_auto;
use crate::sema::prelude::*;
use crate::settings::Settings;
use crate::source::Span;

/// The types that the requests reach.
#[derive(Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl cc` reads it"))]
pub struct Layouts {
    /// For each request, the index of the kernel's or variable's type, if it could be checked.
    pub requested: Vec<Option<usize>>,
    pub types: Vec<Layout>,
}

#[derive(Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl cc` reads it"))]
pub struct Layout {
    /// As a demangler writes it. A kernel's is that of a pointer to it.
    pub name: String,
    /// A class or an enumeration, which its name does not tell all about.
    pub is_declared: bool,
    pub is_function: bool,
    /// Of a class of the user's.
    pub span: Option<Span>,
    /// Missing where the device has no use for them.
    pub size: Option<u64>,
    pub alignment: Option<u64>,
    /// Each with the index of its type.
    pub parts: Vec<(Part, usize)>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl cc` reads it"))]
pub enum Part {
    /// Its own, a base's or an anonymous union's. A reference has no offset.
    Member { name: String, offset: Option<u64> },
    /// With the bits of the class that it takes.
    BitField { name: String, bits: Range<u64> },
    /// What it points to, or its element.
    Target,
    /// A kernel's parameter, or a library template's argument: the host's library has other members.
    Argument(usize),
}

impl<'a> Checker<'a> {
    /// As [`Self::reach`], with what the host needs besides.
    pub fn reach_for_host(&mut self, roots: Vec<FunctionId>, settings: &Settings) {
        let tokens = self.tokens;
        self.request_variables(tokens.requests.get(settings.instances.len()..).unwrap_or_default());
        let types = self.requested_types();
        self.reach(roots, &self.requested_function_tables(), settings);
        self.program.layouts = self.layouts(types);

        let mut hasher = FxHasher::default();
        let text = &tokens.all[tokens.user.start as usize..tokens.user.end as usize];
        text.iter().for_each(|token| token.text.hash(&mut hasher));
        self.program.identity = hasher.finish() as u32;
    }

    /// A variable with errors stays the host's alone, unless a kernel uses it and so reports them.
    fn request_variables(&mut self, requests: &[TokenRange]) {
        let mut known: FxHashSet<_> = self.program.device_variables.iter().copied().collect();
        for &request in requests {
            let variable = self.requested_variable(request);
            self.program.device_variables.extend(variable.filter(|&global| known.insert(global)));
            self.program.requested_variables.push(variable);
        }
    }

    fn requested_variable(&mut self, request: TokenRange) -> Option<GlobalId> {
        let syntax = self.parser.expression(request).ok()?;
        let value =
            self.in_new_frame(Scopes::GLOBAL, request, |checker| checker.expression(syntax));
        let ExprKind::Global(global) = value.ok()?.kind else { return None };
        let storage = self.program.globals[global].storage;
        matches!(storage, Storage::Device | Storage::Managed | Storage::Constant).then_some(global)
    }

    /// g++'s symbols spell an array's decay as its address, and `auto` would take either.
    pub fn refuse_ambiguous_array(
        &self,
        template: TemplateId,
        given: &[TemplateArgument],
        at: TokenRange,
    ) -> Checked<()> {
        let is_requested = |it: &TokenRange| (it.start..it.end).contains(&at.start);
        for (index, argument) in given.iter().enumerate() {
            let &TemplateArgument::Global(_, ty) = argument else { continue };
            let header = self.template_header(template).0;
            if self.types().pointee(ty).is_some_and(|to| self.types().element(to).is_some())
                && let Some(parameter) = header.get(index).or(header.last())
                && let ast::TemplateParameterKind::Value(written) = parameter.kind
                && is_auto(&written.specifiers)
                && self.tokens.requests.iter().any(is_requested)
            {
                let what =
                    "an array for a class's `auto` parameter in a kernel's template arguments";
                return self.refuse(at, what, "write the parameter's type in the place of `auto`");
            }
        }
        Ok(())
    }

    /// The variables from which the host may take a function's address, for any kernel to call.
    fn requested_function_tables(&self) -> Vec<GlobalId> {
        fn names_function(value: &Expr) -> bool {
            let mut found = matches!(value.kind, ExprKind::Function(_));
            value.each_operand(&mut |operand| found |= names_function(operand));
            found
        }
        let variables = self.program.requested_variables.iter().flatten().copied();
        variables.filter(|&it| self.program.globals[it].value.iter().any(names_function)).collect()
    }

    /// The types of the requested kernels and variables.
    fn requested_types(&self) -> Vec<Option<Type>> {
        let CheckedProgram { functions, globals, requested, requested_variables, .. } =
            &self.program;
        let kernels = requested.iter().map(|kernel| kernel.map(|it| functions[it].ty));
        kernels.chain(requested_variables.iter().map(|it| it.map(|it| globals[it].ty))).collect()
    }

    /// Classes that device code never completed are left so.
    fn layouts(&mut self, requested: Vec<Option<Type>>) -> Layouts {
        let (mut indices, mut found) = (FxHashMap::default(), Vec::new());
        let mut index_of = |ty: Type, found: &mut Vec<Type>| {
            *indices.entry(ty).or_insert_with(|| {
                found.push(ty);
                found.len() - 1
            })
        };
        let requested = requested.into_iter().map(|ty| Some(index_of(ty?, &mut found))).collect();
        let mut types = Vec::new();
        while let Some(&ty) = found.get(types.len()) {
            let parts = self.parts(ty).into_iter().map(|(part, ty)| {
                (part, index_of(self.types().referent(ty).unwrap_or(ty).unqualified(), &mut found))
            });
            types.push(Layout { parts: parts.collect(), ..self.outline(ty) });
        }
        Layouts { requested, types }
    }

    /// A class whose bytes mean the same to the host. A texture reference's do not.
    fn laid_out_class(&self, ty: Type) -> Option<ClassId> {
        self.types().class(ty).filter(|&class| {
            matches!(self.classes[class].layout_state, Lazy::Done(Ok(())))
                && !self.program.classes[class].marks.is_device_object
        })
    }

    /// All but the parts.
    fn outline(&mut self, ty: Type) -> Layout {
        let (size, alignment) = self.program.size_and_alignment(ty);
        let is_function = self.types().function(ty).is_some();
        let shown = if is_function { self.program.types.pointer(ty) } else { ty };
        let named = Layout { name: self.show(shown), is_function, ..Layout::default() };
        match self.kind(ty) {
            TypeKind::Class(_) if let Some(class) = self.laid_out_class(ty) => Layout {
                is_declared: true,
                span: Some(self.program.classes[class].at)
                    .filter(|&at| !self.is_library(at))
                    .map(|at| self.tokens.span(at)),
                size: Some(size),
                alignment: Some(alignment),
                ..named
            },
            TypeKind::Enum(_) => Layout { is_declared: true, size: Some(size), ..named },
            TypeKind::Scalar(_) | TypeKind::Pointer(_) | TypeKind::Array(_, Some(_)) => {
                let element = self.types().innermost(ty);
                let is_known =
                    self.types().class(element).is_none() || self.laid_out_class(element).is_some();
                Layout { size: is_known.then_some(size), ..named }
            }
            _ => named,
        }
    }

    fn parts(&self, ty: Type) -> Vec<(Part, Type)> {
        let argument = |(index, ty)| (Part::Argument(index), ty);
        match self.kind(ty) {
            TypeKind::Function(function) => {
                function.parameters.iter().copied().enumerate().map(argument).collect()
            }
            TypeKind::Pointer(to) if self.types().function(to).is_none() => {
                vec![(Part::Target, to)]
            }
            TypeKind::Array(element, _) => vec![(Part::Target, element)],
            TypeKind::Class(_) if let Some(class) = self.laid_out_class(ty) => {
                let mut parts = Vec::new();
                self.add_members(class, 0, &mut FxHashSet::default(), &mut parts);
                if let Some((_, arguments)) = &self.classes[class].instance
                    && self.is_library(self.program.classes[class].at)
                {
                    let types = arguments.iter().enumerate().filter_map(|(index, it)| match it {
                        TemplateArgument::Type(ty) => Some((index, *ty)),
                        _ => None,
                    });
                    parts.extend(types.map(argument));
                }
                parts
            }
            _ => Vec::new(),
        }
    }

    /// A name that is `seen` hides a base's member.
    fn add_members<'p>(
        &'p self,
        class: ClassId,
        start: u64,
        seen: &mut FxHashSet<&'p str>,
        parts: &mut Vec<(Part, Type)>,
    ) {
        let Class { fields, bases, .. } = &self.program.classes[class];
        for Field { name, ty, offset, bits, .. } in fields {
            if let Some(anonymous) = self.types().class(*ty).filter(|_| name.is_empty()) {
                self.add_members(anonymous, start + offset, seen, parts);
            } else if !name.is_empty() && seen.insert(name) {
                let (name, offset) = (name.clone(), start + offset);
                let part = if let Some((lowest, width)) = *bits {
                    let first = offset * 8 + u64::from(lowest);
                    Part::BitField { name, bits: first..first + u64::from(width) }
                } else {
                    let has_address = self.types().referent(*ty).is_none();
                    Part::Member { name, offset: has_address.then_some(offset) }
                };
                parts.push((part, *ty));
            }
        }
        bases
            .iter()
            .for_each(|base| self.add_members(base.class, start + base.offset, seen, parts));
    }
}
