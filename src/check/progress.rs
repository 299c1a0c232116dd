//! Shows on standard error how many files are done: in one line on a terminal, and else in a line each.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;

const CLEAR_LINE: &str = "\r\x1b[K";

pub struct Progress {
    done: Mutex<usize>,
    total: usize,
    is_shown: bool,
    is_on_terminal: bool,
}

impl Progress {
    pub fn new(total: usize, is_shown: bool) -> Self {
        let is_on_terminal = is_shown && io::stderr().is_terminal();
        if is_on_terminal {
            show(&format!("[0/{total}]"));
        }
        Self { done: Mutex::new(0), total, is_shown, is_on_terminal }
    }

    pub fn count(&self, file: &Path) {
        let mut done = self.done.lock().expect("no panic");
        *done += 1;
        let count = format!("[{done}/{}]", self.total);
        if self.is_on_terminal {
            // A whole path could wrap, and then the line would not be cleared.
            show(&format!(
                "{CLEAR_LINE}{count} {}",
                file.file_name().unwrap_or_default().display()
            ));
        } else if self.is_shown {
            show(&format!("{count} {}\n", file.display()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_on_terminal {
            show(CLEAR_LINE);
        }
    }
}

/// The check goes on if nobody listens.
fn show(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
