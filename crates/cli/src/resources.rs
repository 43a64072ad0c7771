//! `--threads` and `--memory`, with defaults that fit a container or a batch job.

use std::num::NonZero;
use std::path::Path;
use std::{fs, thread};

use bytesize::{ByteSize, MIB};
use crosscram_search::Resources;

const MAX_THREADS: i64 = 1024;
const LEAST_MEMORY: u64 = MIB;

/// What the search may use.
#[derive(clap::Args)]
pub struct ResourceArguments {
    /// Search threads [default: every core that the process may use]
    #[arg(long, env = "CROSSCRAM_THREADS", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,

    /// Memory for the search's tables, such as 4GiB [default: half of what the process may use]
    #[arg(long, env = "CROSSCRAM_MEMORY", value_name = "SIZE", value_parser = read_memory)]
    memory: Option<u64>,
}

impl ResourceArguments {
    pub fn resolve(&self) -> Resources {
        self.resolve_share(NonZero::<u16>::MIN)
    }

    /// The defaults are divided among this many processes.
    pub fn resolve_share(&self, processes: NonZero<u16>) -> Resources {
        let processes = processes.get();
        // The standard library already counts CPU affinity and cgroup quotas.
        let cores = || {
            thread::available_parallelism()
                .map_or(1, |cores| (cores.get() / usize::from(processes)).max(1))
        };
        Resources {
            threads: self.threads.map_or_else(cores, usize::from),
            memory: self
                .memory
                .unwrap_or_else(|| (usable_memory() / 2 / u64::from(processes)).max(LEAST_MEMORY)),
        }
    }
}

pub fn read_memory(text: &str) -> Result<u64, String> {
    match text.parse() {
        Ok(ByteSize(bytes)) if bytes >= LEAST_MEMORY => Ok(bytes),
        _ => Err("expected a size of at least 1MiB, with its unit, such as 512MiB or 4GiB".into()),
    }
}

fn usable_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = cgroup_limit(Path::new("/sys/fs/cgroup"), &membership);
    system.total_memory().min(limit.unwrap_or(u64::MAX))
}

/// The tightest memory limit on the process's cgroup or any above it, in version 1 or 2.
/// Slurm and systemd set theirs part of the way up.
fn cgroup_limit(mount: &Path, membership: &str) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(root.join(group).join(file)).ok();
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    membership.lines().filter_map(limit_of).min()
}
