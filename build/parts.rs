//! Finds which names each part of the library declares, and which other parts it must follow.

use std::collections::{BTreeMap, BTreeSet};

use bumpalo::Bump;

use crate::Outcome;
use crate::attributes::check_marks;
use crate::declared::{Declared, Kind, has, is_name, outline};
use crate::preprocess::library_part;
use crate::settings::{Abilities, Settings, Target};

pub struct Part<'a> {
    pub path: &'static str,
    /// What a header must have enabled.
    pub needs: Vec<&'static str>,
    /// Under the default settings.
    pub declarations: Vec<Declared<'a>>,
    /// The same under those that take the other branch of its conditionals.
    alternatives: Vec<Declared<'a>>,
    /// The paths of the parts that are read whenever this one is.
    pub brings: BTreeSet<&'static str>,
}

impl<'a> Part<'a> {
    fn read(arena: &'a Bump, path: &'static str, text: &'static str) -> Outcome<Self> {
        let lines = text.lines().filter_map(|line| line.strip_prefix("#pragma cu2cl needs "));
        let read = |settings| {
            let tokens = library_part(arena, path, &settings);
            let tokens = tokens.map_err(|problem| format!("{path}: {}", problem.message))?;
            check_marks(tokens).map(|()| outline(tokens)).map_err(|why| format!("{path}: {why}"))
        };
        let abilities = Abilities::PORTABLE.with_preset(Target::Nvidia);
        let mut other = Settings { abilities, arch: 1200, ..Settings::default() };
        (other.standard, other.floats.fast_math) = (202002, true);
        Ok(Self {
            path,
            needs: lines.flat_map(str::split_whitespace).collect(),
            declarations: read(Settings::default())?,
            alternatives: read(other)?,
            brings: BTreeSet::new(),
        })
    }

    pub fn all_declarations(&self) -> impl Iterator<Item = &Declared<'a>> {
        self.declarations.iter().chain(&self.alternatives)
    }
}

/// A name's declaration: the index of its part, its namespaces and its kind.
type Declarers<'p, 'a> = BTreeMap<&'a str, Vec<(usize, &'p [&'a str], Kind)>>;

/// For each part, those that it follows, each with a name that is the reason.
type Edges<'a> = Vec<BTreeMap<usize, &'a str>>;

/// In the order in which they are to be read.
pub fn read_all<'a>(
    arena: &'a Bump,
    library: &[(&'static str, &'static str)],
) -> Outcome<Vec<Part<'a>>> {
    let is_part = |path: &str| path.ends_with(".h") && !path.starts_with("shared/host/");
    let files = library.iter().filter(|(path, _)| is_part(path));
    let mut parts: Vec<_> =
        files.map(|&(path, text)| Part::read(arena, path, text)).collect::<Outcome<_>>()?;

    leave_overloads_to_their_classes(&mut parts);
    let (mut edges, overloads) = uses(&parts);
    let mut depths = vec![None; parts.len()];
    for part in 0..parts.len() {
        depth(part, &edges, &mut depths, &mut Vec::new()).map_err(|cycle| {
            let steps =
                cycle.iter().map(|&(part, name)| format!("{} uses `{name}` of", parts[part].path));
            format!("{} the first", steps.collect::<Vec<_>>().join(" "))
        })?;
    }
    // Of two parts that overload one name and call it, the more basic comes first.
    let mut by_depth: Vec<_> = (0..parts.len()).collect();
    by_depth.sort_by_key(|&part| std::cmp::Reverse(depths[part]));
    for part in by_depth {
        for (&other, &name) in &overloads[part] {
            if !reaches(other, part, &edges, &mut BTreeSet::new()) {
                edges[part].insert(other, name);
            }
        }
    }

    let paths: Vec<_> = parts.iter().map(|part| part.path).collect();
    for (part, earlier) in edges.iter().enumerate() {
        parts[part].brings.extend(earlier.keys().map(|&other| paths[other]));
        // Nothing names a part that has only operators, so it comes with their operands' types.
        if parts[part].all_declarations().all(|it| it.names.is_empty()) {
            let tokens = parts[part].declarations.iter().flat_map(|it| it.tokens);
            let spelled: BTreeSet<_> = tokens.map(|token| token.text).collect();
            for &other in earlier.keys() {
                let mut names = parts[other].declarations.iter().flat_map(|it| &it.names);
                if names.any(|&(name, kind)| kind == Kind::Class && spelled.contains(name)) {
                    parts[other].brings.insert(paths[part]);
                }
            }
        }
    }
    let mut order = Vec::new();
    (0..parts.len()).for_each(|part| place(part, &edges, &mut order));
    parts.sort_by_key(|part| order.iter().position(|&other| paths[other] == part.path));
    Ok(parts)
}

/// An overload such as `swap(pair<A, B>&, …)` matters only where its class does, so the name calls
/// for just the part with the general function.
fn leave_overloads_to_their_classes(parts: &mut [Part]) {
    let mut general = BTreeSet::new();
    let mut overloads = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let names = part.all_declarations().flat_map(|it| &it.names);
        let classes: Vec<_> = names.filter(|it| it.1 == Kind::Class).map(|it| it.0).collect();
        for (place, declared) in part.all_declarations().enumerate() {
            let [(name, Kind::Function)] = declared.names[..] else { continue };
            let first_parameter = declared.tokens.iter().map(|token| token.text);
            let first_parameter = first_parameter.skip_while(|&text| text != name).skip(2);
            let words: Vec<_> = first_parameter.filter(|&text| text != "const").take(2).collect();
            let function = (declared.scope.clone(), name);
            match words[..] {
                [class, "<"] if classes.contains(&class) => {
                    overloads.push((index, place, function))
                }
                _ => _ = general.insert(function),
            }
        }
    }
    for (index, place, _) in overloads.into_iter().filter(|it| general.contains(&it.2)) {
        let Part { declarations, alternatives, .. } = &mut parts[index];
        if let Some(declared) = declarations.iter_mut().chain(alternatives).nth(place) {
            declared.names.clear();
        }
    }
}

/// The uses of names that a part does not declare itself, and the calls of those that it does.
fn uses<'a>(parts: &[Part<'a>]) -> (Edges<'a>, Edges<'a>) {
    let mut declarers = Declarers::new();
    for (index, part) in parts.iter().enumerate() {
        for declared in part.all_declarations() {
            for &(name, kind) in &declared.names {
                declarers.entry(name).or_default().push((index, &declared.scope, kind));
            }
        }
    }
    let (mut edges, mut overloads) = (Edges::new(), Edges::new());
    for (index, part) in parts.iter().enumerate() {
        let (mut others, mut own) = (BTreeMap::new(), BTreeMap::new());
        for declared in part.all_declarations() {
            for place in 0..declared.tokens.len() {
                let name = declared.tokens[place].text;
                let found = candidates(declared, place, &declarers);
                let is_own = found.iter().any(|&(other, _)| other == index);
                for (other, kind) in found.into_iter().filter(|&(other, _)| other != index) {
                    match (is_own, kind) {
                        (false, _) => _ = others.entry(other).or_insert(name),
                        (true, Kind::Class) => {}
                        (true, _) => _ = own.insert(other, name),
                    }
                }
            }
        }
        edges.push(others);
        overloads.push(own);
    }
    (edges, overloads)
}

/// The parts whose declarations the token at `place` may name.
fn candidates(declared: &Declared, place: usize, declarers: &Declarers) -> Vec<(usize, Kind)> {
    let Declared { tokens, scope, names } = declared;
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let (name, before) = (text(place), text(place.wrapping_sub(1)));
    let is_using = text(0) == "using";
    let is_declarator = names.iter().any(|it| it.0 == name) && !has(&tokens[..place], &[name]);
    let Some(all) = declarers.get(name) else { return Vec::new() };
    if matches!(before, "." | "->") || is_declarator && !is_using {
        return Vec::new();
    }
    let (mut path, mut start) = (Vec::new(), place);
    while start >= 2 && text(start - 1) == "::" && is_name(&tokens[start - 2]) {
        if matches!(text(start - 2), "using" | "return" | "const" | "constexpr" | "typename") {
            break;
        }
        start -= 2;
        path.insert(0, text(start));
    }
    let scope = if text(start.wrapping_sub(1)) == "::" { &[][..] } else { scope };
    let is_visible = |home: &[&str]| {
        home.len()
            .checked_sub(path.len())
            .is_some_and(|outer| home[outer..] == path[..] && scope.starts_with(&home[..outer]))
    };
    let is_call = is_using || matches!(text(place + 1), "(" | "<");
    let found = all
        .iter()
        .filter(|(_, home, kind)| is_visible(home) && (is_call || *kind != Kind::Function));
    found.map(|&(part, _, kind)| (part, kind)).collect()
}

/// The length of the longest chain of parts before this one. An error is a cycle.
fn depth<'a>(
    part: usize,
    edges: &Edges<'a>,
    depths: &mut [Option<usize>],
    chain: &mut Vec<(usize, &'a str)>,
) -> Result<usize, Vec<(usize, &'a str)>> {
    if let Some(known) = depths[part] {
        return Ok(known);
    }
    if let Some(start) = chain.iter().position(|link| link.0 == part) {
        return Err(chain.split_off(start));
    }
    let mut longest = 0;
    for (&other, &name) in &edges[part] {
        chain.push((part, name));
        longest = longest.max(1 + depth(other, edges, depths, chain)?);
        chain.pop();
    }
    Ok(*depths[part].insert(longest))
}

fn reaches(from: usize, to: usize, edges: &Edges, seen: &mut BTreeSet<usize>) -> bool {
    from == to
        || seen.insert(from) && edges[from].keys().any(|&next| reaches(next, to, edges, seen))
}

fn place(part: usize, edges: &Edges, order: &mut Vec<usize>) {
    if !order.contains(&part) {
        edges[part].keys().for_each(|&earlier| place(earlier, edges, order));
        order.push(part);
    }
}
