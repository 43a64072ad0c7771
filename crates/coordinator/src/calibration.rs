//! Corrects the engine's estimates, for display, by how they have turned out so far.

/// The weight that each job leaves to the earlier ones.
const MEMORY: f64 = 0.999;
/// Calibrated estimates count on every favoured move to win, so they are seldom enough by themselves.
const EXCESS: f64 = 2.0;
/// The power of the jobs' overrun that is applied to a calibrated estimate. The jobs that are split
/// are those that overran, and their children's estimates already allow for most of it.
const TRUST: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Calibration {
    estimated: f64,
    spent: f64,
}

impl Calibration {
    pub(crate) fn observe(&mut self, estimated: f64, spent: f64, is_finished: bool) {
        // A job that was called in early says nothing about what it would have cost.
        if is_finished || spent > estimated {
            self.estimated = self.estimated * MEMORY + estimated;
            self.spent = self.spent * MEMORY + spent;
        }
    }

    pub(crate) fn correct(&self, estimate: f64, is_calibrated: bool) -> f64 {
        // Easy jobs come back first, so a run of them is no reason to promise less.
        let overrun = (self.spent / self.estimated.max(1.0)).max(1.0);
        estimate * if is_calibrated { EXCESS * overrun.powf(TRUST) } else { overrun }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_overruns_move_the_estimate() {
        let mut calibration = Calibration::default();
        calibration.observe(1e9, 10.0, false);
        assert_eq!(calibration.correct(7.0, false), 7.0);
        calibration.observe(100.0, 2000.0, false);
        assert_eq!(calibration.correct(7.0, false), 140.0);
        calibration.observe(1e9, 10.0, true);
        assert_eq!(calibration.correct(7.0, false), 7.0);
    }

    #[test]
    fn a_calibrated_estimate_starts_high_and_follows_overruns_only_in_part() {
        let mut calibration = Calibration::default();
        assert_eq!(calibration.correct(7.0, true), 14.0);
        calibration.observe(100.0, 1600.0, false);
        assert_eq!(calibration.correct(7.0, true), 28.0);
    }
}
