//! Wins at once, threats that must be met, and forks.

use super::View;
use crate::bits::{Bits, Vertex};
use crate::family::Live;
use crate::search::{Branching, Proof, Zone};
use crate::side::Side;

/// What the opponent's threats leave the mover to choose from.
pub(super) struct Duty<const N: usize> {
    /// If the mover wins at all, one of these moves wins.
    pub candidates: Bits<N>,
    /// Still without its moves.
    pub branching: Branching<N>,
}

/// A vertex that would leave a player two different ways to complete a set.
struct Fork<const N: usize> {
    centre: Vertex,
    /// Two or three of those ways.
    prongs: Bits<N>,
}

impl<const N: usize> View<'_, N> {
    /// The mover's choices, or the proof that threats settle the game.
    pub(super) fn duty(&self) -> Result<Duty<N>, Proof<N>> {
        let (mover, opponent) = (self.mover, !self.mover);
        let turn = self.game.turns.next_turn(self.state.clock.phase, mover);
        if let Some(set) = self.within_reach(mover).next() {
            let first = set.first().expect("the game is not over");
            return Err(Proof::by_move(mover, first, self.guarded(set, opponent, 0, &Bits::EMPTY)));
        }
        if let Some(threat) = self.within_reach(opponent).min_by_key(Bits::len) {
            return if turn == 1 { self.block_all() } else { Ok(self.block_one(threat, turn)) };
        }
        if self.alternates() {
            return self.meet_forks();
        }
        Ok(self.among(self.free, Zone::default()))
    }

    fn among(&self, candidates: Bits<N>, zone: Zone<N>) -> Duty<N> {
        let mut branching = Branching::new(candidates, zone);
        // Moves in no live set are left out.
        branching.has_fragile_excuses = self.game.hides_sets(self.state);
        Duty { candidates, branching }
    }

    /// The free part of each set that the player's next turn could complete.
    fn within_reach(&self, side: Side) -> impl Iterator<Item = Bits<N>> {
        let turn = self.game.turns.next_turn(self.state.clock.phase, side);
        let near =
            self.prospects.live[side].iter().filter(move |live| usize::from(live.missing) <= turn);
        near.map(move |live| self.game.families[side].members(live.set, &self.free).collect())
    }

    /// The free parts of the player's sets that lack two stones.
    pub(super) fn pairs(&self, side: Side) -> impl Iterator<Item = (Vertex, Vertex)> {
        self.prospects.live[side].iter().filter(|live| live.missing == 2).filter_map(move |live| {
            let mut members = self.game.families[side].members(live.set, &self.free);
            members.next().zip(members.next())
        })
    }

    /// The zone of a win on `used`, before whose end the loser places `forced` and any `stones`
    /// more. His extra stones must not let him complete a set with those.
    pub(super) fn guarded(
        &self,
        used: Bits<N>,
        loser: Side,
        stones: usize,
        forced: &Bits<N>,
    ) -> Zone<N> {
        let Self { game, state, .. } = *self;
        let family = &game.families[loser];
        let mut zone = Zone::from(used);
        let guard = |live: Live| {
            let lacking = usize::from(live.missing)
                .saturating_sub(stones + family.count(live.set, forced) as usize);
            family
                .words(live.set, &self.free)
                .for_each(|(word, bits)| zone.guard(word, bits, lacking));
        };
        if loser != game.attacker && game.hides_sets(state) {
            family.all().filter_map(|set| game.live(loser, set, state, u16::MAX)).for_each(guard);
        } else {
            self.prospects.live[loser].iter().copied().for_each(guard);
        }
        zone
    }

    /// The mover cannot win this turn and has one stone, which must block every threat.
    fn block_all(&self) -> Result<Duty<N>, Proof<N>> {
        let (mut blocks, mut used) = (self.free, Bits::EMPTY);
        for threat in self.within_reach(!self.mover) {
            if used.is_empty() || !blocks.is_within(&threat) {
                blocks &= threat;
                used |= threat;
            }
        }
        let zone = self.guarded(used, self.mover, 1, &Bits::EMPTY);
        if blocks.is_empty() {
            Err(Proof::of(!self.mover, zone))
        } else {
            Ok(self.among(blocks, zone))
        }
    }

    /// Some stone of this turn must block the threat, and their order does not matter. Other moves
    /// may win too, so they are not refuted.
    fn block_one(&self, threat: Bits<N>, turn: usize) -> Duty<N> {
        let branching =
            Branching::new(self.free, self.guarded(threat, self.mover, turn, &Bits::EMPTY));
        Duty { candidates: threat, branching }
    }

    fn forks(&self, side: Side) -> Vec<Fork<N>> {
        let mut ends: Vec<_> = self.pairs(side).flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        ends.sort_unstable();
        ends.dedup();
        let fork = |ends: &[(Vertex, Vertex)]| {
            let prongs = ends.iter().take(3).map(|&(_, prong)| prong);
            (ends.len() > 1).then(|| Fork { centre: ends[0].0, prongs: prongs.collect() })
        };
        ends.chunk_by(|a, b| a.0 == b.0).filter_map(fork).collect()
    }

    /// With no threat on the board, a fork wins. So the mover must spoil each of the opponent's, or
    /// gain time by a threat of her own.
    fn meet_forks(&self) -> Result<Duty<N>, Proof<N>> {
        let (mover, opponent) = (self.mover, !self.mover);
        if let Some(Fork { centre, prongs }) = self.forks(mover).first() {
            let used = prongs.into_iter().take(2).collect();
            return Err(Proof::by_move(
                mover,
                *centre,
                self.guarded(used, opponent, 1, &Bits::EMPTY),
            ));
        }
        if mover == self.game.attacker && self.state.clock.left == Some(2) {
            // Her next move makes at most one threat, and the move after it is her last.
            return Err(Proof::of(opponent, Bits::FULL));
        }
        self.forcing_win(mover).map_or(Ok(()), Err)?;
        let (mut answers, mut used) = (self.free, Bits::EMPTY);
        for Fork { centre, prongs } in self.forks(opponent) {
            let spoilers = if prongs.len() == 2 { prongs } else { Bits::EMPTY }.with(centre);
            if !answers.is_within(&spoilers) {
                answers &= spoilers;
                used |= prongs.with(centre);
            }
        }
        if used.is_empty() {
            // What would win after a pass wins after any move outside its zone.
            return Ok(match self.forcing_win(opponent) {
                Some(Proof { zone, .. }) => {
                    self.among(zone.first_level() & self.free, zone.after_extra_stone())
                }
                None => self.among(self.free, Zone::default()),
            });
        }
        answers.extend(self.pairs(mover).flat_map(<[Vertex; 2]>::from));
        let zone = self.guarded(used, mover, 2, &Bits::EMPTY);
        if answers.is_empty() {
            Err(Proof::of(opponent, zone))
        } else {
            Ok(self.among(answers, zone))
        }
    }
}
