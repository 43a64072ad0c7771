//! How large a job may be, in a game whose estimates are calibrated.
//!
//! One search drops a bad move after a look at its dearest reply, where a split job has all the
//! replies searched side by side. So while every worker has work, a job is split only if it would
//! end long after the others. The jobs are large at first, and shrink as the proof nears its end.

use super::Machine;
use super::question::Question;
use crate::graph::Path;

/// A job may hold this many workers' shares of the work left.
const MOST_SHARES: f64 = 2.0;
/// The children of a job of fewer nodes would mostly take less time than their round trips.
const SMALLEST_SPLIT: f64 = 200_000.0;

impl Machine {
    /// The workers that a question has, or could have at once.
    pub(super) fn crew(&self, question: &Question) -> usize {
        (question.running_jobs as usize + self.idle.len() + 1).min(self.workers.len())
    }

    /// Works out each question's grain and share anew.
    pub(super) fn review_grains(&mut self) {
        let threads: f64 = self.workers.values().map(|it| f64::from(it.threads)).sum();
        let (threads_each, mut reviews) = (threads / self.workers.len() as f64, Vec::new());
        for (&id, question) in &self.questions {
            let left = question.targets.iter().filter_map(|&target| {
                self.graph.is_calibrated(target).then(|| self.graph.work_left(target))?
            });
            let (left, crew) = (left.sum::<f64>(), self.crew(question) as f64);
            let grain = (MOST_SHARES * left / crew).max(SMALLEST_SPLIT);
            let share = (question.record.nodes as f64 + left) / (crew * threads_each).max(1.0);
            reviews.push((id, (left > 0.0 && crew > 1.0).then_some(grain), share as u64));
        }
        for (id, grain, share) in reviews {
            self.questions.entry(id).and_modify(|it| (it.grain, it.share) = (grain, share));
        }
    }

    /// The nodes that are left at the end of a path, if the estimate can be taken at its word.
    pub(super) fn size(&self, path: &Path) -> Option<f64> {
        let (leaf, goal) = path.end().filter(|&(leaf, _)| self.graph.is_leaf(leaf))?;
        self.graph.is_calibrated(leaf).then(|| self.graph.cost(leaf, goal))
    }

    /// Whether the job at the end of a path is too large for one worker.
    pub(super) fn is_coarse(&self, question: &Question, path: &Path) -> bool {
        let sizes = self.size(path).zip(question.grain);
        path.audition_nodes().is_none() && sizes.is_some_and(|(nodes, grain)| nodes > grain)
    }
}
