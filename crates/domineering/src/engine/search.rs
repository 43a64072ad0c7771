//! The search for a proof that the prover wins.
//!
//! It is a depth-first proof-number search with proof numbers only. A position's number is the
//! expected cost of its proof: the least over the prover's moves, and the sum over the opponent's.
//! A move that turns out dear is dropped for its rival without being refuted, and taken up again if
//! the rival is dearer still. Costs only steer. A position is [`PROVED`] just when a cut shows it,
//! when one of her moves is proved, or when all of his sensible moves are.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use crosscram_search::Control;

use super::Halt;
use super::board::{Board, Step, Turn};
use super::cost::{LOST, PROVED};
use super::record::Record;
use super::sharing::Exchange;
use super::survey::{Opening, Surveyor, loyalty};

/// A stretch of search that the threads run together. Between rounds, tables grow.
pub(crate) struct Round {
    /// Work left, in nodes.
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

/// A call returns once the cost has left this range.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) floor: f32,
    pub(crate) ceiling: f32,
}

impl Range {
    fn holds(self, cost: f32) -> bool {
        cost != PROVED && cost != LOST && self.floor <= cost && cost <= self.ceiling
    }
}

/// One thread's search during one round.
pub(crate) struct Search<'a, const N: usize> {
    pub(crate) surveyor: Surveyor<'a, N>,
    pub(crate) exchange: Exchange<'a>,
    pub(crate) round: &'a Round,
    pub(crate) control: &'a Control,
    /// The nodes that `control` and `round` have been told of.
    pub(crate) reported: u64,
}

impl<const N: usize> Search<'_, N> {
    /// Works on a position with the opponent to move, whose cut the cutter holds.
    pub(crate) fn defend(
        &mut self,
        board: &Board<N>,
        expected: f32,
        range: Range,
    ) -> Result<f32, Halt> {
        let surveyor = &mut self.surveyor;
        let (first_opening, first_choice, first_node) =
            (surveyor.openings.len(), surveyor.choices.len(), surveyor.nodes);
        if surveyor.techniques.perfect_cuts && expected >= super::cost::exp2(6.0) {
            surveyor.cutter.perfect(20000)?;
        }
        let cut = surveyor.cutter.save();
        if !surveyor.cutter.wins(Turn::Opponent)? {
            surveyor.list_openings(board, &cut)?;
            if expected >= super::cost::exp2(6.0) {
                surveyor.look_deeper(first_opening)?;
            }
        }
        self.exchange.ask_about_openings(surveyor, first_opening, expected);

        let cost = loop {
            let (cost, next) = self.next_opening(first_opening);
            let Some((index, second)) = next.filter(|_| range.holds(cost) && !self.is_over())
            else {
                break cost;
            };
            let mut opening = self.surveyor.openings[index].clone();
            let others = cost - opening.cost;
            // A reply that has begun to look easy waits: a harder one may yet sink this line.
            let floor = if second > super::cost::exp2(100.0) { second / 8.0 } else { 0.0 };
            let range = Range {
                floor: floor.max(range.floor - others).min(opening.cost),
                ceiling: (range.ceiling - others).max(opening.cost),
            };

            let visitors = self.round.visitors(&opening.board);
            visitors.map(|count| count.fetch_add(1, Relaxed));
            self.surveyor.toggle(Turn::Opponent, opening.step);
            self.attack(&mut opening, range)?;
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
    /// on with the cost of the next: the dearest, of those with the fewest threads below them.
    fn next_opening(&mut self, first: usize) -> (f32, Option<(usize, f32)>) {
        let Surveyor { openings, records, .. } = &mut self.surveyor;
        let (mut total, mut best, mut second, mut index) = (1.0, None, 0f32, first);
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
            match best {
                Some((_, best)) if urgency <= best => {
                    second = second.max(if crowd == 0 { opening.cost } else { 0.0 });
                }
                _ => {
                    if let Some((_, (std::cmp::Reverse(0), cost))) = best {
                        second = cost;
                    }
                    best = Some((index, urgency));
                }
            }
            index += 1;
        }
        (if best.is_some() { total } else { PROVED }, best.map(|(index, _)| (index, second)))
    }

    /// Works on a position with the prover to move, and updates its cost and favourite.
    pub(crate) fn attack(&mut self, opening: &mut Opening<N>, range: Range) -> Result<(), Halt> {
        let first_node = self.surveyor.nodes;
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
            if !range.holds(pick.least) || self.is_over() {
                if pick.least == PROVED {
                    opening.favourite = choice.step;
                }
                break pick.least;
            }
            opening.favourite = choice.step;
            let ceiling =
                if pick.rival <= range.ceiling { pick.rival * loyalty() } else { range.ceiling };
            let range = Range { floor: range.floor, ceiling: ceiling.max(choice.cost) };

            let board = self.surveyor.frame.play(&opening.board, Turn::Prover, choice.step);
            self.surveyor.cut_child(&opening.cut, &board)?;
            self.surveyor.toggle(Turn::Prover, choice.step);
            let cost = self.defend(&board, choice.cost, range)?;
            self.surveyor.revise(opening, pick.index, cost);
            self.surveyor.toggle(Turn::Prover, choice.step);
        };

        let work = (self.surveyor.nodes - first_node) as f32;
        let record = Record { cost: opening.cost, favourite: opening.favourite, work };
        let record = self.surveyor.records.put(&opening.key, record);
        (opening.cost, opening.favourite) = (record.cost, record.favourite);
        self.exchange.offer(self.surveyor.frame, &opening.board, Turn::Prover, record);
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

    fn is_over(&mut self) -> bool {
        if self.surveyor.nodes >= self.reported + 1024 {
            self.report();
        }
        self.round.over.load(Relaxed)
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
