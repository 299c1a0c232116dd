//! Numbers and strings that OpenCL C reads back exactly.

use super::operators::{Precedence, Text};
use crate::ir::{Notation, Scalar};

/// A literal of the type that `scalar` is promoted to.
pub fn integer(value: i128, notation: Notation, scalar: Scalar) -> Text {
    let suffix = match scalar {
        Scalar::Bool => return Text::primary(if value == 0 { "false" } else { "true" }),
        Scalar::UInt => "u",
        Scalar::Long => "L",
        Scalar::ULong => "UL",
        _ => "",
    };
    match notation {
        // The digits of the lowest value would have a wider type.
        _ if value == i128::from(i32::MIN) && scalar == Scalar::Int => Text::primary("INT_MIN"),
        _ if value == i128::from(i64::MIN) => Text::primary("LONG_MIN"),
        _ if value < 0 => Text::new(format!("{value}{suffix}"), Precedence::Unary),
        Notation::Hexadecimal { digits, is_upper } => {
            let width = usize::from(digits);
            let is_implied = scalar == Scalar::UInt && value > i128::from(i32::MAX);
            let suffix = if is_implied { "" } else { suffix };
            Text::primary(match is_upper {
                true => format!("0x{value:0width$X}{suffix}"),
                false => format!("0x{value:0width$x}{suffix}"),
            })
        }
        Notation::Character if value < 128 && suffix.is_empty() => {
            Text::primary(match value as u8 {
                0 => r"'\0'".to_owned(),
                b'"' => "'\"'".to_owned(),
                b'\'' => r"'\''".to_owned(),
                byte => format!("'{}'", escaped(byte)),
            })
        }
        _ => Text::primary(format!("{value}{suffix}")),
    }
}

/// The author's digits where they give this value, and otherwise the fewest that do.
pub fn float(value: f64, digits: Option<&str>, scalar: Scalar) -> Text {
    let is_single = scalar == Scalar::Float;
    let value = if is_single { f64::from(value as f32) } else { value };
    if value.is_nan() && value.abs().to_bits() != f64::NAN.to_bits() {
        return Text::primary(match is_single {
            true => format!("as_float({:#x}u)", (value as f32).to_bits()),
            false => format!("as_double({:#x}UL)", value.to_bits()),
        });
    }
    if value.is_sign_negative() {
        return Text::new(format!("-{}", float(-value, None, scalar).text), Precedence::Unary);
    }
    if !value.is_finite() {
        let name = if value.is_nan() { "NAN" } else { "INFINITY" };
        return if is_single { Text::primary(name) } else { Text::primary(name).cast("double") };
    }
    let gives_value = |digits: &&str| match digits.get(..2) {
        Some("0x" | "0X") => true,
        _ if !digits.contains(['.', 'e', 'E']) => false,
        _ if is_single => digits.parse() == Ok(value as f32),
        _ => digits.parse() == Ok(value),
    };
    let digits = match digits.filter(gives_value) {
        Some(digits) => digits.to_owned(),
        None if is_single => format!("{:?}", value as f32),
        None => format!("{value:?}"),
    };
    Text::primary(if is_single { digits + "f" } else { digits })
}

/// A string literal of these bytes, which do not include the final zero.
pub fn string(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        // Two question marks would start a trigraph.
        if byte == b'?' && text.ends_with('?') {
            text.push('\\');
        }
        text.push_str(&escaped(byte));
    }
    text + "\""
}

fn escaped(byte: u8) -> String {
    match byte {
        b'\n' | b'\r' | b'\t' | b'"' | b'\\' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(byte).to_string(),
        // Unlike a hexadecimal escape, this cannot swallow the next character.
        _ => format!("\\{byte:03o}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_read_back_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let value = f32::from_bits(random.u32(..));
            if value.is_finite() {
                let text = float(value.into(), None, Scalar::Float).text;
                assert_eq!(text.trim_end_matches('f').parse(), Ok(value));
                assert!(text.contains(['.', 'e']), "{text}");
            }
        }
        assert_eq!(float(0.1, Some(".10"), Scalar::Float).text, ".10f");
        assert_eq!(float(-0.0, None, Scalar::Double).text, "-0.0");
    }

    #[test]
    fn strings_stay_strings() {
        assert_eq!(string(b"a\"\\\n\x011???/\xff"), r#""a\"\\\n\0011?\?\?/\377""#);
    }
}
