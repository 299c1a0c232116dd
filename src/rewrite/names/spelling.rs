//! From a name hint to an identifier that is near it.

use super::reserved::{Reach, is_reserved};
use crate::numbering::Numbering;

/// The hint in the letters that OpenCL C allows: `image::blur<float, 2>` is `image_blur_float_2`.
pub fn identifier(hint: &str) -> String {
    let mut name = String::new();
    let mut is_apart = false;
    for character in hint.chars() {
        let letters = match character {
            '$' => "S".to_owned(),
            '_' => "_".to_owned(),
            _ if character.is_ascii_alphanumeric() => character.to_string(),
            _ if !character.is_ascii() => format!("u{:04x}", u32::from(character)),
            _ => {
                is_apart = true;
                continue;
            }
        };
        if std::mem::take(&mut is_apart) && !name.is_empty() {
            name.push('_');
        }
        name += &letters;
    }
    match name.chars().next() {
        None => "unnamed".to_owned(),
        Some('0'..='9') => format!("_{name}"),
        Some(_) => name,
    }
}

/// Hands out the free name that is nearest to a hint.
#[derive(Default)]
pub struct Namer(Numbering);

impl Namer {
    /// `name` if it is free. A reserved word gains an underscore, and a taken name a number.
    pub(super) fn nearest(
        &mut self,
        name: &str,
        reach: Reach,
        is_taken: impl Fn(&str) -> bool,
    ) -> String {
        let spellings = [name.to_owned(), format!("{name}_"), format!("user_{name}")];
        let legal = spellings.into_iter().find(|spelling| !is_reserved(spelling, reach));
        let candidate = legal.expect("no reserved word starts with `user_`");
        if !is_taken(&candidate) {
            return candidate;
        }
        let mut stem = candidate.trim_end_matches('_').to_owned();
        if is_reserved(&format!("{stem}_0"), reach) {
            stem = format!("user_{stem}");
        }
        self.0.next(&stem, |name| is_taken(name) || is_reserved(name, reach))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_become_identifiers() {
        assert_eq!(identifier("image::blur<float, 256>"), "image_blur_float_256");
        assert_eq!(identifier("a$b_α"), "aSb_u03b1");
        assert_eq!(identifier("<>"), "unnamed");
    }

    #[test]
    fn a_name_changes_only_on_a_clash() {
        let mut namer = Namer::default();
        let is_taken = |name: &str| ["sum", "sum_2", "half_", "cu2cl"].contains(&name);
        let names = ["step", "local", "sum", "half", "CLK_X", "cu2cl"];
        assert_eq!(
            names.map(|name| namer.nearest(name, Reach::Inner, is_taken)),
            ["step", "local_", "sum_3", "half_2", "user_CLK_X", "user_cu2cl_2"]
        );
    }
}
