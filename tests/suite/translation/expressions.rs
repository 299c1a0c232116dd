//! Random expressions over all arithmetic types agree with a model of C++'s conversions, so no cast
//! or parenthesis that the printer leaves out mattered.

use fastrand::Rng;

use crate::harness::{self, Program};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Type {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
}

use Type::*;

const TYPES: [Type; 11] = [Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double];

impl Type {
    fn name(self) -> &'static str {
        let names =
            "bool,char,unsigned char,short,unsigned short,int,unsigned,long,size_t,float,double";
        names.split(',').nth(self as usize).unwrap()
    }

    fn bits(self) -> u32 {
        [1, 8, 8, 16, 16, 32, 32, 64, 64, 24, 53][self as usize]
    }

    fn common(self, other: Self) -> Self {
        TYPES[(Int as usize).max(self as usize).max(other as usize)]
    }

    /// Every value here is a whole number, even in a floating-point type.
    fn convert(self, from: Self, value: i128) -> Option<i128> {
        let spare = 128 - self.bits();
        let converted = match self {
            Bool => return Some((value != 0).into()),
            Float => return Some(value as f32 as i128),
            Double => return Some(value as f64 as i128),
            Char | Short | Int | Long => value << spare >> spare,
            _ => (value as u128 & (u128::MAX >> spare)) as i128,
        };
        (from < Float || converted == value).then_some(converted)
    }
}

/// An expression whose value C++ defines.
#[derive(Clone)]
struct Sample {
    text: String,
    ty: Type,
    value: i128,
}

impl Sample {
    fn new(text: impl Into<String>, ty: Type, value: i128) -> Self {
        Self { text: text.into(), ty, value }
    }

    fn to(&self, ty: Type) -> Option<i128> {
        ty.convert(self.ty, self.value)
    }
}

fn binary(op: &str, left: &Sample, right: &Sample) -> Option<Sample> {
    let text = format!("({} {op} {})", left.text, right.text);
    let is_shift = matches!(op, "<<" | ">>");
    let ty = left.ty.common(if is_shift { Int } else { right.ty });
    let (a, b) = (left.to(ty)?, if is_shift { right.value } else { right.to(ty)? });
    let exact = match op {
        "<" => return Some(Sample::new(text, Bool, (a < b).into())),
        "==" => return Some(Sample::new(text, Bool, (a == b).into())),
        "&&" => return Some(Sample::new(text, Bool, (a != 0 && b != 0).into())),
        "+" => a + b,
        "-" => a - b,
        "*" => a.checked_mul(b).filter(|product| product.abs() < 1 << 100)?,
        _ if ty >= Float || right.ty >= Float => return None,
        _ if is_shift && !(0..ty.bits().into()).contains(&b) => return None,
        "<<" => (a >= 0).then(|| a << b)?,
        ">>" => a >> b,
        "/" => a.checked_div(b)?,
        "%" => (b != -1).then(|| a.checked_rem(b))??,
        "&" => a & b,
        _ => a ^ b,
    };
    let value = ty.convert(Long, exact)?;
    // A signed result may not overflow, and a rounded product could be fused with a sum.
    let must_be_exact = matches!(ty, Int | Long) || ty >= Float && op == "*";
    (value == exact || !must_be_exact).then(|| Sample::new(text, ty, value))
}

const OPERATORS: [&str; 12] = ["+", "-", "*", "/", "%", "&", "^", "<<", ">>", "<", "==", "&&"];

fn sample(random: &mut Rng, leaves: &[Sample], depth: u32) -> Sample {
    if depth == 0 {
        return random.choice(leaves).unwrap().clone();
    }
    loop {
        let depths = [depth - 1, random.u32(..depth), 0];
        let [mut a, mut b, c] = depths.map(|depth| sample(random, leaves, depth));
        if random.bool() {
            std::mem::swap(&mut a, &mut b);
        }
        let attempt = match random.u8(..10) {
            0 => {
                let ty = random.choice(TYPES).unwrap();
                a.to(ty).map(|value| Sample::new(format!("(({}){})", ty.name(), a.text), ty, value))
            }
            1 => {
                let ty = if a.ty == b.ty { a.ty } else { a.ty.common(b.ty) };
                let text = format!("({} ? {} : {})", c.text, a.text, b.text);
                (if c.value != 0 { a.to(ty) } else { b.to(ty) }).map(|v| Sample::new(text, ty, v))
            }
            2 => binary("-", &Sample::new("", Int, 0), &a),
            3 => Some(Sample::new(format!("!{}", a.text), Bool, (a.value == 0).into())),
            _ => binary(random.choice(OPERATORS).unwrap(), &a, &b),
        };
        if let Some(sample) = attempt {
            return sample;
        }
    }
}

#[test]
fn random_expressions_keep_their_values() {
    let mut random = Rng::with_seed(2);
    // The values in the last thread of two blocks of four.
    let mut leaves = vec![
        Sample::new("threadIdx.x", UInt, 3),
        Sample::new("blockIdx.x", UInt, 1),
        Sample::new("blockDim.x", UInt, 4),
        Sample::new("(blockIdx.x * blockDim.x + threadIdx.x)", UInt, 7),
        Sample::new("sizeof(short)", ULong, 2),
        Sample::new("5", Int, 5),
        Sample::new("(-9)", Int, -9),
        Sample::new("0xfffffff0", UInt, 0xffff_fff0),
        Sample::new("3L", Long, 3),
        Sample::new("2.0", Double, 2),
    ];
    let mut source =
        String::from("__global__ void k(double* reals, size_t* integers, long seed) {\n");
    source += "if (blockIdx.x != 1 || threadIdx.x != 3) return;\n";
    let seed = -0x1_0100_0185_i64;
    for (index, ty) in TYPES.into_iter().enumerate() {
        source += &format!("{} v{index} = seed;\n", ty.name());
        leaves.push(Sample::new(format!("v{index}"), ty, ty.convert(Long, seed.into()).unwrap()));
    }

    // Each case initialises a variable of some type, and may then update it.
    let mut cases = Vec::new();
    while cases.len() < 400 {
        let (ty, op) = (random.choice(TYPES).unwrap(), random.choice(&OPERATORS[..9]).unwrap());
        let (first, second) = (sample(&mut random, &leaves, 3), sample(&mut random, &leaves, 1));
        let Some(mut value) = first.to(ty) else { continue };
        let mut text = format!("{} r = {};", ty.name(), first.text);
        let update = binary(op, &Sample::new("r", ty, value), &second).and_then(|sum| sum.to(ty));
        if let Some(updated) = update.filter(|_| random.bool()) {
            (text, value) = (format!("{text} r {op}= {};", second.text), updated);
        }
        let array = if ty >= Float { "reals" } else { "integers" };
        source += &format!("{{ {text} {array}[{}] = r; }}\n", cases.len());
        cases.push(Sample::new(text, ty, value));
    }
    source += "}\n";

    harness::on_every_driver(|| {
        let program = Program::new(&source);
        let (reals, integers) = (program.zeros::<f64>(400), program.zeros::<u64>(400));
        program.kernel("k").grid([2]).block([4]).run(&[&reals, &integers, &seed]);
        for ((case, real), integer) in cases.iter().zip(reals.read()).zip(integers.read()) {
            if case.ty >= Float {
                assert_eq!(real, case.value as f64, "{}", case.text);
            } else {
                assert_eq!(integer, case.value as u64, "{}", case.text);
            }
        }
    });
}
