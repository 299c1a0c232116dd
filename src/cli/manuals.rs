//! What the command says about itself: codes, completions and its manual page.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Arguments;
use crate::console::output::Failure;
use crate::diagnostics::Code;

/// Without a name, the list of the codes.
pub fn explanation(name: Option<&str>) -> Result<String, Failure> {
    let Some(name) = name else {
        return Ok(Code::ALL.iter().map(|code| format!("{}\n", code.name())).collect());
    };
    let code = Code::ALL.iter().find(|code| code.name().eq_ignore_ascii_case(name));
    let unknown = format!("`{name}` is not a code; `cu2cl explain` lists them");
    let code = code.ok_or(Failure(Code::InvalidOption, unknown))?;
    Ok(format!("{}\n\n{}\n", code.name(), code.explanation()))
}

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cu2cl", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// One page, with a section for the options of `check`.
pub fn page() -> String {
    let command = Arguments::command().disable_help_subcommand(true);
    let check = command.find_subcommand("check").expect("it is declared").clone();
    let check = check.mut_args(|argument| argument.help_heading("Options of cu2cl check"));
    let mut page = Vec::new();
    write_page(&command, check, &mut page).expect("a vector takes all");
    String::from_utf8_lossy(&page).into_owned()
}

/// clap's own section of commands would refer to a page for each.
fn write_page(command: &Command, check: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let manual = Man::new(command.clone());
    manual.render_title(page)?;
    manual.render_name_section(page)?;
    manual.render_synopsis_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    for inner in command.get_subcommands() {
        let about = inner.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(page, ".TP\n.B cu2cl {}\n{about}", inner.get_name())?;
    }
    manual.render_options_section(page)?;
    Man::new(check.disable_help_flag(true)).render_options_section(page)?;
    let usage = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    writeln!(page, ".SH USAGE\n.nf\n{}\n.fi", usage.replace('-', "\\-"))
}
