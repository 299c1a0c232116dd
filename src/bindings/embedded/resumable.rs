//! Kernels with resumable threads: their work-groups, their state, and the launches that take up
//! their parked blocks.

use std::ptr::{null, null_mut};
use std::thread::{self, JoinHandle};

use opencl3::command_queue::{self, CommandQueue};
use opencl3::device::Device;
use opencl3::error_codes::{CL_OUT_OF_HOST_MEMORY, ClError};
use opencl3::event::{self, CL_COMPLETE, Event};
use opencl3::kernel::Kernel;
use opencl3::memory::{self, Buffer, CL_MEM_READ_WRITE};
use opencl3::types::CL_BLOCKING;

use super::checks::Refusal;
use super::launch::Launch;
use super::plan::Resumable;

/// The state starts with the grid, the block, the dynamic shared bytes and whether all is done.
const HEADER_BYTES: u64 = 128;
const IS_DONE: usize = 28;

/// Enough to keep a compute unit busy.
const GROUPS_PER_UNIT: u64 = 16;
/// As many as a large GPU holds, for blocks that may wait for each other.
const RESIDENT_THREADS: u64 = 1 << 18;
/// Launches after the end do nothing, so several are queued for each look at the state.
const LARGEST_BATCH: usize = 16;

/// An NDRange.
#[derive(Clone, Copy)]
pub struct Range {
    global: [usize; 3],
    local: [usize; 3],
}

impl Range {
    pub fn new(groups: [u32; 3], group: [u32; 3]) -> Self {
        let local = group.map(|items| items as usize);
        Self { global: [0, 1, 2].map(|axis| groups[axis] as usize * local[axis]), local }
    }

    pub unsafe fn enqueue(&self, queue: &CommandQueue, kernel: &Kernel) -> Result<Event, ClError> {
        let (global, local) = (self.global.as_ptr(), self.local.as_ptr());
        unsafe { queue.enqueue_nd_range_kernel(kernel.get(), 3, null(), global, local, &[]) }
    }
}

/// Chooses the work-groups, and makes a buffer for their state that `queue` initialises.
pub fn prepare(
    form: &Resumable,
    launch: &Launch,
    kernel: &Kernel,
    queue: &CommandQueue,
) -> Result<(Range, Buffer<u32>), Refusal> {
    let device = Device::new(queue.device()?);
    let blocks: u64 = launch.grid.iter().map(|&it| u64::from(it)).product();
    let threads: u64 = launch.block.iter().map(|&it| u64::from(it)).product();
    let Ok(shared_bytes) = u32::try_from(launch.shared_bytes) else {
        return Err(Refusal(format!(
            "{} bytes of shared memory are too many",
            launch.shared_bytes
        )));
    };
    if blocks > 1 << 31 {
        return Err(Refusal(format!("the grid has {blocks} blocks, and the most is 2^31")));
    }
    let parked_bytes =
        if form.may_park { u64::from(shared_bytes).next_multiple_of(128) } else { 0 };
    let slot_bytes =
        form.block_bytes + parked_bytes + threads.next_multiple_of(32) * form.thread_bytes;
    let room = (device.max_mem_alloc_size()? - HEADER_BYTES) / slot_bytes.max(1);
    let busy = GROUPS_PER_UNIT * u64::from(device.max_compute_units()?);
    let groups = match form {
        Resumable { needs_all_blocks: true, .. } => blocks,
        Resumable { may_park: true, .. } => busy.max(RESIDENT_THREADS / threads).min(room),
        _ => busy.min(room),
    };
    let groups = groups.clamp(1, blocks);
    if groups > room {
        return Err(Refusal(format!("the state of {groups} blocks does not fit in one buffer")));
    }
    let largest = kernel.get_work_group_size(device.id())?.min(device.max_work_item_sizes()?[0]);
    let range = Range::new([groups as u32, 1, 1], [threads.min(largest as u64) as u32, 1, 1]);

    let bytes = (HEADER_BYTES + groups * slot_bytes) as usize;
    let header = [&launch.grid[..], &launch.block, &[shared_bytes, 0]].concat();
    unsafe {
        let made = memory::create_buffer(queue.context()?, CL_MEM_READ_WRITE, bytes, null_mut());
        let mut state = Buffer::new(made.map_err(ClError)?);
        queue.enqueue_fill_buffer(&mut state, &[0], 0, bytes, &[])?;
        queue.enqueue_fill_buffer(&mut state, &header, 0, size_of_val(&header[..]), &[])?;
        Ok((range, state))
    }
}

/// A kernel that may park its blocks, with all its arguments set.
pub struct Run {
    pub kernel: Kernel,
    pub range: Range,
    pub state: Buffer<u32>,
    /// The caller may drop its own meanwhile.
    pub _arguments: Vec<Buffer<u8>>,
}

impl Run {
    /// A thread launches it on a queue of its own, while `stream` waits for the returned event.
    pub fn start(self, stream: &CommandQueue) -> Result<(Event, JoinHandle<()>), ClError> {
        let context = stream.context()?;
        #[allow(deprecated)]
        let queue = unsafe { command_queue::create_command_queue(context, stream.device()?, 0) };
        let queue = CommandQueue::new(queue?, 3);
        let is_due = unsafe { stream.enqueue_marker_with_wait_list(&[]) }?;
        stream.flush()?;
        let end = Event::new(event::create_user_event(context)?);
        unsafe { event::retain_event(end.get()) }?;
        let mut ending = Ending(Event::new(end.get()), CL_OUT_OF_HOST_MEMORY);
        unsafe { stream.enqueue_barrier_with_wait_list(&[end.get()]) }?;
        let thread = thread::Builder::new().spawn(move || {
            let outcome = is_due.wait().and_then(|()| self.finish(&queue));
            // Nothing of the driver's may be in use once the stream's owner can exit.
            drop((self, queue, is_due));
            ending.set(outcome);
        });
        Ok((end, thread.map_err(|_| ClError(CL_OUT_OF_HOST_MEMORY))?))
    }

    fn finish(&self, queue: &CommandQueue) -> Result<(), ClError> {
        let (mut is_done, mut batch) = ([0], 1);
        while is_done == [0] {
            let launches = (0..batch).map(|_| unsafe { self.range.enqueue(queue, &self.kernel) });
            launches.collect::<Result<Vec<_>, _>>()?.iter().try_for_each(Event::wait)?;
            unsafe {
                queue.enqueue_read_buffer(&self.state, CL_BLOCKING, IS_DONE, &mut is_done, &[])
            }?;
            batch = LARGEST_BATCH.min(2 * batch);
        }
        Ok(())
    }
}

/// Gives a user event this status when it is dropped, so that no stream waits for it for ever.
struct Ending(Event, i32);

impl Ending {
    fn set(&mut self, outcome: Result<(), ClError>) {
        self.1 = outcome.map_or_else(|error| error.0, |()| CL_COMPLETE);
    }
}

impl Drop for Ending {
    fn drop(&mut self) {
        // It fails only for an event that has a status already.
        let _ = event::set_user_event_status(self.0.get(), self.1);
    }
}
