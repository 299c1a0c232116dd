//! Denormal floats on devices that lack them. The tests tell PoCL to flush, and `.ci/rusticl` runs
//! them on a driver that flushes in its functions.

mod functions;
mod operations;
mod translation;

use cu2cl::{Translation, Translator};
use fastrand::Rng;

use crate::harness::{self, Program};

const HAS_DENORMALS: &str = "-DCU2CL_HAS_DENORMALS";

fn translator() -> Translator {
    let mut translator = Translator::new();
    translator.software_denormals(true).include(harness::path(""));
    translator
}

#[track_caller]
fn build_flushing(mut translation: Translation) -> Program {
    harness::check_with_clang(&translation.opencl, &[]);
    let mut options = translation.manifest.options.iter_mut();
    let option = options.find(|option| option.text == HAS_DENORMALS).expect("a second form");
    option.text = "-cl-denorms-are-zero".into();
    Program::build(&translation)
}

/// For each expression in the floats `x`, `y` and `z`, its values for all these operands. `bits`
/// gives a float's.
#[track_caller]
fn evaluate(translator: &Translator, expressions: &[&str], operands: &[[f32; 3]]) -> Vec<Vec<f32>> {
    let mut source = "#include <cuda_bf16.h>
        #include \"tests/doubles/instructions.h\"
        __device__ int bits(float x) { return __float_as_int(x); }\n"
        .to_owned();
    for (index, expression) in expressions.iter().enumerate() {
        source += &format!(
            "__global__ void k{index}(const float3* in, float* out) {{
                 auto [x, y, z] = in[blockIdx.x];
                 int n;
                 out[blockIdx.x] = {expression};
             }}\n"
        );
    }
    let translation = translator.translate_source("a.cu", &source);
    let program = build_flushing(translation.unwrap_or_else(|error| panic!("{error}")));
    let (input, output) = (program.buffer(operands), program.zeros::<f32>(operands.len()));
    let run = |index| {
        program.kernel(&format!("k{index}")).grid([operands.len()]).run(&[&input, &output]);
        output.read()
    };
    (0..expressions.len()).map(run).collect()
}

/// All pairs of the numbers at which something changes, and then random ones.
fn operands(count: usize) -> Vec<[f32; 3]> {
    let least = f32::MIN_POSITIVE;
    let limits = [1e-45, 4e-45, least.next_down(), least, f32::MAX, f32::INFINITY, f32::NAN];
    let powers = [-127, -102, -95, -75, -63, 24, 127].map(|power| 2f64.powi(power) as f32);
    let small = [0.0, 0.5, 1f32.next_down(), 1.0, 1f32.next_up(), 1.5, 2.0, 3.0];
    let edges = [&limits[..], &powers, &small].concat();
    let edges: Vec<f32> = edges.into_iter().flat_map(|x| [x, -x]).collect();

    let mut random = Rng::with_seed(15);
    let mut all = Vec::new();
    for (&x, &y) in edges.iter().flat_map(|x| edges.iter().map(move |y| (x, y))) {
        all.push([x, y, edges[random.usize(..edges.len())]]);
    }
    for _ in 0..count {
        let [x, y, z] = [(); 3].map(|()| number(&mut random));
        let mut near = |x: f32| f32::from_bits(x.to_bits() ^ random.u32(..) >> random.u32(7..32));
        // Terms that cancel, an exact quotient, a root near a float, and a product near the least.
        all.extend([[x, y, z], [x, -near(x), z], [x, y, -near(x * y)], [x * y, y, z]]);
        all.extend([[near(x * x), y, z], [x, near(least / x), z]]);
    }
    all
}

/// Long runs of equal bits make ties and carries.
fn number(random: &mut Rng) -> f32 {
    let mut run = || u32::MAX << random.u32(..25);
    let (one, other) = (run(), run());
    let fraction = [random.u32(..), random.u32(..) & one, one ^ other][random.usize(..3)];
    let range = random.choice([0..256, 0..1, 0..3, 0..36, 48..68, 100..130, 250..255]).unwrap();
    f32::from_bits(random.u32(..2) << 31 | random.u32(range) << 23 | fraction << 9 >> 9)
}
