//! The life of questions, from their submission to their end.

use std::time::Duration;

use crosscram_protocol::printable;
use crosscram_protocol::v1::{
    Directive, Instance, InstanceId, MoveStatus, Phase, QuestionState, SubmitRequest,
};
use crosscram_search::Key;
use crosscram_store::{Author, Ending, QuestionRecord, StoreError};
use tonic::Status;

use super::question::{Question, unreadable};
use super::tries::{FIRST_TRY, is_try};
use super::{Fault, Machine, Notice, micros};
use crate::graph::NodeId;

const MAX_OPEN_QUESTIONS: usize = 1000;
const MAX_TEXT_BYTES: usize = 9 << 20;
const MAX_SPLIT_DEPTH: u32 = 8;
/// How many ended questions are kept at hand. Older ones are read from the store.
const ENDED_AT_HAND: usize = 256;
const READ_DIFFERENTLY: &str =
    "its answer was for another reading of the position; submit it again";

impl Machine {
    /// Opens a question. If the store knows the answer, the state is final already.
    pub fn submit(
        &mut self,
        now: Duration,
        request: SubmitRequest,
    ) -> Result<QuestionState, Fault> {
        self.enter(now, request, 0)
    }

    /// As [`submit`](Self::submit). Questions of a greater priority get the workers first.
    pub fn enter(
        &mut self,
        now: Duration,
        request: SubmitRequest,
        priority: i32,
    ) -> Result<QuestionState, Fault> {
        let id = self.last_question + 1;
        let mut question = self.read_request(now, id, request)?;
        (question.record.priority, self.last_question) = (priority, id);
        let priority = (priority != 0).then_some(priority);
        tracing::info!(question = id, position = question.problem.title, priority, "submitted");
        self.open(question)?;
        self.question(now, id)
    }

    pub(super) fn read_request(
        &mut self,
        now: Duration,
        id: u64,
        request: SubmitRequest,
    ) -> Result<Question, Fault> {
        self.now = now;
        let SubmitRequest { game, position, after, first, split_depth, every_move } = request;
        if position.len() + after.len() + first.as_ref().map_or(0, String::len) > MAX_TEXT_BYTES {
            return Err(Status::invalid_argument("the position is longer than 9 MiB").into());
        }
        if split_depth > MAX_SPLIT_DEPTH {
            let why = format!("the split depth is at most {MAX_SPLIT_DEPTH}");
            return Err(Status::invalid_argument(why).into());
        }
        let kind = if is_try(id) { FIRST_TRY..u64::MAX } else { 0..FIRST_TRY };
        if self.questions.range(kind).count() >= MAX_OPEN_QUESTIONS {
            let why = format!("{MAX_OPEN_QUESTIONS} questions are open, which is the most");
            return Err(Status::resource_exhausted(why).into());
        }
        let mut record = QuestionRecord::default();
        record.id = id;
        (record.game, record.position, record.after, record.first) = (game, position, after, first);
        record.split_depth = split_depth.max(every_move.into());
        record.every_move = every_move;
        record.submitted_micros = micros(now);
        let question = Question::new(record, &self.games)?;
        for root in &question.problem.roots {
            let (game, id) = (root.key.game(), root.key.fields().instance);
            if let Some(content) = question.rules.instance(id).filter(|_| !id.is_empty())
                && !self.store.record_instance(game, id, content)?
            {
                let why = "the store holds another board under this one's id: use another store";
                return Err(Status::failed_precondition(why).into());
            }
        }
        Ok(question)
    }

    /// A guess at the work that an open question still needs.
    pub(super) fn nodes_left(&mut self, id: u64) -> Option<f64> {
        let question = self.questions.get(&id)?;
        let is_unsettled = |&&target: &&NodeId| self.graph.node(target).is_some();
        let targets: Vec<_> = question.targets.iter().filter(is_unsettled).copied().collect();
        let left = |target| {
            let estimate = self.graph.work_left(target)?;
            Some(question.calibration.correct(estimate, self.graph.is_calibrated(target)))
        };
        targets.into_iter().map(left).sum()
    }

    /// Whether the store keeps a question, so that it outlives the process.
    pub(super) fn is_lasting(&self, id: u64) -> bool {
        !self.settings.solitary && !is_try(id)
    }

    /// The state of a question.
    pub fn question(&mut self, now: Duration, id: u64) -> Result<QuestionState, Fault> {
        let estimated_nodes_left = self.nodes_left(id);
        if let Some(question) = self.questions.get(&id) {
            return Ok(QuestionState { estimated_nodes_left, ..question.state(now) });
        }
        if let Some(state) = self.ended.get(&id) {
            return Ok(state.clone());
        }
        let record = self.stored_question(id)?;
        let mut question = match Question::new(record.clone(), &self.games) {
            Ok(question) => question,
            Err(error) if self.games.iter().any(|rules| rules.name() == record.game) => {
                return Ok(unreadable(record, &error));
            }
            Err(error) => return Err(error.into()),
        };
        question.learn_all(&self.store)?;
        if let Some(why) = &self.contradiction {
            question.record.ending = Some(Ending::Failed(why.clone()));
        } else if question.has_lost_its_answer() {
            question.record.ending = Some(Ending::Failed(READ_DIFFERENTLY.to_owned()));
        }
        let state = question.state(now);
        self.keep_at_hand(state.clone());
        Ok(state)
    }

    /// A question as it was asked.
    pub fn request(&self, id: u64) -> Result<SubmitRequest, Fault> {
        let record = self.stored_question(id)?;
        Ok(SubmitRequest {
            game: record.game,
            position: record.position,
            after: record.after,
            first: record.first,
            split_depth: record.split_depth,
            every_move: record.every_move,
        })
    }

    pub(super) fn stored_question(&self, id: u64) -> Result<QuestionRecord, Fault> {
        let record = self.store.question(id)?.filter(|_| !self.settings.solitary);
        Ok(record.ok_or_else(|| Status::not_found(format!("there is no question {id}")))?)
    }

    /// Stops work on a question, unless it has ended, and returns its final state.
    pub fn cancel(&mut self, now: Duration, id: u64) -> Result<QuestionState, Fault> {
        self.now = now;
        self.end(id, Ending::Cancelled(()));
        self.absorb()?;
        self.question(now, id)
    }

    /// A board that keys name by its id. Reading a question's position has taught it to the rules.
    pub fn instance(&self, id: &InstanceId) -> Result<Instance, Fault> {
        let rules = self.games.iter().find(|rules| u32::from(rules.id()) == id.game);
        let content = rules.and_then(|rules| rules.instance(&id.id));
        Ok(Instance {
            content: content.ok_or_else(|| Status::invalid_argument("the board is unknown"))?,
        })
    }

    /// Starts or resumes the work on a question.
    pub(super) fn open(&mut self, mut question: Question) -> Result<(), StoreError> {
        let id = question.record.id;
        let every_move = question.record.every_move;
        if self.is_lasting(id) {
            self.store.record_question(&question.record);
        }
        if self.contradiction.is_none() {
            for root in question.problem.roots.clone() {
                let needs_move = !root.moves.is_empty();
                let target = self.graph.add_target(&mut self.store, &root.key, needs_move, id)?;
                if let Some(target) = target.filter(|_| question.record.split_depth > 0) {
                    // If the rules cannot split it, the first decision finds that out again.
                    self.split_by_rules(target, 0)?.ok();
                    let (first, moves) = (&root.mover, root.moves.len());
                    if !is_try(id) {
                        tracing::info!(question = id, first, moves, "split into its first moves");
                    }
                }
                question.targets.extend(target);
                for first in root.moves.iter().filter(|_| every_move) {
                    let target = self.graph.add_target(&mut self.store, &first.child, false, id)?;
                    question.targets.extend(target);
                }
            }
        }
        question.learn_all(&self.store)?;
        for key in question.shown_keys() {
            self.shown_by.entry(key).or_default().push(id);
        }
        // Parts of its proof may be under way.
        question.running_jobs = self.sessions_where(|job| job.lease.question == id).len() as u32;
        self.questions.insert(id, question);
        self.absorb()?;
        match self.contradiction.clone() {
            Some(why) => self.end(id, Ending::Failed(why)),
            None => self.answer_if_done(id),
        }
        self.absorb()
    }

    /// Splits a leaf without searching it. The inner error says why the rules could not.
    pub(super) fn split_by_rules(
        &mut self,
        leaf: NodeId,
        losses: u8,
    ) -> Result<Result<(), String>, StoreError> {
        let Some(node) = self.graph.node(leaf).filter(|_| self.graph.is_leaf(leaf)) else {
            return Ok(Ok(()));
        };
        let rules = self.rules(&node.key).expect("the graph holds only known games");
        Ok(match rules.expand(&node.key) {
            Err(error) => Err(error.to_string()),
            Ok(expansion) if self.graph.is_circular(leaf, &expansion) => {
                Err("a position depends on itself".to_owned())
            }
            Ok(expansion) => {
                let author = Author::Coordinator;
                Ok(self.graph.split(&mut self.store, leaf, &expansion, (0, losses), author)?)
            }
        })
    }

    /// Passes a new verdict on to the questions that show its position.
    pub(super) fn show_verdict(&mut self, key: &Key) -> Result<(), StoreError> {
        self.counters.verdicts += 1;
        for id in self.shown_by.get(key).into_iter().flatten() {
            let question = self.questions.get_mut(id).expect("only open questions show positions");
            question.learn(&self.store, key)?;
            for (root, first, refuted) in question.moves_to(key).filter(|_| !is_try(*id)) {
                let wins = question.status(first) == MoveStatus::Winning;
                tracing::info!(
                    question = id,
                    first = root.mover,
                    refuted,
                    of = root.moves.len(),
                    "first move {} {}",
                    first.name,
                    if wins { "wins" } else { "is refuted" }
                );
            }
        }
        Ok(())
    }

    pub(super) fn answer_if_done(&mut self, id: u64) {
        let Some(question) = self.questions.get_mut(&id) else { return };
        question.targets.retain(|&target| self.graph.node(target).is_some());
        if question.targets.is_empty() && question.rechecks == 0 {
            let answered = Ending::Answered(question.newest_sequence);
            let ending = question.check_answer().map_or_else(Ending::Failed, |()| answered);
            self.end(id, ending);
        }
    }

    /// Ends a question, if it is open.
    pub(super) fn end(&mut self, id: u64, ending: Ending) {
        let Some(mut question) = self.questions.remove(&id) else { return };
        for &target in &question.targets {
            self.graph.drop_target(target, id);
        }
        for key in question.shown_keys() {
            let showing = self.shown_by.get_mut(&key).expect("it was listed when it was opened");
            showing.retain(|&other| other != id);
            if showing.is_empty() {
                self.shown_by.remove(&key);
            }
        }
        if question.rechecks > 0 {
            // They stay in the store until the next rebuild, as a block may reopen the question.
            self.rechecks.retain(|recheck| recheck.task.question != id);
            for session in
                self.sessions_where(|job| job.lease.is_recheck && job.lease.question == id)
            {
                self.direct(session, Directive::Abandon);
            }
        }
        question.record.ending = Some(ending);
        question.record.ended_micros = micros(self.now);
        if self.is_lasting(id) {
            self.store.record_question(&question.record);
        }
        let state = question.state(self.now);
        if is_try(id) {
            self.tried.insert(id, state);
        } else {
            log_ending(&state);
            self.keep_at_hand(state);
        }
        self.notices.push(Notice::Ended(id));
    }

    fn keep_at_hand(&mut self, state: QuestionState) {
        if self.ended.len() >= ENDED_AT_HAND
            && let Some((oldest, _)) = self.ended.pop_first()
        {
            self.histories.remove(&oldest);
        }
        self.ended.insert(state.id, state);
    }
}

fn log_ending(state: &QuestionState) {
    let QuestionState { id: question, nodes, jobs, seconds, title: ref position, .. } = *state;
    match state.phase() {
        Phase::Answered => {
            let halves = state.roots.iter().map(|root| {
                let with = root.winning_move.as_ref().map(|name| format!(" with {name}"));
                format!("{} first: {} wins{}", root.mover, root.winner(), with.unwrap_or_default())
            });
            let verdict = halves.collect::<Vec<_>>().join("; ");
            let nodes_per_second = (nodes as f64 / seconds.max(1e-6)) as u64;
            tracing::info!(
                question,
                position,
                verdict,
                nodes,
                jobs,
                seconds,
                nodes_per_second,
                "answered"
            );
        }
        Phase::Failed => {
            tracing::error!(question, position, "failed: {}", printable(&state.failure))
        }
        _ => tracing::info!(question, position, nodes, jobs, seconds, "cancelled"),
    }
}
