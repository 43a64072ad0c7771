//! Counts and times, rounded for people.

use std::time::Duration;

/// Such as `950`, `12.3k` or `4.0G`.
pub fn count(mut number: f64) -> String {
    if number < 999.5 {
        return format!("{number:.0}");
    }
    for unit in ['k', 'M', 'G', 'T'] {
        number /= 1000.0;
        if number < 999.95 {
            return format!("{number:.1}{unit}");
        }
    }
    format!("{:.1}P", number / 1000.0)
}

/// Such as `0.42s` or `1h 5m 3s`.
pub fn time(seconds: f64) -> String {
    if seconds < 60.0 {
        format!("{seconds:.2}s")
    } else {
        humantime::format_duration(Duration::from_secs(seconds as u64)).to_string()
    }
}
