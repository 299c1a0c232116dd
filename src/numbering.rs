//! Numbers for names that are taken, shared by all that hands out identifiers.

use rustc_hash::FxHashMap;

/// The last number that each stem was given, so that many equal name hints take linear time.
#[derive(Default)]
pub struct Numbering(FxHashMap<String, u32>);

impl Numbering {
    /// The next of `stem_2`, `stem_3` and so on that is not taken.
    pub fn next(&mut self, stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let number = self.0.entry(stem.to_owned()).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{stem}_{number}");
            if !is_taken(&name) {
                return name;
            }
        }
    }
}
