//! Packs a table's texts. A file's translations have most lines in common, so each is stored once.
//!
//! After the size of them all come pieces, each a length and a distance. A piece repeats the bytes
//! that far back, or if the distance is zero its bytes follow.

use rustc_hash::FxHashMap;

use super::encoding::push_number;

/// A shorter line takes no more room than a piece does.
const SHORTEST_REPEAT: usize = 8;

#[derive(Default)]
pub struct Texts<'t> {
    all: Vec<u8>,
    /// Of each text and each line.
    starts: FxHashMap<&'t [u8], usize>,
    pieces: Vec<Piece>,
}

struct Piece {
    length: usize,
    distance: usize,
}

impl<'t> Texts<'t> {
    /// Tells where it starts among the unpacked texts.
    pub fn add(&mut self, text: &'t [u8]) -> usize {
        if let Some(&start) = self.starts.get(text) {
            return start;
        }
        let start = self.all.len();
        text.split_inclusive(|&byte| byte == b'\n').for_each(|line| self.add_line(line));
        self.starts.insert(text, start);
        start
    }

    fn add_line(&mut self, line: &'t [u8]) {
        let start = self.all.len();
        let earlier = self.starts.insert(line, start).filter(|_| line.len() >= SHORTEST_REPEAT);
        // A piece may not repeat its own bytes.
        let has_room = |piece: &Piece| piece.length + line.len() <= piece.distance;
        let goes_on = |piece: &Piece| match piece.distance {
            0 => earlier.is_none(),
            distance => has_room(piece) && self.all[start - distance..].starts_with(line),
        };
        match self.pieces.last_mut().filter(|piece| goes_on(piece)) {
            Some(piece) => piece.length += line.len(),
            None => {
                let distance = earlier.map_or(0, |earlier| start - earlier);
                self.pieces.push(Piece { length: line.len(), distance });
            }
        }
        self.all.extend_from_slice(line);
    }

    pub fn packed(&self) -> Vec<u8> {
        let (mut bytes, mut start) = (Vec::new(), 0);
        push_number(&mut bytes, self.all.len() as u64);
        for &Piece { length, distance } in &self.pieces {
            push_number(&mut bytes, length as u64);
            push_number(&mut bytes, distance as u64);
            if distance == 0 {
                bytes.extend_from_slice(&self.all[start..start + length]);
            }
            start += length;
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_recur_are_stored_once() {
        let mut texts = Texts::default();
        let [first, second] = [&b"int one;\n}\nint two;\n"[..], b"x\nint one;\n}\nint two;\n"];
        assert_eq!([first, second, first].map(|text| texts.add(text)), [0, 20, 0]);
        assert_eq!(texts.packed(), [&[42, 22, 0], first, b"x\n", &[20, 22]].concat());
    }
}
