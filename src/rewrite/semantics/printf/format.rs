//! The format strings of C, as CUDA's `printf` takes them.

/// Text that stands for itself, with any `%%` still doubled, or a conversion.
#[derive(Debug, PartialEq)]
pub enum Piece<'f> {
    Text(&'f [u8]),
    Conversion(Conversion),
}

#[derive(Debug, PartialEq)]
pub struct Conversion {
    pub flags: String,
    pub width: Option<Amount>,
    pub precision: Option<Amount>,
    /// The size of a numeric argument.
    pub bytes: u8,
    pub letter: char,
}

/// A width or precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Given(u32),
    /// `*`: the next argument gives it.
    Argument,
}

/// Splits a format, or returns the text of a conversion that CUDA does not have.
pub fn parse(mut format: &[u8]) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces = Vec::new();
    while !format.is_empty() {
        let length = text_length(format);
        if length > 0 {
            pieces.push(Piece::Text(&format[..length]));
            format = &format[length..];
            continue;
        }
        let mut rest = &format[1..];
        let Some(conversion) = parse_conversion(&mut rest) else {
            return Err(String::from_utf8_lossy(&format[..format.len() - rest.len()]).into_owned());
        };
        pieces.push(Piece::Conversion(conversion));
        format = rest;
    }
    Ok(pieces)
}

fn text_length(format: &[u8]) -> usize {
    let mut length = 0;
    loop {
        match format[length..] {
            [b'%', b'%', ..] => length += 2,
            [] | [b'%', ..] => return length,
            _ => length += 1,
        }
    }
}

fn parse_conversion(rest: &mut &[u8]) -> Option<Conversion> {
    let flags = take_any(rest, b"-+ #0'");
    let width = parse_amount(rest);
    let has_precision = !take_any(rest, b".").is_empty();
    let precision = has_precision.then(|| parse_amount(rest).unwrap_or(Amount::Given(0)));
    let bytes = match take_any(rest, b"hlLqjzt").as_str() {
        "hh" => 1,
        "h" => 2,
        "" => 4,
        _ => 8,
    };
    let letter = char::from(*rest.split_off_first()?);
    let is_wide_text = letter == 's' && bytes == 8;
    ("diouxXcspfFeEgGaA".contains(letter) && !is_wide_text).then_some(Conversion {
        flags,
        width,
        precision,
        bytes,
        letter,
    })
}

fn parse_amount(rest: &mut &[u8]) -> Option<Amount> {
    if let Some(after) = rest.strip_prefix(b"*") {
        *rest = after;
        return Some(Amount::Argument);
    }
    take_any(rest, b"0123456789").parse().ok().map(Amount::Given)
}

fn take_any(rest: &mut &[u8], allowed: &[u8]) -> String {
    let (taken, after) =
        rest.split_at(rest.iter().take_while(|byte| allowed.contains(byte)).count());
    *rest = after;
    taken.iter().copied().map(char::from).collect()
}

impl Conversion {
    pub fn is_integer(&self) -> bool {
        "diouxXp".contains(self.letter)
    }

    /// Each flag that has an effect, once. PoCL 3.1 and 7.1 obey some that C ignores, as in `%+u`.
    fn effective_flags(&self) -> impl Iterator<Item = char> {
        let has = |flag| self.flags.contains(flag);
        let (is_text, is_signed) = ("cs".contains(self.letter), !"ouxXcs".contains(self.letter));
        "-+ #0".chars().filter(move |&flag| has(flag)).filter(move |flag| match flag {
            '+' => is_signed,
            ' ' => is_signed && !has('+'),
            '#' => !"diucsp".contains(self.letter),
            '0' => !(has('-') || is_text || self.is_integer() && self.precision.is_some()),
            _ => true,
        })
    }

    /// What `%s` makes of this text, as a format that stands for it.
    pub fn applied_to(&self, text: &[u8]) -> Vec<u8> {
        let text = &text[..text.len().min(given(self.precision).unwrap_or(usize::MAX))];
        self.padded(
            text.split(|&byte| byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]),
            text.len(),
        )
    }

    /// A format that prints so many letters, with the spaces that fill the width.
    pub fn padded(&self, format: Vec<u8>, letters: usize) -> Vec<u8> {
        let padding = vec![b' '; given(self.width).unwrap_or(0).saturating_sub(letters)];
        if self.flags.contains('-') { [format, padding] } else { [padding, format] }.concat()
    }

    /// As OpenCL C writes it, which has neither `ll` nor `*`. Narrow integers are to be passed as
    /// `int`, and pointers as `ulong`.
    pub fn to_opencl(&self) -> String {
        let mut text = format!("%{}", String::from_iter(self.effective_flags()));
        if self.letter == 'p' {
            text.push('#');
        }
        if let Some(Amount::Given(width @ 1..)) = self.width {
            text += &width.to_string();
        }
        if let Some(Amount::Given(precision)) = self.precision {
            text += &format!(".{precision}");
        }
        match self.letter {
            'p' => text += "lx",
            letter if self.bytes == 8 && !"cs".contains(letter) => text.extend(['l', letter]),
            letter => text.push(letter),
        }
        text
    }
}

fn given(amount: Option<Amount>) -> Option<usize> {
    if let Some(Amount::Given(number)) = amount { Some(number as usize) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(format: &str) -> Result<String, String> {
        let written = |piece| match piece {
            Piece::Text(text) => String::from_utf8_lossy(text).into_owned(),
            Piece::Conversion(conversion) => conversion.to_opencl(),
        };
        Ok(parse(format.as_bytes())?.into_iter().map(written).collect())
    }

    #[test]
    fn lengths_become_those_of_opencl() {
        let format = "%lld %-8zu %hhx %+.3Lf %lf %'d %.s 100%% %12p";
        assert_eq!(rewritten(format).unwrap(), "%ld %-8lu %x %+.3lf %lf %d %.0s 100%% %#12lx");
    }

    #[test]
    fn a_conversion_that_cuda_lacks_is_named() {
        assert_eq!(rewritten("a %5n b"), Err("%5n".into()));
        assert_eq!(rewritten("50%"), Err("%".into()));
    }
}
