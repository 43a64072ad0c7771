//! When a running job is called in: to be split, or to make way.

use std::time::Duration;

use crosscram_protocol::v1::Directive;

use super::Machine;
use super::jobs::Subject;
use super::question::Question;
use crate::graph::Detour;

/// How many idle workers one split is expected to feed.
const FED_BY_A_SPLIT: usize = 8;
/// A job makes way for another question once it has run this long. For one of the same priority
/// it must also have run longer than that question has.
const TURN: Duration = Duration::from_secs(1);
/// Whatever its priority, a question gets one worker for this long, in case it is easy.
const FIRST_TURN: Duration = Duration::from_secs(5);

impl Question {
    pub(super) fn is_due_first_turn(&self) -> bool {
        self.running_jobs == 0 && self.served < FIRST_TURN
    }
}

/// Needed work that waits for a worker.
struct Demand {
    /// The greatest priority of a question that the workers can get on with.
    priority: i32,
    /// Whether a question of that priority has any, or one that is due its first turn.
    waits: bool,
    /// The least service of such a question that has no worker at all.
    least_service: Duration,
}

/// A job that could be called in. The greatest goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// 0 where its size does not count.
    nodes_left: u64,
    age: Duration,
    /// It is left alone until it is this old.
    least_age: Duration,
    session: u64,
}

impl Machine {
    /// Calls in jobs, so that every worker has the work that is needed most. While such work waits,
    /// the other jobs make way for it. While there is too little, the largest of its jobs are split,
    /// or the oldest where sizes are not known.
    pub(super) fn balance(&mut self) {
        let demand = self.demand();
        self.review_grains();
        let (mut needed, mut others, mut coarse) = (Vec::new(), Vec::new(), Vec::new());
        let mut on_their_way = 0;
        let least_age = self.settings.least_job_time;
        for job in self.workers.values().filter_map(|worker| worker.job.as_ref()) {
            let age = self.now.saturating_sub(job.started);
            let session = job.lease.session;
            let entry = |least_age| Candidate { nodes_left: 0, age, least_age, session };
            let question = self.questions.get(&job.lease.question);
            let outranked = question.filter(|it| it.record.priority < demand.priority);
            match (&job.subject, outranked) {
                _ if job.directive == Directive::HandIn && age < self.settings.job_time => {
                    on_their_way += 1
                }
                _ if job.directive != Directive::Continue => {}
                (Subject::Recheck(_) | Subject::Part(_), _) => {}
                (_, Some(it)) if it.running_jobs == 1 && it.served + age < FIRST_TURN => {}
                (_, Some(_)) => others.push(entry(TURN)),
                // An audition has its budget, so splitting it would feed nobody.
                (Subject::Leaf(_, path), _) if path.audition_nodes().is_some() && !demand.waits => {
                }
                (Subject::Leaf(_, path), _) if self.graph.is_planned(path) => {
                    if age >= least_age && question.is_some_and(|it| self.is_coarse(it, path)) {
                        coarse.push(session);
                    } else if demand.waits {
                        needed.push(entry(demand.least_service.max(TURN)));
                    } else {
                        let nodes_left = self.size(path).unwrap_or(0.0) as u64;
                        needed.push(Candidate { nodes_left, ..entry(least_age) });
                    }
                }
                (Subject::Leaf(..), _) => others.push(entry(least_age)),
            }
        }

        on_their_way += coarse.len();
        coarse.into_iter().for_each(|session| self.direct(session, Directive::HandIn));
        let (mut candidates, wanted) = if !demand.waits {
            (needed, (self.idle.len() + others.len()).div_ceil(FED_BY_A_SPLIT))
        } else if !others.is_empty() {
            let wanted = others.len().div_ceil(4);
            (others, wanted)
        } else {
            (needed, usize::from(self.idle.is_empty()))
        };
        candidates.retain(|job| job.age >= job.least_age);
        candidates.sort_unstable();
        for job in candidates.into_iter().rev().take(wanted.saturating_sub(on_their_way)) {
            self.direct(job.session, Directive::HandIn);
        }
    }

    fn demand(&mut self) -> Demand {
        let has_work = |question: &&Question| {
            !question.targets.is_empty() && self.workers.values().any(|it| it.can_take(question))
        };
        let questions: Vec<&Question> = self.questions.values().filter(has_work).collect();
        let priority = questions.iter().map(|it| it.record.priority).max().unwrap_or(i32::MIN);
        let mut demand = Demand { priority, waits: false, least_service: Duration::MAX };
        for question in questions {
            let is_urgent = question.record.priority == priority || question.is_due_first_turn();
            for &target in &question.targets {
                // This also brings the plans up to date.
                if self.graph.detour(target) == Detour::NONE && is_urgent {
                    demand.waits = true;
                    if question.running_jobs == 0 {
                        demand.least_service = demand.least_service.min(question.service);
                    }
                }
            }
        }
        demand
    }
}
