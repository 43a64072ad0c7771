//! Writes certificates, as `docs/positional-certificates.md` specifies them. The checker knows only
//! a few plain rules, so each step asks the engine again and turns its zones into groups of replies.

mod blocking;
mod reach;

use std::collections::HashSet;
use std::sync::Arc;

use crosscram_search::{Control, Fact, Key, NoSharing, Part, PartJob, Record, RulesError};
use crosscram_shannon::Witness;

use crate::bits::Vertex;
use crate::board::Board;
use crate::encoding::Writer;
use crate::engine::{Engine, Task, has_defender_sets};
use crate::formats::bad;
use crate::instance::Instance;
use crate::position::Position;
use crate::rules::{Positional, guessed_costs};
use crate::search::Progress;
use crate::setup::Setup;
use crate::side::Side;
use crate::switching;

const STATEMENT: u32 = 16;
const STEP: u32 = 17;

/// Why a player wins a position.
pub(crate) enum Rule {
    Over,
    Move(Vertex),
    /// The loser may have any one of these groups, whole.
    Replies(Vec<Vec<Vertex>>),
    OnlyBlocking,
    Pairs(Vec<[Vertex; 2]>),
    Potential,
    OutOfReach,
    Trees([Vec<usize>; 2]),
    Partition([Vec<usize>; 2]),
}

/// The facts that an engine has given steps for in its latest series.
#[derive(Default)]
pub(crate) struct Given {
    series: u64,
    keys: HashSet<Key>,
}

pub(crate) fn fact(instance: &Instance, position: Position, winner: Side) -> Fact {
    Fact { holds: position.mover() == winner, key: instance.key(position) }
}

fn write_claim(out: &mut Writer, position: &Position, winner: Side) {
    out.number(position.flags() | (winner as u8) << 3);
    out.number(position.clock.phase);
    out.number(position.clock.left.map_or(0, |left| usize::from(left) + 1));
    position.stones.0.iter().for_each(|stones| out.rising(stones));
}

pub(crate) fn statement(
    rules: &Positional,
    setup: &Setup,
    holds: bool,
    winning_move: Option<&str>,
) -> Result<(Record, Vec<Fact>), RulesError> {
    let position = &setup.position;
    let instance = rules.instances.add(Arc::clone(&position.arena))?;
    let winner = if holds { position.mover() } else { !position.mover() };
    let find = |name| {
        position
            .moves()
            .into_iter()
            .find(|&vertex| setup.name(vertex) == name)
            .ok_or_else(|| bad("the winning move is not a move"))
    };
    let first_move = winning_move.map(find).transpose()?;

    let mut out = Writer(instance.content.clone());
    write_claim(&mut out, position, winner);
    out.number(first_move.map_or(0, |vertex| vertex + 1));
    let names = match position.board() {
        Board::Hex(_) | Board::Connect { .. } | Board::BridgIt(_) => None,
        Board::Shannon(_) => Some(&setup.nodes),
        _ => Some(&setup.names),
    };
    if let Some(names) = names {
        out.number(names.len());
        for name in names {
            out.number(name.len());
            out.0.extend(name.bytes());
        }
    }
    let needed = first_move.map_or_else(|| position.clone(), |vertex| position.after(vertex));
    Ok((Record { kind: STATEMENT, body: out.0 }, vec![fact(&instance, needed, winner)]))
}

impl Rule {
    pub fn step(&self, position: &Position, winner: Side) -> Record {
        let mut out = Writer::default();
        write_claim(&mut out, position, winner);
        self.write(&mut out);
        Record { kind: STEP, body: out.0 }
    }

    fn write(&self, out: &mut Writer) {
        let mut forests = |number: u8, forests: &[Vec<usize>; 2]| {
            out.number(number);
            forests.iter().for_each(|edges| {
                out.rising(&edges.iter().map(|&edge| edge as Vertex).collect::<Vec<_>>())
            });
        };
        match self {
            Self::Trees(trees) => forests(7, trees),
            Self::Partition(between) => forests(8, between),
            Self::Over => out.number(0u8),
            Self::Move(vertex) => out.numbers([1, *vertex]),
            Self::Replies(groups) => {
                out.numbers([2, groups.len()]);
                groups.iter().for_each(|group| out.rising(group));
            }
            Self::OnlyBlocking => out.number(3u8),
            Self::Pairs(pairs) => {
                out.numbers([4, pairs.len()]);
                out.numbers(pairs.as_flattened().iter().copied());
            }
            Self::Potential => out.number(5u8),
            Self::OutOfReach => out.number(6u8),
        }
    }

    /// The positions that the winner must also win.
    pub fn needs(&self, position: &Position) -> Vec<Position> {
        let given = |mut position: Position, side, vertices: &[Vertex]| {
            vertices.iter().for_each(|&vertex| position.place(side, vertex));
            position
        };
        match self {
            Self::Move(vertex) => vec![position.after(*vertex)],
            Self::Replies(groups) => groups
                .iter()
                .map(|group| given(position.after(group[0]), position.mover(), &group[1..]))
                .collect(),
            Self::OnlyBlocking => vec![Position { only_blocks: true, ..position.clone() }],
            Self::Pairs(pairs) => {
                vec![given(position.clone(), !position.attacker, pairs.as_flattened())]
            }
            _ => Vec::new(),
        }
    }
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
        if self.given.series != job.series {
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
