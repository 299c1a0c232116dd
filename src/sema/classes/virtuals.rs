//! Virtual functions, which are refused: their classes have no layout, and they cannot be called
//! ([class.virtual]).

use crate::sema::prelude::*;

const WAY_ROUND: &str = "dispatch with a template, or with a `switch` on a tag";

impl<'a> Checker<'a> {
    /// Takes note of a member that declares these names.
    pub(super) fn note_virtual(
        &mut self,
        class: ClassId,
        keywords: Keywords,
        names: &[&'a str],
        at: TokenRange,
    ) {
        if keywords.has(Keywords::VIRTUAL) {
            let refusal = self.refusal(at, "a class with virtual functions", WAY_ROUND);
            self.classes[class].defect = Some(refusal);
            self.classes[class].virtual_names.extend(names);
        }
    }

    /// A function that overrides another need not say `virtual`, so its name decides.
    pub fn refuse_virtual_call(&self, function: FunctionId, at: TokenRange) -> Checked<()> {
        let Function { this, naming, .. } = &self.program.functions[function];
        match this.and_then(|this| self.types().class(this)).zip(self.functions[function].declared)
        {
            Some((class, declared))
                if !self.frame.is_unevaluated
                    && self.has_virtual(class, self.function_decls[declared].written.name()) =>
            {
                self.refuse(
                    at,
                    &format!("a call of the virtual function `{}`", naming.source),
                    WAY_ROUND,
                )
            }
            _ => Ok(()),
        }
    }

    pub fn is_polymorphic(&mut self, class: ClassId, at: TokenRange) -> Checked<bool> {
        self.declare_members(class)?;
        let Class { marks, naming, .. } = &self.program.classes[class];
        if marks.is_host_object {
            let what =
                format!("`is_polymorphic` of `{}`, which only the host can build,", naming.source);
            return self.refuse(at, &what, "write the answer as `true` or `false`");
        }
        let mut is_polymorphic = !self.classes[class].virtual_names.is_empty();
        for (base, _) in self.classes[class].bases.clone() {
            is_polymorphic = is_polymorphic || self.is_polymorphic(base, at)?;
        }
        Ok(is_polymorphic)
    }

    pub fn has_virtual(&self, class: ClassId, name: &str) -> bool {
        let info = &self.classes[class];
        info.virtual_names.contains(&name)
            || info.bases.iter().any(|&(base, _)| self.has_virtual(base, name))
    }
}
