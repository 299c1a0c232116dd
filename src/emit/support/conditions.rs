//! Resolves the snippets' `#if`s for NVIDIA's compiler, as far as its macros are known.

use rustc_hash::FxHashSet;

/// How the macros start that only other compilers define, or that only snippets do.
const UNDEFINED: [&str; 8] = [
    "__AMDGCN__",
    "__GFX",
    "__gfx",
    "__x86_64__",
    "__aarch64__",
    "POCL_",
    "CU2CL_SUB_GROUPS",
    "CU2CL_HAS_",
];

/// The snippets must be in order.
pub fn keep_nvidias<'t>(snippets: impl Iterator<Item = &'t mut String>) {
    let mut macros = Macros::default();
    macros.defined.insert("__NV_CL_C_VERSION".to_owned());
    snippets.for_each(|text| *text = macros.resolve(text));
}

#[derive(Default)]
struct Macros {
    defined: FxHashSet<String>,
    /// Defined under a condition that stays.
    doubtful: FxHashSet<String>,
}

/// An open `#if`.
#[derive(Default)]
struct Group {
    /// The lines of its current branch are kept.
    is_kept: bool,
    /// No later branch can be taken.
    is_settled: bool,
    /// Its directives stay.
    is_printed: bool,
}

impl Macros {
    fn resolve(&mut self, text: &str) -> String {
        let (mut output, mut groups) = (String::new(), Vec::<Group>::new());
        let mut lines = text.split_inclusive('\n');
        while let Some(first) = lines.next() {
            let mut line = first.to_owned();
            while line.ends_with("\\\n")
                && let Some(next) = lines.next()
            {
                line += next;
            }
            let code = line.split("//").next().unwrap_or_default().replace("\\\n", " ");
            let (directive, rest) = code.trim().split_once(' ').unwrap_or((code.trim(), ""));
            let is_kept = groups.iter().all(|group| group.is_kept);
            let holds = match directive {
                "#ifdef" => self.is_defined(rest.trim()),
                "#ifndef" => self.is_defined(rest.trim()).map(|it| !it),
                "#if" | "#elif" => self.holds(rest),
                "#else" => Some(true),
                "#endif" => {
                    output.extend(groups.pop().filter(|group| group.is_printed).map(|_| line));
                    continue;
                }
                _ if !is_kept => continue,
                _ => {
                    if let ("#define", Some(name)) = (directive, crate::ir::words(rest).next()) {
                        let is_sure = groups.iter().all(|group| !group.is_printed);
                        if is_sure { &mut self.defined } else { &mut self.doubtful }
                            .insert(name.to_owned());
                    }
                    output += &line;
                    continue;
                }
            };
            if directive.starts_with("#if") {
                groups.push(Group { is_settled: !is_kept, ..Group::default() });
            }
            groups.last_mut().into_iter().for_each(|group| output += &group.branch(holds, &line));
        }
        output
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        if self.defined.contains(name) {
            return Some(true);
        }
        let is_foreign = UNDEFINED.iter().any(|start| name.starts_with(start));
        (is_foreign && !self.doubtful.contains(name)).then_some(false)
    }

    fn holds(&self, condition: &str) -> Option<bool> {
        let condition = condition.trim();
        for (operator, decisive) in [("||", true), ("&&", false)] {
            if let Some((left, right)) = split_outside_brackets(condition, operator) {
                return match (self.holds(left), self.holds(right)) {
                    (left, right) if [left, right].contains(&Some(decisive)) => Some(decisive),
                    (left, right) => left.and(right),
                };
            }
        }
        if let Some(operand) = condition.strip_prefix('!') {
            return self.holds(operand).map(|it| !it);
        }
        match condition.strip_suffix(')')?.split_once('(')? {
            ("defined", name) => self.is_defined(name),
            ("", inner) => self.holds(inner),
            _ => None,
        }
    }
}

impl Group {
    /// Enters a branch, and gives what is left of its directive.
    fn branch(&mut self, holds: Option<bool>, line: &str) -> String {
        self.is_kept = !self.is_settled && holds != Some(false);
        self.is_settled |= holds == Some(true);
        match holds {
            _ if !self.is_kept => String::new(),
            Some(_) if self.is_printed => "#else\n".to_owned(),
            Some(_) => String::new(),
            None if std::mem::replace(&mut self.is_printed, true) => line.to_owned(),
            None => line.replacen("#elif", "#if", 1),
        }
    }
}

fn split_outside_brackets<'t>(text: &'t str, operator: &str) -> Option<(&'t str, &'t str)> {
    let is_outside = |&(place, _): &(usize, &str)| {
        text[..place].matches('(').count() == text[..place].matches(')').count()
    };
    let (place, _) = text.match_indices(operator).find(is_outside)?;
    Some((&text[..place], &text[place + operator.len()..]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_known_branches_go() {
        let mut snippets = [
            "#ifdef __AMDGCN__\n#define CU2CL_HAS_A\n#ifdef X\na\n#endif\n#endif\n\
             #if X\n#define CU2CL_HAS_B\n#endif\n",
            "#if defined(CU2CL_HAS_A) && Y\nb\n#elif defined(CU2CL_HAS_B) || \\\n Z\nc\n\
             #elif !(defined(__x86_64__) || !defined(__NV_CL_C_VERSION))\nd\n#else\ne\n#endif",
        ]
        .map(str::to_owned);
        super::keep_nvidias(snippets.iter_mut());
        assert_eq!(snippets[0], "#if X\n#define CU2CL_HAS_B\n#endif\n");
        assert_eq!(snippets[1], "#if defined(CU2CL_HAS_B) || \\\n Z\nc\n#else\nd\n#endif");
    }
}
