//! Pairs each bracket with its partner, which lets later steps skip what they do not parse.

use super::actions::range;
use super::context::Outcome;
use crate::diagnostics::{Code, Problem};
use crate::lex::TokenKind;
use crate::preprocess::Tokens;

const DEEPEST_BRACKET: usize = 1024;

/// For each token, the index of its partner; for any but a bracket, its own. Braces that are still
/// open at the end give a problem that leaves the rest readable.
pub fn partners(tokens: &Tokens) -> Outcome<(Vec<u32>, Option<Problem>)> {
    let mut unclosed_brace = None;
    let mut partners: Vec<u32> = (0..tokens.all.len() as u32).collect();
    let requests = tokens.requests.iter().copied();
    for part in [range(0, tokens.user.start), tokens.user].into_iter().chain(requests) {
        let mut open: Vec<(usize, &str)> = Vec::new();
        for index in part.start as usize..part.end as usize {
            let token = &tokens.all[index];
            if token.kind != TokenKind::Punctuator {
                continue;
            }
            match token.text {
                "(" => open.push((index, ")")),
                "[" => open.push((index, "]")),
                "{" => open.push((index, "}")),
                closer @ (")" | "]" | "}") => {
                    if let Some((opener, _)) = open.pop_if(|(_, wanted)| *wanted == closer) {
                        partners.swap(opener, index);
                    } else if open.iter().any(|(_, wanted)| *wanted == closer) {
                        break;
                    } else {
                        let message = format!("this `{closer}` closes nothing");
                        return Err(Problem::new(Code::Syntax, token.span, message).into());
                    }
                }
                _ => {}
            }
            if open.len() > DEEPEST_BRACKET {
                let message = format!("brackets nest more than {DEEPEST_BRACKET} deep");
                return Err(Problem::new(Code::LimitExceeded, token.span, message).into());
            }
        }
        if let Some(&(index, closer)) = open.last() {
            let opener = &tokens.all[index];
            let message = format!("expected `{closer}` to close this `{}`", opener.text);
            let problem = Problem::new(Code::Syntax, opener.span, message);
            let is_readable = part == tokens.user
                && index + 1 < part.end as usize
                && open.iter().all(|&(_, closer)| closer == "}");
            if !is_readable {
                return Err(problem.into());
            }
            open.iter().for_each(|&(index, _)| partners[index] = part.end - 1);
            unclosed_brace = Some(problem);
        }
    }
    Ok((partners, unclosed_brace))
}
