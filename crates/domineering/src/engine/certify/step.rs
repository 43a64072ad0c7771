//! Writes one step of a certificate, from the cuts and from the moves that the table remembers.
//!
//! A step takes the cut of its [hint](super::hints), or else inherits one. Where the table has no
//! move for a reply that the cut leaves open, a search fills the gap.

use crosscram_search::{Fact, Record};

use super::hints::Hint;
use crate::certificate::{HER_TURN, HIS_TURN, with_board};
use crate::engine::Halt;
use crate::engine::board::bits::Bits;
use crate::engine::board::{Board, Layout, Ply, Turn};
use crate::engine::bound::cut::SavedCut;
use crate::engine::bound::sizes::{Limits, Sizes};
use crate::engine::guide::piece_size::PieceSize;
use crate::engine::proof::Status;
use crate::engine::search::explorer::{Explorer, Reply};
use crate::engine::search::parts::may_split;
use crate::engine::search::proof_numbers::Search;

/// A search that is expected to cost more than this is left to all threads together.
const SOLO_COST: f32 = 2000.0;
/// A position that took this many nodes is cut afresh, as the search is likely to have done.
const DEAR_NODES: f32 = 500.0;

/// The kinds of answer, as a certificate numbers them.
const BY_CUT: u64 = 0;
const BY_MOVE_AND_CUT: u64 = 1;
const BY_MOVE_AND_STEP: u64 = 2;

/// A position that the prover wins, and that needs a step.
pub(crate) struct Obligation<const N: usize> {
    pub(crate) fact: Fact,
    pub(crate) board: Board<N>,
    /// The pieces of the cut that it inherits, if it has a parent.
    pub(crate) outline: Option<Vec<Bits<N>>>,
    /// Whether a split has yet to be looked for. The search leaves no trace of those.
    pub(crate) may_split: bool,
    /// False if it is known to be too easy for a split, and so the positions below it too. Finding
    /// out takes as long as a step, so that is left undone where there is a hint.
    pub(crate) is_dear: bool,
}

/// Why a step has to be begun again.
pub(crate) enum Setback<const N: usize> {
    Halted(Halt),
    /// The prover's winning move on this board takes a long search.
    Hard(Board<N>),
    /// The prover loses.
    Untrue,
}

impl<const N: usize> From<Halt> for Setback<N> {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// A step in the making.
struct Draft<'a, 'b, const N: usize> {
    search: &'b mut Search<'a, N>,
    layout: &'a Layout<N>,
    /// The top squares of the dominoes that the step's own cut gives up.
    seams: Bits<N>,
    record: Record,
    obligations: Vec<Obligation<N>>,
    is_dear: bool,
    piece_size: &'b PieceSize,
}

/// The step that meets an obligation, and the obligations that it makes.
pub(crate) fn write_step<const N: usize>(
    search: &mut Search<N>,
    piece_size: &PieceSize,
    obligation: &Obligation<N>,
) -> Result<(Record, Vec<Obligation<N>>), Setback<N>> {
    let (layout, board) = (search.explorer.layout, &obligation.board);
    let Explorer { cutter, hints, .. } = &mut search.explorer;
    let (kind, turn) =
        if obligation.fact.holds { (HER_TURN, Turn::Prover) } else { (HIS_TURN, Turn::Opponent) };
    let hint = Hint::find(hints, layout, board, piece_size).filter(|_| !turn.is_provers());
    // The pieces that were enough for the search are enough here, and the checker must value each.
    cutter.divider.sizes =
        Sizes::new(layout, hint.as_ref().map_or(piece_size.limits(), |it| it.limits));
    cutter.divider.valuer.workspace.is_thrifty = hint.is_some();
    match hint.as_ref().map(|hint| &hint.pieces).or(obligation.outline.as_ref()) {
        Some(outline) => cutter.adopt(board, outline)?,
        None => _ = cutter.start(board, turn)?,
    }
    let offset = layout.followers.offset(board.added);
    let mut record = with_board(kind, &layout.grid(layout.live(board.empty())), &offset);
    let (seams, columns) = (cutter.seams(), layout.columns());
    let rows = (0..layout.rows).map(|row| seams.word_at(row * layout.stride));
    record.push_bits(rows.flat_map(|row| (0..columns).map(move |column| row >> column & 1 == 1)));

    let mut draft = Draft {
        search,
        layout,
        seams,
        record,
        obligations: Vec::new(),
        is_dear: obligation.is_dear,
        piece_size,
    };
    if !obligation.fact.holds {
        draft.answer_replies(board)?;
    } else if draft.search.explorer.cutter.wins(Turn::Prover)?.is_some() {
        draft.record.push_number(BY_CUT);
        draft.push_changes(board);
    } else {
        draft.answer(board)?;
    }
    Ok((draft.record, draft.obligations))
}

impl<const N: usize> Draft<'_, '_, N> {
    /// A reply that the step's own cut refutes goes unmentioned.
    fn answer_replies(&mut self, board: &Board<N>) -> Result<(), Setback<N>> {
        let cut = self.search.explorer.cutter.save();
        let dominoes = self.layout.sensible(board, Turn::Opponent);
        for reply in self.layout.plies(board, Turn::Opponent, dominoes) {
            let after = self.layout.play(board, Turn::Opponent, reply);
            let explorer = &mut self.search.explorer;
            explorer.nodes += 1;
            explorer.cutter.inherit(&cut, &after)?;
            if explorer.cutter.wins(Turn::Prover)?.is_none() {
                self.push_move(reply);
                self.answer(&after)?;
            }
        }
        self.search.explorer.cutter.release(&cut);
        Ok(())
    }

    /// Shows how the prover wins moving first, where the cutter's cut does not.
    fn answer(&mut self, board: &Board<N>) -> Result<(), Setback<N>> {
        let cutter = &mut self.search.explorer.cutter;
        if cutter.repair(Turn::Prover)?.is_some() {
            self.record.push_number(BY_CUT);
            self.push_changes(board);
            return Ok(());
        }
        let cut = cutter.save();
        let play = self.winning_move(board, &cut)?;
        let after = self.layout.play(board, Turn::Prover, play);
        let explorer = &mut self.search.explorer;
        explorer.nodes += 1;
        let mut is_leaf = explorer.cutter.follow(&cut, &after, Turn::Opponent)?.is_some();
        explorer.cutter.release(&cut);

        let find = || Hint::find(explorer.hints, self.layout, &after, self.piece_size);
        let hint = if is_leaf { None } else { find() };
        if let Some(hint) = &hint {
            explorer.cutter.adopt(&after, &hint.pieces)?;
            is_leaf = explorer.cutter.wins(Turn::Opponent)?.is_some();
        } else if !is_leaf {
            is_leaf = self.reconsider(&after)?;
        }
        self.record.push_number(if is_leaf { BY_MOVE_AND_CUT } else { BY_MOVE_AND_STEP });
        self.push_move(play);
        if is_leaf {
            self.push_changes(&after);
        } else {
            let position = self.layout.position(&after, Turn::Opponent);
            let may_split = self.is_dear
                && hint.is_none()
                && may_split(&position, false, self.search.explorer.techniques);
            let fact = Fact { key: position.key(), holds: false };
            let pieces = self.search.explorer.cutter.pieces();
            let outline = Some(pieces.iter().map(|piece| piece.squares).collect());
            self.obligations.push(Obligation {
                fact,
                board: after,
                outline,
                may_split,
                is_dear: may_split || self.is_dear && hint.is_some(),
            });
        }
        Ok(())
    }

    /// Cuts a board afresh if the search is likely to have done so. Returns whether that cut wins.
    fn reconsider(&mut self, board: &Board<N>) -> Result<bool, Halt> {
        let Explorer { cutter, transpositions, .. } = &mut self.search.explorer;
        let entry = transpositions.get(&transpositions.key(board, Turn::Opponent));
        if entry.is_some_and(|it| it.status.is_proved() && it.work < DEAR_NODES) {
            return Ok(false);
        }
        let limits = cutter.divider.sizes.limits;
        if cutter.divider.valuer.workspace.is_thrifty {
            cutter.divider.sizes =
                Sizes::new(self.layout, Limits { oversize: limits.size, ..limits });
        }
        let wins = cutter.reconsider(board, Turn::Opponent)?;
        cutter.divider.sizes = Sizes::new(self.layout, limits);
        Ok(wins.is_some())
    }

    fn winning_move(&mut self, board: &Board<N>, cut: &SavedCut) -> Result<Ply, Setback<N>> {
        let explorer = &mut self.search.explorer;
        let key = explorer.transpositions.key(board, Turn::Prover);
        let entry = explorer.transpositions.get(&key);
        let mut reply = Reply::new(*board, Ply::UNKNOWN, key, cut.clone(), entry);
        let is_won = |it: &Reply<N>| it.status.is_proved() && it.best_move != Ply::UNKNOWN;
        if !is_won(&reply) {
            explorer.look_at(&self.layout.grid(board.empty()));
            self.search.search_or(&mut reply, SOLO_COST)?;
            self.search.explorer.choices.clear();
        }
        match reply.status {
            _ if is_won(&reply) => Ok(reply.best_move),
            Status::LOST => Err(Setback::Untrue),
            _ => Err(Setback::Hard(*board)),
        }
    }

    fn push_move(&mut self, ply: Ply) {
        let in_form = |option| (self.layout.rows * self.layout.columns() + option) as u64;
        let place = ply.square().map(|square| self.number(square)).or(ply.option().map(in_form));
        self.record.push_number(place.map_or(0, |place| 1 + place));
    }

    /// Writes where the cutter's cut of `board` differs from the step's own.
    fn push_changes(&mut self, board: &Board<N>) {
        let differences = self.search.explorer.cutter.seams() ^ self.seams;
        let changes = differences & self.layout.legal(board, Turn::Prover);
        self.record.push_number(changes.count() as u64);
        for square in changes.members() {
            self.record.push_number(self.number(square));
        }
    }

    /// A square's number in a certificate, which leaves no gap between rows.
    fn number(&self, square: usize) -> u64 {
        (square - self.layout.row(square)) as u64
    }
}
