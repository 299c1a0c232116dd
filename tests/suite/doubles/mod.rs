//! Doubles on devices that lack them. The tests hide the extension from a driver that has it, and
//! `.ci/rusticl` runs them on one that has not.

mod functions;
mod operations;
mod translation;

use cu2cl::{Translation, Translator};
use fastrand::Rng;

use crate::harness::{self, Program};

const NO_DOUBLES: [&str; 2] = ["-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64"];

/// For rusticl, which lacks denormal floats too.
fn translator() -> Translator {
    let mut translator = Translator::new();
    translator.software_denormals(true).include(harness::path(""));
    translator
}

#[track_caller]
fn build_without_doubles(mut translation: Translation) -> Program {
    harness::check_with_clang(&translation.opencl, &NO_DOUBLES);
    translation.opencl.insert_str(0, "#undef cl_khr_fp64\n");
    Program::build(&translation)
}

/// For each expression in the doubles `x`, `y` and `z`, its values for all these operands. `bits`
/// and `of` lead from doubles and floats to integers and back.
#[track_caller]
fn evaluate(expressions: &[&str], operands: &[[f64; 3]]) -> Vec<Vec<f64>> {
    let mut source = "#include \"tests/doubles/instructions.h\"
        __device__ long long bits(double x) { return __double_as_longlong(x); }
        __device__ double of(long long x) { return __longlong_as_double(x); }
        __device__ double of(float x) { return of((long long)__float_as_uint(x)); }\n"
        .to_owned();
    for (index, expression) in expressions.iter().enumerate() {
        source += &format!(
            "__global__ void k{index}(const double3* in, double* out) {{
                 auto [x, y, z] = in[blockIdx.x];
                 int n;
                 out[blockIdx.x] = {expression};
             }}\n"
        );
    }
    let translation = translator().contraction(false).translate_source("a.cu", &source);
    let program = build_without_doubles(translation.unwrap_or_else(|error| panic!("{error}")));
    let (input, output) = (program.buffer(operands), program.zeros::<f64>(operands.len()));
    let run = |index| {
        program.kernel(&format!("k{index}")).grid([operands.len()]).run(&[&input, &output]);
        output.read()
    };
    (0..expressions.len()).map(run).collect()
}

/// All pairs of the numbers at which something changes, and then random ones.
fn operands(count: usize) -> Vec<[f64; 3]> {
    let limits = [5e-324, 1.5e-323, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NAN];
    let floats = [2f64.powi(-150), 2f64.powi(-126), f32::MAX.into(), 2f64.powi(128).next_down()];
    let whole = [31, 32, 52, 53, 63, 64].map(|power| 2f64.powi(power));
    let small = [0.0, 0.5, 1f64.next_down(), 1.0, 1f64.next_up(), 1.5, 2.0, 2.5, 3.0, 10.0];
    let hard = [1e22, std::f64::consts::PI, 709.78, 745.13];
    let edges = [&limits[..], &floats, &whole, &small, &hard].concat();
    let edges: Vec<f64> = edges.into_iter().flat_map(|x| [x, -x]).collect();

    let mut random = Rng::with_seed(15);
    let mut all = Vec::new();
    for (&x, &y) in edges.iter().flat_map(|x| edges.iter().map(move |y| (x, y))) {
        all.push([x, y, edges[random.usize(..edges.len())]]);
    }
    for _ in 0..count {
        let [x, y, z] = [(); 3].map(|()| number(&mut random));
        let mut near = |x: f64| f64::from_bits(x.to_bits() ^ random.u64(..) >> random.u32(10..64));
        // Terms that cancel, an exact quotient, a root near a double, and a power near overflow.
        all.extend([[x, y, z], [x, -near(x), z], [x, y, -near(x * y)], [x * y, y, z]]);
        let base = near(1.0);
        all.extend([[near(x * x), y, z], [base, near(512.0) / base.ln(), z]]);
    }
    all
}

/// Long runs of equal bits make ties and carries.
fn number(random: &mut Rng) -> f64 {
    let mut run = || u64::MAX << random.u32(..56);
    let (one, other) = (run(), run());
    let fraction = [random.u64(..), random.u64(..) & one, one ^ other][random.usize(..3)];
    let ranges = [0..2048, 0..3, 2044..2047, 865..905, 960..1090, 1013..1033, 1020..1025];
    let range = random.choice(ranges).unwrap();
    let exponent = random.u64(range);
    f64::from_bits(random.u64(..2) << 63 | exponent << 52 | fraction << 12 >> 12)
}
