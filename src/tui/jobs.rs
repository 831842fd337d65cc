//! Slow work, off the drawing thread. Each lane runs one job at a time, and of those that wait only the latest.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::{Builder, JoinHandle};

use rustc_hash::FxHashMap;

use super::event::{Event, Job, Lane};

/// Enough for a recursion over the deepest schema allowed.
const STACK_BYTES: usize = 32 << 20;

pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    Builder::new().stack_size(STACK_BYTES).spawn(work)
}

pub struct Workers {
    lanes: FxHashMap<Lane, Sender<Job>>,
    deliver: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Workers {
    pub fn new(deliver: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { lanes: FxHashMap::default(), deliver: Arc::new(deliver) }
    }

    pub fn start(&mut self, lane: Lane, job: Job) -> io::Result<()> {
        if !self.lanes.contains_key(&lane) {
            let ((sender, waiting), deliver) = (channel::<Job>(), Arc::clone(&self.deliver));
            spawn(move || {
                while let Ok(first) = waiting.recv() {
                    deliver(waiting.try_iter().last().unwrap_or(first)());
                }
            })?;
            self.lanes.insert(lane, sender);
        }
        self.lanes[&lane].send(job).map_err(|_| io::Error::other("a worker has stopped"))
    }
}
