//! Large pieces, of whose options few matter to the value.
//!
//! An option with a bridge is left out at first. If the others give the value X, and the mover does
//! not like that option at least as much as X, then adding it leaves X as it is: the gift horse
//! principle. That is a yes-or-no question, which a search between the bounds that bridges give
//! answers far sooner than the option could be valued.

use std::cmp::Reverse;
use std::collections::HashMap;

use crosscram_values::{Dyadic, Side, Value};
use foldhash::fast::FixedState;
use smallvec::SmallVec;

use super::bridges::{Bridge, bridges};
use super::walk::{Options, Result, Walk};

type Shape = super::shape::Shape<u128>;

/// A smaller bank than this gives bounds that are too loose to be of use.
const LEAST_BANK: u32 = 3;

/// For each side, a value that it likes no better than some position: the lower and upper bound.
#[derive(Clone, Copy, Default)]
struct Bounds([Value; 2]);

impl Bounds {
    fn worst_for(self, side: Side) -> Value {
        self.0[side as usize]
    }

    fn is_exact(self) -> bool {
        self.0[0] == self.0[1]
    }
}

/// Does `side` like some shape plus `beside` at least as much as `to`? The two values are kept
/// apart because their difference, unlike the value of a board, tends to have a huge form.
#[derive(Clone, Copy)]
struct Comparison {
    side: Side,
    beside: Value,
    to: Value,
}

/// What one thread knows of the canonical pieces that it has not valued. It forgets when full.
pub(super) struct Notes {
    bounds: HashMap<[u64; 2], Bounds, FixedState>,
    likes: HashMap<([u64; 2], [Value; 2], bool), bool, FixedState>,
    most_entries: usize,
}

impl Notes {
    pub fn with_capacity(bytes: usize) -> Self {
        // An entry takes 65 bytes, and a map that grows has room for over three times as many.
        Self { bounds: HashMap::default(), likes: HashMap::default(), most_entries: bytes / 256 }
    }

    fn make_room(&mut self) {
        if self.bounds.len() + self.likes.len() > self.most_entries {
            (self.bounds, self.likes) = Default::default();
        }
    }
}

impl Walk<'_> {
    pub fn by_options_that_matter(&mut self, piece: Shape) -> Result<Value> {
        let (mut options, mut put_off) = (Options::default(), Vec::new());
        for (side, option) in self.options(piece) {
            let bounds = self.bounds(option)?;
            if bounds.is_exact() {
                options[side as usize].push(bounds.worst_for(side));
            } else {
                put_off.push((Reverse(self.promise(bounds, side)?), side, option));
            }
        }
        put_off.sort_by_key(|option| option.0);
        'revised: loop {
            let value = self.calculator.game(&options[0], &options[1])?;
            for (index, &(_, side, option)) in put_off.iter().enumerate() {
                if self.likes(option, Comparison { side, beside: Value::default(), to: value })? {
                    options[side as usize].push(self.value(option)?);
                    put_off.remove(index);
                    continue 'revised;
                }
            }
            return Ok(value);
        }
    }

    /// Answers the comparison for a shape.
    fn likes(&mut self, shape: Shape, mut asked: Comparison) -> Result<bool> {
        let mut open = None;
        let mut pieces: SmallVec<[Shape; 4]> = shape.pieces().collect();
        pieces.sort_by_key(|piece| Reverse(piece.bits.count_ones()));
        for piece in pieces {
            if open.is_none() && !self.bounds(piece)?.is_exact() {
                open = Some(piece);
            } else {
                let known = self.piece(piece)?;
                asked.beside = self.calculator.sum(asked.beside, known)?;
            }
        }
        let Some((piece, is_transposed)) = open.map(Shape::canonical) else {
            return self.likes_value(Value::default(), asked);
        };
        if is_transposed {
            let beside = self.calculator.negative(asked.beside)?;
            asked =
                Comparison { side: !asked.side, beside, to: self.calculator.negative(asked.to)? };
        }
        self.likes_piece(piece, asked)
    }

    fn likes_value(&mut self, value: Value, asked: Comparison) -> Result<bool> {
        // Means add and keep the order of games, so they often spare the sum.
        let forms = self.calculator.forms();
        let lead =
            forms.mean(value)?.plus(forms.mean(asked.beside)?)?.minus(forms.mean(asked.to)?)?;
        if (if asked.side == Side::Left { lead } else { -lead }) < Dyadic::ZERO {
            return Ok(false);
        }
        let total = self.calculator.sum(value, asked.beside)?;
        Ok(self.calculator.prefers(asked.side, total, asked.to)?)
    }

    fn likes_piece(&mut self, piece: Shape, mut asked: Comparison) -> Result<bool> {
        // Comparisons that differ by a number on both sides are the same.
        let shift = -self.calculator.forms().stop(asked.beside, Side::Right)?;
        (asked.beside, asked.to) = (asked.beside.plus(shift)?, asked.to.plus(shift)?);
        let key = (piece.key(), [asked.beside, asked.to], asked.side == Side::Left);
        if let Some(&known) = self.notes.likes.get(&key) {
            return Ok(known);
        }
        let bounds = self.piece_bounds(piece)?;
        if let Some(known) = self.decides(bounds, asked)? {
            return Ok(known);
        }
        self.count_piece()?;
        let likes = !self.opponent_wins(piece, asked)?;
        self.notes.likes.insert(key, likes);
        self.notes.make_room();
        Ok(likes)
    }

    /// Whether the opponent wins `piece + beside - to` when he starts.
    fn opponent_wins(&mut self, piece: Shape, asked: Comparison) -> Result<bool> {
        let his = Comparison { side: !asked.side, ..asked };
        let mut replies = Vec::new();
        for reply in piece.options(his.side) {
            let bounds = self.bounds(reply)?;
            match self.decides(bounds, his)? {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => replies.push((Reverse(self.promise(bounds, his.side)?), reply)),
            }
        }
        let forms = self.calculator.forms();
        let in_to = forms.options(his.to, asked.side).map(|to| Ok(Comparison { to: to?, ..his }));
        let beside =
            forms.options(his.beside, his.side).map(|b| Ok(Comparison { beside: b?, ..his }));
        for moved in in_to.chain(beside).collect::<Result<SmallVec<[_; 8]>>>()? {
            if self.likes_piece(piece, moved)? {
                return Ok(true);
            }
        }
        replies.sort_by_key(|reply| reply.0);
        for (_, reply) in replies {
            if self.likes(reply, his)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What the bounds alone say to [`likes`](Self::likes).
    fn decides(&mut self, bounds: Bounds, asked: Comparison) -> Result<Option<bool>> {
        Ok(if self.likes_value(bounds.worst_for(!asked.side), asked)? {
            self.likes_value(bounds.worst_for(asked.side), asked)?.then_some(true)
        } else {
            Some(false)
        })
    }

    /// A guess at how much `side` likes to move to a position with these bounds.
    fn promise(&self, bounds: Bounds, side: Side) -> Result<i128> {
        let (forms, mut total) = (self.calculator.forms(), 0);
        for bound in bounds.0 {
            total += i128::from(forms.mean(bound)?.units() + forms.stop(bound, !side)?.units());
        }
        Ok(if side == Side::Left { total } else { -total })
    }

    fn bounds(&mut self, shape: Shape) -> Result<Bounds> {
        let mut total = Bounds::default();
        for piece in shape.pieces() {
            let (piece, is_transposed) = piece.canonical();
            let Bounds([mut lower, mut upper]) = self.piece_bounds(piece)?;
            if is_transposed {
                (lower, upper) =
                    (self.calculator.negative(upper)?, self.calculator.negative(lower)?);
            }
            let [total_lower, total_upper] = total.0;
            total.0 = [
                self.calculator.sum(total_lower, lower)?,
                self.calculator.sum(total_upper, upper)?,
            ];
        }
        Ok(total)
    }

    /// The best bounds that any bridge gives, or the value of a piece that is small or has none.
    fn piece_bounds(&mut self, piece: Shape) -> Result<Bounds> {
        let exact = |value| Bounds([value; 2]);
        if piece.bits.count_ones() <= self.tables.small_piece {
            return self.in_one_word(piece).map(exact);
        }
        if let Some(value) = self.tables.compact.get(&piece.key()) {
            return Ok(exact(value));
        }
        if let Some(&bounds) = self.notes.bounds.get(&piece.key()) {
            return Ok(bounds);
        }
        let mut best: Option<Bounds> = None;
        for bridge in bridges(piece).iter().filter(|bridge| bridge.smaller_bank() >= LEAST_BANK) {
            let Bridge { owner, square, banks: [one, other] } = *bridge;
            let bare = [self.bounds(piece.with(one))?, self.bounds(piece.with(other))?];
            let joined =
                [self.bounds(piece.with(one | square))?, self.bounds(piece.with(other | square))?];
            let doubled =
                self.calculator.sum(joined[0].worst_for(!owner), joined[1].worst_for(!owner))?;
            for [one, other] in [[bare[0], joined[1]], [joined[0], bare[1]]] {
                let cut = self.calculator.sum(one.worst_for(owner), other.worst_for(owner))?;
                let found =
                    Bounds(if owner == Side::Left { [cut, doubled] } else { [doubled, cut] });
                best = Some(best.map_or(Ok(found), |best| self.tighter(best, found))?);
            }
        }
        let Some(bounds) = best else { return self.in_one_word(piece).map(exact) };
        self.notes.bounds.insert(piece.key(), bounds);
        self.notes.make_room();
        Ok(bounds)
    }

    fn tighter(&mut self, mut kept: Bounds, found: Bounds) -> Result<Bounds> {
        for side in [Side::Left, Side::Right] {
            let (old, new) = (kept.worst_for(side), found.worst_for(side));
            if self.calculator.prefers(side, new, old)?
                || self.promise(Bounds([new; 2]), side)? > self.promise(Bounds([old; 2]), side)?
            {
                kept.0[side as usize] = new;
            }
        }
        Ok(kept)
    }
}
