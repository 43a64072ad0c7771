//! Finds the steps. The checker knows only a few plain rules, so each step asks the engine again
//! and turns its zones into groups of replies.

use std::collections::HashSet;

use crosscram_search::{Control, Key, NoSharing, Part, PartJob, RulesError};
use crosscram_shannon::Witness;

use crate::bits::Vertex;
use crate::board::Board;
use crate::engine::{Engine, Task, has_defender_sets};
use crate::position::Position;
use crate::rules::guessed_costs;
use crate::search::Progress;
use crate::side::Side;
use crate::switching;

use super::{Rule, blocking, fact, reach};

/// Forgetting facts past this many only has some steps written twice.
const MAX_GIVEN: usize = 1 << 22;

/// The facts that an engine has given steps for in its latest series.
#[derive(Default)]
pub(crate) struct Given {
    series: u64,
    keys: HashSet<Key>,
}

/// Why no step was made.
enum Halt {
    Stopped,
    Refuted,
}

impl Engine {
    pub(crate) fn write_part(
        &mut self,
        job: &PartJob,
        control: &Control,
    ) -> Result<Part, RulesError> {
        if self.given.series != job.series || self.given.keys.len() > MAX_GIVEN {
            self.given = Given { series: job.series, keys: HashSet::new() };
        }
        let (mut part, mut bytes) = (Part::default(), 0);
        let mut seen: HashSet<Key> = job.facts.iter().map(|fact| fact.key.clone()).collect();
        let mut waiting = job.facts.clone();
        while let Some(next) = waiting.pop_if(|_| bytes < job.max_bytes && !control.is_stopped()) {
            let (instance, position) = self.rules.instances.open(&next.key)?;
            let winner = if next.holds { position.mover() } else { !position.mover() };
            let task =
                Task { instance: &instance, control, shared: &NoSharing, node_budget: u64::MAX };
            let rule = match self.justify(&position, winner, &task) {
                Ok(rule) => rule,
                Err(Halt::Stopped) => {
                    waiting.push(next);
                    break;
                }
                Err(Halt::Refuted) => {
                    return Err(RulesError::BadKey(
                        "the search refutes what is to be certified".into(),
                    ));
                }
            };
            for need in rule.needs(&position).into_iter().map(|need| fact(&instance, need, winner))
            {
                if seen.insert(need.key.clone()) {
                    if self.given.keys.contains(&need.key) {
                        part.needs.push(need)
                    } else {
                        waiting.push(need)
                    }
                }
            }
            let step = rule.step(&position, winner);
            bytes += step.body.len() + next.key.as_bytes().len();
            control.add_steps(1);
            self.given.keys.insert(next.key.clone());
            part.steps.push((next, step));
        }
        part.needs.append(&mut waiting);
        Ok(part)
    }

    fn justify(
        &mut self,
        position: &Position,
        winner: Side,
        task: &Task<'_>,
    ) -> Result<Rule, Halt> {
        let relevant = reach::Reach::of(position);
        // On a graph the checker knows no goal of the defender's, whose path is a cut to it.
        let is_cut = relevant.is_graph
            && winner != position.attacker
            && position.clock.left != Some(0)
            && position.free_count() > 0;
        match position.winner() {
            Some(actual) if actual != winner => return Err(Halt::Refuted),
            Some(_) if !is_cut => return Ok(Rule::Over),
            _ => {}
        }
        if winner != position.attacker && relevant.is_out_of_reach {
            return Ok(Rule::OutOfReach);
        }
        if let Some(rule) = switching_rule(position, winner) {
            return Ok(rule);
        }
        if winner != position.attacker {
            if has_defender_sets(position) && !position.only_blocks {
                match self.decide(&Position { only_blocks: true, ..position.clone() }, winner, task)
                {
                    Err(Halt::Refuted) => {}
                    other => return other.map(|_| Rule::OnlyBlocking),
                }
            } else if let Some(rule) = blocking::rule(position, &relevant.attackers_sets) {
                return Ok(rule);
            }
        }
        if position.mover() != winner {
            return self.answer_all(position, &relevant.moves, task).map(Rule::Replies);
        }
        match self.settle_with_move(position, task) {
            Progress::Settled { winner: actual, best, .. } if actual == winner => Ok(Rule::Move(
                best.or(relevant.moves.first().copied()).unwrap_or_else(|| position.moves()[0]),
            )),
            Progress::Settled { .. } => Err(Halt::Refuted),
            Progress::Open { .. } => Err(Halt::Stopped),
        }
    }

    /// The free vertices that the winner can spare.
    fn decide(
        &mut self,
        position: &Position,
        winner: Side,
        task: &Task<'_>,
    ) -> Result<Vec<Vertex>, Halt> {
        match self.settle(position, task) {
            Progress::Settled { winner: actual, spare, .. } if actual == winner => Ok(spare),
            Progress::Settled { .. } => Err(Halt::Refuted),
            Progress::Open { .. } => Err(Halt::Stopped),
        }
    }

    /// Groups that hold all the relevant moves. The weakest goes first, as its zone is the smallest.
    fn answer_all(
        &mut self,
        position: &Position,
        relevant: &[Vertex],
        task: &Task<'_>,
    ) -> Result<Vec<Vec<Vertex>>, Halt> {
        let mut moves: Vec<Vertex> = guessed_costs(position).map(|(vertex, _)| vertex).collect();
        if !relevant.is_empty() {
            moves.retain(|vertex| relevant.binary_search(vertex).is_ok());
        }
        moves.rotate_right(1);
        let mut answers = vec![0; position.board().vertices().into()];
        let mut groups = Vec::new();
        for &vertex in &moves {
            if answers[usize::from(vertex)] == 0 {
                let mut group = match position.board() {
                    Board::Avoiding { .. } => Vec::new(),
                    _ => self.decide(&position.after(vertex), !position.mover(), task)?,
                };
                group.insert(group.partition_point(|&other| other < vertex), vertex);
                group.iter().for_each(|&member| answers[usize::from(member)] += 1);
                groups.push(group);
            }
        }
        // A later group may have made an earlier one needless.
        groups.retain(|group| {
            let is_needed = group
                .iter()
                .any(|member| answers[usize::from(*member)] == 1 && moves.contains(member));
            group.iter().for_each(|&member| answers[usize::from(member)] -= u32::from(!is_needed));
            is_needed
        });
        Ok(groups)
    }
}

/// Lehman's witness, unless the question is whether terminals can be joined in time.
fn switching_rule(position: &Position, winner: Side) -> Option<Rule> {
    let (_, strategy) = switching::solve(position).filter(|(actual, _)| *actual == winner)?;
    match strategy.witness().clone() {
        Witness::Partition { forests, .. } => Some(Rule::Partition(forests)),
        Witness::Trees(trees) => switching::settle(position)
            .filter(|(actual, _)| *actual == winner)
            .map(|_| Rule::Trees(trees)),
    }
}
