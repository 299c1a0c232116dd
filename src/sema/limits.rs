//! The limits that keep checking from running away ([implimits]).

use super::prelude::*;

/// How deeply definitions may wait on one another, as a recursive template's instances do.
pub const DEPTH_LIMIT: u32 = 2048;

/// How many scopes templates may open, beyond a share for each token of the file.
const SCOPE_LIMIT: usize = 700_000;

/// How much of the stack nested definitions may take, leaving the rest to one deep expression.
const STACK_LIMIT: usize = 128 << 20;

fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Nested braces around constructors that take one another can be tried without end.
const LIST_TRIAL_LIMIT: usize = 200_000;
/// After so many calls whose evaluation does not end in time, calls are left to run time.
const FOLD_LIMIT: u32 = 2;

#[derive(Clone)]
pub struct Limits {
    /// A limit was passed. From then on nothing more is checked.
    overflow: Option<Failure>,
    /// How often evaluation that was only tried has run into its limit.
    exhausted_folds: u32,
    /// How many braced lists have been tried against a parameter.
    list_trials: usize,
    /// How many frames are open.
    depth: u32,
    stack_start: usize,
}

impl Limits {
    /// The stack is measured from the caller's frame.
    pub fn start() -> Self {
        Self {
            overflow: None,
            exhausted_folds: 0,
            list_trials: 0,
            depth: 0,
            stack_start: stack_position(),
        }
    }

    /// Fails if any limit has been passed.
    pub fn check(&self) -> Checked<()> {
        self.overflow.clone().map_or(Ok(()), Err)
    }

    pub fn allows_folding(&self) -> bool {
        self.exhausted_folds < FOLD_LIMIT
    }

    pub fn note_exhausted_fold(&mut self) {
        self.exhausted_folds += 1;
    }
}

impl<'a> Checker<'a> {
    /// Fails once nesting or the number of instances has passed its limit.
    pub fn check_limits(&mut self, at: TokenRange) -> Checked<()> {
        if self.limits.depth >= DEPTH_LIMIT
            || self.limits.stack_start.abs_diff(stack_position()) > STACK_LIMIT
        {
            self.overflow(
                at,
                format!("templates or definitions nest more than {DEPTH_LIMIT} deep"),
            );
        } else if self.scopes.count() > SCOPE_LIMIT + self.tokens.all.len() {
            self.overflow(at, "templates have too many instances".to_owned());
        }
        self.limits.check()
    }

    pub fn overflow(&mut self, at: TokenRange, message: String) {
        let failure = self
            .error(Code::LimitExceeded, at, message)
            .help("check that each recursion and loop has a case that ends it");
        self.limits.overflow.get_or_insert(failure);
    }

    pub fn is_in_frame(&self) -> bool {
        self.limits.depth > 0
    }

    /// Does `work` one level deeper.
    pub fn nested<T>(
        &mut self,
        at: TokenRange,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.check_limits(at)?;
        self.limits.depth += 1;
        let result = work(self);
        self.limits.depth -= 1;
        result
    }

    /// Counts a braced list that is tried against a parameter. `None` once there are too many.
    pub fn count_list_trial(&mut self, at: TokenRange) -> Option<()> {
        self.limits.list_trials += 1;
        if self.limits.list_trials > LIST_TRIAL_LIMIT + self.tokens.all.len() {
            self.overflow(at, "these braces can be read in too many ways".to_owned());
            return None;
        }
        Some(())
    }
}
