//! Runs the host compiler.

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, mem};

use anyhow::{Context, Result, ensure};

use super::Reported;

#[derive(Clone)]
pub struct Compiler {
    program: PathBuf,
    is_verbose: bool,
    /// Its messages, if they are kept and not shown.
    messages: Option<Arc<Mutex<String>>>,
}

impl Compiler {
    /// `chosen` is a program, or the folder that holds `g++`.
    pub fn new(chosen: Option<PathBuf>, is_verbose: bool) -> Self {
        // `CXX` is not consulted, as Makefiles set it to nvcc itself.
        let program = chosen.or_else(|| env::var_os("NVCC_CCBIN").map(PathBuf::from));
        let program =
            program.map_or("c++".into(), |it| if it.is_dir() { it.join("g++") } else { it });
        Self { program, is_verbose, messages: None }
    }

    /// One whose messages are in English, and are kept for [`Self::take_messages`].
    pub fn recording(chosen: Option<PathBuf>) -> Self {
        Self { messages: Some(Arc::default()), ..Self::new(chosen, false) }
    }

    pub fn take_messages(&self) -> String {
        let messages = self.messages.as_ref();
        messages.map(|it| mem::take(&mut *it.lock().expect("no panic"))).unwrap_or_default()
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    /// Prints a command as nvcc's `-v` does.
    pub fn show(command: &Command) {
        let words: Vec<_> = command.get_args().map(|it| quote(&it.to_string_lossy())).collect();
        eprintln!("#$ {} {}", command.get_program().display(), words.join(" "));
    }

    /// The command's own messages explain a failure.
    pub fn run(&self, command: &mut Command) -> Result<()> {
        self.output(command.stdout(Stdio::inherit())).map(drop)
    }

    pub fn output(&self, command: &mut Command) -> Result<Vec<u8>> {
        let output = match &self.messages {
            None => self.wait_for(command.stderr(Stdio::inherit()))?,
            Some(messages) => {
                let output = self.wait_for(command.env("LC_ALL", "C"))?;
                *messages.lock().expect("no panic") += &String::from_utf8_lossy(&output.stderr);
                output
            }
        };
        ensure!(output.status.success(), Reported);
        Ok(output.stdout)
    }

    /// Its messages are dropped.
    pub fn output_despite_errors(&self, command: &mut Command) -> Result<Vec<u8>> {
        Ok(self.wait_for(command)?.stdout)
    }

    fn wait_for(&self, command: &mut Command) -> Result<Output> {
        let program = command.get_program().display().to_string();
        if self.is_verbose {
            Self::show(command);
        }
        let output = command.output().with_context(|| {
            format!("cannot run `{program}` (install g++ or clang++, or name one with `-ccbin`)")
        })?;
        ensure!(output.status.code().is_some(), "`{program}` ended with {}", output.status);
        Ok(output)
    }
}

/// A word as `-v` prints it.
pub fn quote(word: &str) -> String {
    if word.contains(' ') { format!("\"{word}\"") } else { word.to_owned() }
}
