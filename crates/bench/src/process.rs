//! What the benchmarks need to run a search or a program under control.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;
use std::{env, fs};

use crosscram_search::Control;
use rustix::time::{ClockId, clock_gettime};

/// A build of `crosscram`, without the variables through which the user's own work may be set up.
pub fn program(path: &Path) -> Command {
    let mut command = Command::new(path);
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"CROSSCRAM_") {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null());
    command
}

/// Runs a search on this thread, and stops it after this long.
pub fn with_time_limit<T>(limit: Duration, search: impl FnOnce(&Control) -> T) -> T {
    let control = &Control::default();
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let _ = ended.recv_timeout(limit);
            control.stop();
        });
        search(control)
    })
}

/// The processor time of all this process's threads so far.
pub fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// The most resident memory that this process has had, where the system tells.
pub fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kib.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10)
}
