//! Reads attributes in all their spellings into one form.

use super::actions::range;
use super::ast::{Attribute, Expr, ExprKind, TemplateArgument};
use super::classifier::Until;
use super::context::{Context, ParseResult};
use super::scopes::ScopeId;
use crate::outline::Word;
use crate::preprocess::TokenRange;

impl<'a> Context<'a> {
    pub fn starts_attribute(&self, index: u32) -> bool {
        self.word(index) == Word::Attribute
            || (self.text(index) == "[" && self.text(index + 1) == "[")
    }

    /// The index after the attributes that start at `index`.
    pub fn after_attributes(&self, index: u32) -> u32 {
        self.outline.after_attributes(index as usize) as u32
    }

    /// Adds the attributes that start at `index` to `list`, and returns the index after them.
    pub fn attributes(
        &mut self,
        mut index: u32,
        scope: ScopeId,
        list: &mut Vec<Attribute<'a>>,
    ) -> ParseResult<u32> {
        while self.starts_attribute(index) {
            let opener = index + u32::from(self.word(index) == Word::Attribute);
            if opener != index {
                self.expect(opener, "(")?;
            }
            let items = match self.text(index) {
                "[" => self.inside(index + 1),
                "__attribute__" | "__attribute" => {
                    self.expect(opener + 1, "(")?;
                    self.inside(opener + 1)
                }
                "__declspec" => self.inside(opener),
                _ => range(index, self.after(opener)),
            };
            let first = list.len();
            self.attribute_items(items, scope, list)?;
            if self.text(index) == "[" && self.text(items.start) != "using" {
                // In brackets, GNU's attributes count only with their scope.
                let mut added = list.split_off(first);
                added.retain(|it| {
                    matches!(
                        self.text(it.at.start).trim_matches('_'),
                        "gnu" | "cu2cl" | "no_unique_address"
                    )
                });
                list.append(&mut added);
            }
            index = self.after(opener);
        }
        Ok(index)
    }

    fn attribute_items(
        &mut self,
        items: TokenRange,
        scope: ScopeId,
        list: &mut Vec<Attribute<'a>>,
    ) -> ParseResult<()> {
        let mut index = items.start;
        while index < items.end {
            let start = index;
            if self.word(index) == Word::None {
                index = self.after(index);
                continue;
            }
            let mut prefix = None;
            if self.text(index + 1) == "::" {
                prefix = Some(self.text(index).trim_matches('_'));
                index += 2;
            }
            let name = match self.text(index).trim_matches('_') {
                "alignas" | "align" | "builtin_align" => "aligned",
                name => name,
            };
            index += 1;
            let mut arguments: &[Expr] = &[];
            if self.text(index) == "(" {
                if prefix == Some("cu2cl")
                    || matches!(name, "aligned" | "launch_bounds" | "vector_size")
                {
                    arguments = self.attribute_arguments(self.inside(index), scope)?;
                }
                index = self.after(index);
            }
            let prefix = prefix.filter(|&prefix| prefix != "gnu");
            list.push(Attribute { scope: prefix, name, arguments, at: range(start, index) });
        }
        Ok(())
    }

    fn attribute_arguments(
        &mut self,
        at: TokenRange,
        scope: ScopeId,
    ) -> ParseResult<&'a [Expr<'a>]> {
        let (arguments, _) = self.template_arguments(at.start, Until::Index(at.end), scope)?;
        Ok(self.arena.alloc_slice_fill_iter(arguments.iter().map(|&argument| match argument {
            TemplateArgument::Value(value) => *value,
            TemplateArgument::Type(ty) => {
                let kind = argument.bare_name().map_or(ExprKind::AlignOf(argument), ExprKind::Name);
                let expr = Expr { kind, at: ty.at };
                if ty.declarator.is_pack {
                    Expr { kind: ExprKind::Expansion(self.builder.keep(expr)), at: ty.at }
                } else {
                    expr
                }
            }
        })))
    }
}
