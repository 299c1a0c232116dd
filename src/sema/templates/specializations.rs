//! The choice among a template's explicit and partial specialisations ([temp.spec.partial.match]).

use super::arguments::{distribute, flatten};
use super::constraints::subsumes;
use super::{Definition, Specialization, SpecializationIndex};
use crate::sema::prelude::*;
use rustc_hash::FxHashMap;

/// The definition that an instance comes from.
pub struct SelectedDefinition<'a> {
    pub(super) definition: Definition<'a>,
    /// Binds the definition's parameters.
    pub(super) scope: ScopeId,
    pub(super) arguments: Vec<TemplateArgument>,
    pub(super) pattern: Option<Vec<TemplateArgument>>,
}

impl<'a> Checker<'a> {
    /// A specialisation's arguments, with its parameters bound to `bound`.
    fn specialized_arguments(
        &mut self,
        template: TemplateId,
        index: usize,
        bound: &[TemplateArgument],
        recovers: bool,
    ) -> Checked<Vec<TemplateArgument>> {
        let Specialization { header, scope, arguments, at, .. } =
            self.templates[template].specializations[index];
        let scope = self.bind_header(header, scope, bound);
        let given = self.in_new_frame(scope, at, |checker| {
            checker.frame.recovers = recovers;
            checker.template_arguments(arguments)
        })?;
        match self.all_arguments(template, &given, at) {
            Err(Failure::Dependent) => Ok(given),
            all => Ok(flatten(&all?)),
        }
    }

    fn pattern_of(
        &mut self,
        template: TemplateId,
        index: usize,
    ) -> Checked<Rc<[TemplateArgument]>> {
        let Specialization { header, scope, at, .. } =
            self.templates[template].specializations[index];
        self.force(
            |checker| &mut checker.templates[template].specializations[index].pattern,
            scope,
            at,
            |checker| {
                let placeholders = checker.placeholders(header, &[]);
                Ok(checker.specialized_arguments(template, index, &placeholders, true)?.into())
            },
        )
    }

    /// The arguments of a specialisation's parameters, if it fits.
    fn match_specialization(
        &mut self,
        template: TemplateId,
        index: usize,
        arguments: &[TemplateArgument],
    ) -> Checked<Option<Vec<TemplateArgument>>> {
        let Specialization { header, scope, at, .. } =
            self.templates[template].specializations[index];
        let mut slots = vec![None; header.len()];
        let pattern = match self.pattern_of(template, index) {
            Err(failure) if failure.is_unknown() => return Err(failure),
            pattern => pattern.ok(),
        };
        if pattern.and_then(|it| self.unify_arguments(&it, arguments, &mut slots)).is_none() {
            return Ok(None);
        }
        let matched = self.substituting(Some(self.templates[template].name), |checker| {
            let bound = checker.complete_arguments(&[(header, scope)], slots, at)?;
            Ok::<_, Failure>(
                (checker.specialized_arguments(template, index, &bound, false)? == arguments)
                    .then_some(bound),
            )
        });
        match matched {
            // An explicit specialisation substitutes nothing.
            Err(failure) if failure.is_unknown() || header.is_empty() => {
                Err(failure.because(Cause::Unknown))
            }
            matched => Ok(matched.unwrap_or(None)),
        }
    }

    /// Whether whatever fits the first specialisation fits the second.
    fn is_as_specialized(&mut self, template: TemplateId, first: usize, second: usize) -> bool {
        let (Ok(narrow), Ok(wide)) =
            (self.pattern_of(template, first), self.pattern_of(template, second))
        else {
            return false;
        };
        let [first, second] = [first, second].map(|index| {
            let Specialization { header, scope, .. } =
                self.templates[template].specializations[index];
            (header.len(), self.associated_constraints(header, None, scope))
        });
        self.unify_arguments(&wide, &narrow, &mut vec![None; second.0]).is_some()
            && (narrow != wide || subsumes(&first.1, &second.1))
    }

    fn specialization_index(&mut self, template: TemplateId) -> Rc<SpecializationIndex> {
        if let Some(index) = &self.templates[template].index {
            return index.clone();
        }
        let (mut explicit, mut partial, mut is_whole) = (FxHashMap::default(), Vec::new(), true);
        for index in 0..self.templates[template].specializations.len() {
            let specialization = &self.templates[template].specializations[index];
            is_whole &= !matches!(specialization.pattern, Lazy::Busy);
            let pattern =
                specialization.header.is_empty().then(|| self.pattern_of(template, index));
            match pattern {
                Some(Ok(pattern)) if !pattern.iter().any(|it| self.is_dependent_argument(it)) => {
                    if !self.templates[template].specializations[index].is_only_declared()
                        || !explicit.contains_key(&pattern)
                    {
                        explicit.insert(pattern, index);
                    }
                }
                _ => partial.push(index),
            }
        }
        let index = Rc::new((explicit, partial));
        self.templates[template].index = is_whole.then(|| index.clone());
        index
    }

    pub(super) fn select_definition(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        at: TokenRange,
    ) -> Checked<SelectedDefinition<'a>> {
        self.adopt_out_of_line_templates(template);
        let (explicit, partial) = &*self.specialization_index(template);
        let (mut fitting, mut doubts) = (Vec::new(), Vec::new());
        if let Some(&index) = explicit.get(arguments) {
            fitting.push((index, Vec::new()));
        } else {
            self.templates[template].unread.clone().map_or(Ok(()), Err)?;
            for &index in partial {
                match self.match_specialization(template, index, arguments) {
                    Ok(bound) => fitting.extend(bound.map(|bound| (index, bound))),
                    Err(failure) => doubts.push((index, failure)),
                }
            }
        }
        // Of the declarations of one specialisation, the definition counts, or else the first.
        let mut seen = Vec::new();
        fitting.sort_by_key(|&(index, _)| {
            self.templates[template].specializations[index].is_only_declared()
        });
        fitting.retain(|&(index, _)| {
            let pattern = self.pattern_of(template, index).ok();
            let is_repeated = self.templates[template].specializations[index].is_only_declared()
                && seen.contains(&pattern);
            seen.push(pattern);
            !is_repeated
        });
        let indices: Vec<_> = fitting.iter().map(|(index, _)| *index).collect();
        let best = fitting.into_iter().find(|&(index, _)| {
            indices
                .iter()
                .all(|&other| other == index || self.is_as_specialized(template, index, other))
        });
        for (other, failure) in doubts {
            let is_beaten = best.as_ref().is_some_and(|&(index, _)| {
                self.is_as_specialized(template, index, other)
                    && !self.is_as_specialized(template, other, index)
            });
            if !is_beaten {
                let place = self.templates[template].specializations[other].at;
                return Err(self.noted(
                    failure,
                    place,
                    "whether this specialisation applies depends on it",
                ));
            }
        }
        if let Some((index, arguments)) = best {
            let Specialization { header, scope, definition, .. } =
                self.templates[template].specializations[index];
            let pattern = Some(self.pattern_of(template, index)?.to_vec());
            // Names in a specialisation are looked up where its template is.
            let context = self.template_header(template).1;
            let scope = if self.enclosing_scopes(context).any(|outer| outer == scope) {
                context
            } else {
                scope
            };
            let scope =
                if header.is_empty() { scope } else { self.bind_header(header, scope, &arguments) };
            return Ok(SelectedDefinition { definition, scope, arguments, pattern });
        }
        if !indices.is_empty() {
            return self.fail(
                Code::InvalidTemplate,
                at,
                format!(
                    "several specialisations of `{}` fit equally well",
                    self.templates[template].name
                ),
            );
        }
        let (header, parent) = self.template_header(template);
        let slots = distribute(header, arguments).unwrap_or_default();
        let arguments: Vec<_> = slots
            .into_iter()
            .map(|slot| slot.unwrap_or(TemplateArgument::Pack([].into())))
            .collect();
        let scope = self.bind_header(header, parent, &arguments);
        Ok(SelectedDefinition {
            definition: self.templates[template].primary,
            scope,
            arguments,
            pattern: None,
        })
    }
}
