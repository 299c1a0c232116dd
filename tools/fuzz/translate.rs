//! libFuzzer's target: one translation, from the preprocessor to the printer.
//!
//! libFuzzer keeps the inputs that abort, hang or take too much memory. A panic only becomes an
//! `internal` error, so its input is kept here, one for each message, and the run goes on.
#![no_main]

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use cu2cl::Translator;
use fastrand::Rng;
use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};

const WORDS: &str = "0 -1 64 0x7fffffffffffffff 1e999 1.5f 'a' \"s\" nullptr true {} () [] [0] [2] \
    & && * ... :: , = ? : ++ ~ ! - . -> <<= # ## void auto bool char short long unsigned double \
    float4 half const volatile static extern constexpr mutable typedef struct union enum this \
    sizeof decltype template typename operator return break continue default threadIdx.x \
    __syncthreads(); __shared__ __constant__ __device__ __global__ __restrict__ alignas(16)";

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Err(error) = Translator::new().keep_going(true).translate_source("fuzz.cu", &text) else {
        return;
    };
    assert!(!error.to_string().is_empty());
    for diagnostic in error.diagnostics.iter().filter(|it| it.code == "internal") {
        let mut hasher = DefaultHasher::new();
        diagnostic.message.hash(&mut hasher);
        fs::write(format!("internal-{:x}", hasher.finish()), bytes).unwrap();
    }
});

// Most changes to bytes end at the parser, so most changes are made to whole tokens.
fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    if size == 0 || random.u32(..6) == 0 {
        return fuzzer_mutate(buffer, size, most);
    }
    let original = buffer[..size].to_vec();
    let mut tokens: Vec<&[u8]> = original.chunk_by(|a, b| is_word(*a) && is_word(*b)).collect();
    let place = random.usize(..tokens.len());
    let word = random.choice(WORDS.split_whitespace().collect::<Vec<_>>()).unwrap();
    let word = format!(" {word} ");
    let words: Vec<usize> = (0..tokens.len()).filter(|&at| is_word(tokens[at][0])).collect();
    match (random.u32(..6), random.choice(&words), random.choice(&words)) {
        (0..=2, Some(&to), Some(&from)) => tokens[to] = tokens[from],
        (3, Some(&to), _) => tokens[to] = word.as_bytes(),
        (4, ..) => tokens.insert(place, word.as_bytes()),
        _ => tokens[place] = b"",
    }
    fill(&mut buffer[..most], &tokens.concat())
});

// Lines of one input go between the lines of another.
fuzz_crossover!(|first: &[u8], second: &[u8], buffer: &mut [u8], seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    let [mut lines, others] =
        [first, second].map(|text| text.split(|&byte| byte == b'\n').collect::<Vec<_>>());
    let (place, start) = (random.usize(..lines.len()), random.usize(..others.len()));
    lines.splice(place..place, others[start..].iter().copied().take(random.usize(1..4)));
    fill(buffer, &lines.join(&b'\n'))
});

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn fill(buffer: &mut [u8], text: &[u8]) -> usize {
    let size = text.len().min(buffer.len());
    buffer[..size].copy_from_slice(&text[..size]);
    size
}
