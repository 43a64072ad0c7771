//! Writes one step of a certificate, from the cuts and from the moves that the table remembers.
//!
//! The search left no trace of the cuts that it used. Most come out the same again, as they are
//! inherited along the same lines; where one does not, or an entry is gone, a search fills the gap.

use crosscram_search::{Fact, Record};

use super::Halt;
use super::bits::Bits;
use super::board::{Board, Frame, Step, Turn};
use super::cost::{LOST, PROVED};
use super::cut::SavedCut;
use super::kernels::Kernels;
use super::network::Network;
use super::search::Search;
use super::survey::Opening;
use super::windows::Windows;
use crate::certificate::{HER_TURN, HIS_TURN, with_board};

/// A search that is expected to cost more than this is left to all threads together.
const SOLO_COST: f32 = 2000.0;
/// A position that took this many nodes is cut afresh, as the search is likely to have done.
const DEAR_NODES: f32 = 500.0;

/// The kinds of answer, as a certificate numbers them.
const BY_CUT: u64 = 0;
const BY_MOVE_AND_CUT: u64 = 1;
const BY_MOVE_AND_STEP: u64 = 2;

/// A position that the prover wins, and that needs a step.
pub(crate) struct Debt<const N: usize> {
    pub(crate) fact: Fact,
    pub(crate) board: Board<N>,
    /// The pieces of the cut that it inherits, if it has a parent.
    pub(crate) outline: Option<Vec<Bits<N>>>,
}

/// Why a step has to be begun again.
pub(crate) enum Snag<const N: usize> {
    Halted(Halt),
    /// The prover's winning move on this board takes a long search.
    Hard(Board<N>),
    /// The prover loses.
    Untrue,
}

impl<const N: usize> From<Halt> for Snag<N> {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// A step in the making.
struct Draft<'a, 'b, const N: usize> {
    search: &'b mut Search<'a, N>,
    frame: &'a Frame<N>,
    /// The top squares of the dominoes that the step's own cut gives up.
    seams: Bits<N>,
    record: Record,
    debts: Vec<Debt<N>>,
}

/// The step that pays a debt, and the debts that it makes.
pub(crate) fn write_step<const N: usize>(
    search: &mut Search<N>,
    debt: &Debt<N>,
) -> Result<(Record, Vec<Debt<N>>), Snag<N>> {
    let (frame, board) = (search.surveyor.frame, &debt.board);
    let cutter = &mut search.surveyor.cutter;
    let (kind, turn) =
        if debt.fact.holds { (HER_TURN, Turn::Prover) } else { (HIS_TURN, Turn::Opponent) };
    match &debt.outline {
        Some(outline) => cutter.adopt(board, outline)?,
        None => _ = cutter.start(board, turn)?,
    }
    let mut record = with_board(kind, &frame.grid(frame.live(board.empty())), board.offset);
    let (seams, columns) = (cutter.seams(), frame.columns());
    let rows = (0..frame.rows).map(|row| seams.word_at(row * frame.stride));
    record.push_bits(rows.flat_map(|row| (0..columns).map(move |column| row >> column & 1 == 1)));

    let mut draft = Draft { search, frame, seams, record, debts: Vec::new() };
    if !debt.fact.holds {
        draft.answer_replies(board)?;
    } else if draft.search.surveyor.cutter.wins(Turn::Prover)? {
        draft.record.push_number(BY_CUT);
        draft.push_changes(board);
    } else {
        draft.answer(board)?;
    }
    Ok((draft.record, draft.debts))
}

impl<const N: usize> Draft<'_, '_, N> {
    /// A reply that the step's own cut refutes goes unmentioned.
    fn answer_replies(&mut self, board: &Board<N>) -> Result<(), Snag<N>> {
        let cut = self.search.surveyor.cutter.save();
        let in_offset = board.offset_option(Turn::Opponent).map(|_| Step::IN_OFFSET);
        let dominoes = self.frame.sensible(board, Turn::Opponent).members();
        for reply in in_offset.into_iter().chain(dominoes.map(|square| Step(square as u16))) {
            let after = self.frame.play(board, Turn::Opponent, reply);
            let surveyor = &mut self.search.surveyor;
            surveyor.nodes += 1;
            surveyor.cutter.inherit(&cut, &after)?;
            if !surveyor.cutter.wins(Turn::Prover)? {
                self.push_move(reply);
                self.answer(&after)?;
            }
        }
        self.search.surveyor.cutter.release(&cut);
        Ok(())
    }

    /// Shows how the prover wins moving first, where the cutter's cut does not.
    fn answer(&mut self, board: &Board<N>) -> Result<(), Snag<N>> {
        let cutter = &mut self.search.surveyor.cutter;
        if cutter.repair(Turn::Prover)? {
            self.record.push_number(BY_CUT);
            self.push_changes(board);
            return Ok(());
        }
        let cut = cutter.save();
        let play = self.winning_move(board, &cut)?;
        let after = self.frame.play(board, Turn::Prover, play);
        let surveyor = &mut self.search.surveyor;
        surveyor.nodes += 1;
        let mut is_leaf = surveyor.cutter.follow(&cut, &after, Turn::Opponent)?;
        surveyor.cutter.release(&cut);

        let record = || surveyor.records.get(&surveyor.records.key(&after, Turn::Opponent));
        if !is_leaf && record().is_none_or(|it| it.cost != PROVED || it.work >= DEAR_NODES) {
            is_leaf = surveyor.cutter.reconsider(&after, Turn::Opponent)?;
        }
        self.record.push_number(if is_leaf { BY_MOVE_AND_CUT } else { BY_MOVE_AND_STEP });
        self.push_move(play);
        if is_leaf {
            self.push_changes(&after);
        } else {
            let fact =
                Fact { key: self.frame.position(&after, Turn::Opponent).key(), holds: false };
            let pieces = self.search.surveyor.cutter.pieces();
            let outline = Some(pieces.iter().map(|piece| piece.squares).collect());
            self.debts.push(Debt { fact, board: after, outline });
        }
        Ok(())
    }

    fn winning_move(&mut self, board: &Board<N>, cut: &SavedCut) -> Result<Step, Snag<N>> {
        let surveyor = &mut self.search.surveyor;
        let key = surveyor.records.key(board, Turn::Prover);
        let record = surveyor.records.get(&key);
        let mut opening = Opening::new(*board, Step::UNKNOWN, key, cut.clone(), record);
        let is_won = |it: &Opening<N>| it.cost == PROVED && it.favourite != Step::UNKNOWN;
        if !is_won(&opening) {
            let kernels = Kernels::new(surveyor.techniques.instructions);
            surveyor.windows =
                Windows::new(Network::trained(), &self.frame.grid(board.empty()), kernels);
            self.search.attack(&mut opening, SOLO_COST)?;
            self.search.surveyor.choices.clear();
        }
        match opening.cost {
            _ if is_won(&opening) => Ok(opening.favourite),
            LOST => Err(Snag::Untrue),
            _ => Err(Snag::Hard(*board)),
        }
    }

    fn push_move(&mut self, step: Step) {
        self.record.push_number(step.square().map_or(0, |square| 1 + self.number(square)));
    }

    /// Writes where the cutter's cut of `board` differs from the step's own.
    fn push_changes(&mut self, board: &Board<N>) {
        let differences = self.search.surveyor.cutter.seams() ^ self.seams;
        let changes = differences & self.frame.legal(board, Turn::Prover);
        self.record.push_number(changes.count() as u64);
        for square in changes.members() {
            self.record.push_number(self.number(square));
        }
    }

    /// A square's number in a certificate, which leaves no gap between rows.
    fn number(&self, square: usize) -> u64 {
        (square - self.frame.row(square)) as u64
    }
}
