//! How the costs of children that are all needed add up.
//!
//! Siblings share positions, so together they cost less than their sum. That saving is worked out
//! from the children that are still open, as the engine does it. A move whose easy replies have
//! been answered is then charged in full for the hard ones, at every level of its proof.

/// n equal children cost n to this power times as much as one.
#[derive(Clone, Copy)]
pub(super) struct Overlap(pub(super) f64);

impl Overlap {
    pub(super) const NONE: Self = Self(1.0);
    pub(super) const CALIBRATED: Self = Self(0.88);

    pub(super) fn total(self, costs: impl Iterator<Item = f64>) -> f64 {
        self.apart(costs).powf(self.0)
    }

    /// What one more child may cost beside the others, before their total passes the ceiling.
    pub(super) fn room(self, ceiling: f64, others: impl Iterator<Item = f64>) -> f64 {
        (ceiling.powf(1.0 / self.0) - self.apart(others)).max(0.0).powf(self.0)
    }

    fn apart(self, costs: impl Iterator<Item = f64>) -> f64 {
        costs.map(|cost| cost.powf(1.0 / self.0)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_that_fills_its_room_takes_the_total_to_the_ceiling() {
        let others = [300.0, 20.0, 1.0];
        for overlap in [Overlap::NONE, Overlap::CALIBRATED] {
            let room = overlap.room(1000.0, others.into_iter());
            assert!((overlap.total(others.into_iter().chain([room])) - 1000.0).abs() < 1e-6);
            assert_eq!(overlap.room(100.0, others.into_iter()), 0.0);
            assert_eq!(overlap.room(f64::INFINITY, others.into_iter()), f64::INFINITY);
        }
    }
}
