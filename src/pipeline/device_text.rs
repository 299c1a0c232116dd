//! Doubts about the source text that matter only where it has turned out to be device code.

use rustc_hash::FxHashSet;

use crate::diagnostics::{Code, Problem};
use crate::lex::TokenKind;
use crate::outline::Outline;
use crate::preprocess::{Doubt, Question, TokenRange, Tokens};
use crate::sema::checked::program::CheckedProgram;

pub struct DeviceText<'t> {
    tokens: &'t Tokens<'t>,
    /// In order of their starts. Each end is the furthest so far, so one search finds any overlap.
    ranges: Vec<TokenRange>,
}

impl<'t> DeviceText<'t> {
    pub fn new(tokens: &'t Tokens<'t>, outline: &Outline, program: &CheckedProgram) -> Self {
        let functions = program.functions.values().filter(|it| it.body.is_some()).map(|it| it.at);
        let globals = program.globals.values().map(|global| global.at);
        let classes = program.classes.values().map(|class| class.at);
        let mut ranges: Vec<_> = functions.chain(globals).chain(classes).collect();
        if !tokens.doubtful.is_empty() || !tokens.doubtful_names.is_empty() {
            ranges.extend(&program.evaluated);
            ranges.extend(program.enums.values().flat_map(|it| &it.enumerators).map(|it| it.at));
            ranges.extend(aliases_named_in(&ranges, tokens, outline));
        }
        ranges.sort_unstable_by_key(|range| range.start);
        let mut furthest = 0;
        for range in &mut ranges {
            furthest = furthest.max(range.end);
            range.end = furthest;
        }
        Self { tokens, ranges }
    }

    /// An error for each thing that is not known and that may have shaped device code.
    pub fn doubts(&self) -> Vec<Problem> {
        let Tokens { all, user, doubtful, doubtful_names, .. } = self.tokens;
        let places = doubtful.iter().filter(|(range, _)| self.overlaps(*range));
        let mut doubts: Vec<_> = places.map(|&(_, doubt)| doubt).collect();
        if !doubtful_names.is_empty() {
            let is_device_code = |&start: &u32| self.overlaps(TokenRange { start, end: start + 1 });
            let spelled: FxHashSet<_> = (user.start..user.end)
                .filter(is_device_code)
                .map(|it| all[it as usize].text)
                .collect();
            let used = doubtful_names.iter().filter(|(name, _)| spelled.contains(name));
            doubts.extend(used.map(|&(_, doubt)| doubt));
        }
        let mut seen = FxHashSet::default();
        doubts.into_iter().filter(|doubt| seen.insert(doubt.span)).map(describe).collect()
    }

    /// Reading has replaced the bytes that are not UTF-8, so such a literal has lost its value.
    pub fn undecodable_literals(&self) -> impl Iterator<Item = Problem> {
        let literals = self.tokens.all.iter().zip(0..).filter(|&(token, start)| {
            matches!(token.kind, TokenKind::String | TokenKind::Character)
                && token.text.contains(char::REPLACEMENT_CHARACTER)
                && self.overlaps(TokenRange { start, end: start + 1 })
        });
        literals.map(|(token, _)| {
            Problem::new(Code::InvalidToken, token.span, "a literal in device code is not UTF-8")
                .help("save the file as UTF-8, or write the bytes as escapes such as `\\xe9`")
        })
    }

    fn overlaps(&self, range: TokenRange) -> bool {
        let earlier = &self.ranges[..self.ranges.partition_point(|it| it.start < range.end)];
        earlier.last().is_some_and(|code| code.end > range.start)
    }
}

fn describe(Doubt { span, question }: Doubt) -> Problem {
    let problem = |message| Problem::new(Code::UnreadHeader, span, message);
    match question {
        Question::Macro { name, header: Some((header, included)) } => {
            problem(format!("device code depends on `{name}`, which `<{header}>` might define"))
                .note(included, "this header was not read")
                .help(format!(
                    "give the header's folder with `-I`, or pass `-D{name}` or `-U{name}`"
                ))
        }
        Question::Macro { name, header: None } => problem(format!(
            "device code depends on `{name}`, which the host compiler might define"
        ))
        .help(format!("pass `-D{name}=VALUE` or `-U{name}`, or build with `cu2cl cc`")),
        Question::Operator(test) => {
            problem(format!("device code depends on `{test}`, which only the host compiler knows"))
                .help("give a header's folder with `-I`, test a macro instead, or use `cu2cl cc`")
        }
        Question::Declaration { name, header } => problem(format!(
            "`<{header}>` was not found, and might specialise the template `{name}`"
        ))
        .help("give the header's folder with `-I`, or include it before the template"),
    }
}

/// The `typedef` and `using` declarations whose names are spelled in `ranges`, or in each other.
fn aliases_named_in(ranges: &[TokenRange], tokens: &Tokens, outline: &Outline) -> Vec<TokenRange> {
    let text = |index| outline.text(index);
    let mut spelled: FxHashSet<_> = ranges.iter().flat_map(|it| it.indices()).map(text).collect();
    let (user, mut aliases) = (tokens.user.indices(), Vec::new());
    for start in user.clone().rev().filter(|&it| matches!(text(it), "typedef" | "using")) {
        let alias = outline.declaration(start..user.end);
        if outline.alias_names(&alias).any(|name| spelled.contains(text(name))) {
            aliases.push(TokenRange { start: start as u32, end: alias.tokens.end as u32 });
            spelled.extend(alias.tokens.map(text));
        }
    }
    aliases
}
