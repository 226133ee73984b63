//! Threads that share out numbered tasks.
//!
//! A general pool takes 20 to 30 µs to start a batch, and allocates; a small frame has two batches and takes
//! about 100 µs. These helpers spin briefly after a batch and then sleep, and the caller never waits for one
//! to wake.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const SPIN_TIME: Duration = Duration::from_micros(150);

type Batch<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
struct Shared {
    /// Points to a [`Batch`] while helpers may join it.
    batch: AtomicPtr<()>,
    generation: AtomicUsize,
    /// The helpers that may be using `batch`.
    busy: AtomicUsize,
    panicked: AtomicBool,
    quit: AtomicBool,
}

/// The next task of one thread's share, on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Cursor(AtomicUsize);

pub struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<JoinHandle<()>>,
    cursors: Vec<Cursor>,
}

impl Pool {
    /// Where threads cannot be started, as in WebAssembly, the caller does all the work.
    pub fn new(threads: usize) -> Pool {
        let shared = Arc::new(Shared::default());
        let spawn = |number| {
            let shared = shared.clone();
            thread::Builder::new().name(format!("raster {number}")).spawn(move || help(&shared, number)).ok()
        };
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        let cursors = (0..=helpers.len()).map(|_| Cursor::default()).collect();
        Pool { shared, helpers, cursors }
    }

    pub fn threads(&self) -> usize {
        self.cursors.len()
    }

    /// Calls `task` once for each index of `items`, with that item and the calling thread's own `locals`
    /// entry.
    pub fn for_each<L: Send, T: Send>(
        &mut self,
        locals: &mut [L],
        items: &mut [T],
        task: impl Fn(&mut L, usize, &mut T) + Sync,
    ) {
        let (threads, count) = (self.threads(), items.len());
        assert_eq!(locals.len(), threads);
        if threads == 1 || count == 1 {
            return items.iter_mut().enumerate().for_each(|(index, item)| task(&mut locals[0], index, item));
        }
        for (share, cursor) in self.cursors.iter().enumerate() {
            cursor.0.store(count * share / threads, Relaxed);
        }
        let (locals, items) = (AtomicPtr::new(locals.as_mut_ptr()), AtomicPtr::new(items.as_mut_ptr()));
        // A thread starts on the same share each frame, which its cache may still hold, and then helps the
        // others.
        self.run(&|thread| {
            // SAFETY: each thread has a number of its own, below `threads`.
            let local = unsafe { &mut *locals.load(Relaxed).add(thread) };
            for share in (thread..threads).chain(0..thread) {
                let end = count * (share + 1) / threads;
                while let index = self.cursors[share].0.fetch_add(1, Relaxed)
                    && index < end
                {
                    // SAFETY: the cursors give out each index below `count` once.
                    task(local, index, unsafe { &mut *items.load(Relaxed).add(index) });
                }
            }
        });
    }

    /// Runs `batch` here, and on each helper that gets to it before that returns.
    fn run(&self, batch: Batch) {
        let shared = &*self.shared;
        shared.batch.store((&raw const batch).cast_mut().cast(), SeqCst);
        shared.generation.fetch_add(1, Release);
        self.helpers.iter().for_each(|helper| helper.thread().unpark());
        shared.attempt(batch, 0);
        shared.batch.store(std::ptr::null_mut(), SeqCst);
        let mut spins = 0;
        while shared.busy.load(SeqCst) != 0 {
            spins += 1;
            if spins < 2000 { std::hint::spin_loop() } else { thread::yield_now() }
        }
        assert!(!shared.panicked.swap(false, Relaxed), "a rendering thread panicked");
    }
}

impl Shared {
    /// A panic must not unwind while other threads still borrow the batch.
    fn attempt(&self, batch: Batch, thread: usize) {
        if catch_unwind(AssertUnwindSafe(|| batch(thread))).is_err() {
            self.panicked.store(true, Relaxed);
        }
    }
}

fn help(shared: &Shared, number: usize) {
    let mut seen = 0;
    while !shared.quit.load(Acquire) {
        let idle_since = Instant::now();
        while shared.generation.load(Acquire) == seen {
            if idle_since.elapsed() < SPIN_TIME { std::hint::spin_loop() } else { thread::park() }
        }
        seen = shared.generation.load(Acquire);
        shared.busy.fetch_add(1, SeqCst);
        // SAFETY: `run` keeps the batch alive until it has withdrawn the pointer and then seen `busy` at 0.
        if let Some(batch) = unsafe { shared.batch.load(SeqCst).cast::<Batch>().as_ref() } {
            shared.attempt(*batch, number);
        }
        shared.busy.fetch_sub(1, SeqCst);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.quit.store(true, Release);
        self.shared.generation.fetch_add(1, Release);
        for helper in self.helpers.drain(..) {
            helper.thread().unpark();
            // Helpers catch their own panics, so there is no error to report.
            let _ = helper.join();
        }
    }
}
