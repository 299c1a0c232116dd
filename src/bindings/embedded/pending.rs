//! A launch that has been queued, and the plan's steps once it has ended.

use std::sync::Arc;
use std::thread::JoinHandle;

use opencl3::error_codes::ClError;
use opencl3::event::{CL_COMPLETE, Event};
use opencl3::memory::Buffer;

use super::launch::Failure;
use super::plan::{MessagePart, Step};
use super::program::Resources;

/// A launch that may still be running, with the memory that must outlive it.
pub struct Pending {
    pub kernel: &'static str,
    pub events: Vec<Event>,
    /// It launches a kernel that parks its blocks.
    pub thread: Option<JoinHandle<()>>,
    pub buffers: Vec<OwnBuffer>,
    pub _resources: Arc<Resources>,
}

/// A buffer that one launch has to itself.
pub struct OwnBuffer {
    pub on_device: Buffer<u8>,
    /// As the launch leaves them, once its events are over.
    pub bytes: Vec<u8>,
    pub steps: &'static [Step<'static>],
}

impl Pending {
    pub fn is_over(&self) -> bool {
        let is_running =
            |it: &Event| it.command_execution_status().is_ok_and(|it| it.0 > CL_COMPLETE);
        !self.events.iter().any(is_running)
    }

    /// Waits for the launch, and says how it failed if it did.
    pub fn failure(mut self) -> Option<Failure> {
        self.join();
        let failure = |reason| Some(Failure { kernel: self.kernel, reason });
        for event in &self.events {
            let waited = event.wait();
            let error =
                event.command_execution_status().ok().filter(|status| status.0 < CL_COMPLETE);
            if let Some(error) = error.map(|status| ClError(status.0)).or(waited.err()) {
                return failure(error.to_string());
            }
        }
        self.buffers.iter().find_map(OwnBuffer::take_steps).and_then(failure)
    }

    fn join(&mut self) {
        // Its event says how it went.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl OwnBuffer {
    /// The message of a failure, if a step finds one.
    fn take_steps(&self) -> Option<String> {
        self.steps.iter().find_map(|step| match step {
            Step::Fail { offset, value, message } => (self.word(*offset) == *value)
                .then(|| message.iter().map(|part| self.spell(part)).collect()),
        })
    }

    fn spell(&self, part: &MessagePart) -> String {
        match *part {
            MessagePart::Literal(text) => text.into(),
            MessagePart::Number { offset } => self.word(offset).to_string(),
            MessagePart::Text { offset, size } => {
                let text = self.bytes[offset..offset + size].split(|&byte| byte == 0).next();
                String::from_utf8_lossy(text.unwrap_or_default()).into_owned()
            }
        }
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|index| self.bytes[offset + index]))
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.join();
        for event in &self.events {
            // Only that the device is done with the memory matters here.
            let _ = event.wait();
        }
    }
}
