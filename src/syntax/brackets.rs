//! Reports brackets that do not pair.

use super::actions::range;
use super::context::ParseResult;
use crate::diagnostics::{Code, Problem};
use crate::outline::{DEEPEST_BRACKET, Mismatch, Outline};
use crate::preprocess::Tokens;

/// Braces that are still open at the end of the user's file give a problem that leaves the rest
/// readable.
pub fn outline<'a>(tokens: &'a Tokens) -> ParseResult<(Outline<'a>, Option<Problem>)> {
    let (mut outline, mut unclosed_brace) = (Outline::unpaired(&tokens.all), None);
    let requests = tokens.requests.iter().copied();
    for part in [range(0, tokens.user.start), tokens.user].into_iter().chain(requests) {
        let Some(mismatch) = outline.pair(part.indices()) else { continue };
        let problem = describe(&mismatch, tokens);
        let end = part.end as usize;
        match mismatch {
            Mismatch::OpenAtEnd(open)
                if part == tokens.user
                    && open.iter().all(|&it| outline.text(it) == "{" && it + 1 < end) =>
            {
                open.into_iter().for_each(|brace| outline.close_at(brace, end - 1));
                unclosed_brace = Some(problem);
            }
            _ => return Err(problem.into()),
        }
    }
    Ok((outline, unclosed_brace))
}

fn describe(mismatch: &Mismatch, tokens: &Tokens) -> Problem {
    let opener = match *mismatch {
        Mismatch::ClosesNothing(index) => {
            let closer = tokens.all[index];
            let message = format!("this `{}` closes nothing", closer.text);
            return Problem::new(Code::Syntax, closer.span, message);
        }
        Mismatch::TooDeep(index) => {
            let message = format!("brackets nest more than {DEEPEST_BRACKET} deep");
            return Problem::new(Code::LimitExceeded, tokens.all[index].span, message);
        }
        Mismatch::Unclosed(index) => tokens.all[index],
        Mismatch::OpenAtEnd(ref open) => tokens.all[open[open.len() - 1]],
    };
    let closer = match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    let message = format!("expected `{closer}` to close this `{}`", opener.text);
    Problem::new(Code::Syntax, opener.span, message)
}
