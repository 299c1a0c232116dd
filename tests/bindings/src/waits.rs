//! Kernels that park their blocks, among other work.

use crate::device::{CONTEXT, buffer, read};
use crate::resumable::waits::Module;
use crate::resumable::{Launch, Stream};

#[test]
fn a_launch_returns_while_its_kernel_waits_for_another_streams() {
    let module = Module::new(&CONTEXT).unwrap();
    let [first, second] = [(); 2].map(|()| Stream::new(&CONTEXT).unwrap());
    let flag = buffer(&[0, 0]);
    unsafe { module.await_flag(&first, Launch::new(1, 1), &flag) }.unwrap();
    unsafe { module.raise_flag(&second, Launch::new(1, 1), &flag) }.unwrap();
    assert_eq!(read(&first, &flag), [1, 7]);
    first.synchronize().unwrap();
}

#[test]
fn later_commands_wait_for_the_last_block() {
    let (module, stream) = (Module::new(&CONTEXT).unwrap(), Stream::new(&CONTEXT).unwrap());
    let (launch, turns) = (Launch::new(3, 4).shared(16), buffer(&[0; 4]));
    // This buffer is dropped before its kernel ends.
    unsafe { module.relay(&stream, launch.clone(), &buffer(&[0; 4])) }.unwrap();
    unsafe { module.relay(&stream, launch, &turns) }.unwrap();
    assert_eq!(read(&stream, &turns), [3, 23, 13, 3]);
}
