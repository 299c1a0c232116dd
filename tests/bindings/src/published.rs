//! Kernels of dfdx, unmodified, against the same sums on the CPU.

use crate::device::{CONTEXT, buffer, read};
use crate::dfdx::{Argument, Launch, Null, Stream, axpy, binary_add, relu, sigmoid, sum_to};

const COUNT: u64 = 200;

fn samples() -> Vec<f32> {
    (0..COUNT).map(|index| (index * 37 % 101) as f32 / 8.0 - 6.0).collect()
}

fn launch() -> Launch {
    Launch::new(4, 64)
}

#[test]
fn relu_in_place() {
    let (stream, module) = (Stream::new(&CONTEXT).unwrap(), relu::Module::new(&CONTEXT).unwrap());
    let values = buffer(&samples());
    unsafe { module.relu_fwd_f32(&stream, launch(), Default::default(), COUNT, Null, &values) }
        .unwrap();
    assert_eq!(read(&stream, &values), samples().iter().map(|x| x.max(0.0)).collect::<Vec<_>>());
}

#[test]
fn sigmoid_in_double_by_name() {
    let (stream, module) =
        (Stream::new(&CONTEXT).unwrap(), sigmoid::Module::new(&CONTEXT).unwrap());
    let inputs: Vec<_> = samples().into_iter().map(f64::from).collect();
    let (input, output) = (buffer(&inputs), buffer(&inputs));
    let values = [Argument::value(&0_u8), Argument::value(&COUNT)];
    let arguments = [values, [Argument::pointer(&input), Argument::pointer(&output)]].concat();
    unsafe { module.launch("sigmoid_fwd_f64", &stream, launch(), &arguments) }.unwrap();
    for (x, y) in inputs.iter().zip(read(&stream, &output)) {
        assert!((y - 1.0 / (1.0 + (-x).exp())).abs() < 1e-14, "sigmoid({x}) is not {y}");
    }
}

#[test]
fn axpy_in_half() {
    let (stream, module) = (Stream::new(&CONTEXT).unwrap(), axpy::Module::new(&CONTEXT).unwrap());
    let [half, one, two, three, five_and_a_half] = [0x3800_u16, 0x3c00, 0x4000, 0x4200, 0x4580];
    let (a, b) = (buffer(&[one, two]), buffer(&[two, three]));
    let arguments = [
        Argument::value(&2_u64),
        Argument::pointer(&a),
        Argument::value(&two),
        Argument::pointer(&b),
        Argument::value(&half),
    ];
    unsafe { module.launch("axpy_f16", &stream, launch(), &arguments) }.unwrap();
    assert_eq!(read(&stream, &a), [three, five_and_a_half]);
}

#[test]
fn broadcast_addition() {
    let (stream, module) =
        (Stream::new(&CONTEXT).unwrap(), binary_add::Module::new(&CONTEXT).unwrap());
    let samples = samples();
    // The sizes, then the strides of a matrix and of a row that is added to each of its rows.
    let shape = buffer(&[10, 20, 20, 1, 0, 1]);
    let (matrix, row, out) = (buffer(&samples), buffer(&samples[..20]), buffer(&samples));
    let operation = Default::default();
    unsafe {
        module.badd_fwd_f32(&stream, launch(), operation, COUNT, 2, &shape, &matrix, &row, &out)
    }
    .unwrap();
    let sums = samples.iter().zip(samples[..20].iter().cycle()).map(|(a, b)| a + b);
    assert_eq!(read(&stream, &out), sums.collect::<Vec<_>>());
}

/// This one has barriers after an early return, shared memory in a callee, and float atomics.
#[test]
fn sums_of_rows() {
    let (stream, module) = (Stream::new(&CONTEXT).unwrap(), sum_to::Module::new(&CONTEXT).unwrap());
    let (shape, input, out) = (buffer(&[10, 20, 20, 1]), buffer(&samples()), buffer(&[0.0; 10]));
    unsafe { module.sum_to_fwd_f32(&stream, launch(), COUNT, 2, 1.0, 20, &shape, &input, &out) }
        .unwrap();
    let sums: Vec<f32> = samples().chunks(20).map(|row| row.iter().sum()).collect();
    assert_eq!(read(&stream, &out), sums);
}
