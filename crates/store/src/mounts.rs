//! Finds network file systems on which a lock succeeds but binds only this machine.

use std::fs;
use std::path::{self, Path};

/// The reason why a lock in this folder would not keep other machines out, if one is known.
pub(crate) fn lack_of_locks(folder: &Path) -> Option<String> {
    let folder = path::absolute(folder).ok()?;
    let real = folder.ancestors().find_map(|ancestor| ancestor.canonicalize().ok())?;
    judge(&String::from_utf8_lossy(&fs::read("/proc/self/mounts").ok()?), &real)
}

fn judge(mounts: &str, folder: &Path) -> Option<String> {
    // Of several mounts on one point the last is in force, and `max_by_key` takes the last.
    let (_, kind, options) = mounts
        .lines()
        .filter_map(|line| {
            let mut fields = line.split(' ').skip(1);
            Some((fields.next()?.replace("\\040", " "), fields.next()?, fields.next()?))
        })
        .filter(|(point, ..)| folder.starts_with(point))
        .max_by_key(|(point, ..)| point.len())?;
    let local_only: &[&str] = match kind {
        "nfs" | "nfs4" => &["nolock", "local_lock=all", "local_lock=flock"],
        "lustre" => &["localflock", "noflock"],
        "cifs" | "smb3" => &["nobrl"],
        "fuse.sshfs" | "fuse.s3fs" | "fuse.gcsfuse" | "fuse.rclone" => {
            return Some(kind.to_owned());
        }
        _ => &[],
    };
    let option = options.split(',').find(|option| local_only.contains(option))?;
    Some(format!("{kind} mounted with {option}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_mount_decides() {
        let mounts = "/dev/sda1 / ext4 rw 0 0\n\
            files:/home /home nfs rw,vers=3,nolock 0 0\n\
            files:/safe /home/safe nfs4 rw,local_lock=none 0 0\n\
            mds:/fs /big\\040scratch lustre rw,localflock 0 0\n";
        let judged = |folder| judge(mounts, Path::new(folder));
        assert_eq!(judged("/home/store").as_deref(), Some("nfs mounted with nolock"));
        assert_eq!(judged("/big scratch/s").as_deref(), Some("lustre mounted with localflock"));
        assert_eq!(judged("/home/safe/store"), None);
        assert_eq!(judged("/homestead"), None);
    }
}
