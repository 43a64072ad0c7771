//! The search for a proof that the prover wins.
//!
//! It is a depth-first proof-number search with proof numbers only. A position's number is the
//! expected cost of its proof: the least over the prover's moves, and the sum over the opponent's.
//! A move that turns out dear is dropped for its rival without being refuted, and taken up again if
//! the rival is dearer still. Costs only steer. A position is [`PROVED`] just when a cut shows it,
//! when one of her moves is proved, or when all of his sensible moves are.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use crosscram_search::{Control, SharedVerdicts};

use super::Halt;
use super::board::{Board, Step, Turn};
use super::choice::{Choice, LOYALTY};
use super::cost::{LOST, PROVED, log2};
use super::record::Record;
use super::sharing::Exchange;
use super::survey::{Opening, Surveyor};

/// A stretch of search that the threads run together. Between rounds, tables grow.
pub(crate) struct Round {
    /// Its length, in nodes.
    quota: u64,
    spent: AtomicU64,
    over: AtomicBool,
    /// How many threads are below each position, by a hash. Empty for a single thread.
    visitors: Box<[AtomicU8]>,
}

impl Round {
    pub(crate) fn new(quota: u64, threads: usize) -> Self {
        let visitors = bytemuck::zeroed_slice_box(if threads > 1 { 2048 * threads } else { 0 });
        Self { quota, spent: AtomicU64::new(0), over: AtomicBool::new(false), visitors }
    }

    pub(crate) fn end(&self) {
        self.over.store(true, Relaxed);
    }

    fn visitors<const N: usize>(&self, board: &Board<N>) -> Option<&AtomicU8> {
        self.visitors.get(board.empty().slot(self.visitors.len()))
    }
}

/// The openings of a position that is expected to cost this much are looked into.
const CAREFUL_COST: f32 = 64.0;
/// And one that is expected to cost this much is cut afresh.
const FRESH_CUT_COST: f32 = 10_000.0;
/// An estimate above this suggests a loss, which the opponent's own cut may show at once.
const SUSPECT_BITS_PER_SQUARE: f32 = 0.2;
/// A move as cheap as the best is tried for this many nodes for each unit of their cost. A unit
/// takes about a hundred to prove.
const AUDITION_NODES: f32 = 2.0;
const SHORTEST_AUDITION: f32 = 4000.0;
/// An audition ends early when its move costs this many times as much as the best.
const AUDITION_CEILING: f32 = 8.0;
/// The nodes between two looks at the round's quota and the job's stop flag.
const REPORT_NODES: u64 = 1024;

/// One thread's search during one round.
pub(crate) struct Search<'a, const N: usize> {
    pub(crate) surveyor: Surveyor<'a, N>,
    pub(crate) exchange: Exchange<'a>,
    pub(crate) round: &'a Round,
    pub(crate) control: &'a Control,
    /// The nodes that `control` and `round` have been told of.
    pub(crate) reported: u64,
    /// The count of nodes at which the present audition ends, or `u64::MAX` outside one.
    pub(crate) deadline: u64,
}

impl<'a, const N: usize> Search<'a, N> {
    pub(crate) fn new(
        surveyor: Surveyor<'a, N>,
        round: &'a Round,
        store: &'a dyn SharedVerdicts,
    ) -> Self {
        let control = surveyor.cutter.divider.valuer.control;
        Self {
            surveyor,
            exchange: Exchange::new(store),
            round,
            control,
            reported: 0,
            deadline: u64::MAX,
        }
    }

    /// Works on a position with the opponent to move, whose cut the cutter holds, until it is
    /// proved or costs more than `ceiling`.
    pub(crate) fn defend(
        &mut self,
        board: &Board<N>,
        expected: f32,
        ceiling: f32,
    ) -> Result<f32, Halt> {
        let surveyor = &mut self.surveyor;
        let (first_opening, first_choice, first_node) =
            (surveyor.openings.len(), surveyor.choices.len(), surveyor.nodes);
        let looks_lost = log2(expected) > SUSPECT_BITS_PER_SQUARE * board.empty().count() as f32;
        if surveyor.techniques.refutation && looks_lost && surveyor.is_lost(board)? {
            let key = surveyor.records.key(board, Turn::Opponent);
            return Ok(surveyor.records.put(&key, Record::guess(LOST)).cost);
        }
        if expected >= FRESH_CUT_COST || !surveyor.techniques.repair {
            surveyor.cutter.reconsider(board, Turn::Opponent)?;
        }
        let cut = surveyor.cutter.save();
        if !surveyor.cutter.wins(Turn::Opponent)? {
            surveyor.list_openings(board, &cut)?;
            if expected >= CAREFUL_COST {
                surveyor.look_deeper(first_opening)?;
            }
        }
        self.exchange.ask_about_openings(surveyor, first_opening, expected);

        let cost = loop {
            let (cost, next) = self.next_opening(first_opening);
            let Some(index) = next.filter(|_| self.goes_on(cost, ceiling)) else { break cost };
            let mut opening = self.surveyor.openings[index].clone();
            let ceiling = (ceiling - (cost - opening.cost)).max(opening.cost);

            let visitors = self.round.visitors(&opening.board);
            visitors.map(|count| count.fetch_add(1, Relaxed));
            self.surveyor.toggle(Turn::Opponent, opening.step);
            self.attack(&mut opening, ceiling)?;
            self.surveyor.toggle(Turn::Opponent, opening.step);
            visitors.map(|count| count.fetch_sub(1, Relaxed));
            self.surveyor.openings[index] = opening;
        };

        let surveyor = &mut self.surveyor;
        surveyor.openings.truncate(first_opening);
        surveyor.choices.truncate(first_choice);
        surveyor.cutter.release(&cut);
        let work = (surveyor.nodes - first_node) as f32;
        let key = surveyor.records.key(board, Turn::Opponent);
        let record = surveyor.records.put(&key, Record { cost, favourite: Step::UNKNOWN, work });
        self.exchange.offer(surveyor.frame, board, Turn::Opponent, record);
        Ok(record.cost)
    }

    /// Drops the openings that are proved. Returns the total cost of the others, and the one to work
    /// on: the dearest, which is the likeliest to sink this line, of those with the fewest threads.
    fn next_opening(&mut self, first: usize) -> (f32, Option<usize>) {
        let Surveyor { openings, records, .. } = &mut self.surveyor;
        let (mut total, mut best, mut index) = (1.0, None, first);
        while let Some(opening) = openings.get_mut(index) {
            // A transposition or another thread may have got further.
            if opening.cost != PROVED
                && let Some(cost) = records.cost(&opening.key)
            {
                opening.cost = cost;
            }
            if opening.cost == PROVED {
                openings.swap_remove(index);
                continue;
            }
            total += opening.cost;
            let crowd = self.round.visitors(&opening.board).map_or(0, |count| count.load(Relaxed));
            let urgency = (std::cmp::Reverse(crowd), opening.cost);
            if best.is_none_or(|(_, best)| urgency > best) {
                best = Some((index, urgency));
            }
            index += 1;
        }
        best.map_or((PROVED, None), |(index, _)| (total, Some(index)))
    }

    /// As [`defend`](Self::defend), with the prover to move. Updates the opening's cost and favourite.
    pub(crate) fn attack(&mut self, opening: &mut Opening<N>, ceiling: f32) -> Result<(), Halt> {
        let first_node = self.surveyor.nodes;
        self.surveyor.nodes += 1;
        if !self.round.visitors.is_empty()
            && let Some(record) = self.surveyor.records.get(&opening.key)
        {
            opening.favourite = record.favourite;
        }
        if opening.choices.is_empty() {
            self.surveyor.list_choices(opening);
        }
        self.exchange.ask_about_choices(&mut self.surveyor, opening);

        opening.cost = loop {
            self.refresh_choices(opening);
            let pick = self.surveyor.pick(opening)?;
            if pick.least == LOST {
                break LOST;
            }
            let choice = self.surveyor.choices[pick.index];
            if pick.least == PROVED {
                opening.favourite = choice.step;
            }
            if !self.goes_on(pick.least, ceiling) {
                break pick.least;
            }
            if let Some((index, nodes)) = self.audition(opening, pick.least) {
                self.deadline = self.surveyor.nodes + nodes.min(self.round.quota).min(1 << 40);
                self.follow(opening, index, pick.least * AUDITION_CEILING)?;
                self.deadline = u64::MAX;
                continue;
            }
            opening.favourite = choice.step;
            let ceiling = if pick.rival <= ceiling { pick.rival * LOYALTY } else { ceiling };
            self.follow(opening, pick.index, ceiling)?;
        };

        let work = (self.surveyor.nodes - first_node) as f32;
        let record = Record { cost: opening.cost, favourite: opening.favourite, work };
        let record = self.surveyor.records.put(&opening.key, record);
        (opening.cost, opening.favourite) = (record.cost, record.favourite);
        self.exchange.offer(self.surveyor.frame, &opening.board, Turn::Prover, record);
        Ok(())
    }

    /// A move that deserves a closer look before the best one is followed, and for how many nodes.
    fn audition(&self, opening: &Opening<N>, least: f32) -> Option<(usize, u64)> {
        let is_allowed = self.surveyor.techniques.auditions && self.deadline == u64::MAX;
        if !is_allowed || least * AUDITION_NODES < SHORTEST_AUDITION {
            return None;
        }
        opening.choices.clone().find_map(|index| {
            let Choice { cost, work, surveyed, .. } = self.surveyor.choices[index];
            let due = AUDITION_NODES * least * (least / cost) * (least / cost);
            let is_due = surveyed && cost > least && due > SHORTEST_AUDITION.max(2.0 * work);
            is_due.then_some((index, (due - work) as u64))
        })
    }

    /// Works on the position after one of the prover's moves.
    fn follow(&mut self, opening: &Opening<N>, index: usize, ceiling: f32) -> Result<(), Halt> {
        let (choice, first_node) = (self.surveyor.choices[index], self.surveyor.nodes);
        let board = self.surveyor.frame.play(&opening.board, Turn::Prover, choice.step);
        self.surveyor.cutter.follow(&opening.cut, &board, Turn::Opponent)?;
        self.surveyor.toggle(Turn::Prover, choice.step);
        let cost = self.defend(&board, choice.cost, ceiling.max(choice.cost))?;
        self.surveyor.toggle(Turn::Prover, choice.step);
        let choice = &mut self.surveyor.choices[index];
        (choice.cost, choice.work) =
            (cost, choice.work + (self.surveyor.nodes - first_node + 1) as f32);
        Ok(())
    }

    /// Takes in what other threads have learnt about the moves that this one has surveyed.
    fn refresh_choices(&mut self, opening: &Opening<N>) {
        let Surveyor { choices, records, frame, .. } = &mut self.surveyor;
        for choice in &mut choices[opening.choices.clone()] {
            if !self.round.visitors.is_empty() && choice.surveyed && choice.cost != PROVED {
                let board = frame.play(&opening.board, Turn::Prover, choice.step);
                choice.cost =
                    records.cost(&records.key(&board, Turn::Opponent)).unwrap_or(choice.cost);
            }
        }
    }

    fn goes_on(&mut self, cost: f32, ceiling: f32) -> bool {
        if self.surveyor.nodes >= self.reported + REPORT_NODES {
            self.report();
        }
        cost != PROVED
            && cost != LOST
            && cost <= ceiling
            && self.surveyor.nodes < self.deadline
            && !self.round.over.load(Relaxed)
    }

    pub(crate) fn report(&mut self) {
        let nodes = self.surveyor.nodes - self.reported;
        self.reported += nodes;
        self.control.add_nodes(nodes);
        let spent = self.round.spent.fetch_add(nodes, Relaxed) + nodes;
        if spent >= self.round.quota || self.control.is_stopped() {
            self.round.end();
        }
    }
}
