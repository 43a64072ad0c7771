//! Corrects the engine's estimates, for display, by how they have turned out so far.

/// The weight that each job leaves to the earlier ones.
const MEMORY: f64 = 0.999;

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

    /// Easy jobs come back first, so a run of them is no reason to promise less.
    pub(crate) fn correct(&self, estimate: f64) -> f64 {
        estimate * (self.spent / self.estimated.max(1.0)).max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_overruns_move_the_estimate() {
        let mut calibration = Calibration::default();
        calibration.observe(1e9, 10.0, false);
        assert_eq!(calibration.correct(7.0), 7.0);
        calibration.observe(100.0, 2000.0, false);
        assert_eq!(calibration.correct(7.0), 140.0);
        calibration.observe(1e9, 10.0, true);
        assert_eq!(calibration.correct(7.0), 7.0);
    }
}
