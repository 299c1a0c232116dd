//! The text of an `asm` statement as PTX statements.

use logos::Logos;

/// An error names what could not be read.
type Result<T> = std::result::Result<T, String>;

#[derive(Debug, PartialEq)]
pub enum Statement {
    Open,
    Close,
    /// `.reg .u32 a, b;`
    Registers {
        ty: String,
        names: Vec<String>,
    },
    Instruction(Instruction),
}

#[derive(Debug, PartialEq)]
pub struct Instruction {
    /// `@p` or `@!p`.
    pub guard: Option<Operand>,
    /// With its modifiers: `mad.lo.cc.u32`.
    pub name: String,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// `%0`, a declared register, a special one, or `_`.
    Name(String),
    Integer(i128),
    Float(f64),
    /// `0f3F800000`: the bits of a `float`.
    Single(u32),
    /// `!p`.
    Not(Box<Operand>),
    /// `[base+offset]`.
    Address(Box<Operand>, Option<Box<Operand>>),
    /// `{a, b}` or `p|q`.
    List(Vec<Operand>),
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
enum Token<'t> {
    #[regex(r"%[0-9]+|(%%|[A-Za-z_$.])[A-Za-z0-9_$.]*(::[A-Za-z0-9_.]+)*|%[A-Za-z][A-Za-z0-9_$.]*")]
    Word(&'t str),
    #[regex(r"[0-9][0-9A-Za-z.]*")]
    #[regex(r"[0-9]+(\.[0-9]*)?[eE][+-][0-9]+")]
    Number(&'t str),
    #[regex(r"[{}\[\],;@!|<>+:-]", |lexer| lexer.slice().chars().next())]
    Sign(char),
}

/// Whether it has the instruction `trap`. The text need not be one that [`parse`] can read.
pub fn has_trap(text: &str) -> bool {
    Token::lexer(text).any(|token| token == Ok(Token::Word("trap")))
}

/// What can be told of an instruction that [`parse`] may not be able to read.
pub struct Mnemonic<'t> {
    /// Its opcode, and then its modifiers.
    words: Vec<&'t str>,
    pub has_address: bool,
}

impl Mnemonic<'_> {
    pub fn is(&self, opcodes: &[&str]) -> bool {
        opcodes.contains(&self.words[0])
    }

    pub fn has(&self, modifiers: &[&str]) -> bool {
        self.words[1..].iter().any(|word| modifiers.contains(word))
    }
}

pub fn mnemonics(text: &str) -> Vec<Mnemonic<'_>> {
    use Token::{Sign, Word};
    let tokens: Vec<_> = Token::lexer(text).flatten().collect();
    let statements = tokens.split(|token| *token == Sign(';'));
    let mnemonics = statements.filter_map(|mut tokens| {
        while let [Sign('{' | '}'), rest @ ..]
        | [Word(_), Sign(':'), rest @ ..]
        | [Sign('@'), Word(_), rest @ ..]
        | [Sign('@'), Sign('!'), Word(_), rest @ ..] = tokens
        {
            tokens = rest;
        }
        let parts = tokens.iter().enumerate().map_while(|(index, token)| match token {
            Word(word) if index == 0 || word.starts_with('.') => Some(word),
            _ => None,
        });
        let words: Vec<_> =
            parts.flat_map(|part| part.split('.')).filter(|word| !word.is_empty()).collect();
        (!words.is_empty()).then(|| Mnemonic { words, has_address: tokens.contains(&Sign('[')) })
    });
    mnemonics.collect()
}

pub fn parse(text: &str) -> Result<Vec<Statement>> {
    let tokens = Token::lexer(text).spanned().map(|(token, range)| {
        token.map_err(|()| {
            format!("`{}`", &text[range.start..].trim().lines().next().unwrap_or_default())
        })
    });
    let mut tokens = tokens.collect::<Result<Vec<Token>>>()?;
    tokens.reverse();
    let mut parser = Parser { tokens };
    let mut statements = Vec::new();
    while !parser.tokens.is_empty() {
        if !parser.eat(';') {
            statements.push(parser.statement()?);
        }
    }
    Ok(statements)
}

struct Parser<'t> {
    /// Those that are left, last first.
    tokens: Vec<Token<'t>>,
}

impl<'t> Parser<'t> {
    fn eat(&mut self, sign: char) -> bool {
        self.tokens.pop_if(|token| *token == Token::Sign(sign)).is_some()
    }

    fn expect(&mut self, sign: char) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(format!("text that lacks a `{sign}`")) }
    }

    fn word(&mut self) -> Result<&'t str> {
        match self.tokens.pop() {
            Some(Token::Word(word)) => Ok(word),
            _ => Err("text that lacks a name".to_owned()),
        }
    }

    fn statement(&mut self) -> Result<Statement> {
        if self.eat('{') {
            return Ok(Statement::Open);
        }
        if self.eat('}') {
            return Ok(Statement::Close);
        }
        let guard = self.eat('@').then(|| self.scalar()).transpose()?;
        let mut name = self.word()?.to_owned();
        if self.eat(':') {
            return Err(format!("the label `{name}`"));
        }
        // Modifiers may stand apart: `.reg .u32`.
        while let Some(Token::Word(modifier)) =
            self.tokens.pop_if(|token| matches!(token, Token::Word(word) if word.starts_with('.')))
        {
            name += modifier;
        }
        let statement = match name.strip_prefix(".reg.") {
            Some(ty) => {
                self.registers().map(|names| Statement::Registers { ty: ty.to_owned(), names })
            }
            None => self.operands().map(|operands| {
                Statement::Instruction(Instruction { guard, name: name.clone(), operands })
            }),
        };
        let ended = statement.and_then(|statement| self.expect(';').map(|()| statement));
        ended.map_err(|_| format!("this form of `{name}`"))
    }

    /// `a, t<2>` declares `a`, `t0` and `t1`.
    fn registers(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        loop {
            let name = register_name(self.word()?);
            if self.eat('<') {
                let Operand::Integer(count @ 0..=4096) = self.scalar()? else {
                    return Err("this count of registers".to_owned());
                };
                self.expect('>')?;
                names.extend((0..count).map(|index| format!("{name}{index}")));
            } else {
                names.push(name);
            }
            if !self.eat(',') {
                return Ok(names);
            }
        }
    }

    fn operands(&mut self) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        while self.tokens.last() != Some(&Token::Sign(';'))
            && (operands.is_empty() || self.eat(','))
        {
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    fn operand(&mut self) -> Result<Operand> {
        if self.eat('[') {
            let base = self.scalar()?;
            let has_offset = self.eat('+') || self.tokens.last() == Some(&Token::Sign('-'));
            let offset = has_offset.then(|| self.scalar()).transpose()?;
            self.expect(']')?;
            return Ok(Operand::Address(base.into(), offset.map(Box::new)));
        }
        let is_vector = self.eat('{');
        let mut parts = vec![self.scalar()?];
        while self.eat(if is_vector { ',' } else { '|' }) {
            parts.push(self.scalar()?);
        }
        if is_vector {
            self.expect('}')?;
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Operand::List(parts) })
    }

    fn scalar(&mut self) -> Result<Operand> {
        if self.eat('!') {
            return Ok(Operand::Not(Operand::Name(register_name(self.word()?)).into()));
        }
        let is_negative = self.eat('-');
        let operand = match self.tokens.pop() {
            Some(Token::Word(word)) if !is_negative => Some(Operand::Name(register_name(word))),
            Some(Token::Number(digits)) => number(digits, if is_negative { -1 } else { 1 }),
            _ => None,
        };
        operand.ok_or_else(|| "text that lacks an operand".to_owned())
    }
}

/// In a statement with operands, `%%` stands for `%`.
fn register_name(word: &str) -> String {
    word.replace("%%", "%")
}

fn number(digits: &str, sign: i8) -> Option<Operand> {
    let digits = digits.to_ascii_lowercase();
    let integer = |digits: &str, radix| {
        let magnitude = u64::from_str_radix(digits.trim_end_matches('u'), radix).ok()?;
        Some(Operand::Integer(i128::from(sign) * i128::from(magnitude)))
    };
    let float = |value: f64| Operand::Float(value * f64::from(sign));
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => integer(rest, 16),
        Some(("0b", rest)) => integer(rest, 2),
        Some(("0f", rest)) if sign > 0 => u32::from_str_radix(rest, 16).ok().map(Operand::Single),
        Some(("0d", rest)) => u64::from_str_radix(rest, 16).ok().map(f64::from_bits).map(float),
        _ if digits.contains(['.', 'e']) => digits.parse().ok().map(float),
        _ => integer(&digits, if digits.starts_with('0') { 8 } else { 10 }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_has_registers_guards_and_addresses() {
        let name = |name: &str| Operand::Name(name.to_owned());
        let text =
            "{ .reg .b32 t<2>; // two\n @!p ld.global.L1::no_allocate.u32 %0, [%%r+-0x10]; }";
        let load = Instruction {
            guard: Some(Operand::Not(name("p").into())),
            name: "ld.global.L1::no_allocate.u32".to_owned(),
            operands: vec![
                name("%0"),
                Operand::Address(name("%r").into(), Some(Operand::Integer(-16).into())),
            ],
        };
        let registers =
            Statement::Registers { ty: "b32".into(), names: vec!["t0".into(), "t1".into()] };
        let expected = [Statement::Open, registers, Statement::Instruction(load), Statement::Close];
        assert_eq!(parse(text).unwrap(), expected);
    }

    #[test]
    fn each_instruction_has_only_its_own_words() {
        let text =
            "{ again: @!p ld.acquire.cta.u32 sys, [%1]; /* atom; */ membar .gl; @p bra again; }";
        let found: Vec<_> =
            mnemonics(text).into_iter().map(|it| (it.words.join(" "), it.has_address)).collect();
        let expected = [("ld acquire cta u32", true), ("membar gl", false), ("bra", false)];
        assert_eq!(found, expected.map(|(words, has_address)| (words.to_owned(), has_address)));
    }

    #[test]
    fn any_text_is_parsed_or_refused() {
        let pieces = [
            "{", "}", "[", "]", "%0", "%", ".reg", "<", "9", "0f", "-", "@", "!", ",", ";", "é",
            " ",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        let texts = (0..2000).map(|index| {
            (0..1 + index % 8).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>()
        });
        let refused = texts.filter(|text| parse(text).is_err()).count();
        assert!((1..2000).contains(&refused));
    }
}
