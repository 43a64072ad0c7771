//! Who places which stone, and how many stones the limit leaves.

use crate::side::Side;

/// The order in which stones are placed: an opening, then a cycle in which both players move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turns {
    pub order: Vec<Side>,
    /// Where `order` goes on after its end.
    pub cycle_start: u16,
}

/// How far a game has come in its [`Turns`] and towards its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Clock {
    /// The next stone's place in the order.
    pub phase: u16,
    /// The stones that the counted player may still place; `None` without a limit.
    pub left: Option<u16>,
}

impl Turns {
    /// One stone each. The phase is the mover's number.
    pub fn alternating() -> Self {
        Self { order: Side::BOTH.to_vec(), cycle_start: 0 }
    }

    /// `first` places `opening` stones, and from then on each turn has `stones`.
    pub fn with_opening(first: Side, opening: usize, stones: usize) -> (Self, u16) {
        let cycle = |first: Side| [vec![first; stones], vec![!first; stones]].concat();
        if opening <= stones {
            let phase = (first as usize + 1) * stones - opening;
            return (Self { order: cycle(Side::Black), cycle_start: 0 }, phase as u16);
        }
        let extra = opening - stones;
        (Self { order: [vec![first; extra], cycle(first)].concat(), cycle_start: extra as u16 }, 0)
    }

    pub fn is_valid(&self) -> bool {
        let cycle = self.order.get(usize::from(self.cycle_start)..).unwrap_or_default();
        Side::BOTH.iter().all(|side| cycle.contains(side))
    }

    pub fn mover(&self, phase: u16) -> Side {
        self.order[usize::from(phase)]
    }

    pub fn next(&self, phase: u16) -> u16 {
        if usize::from(phase) + 1 == self.order.len() { self.cycle_start } else { phase + 1 }
    }

    /// The clock after one stone, where the limit counts the stones of `counted`.
    pub fn advance(&self, clock: Clock, counted: Side) -> Clock {
        let spent = u16::from(self.mover(clock.phase) == counted);
        Clock { phase: self.next(clock.phase), left: clock.left.map(|left| left - spent) }
    }

    /// Who places each stone from this phase on, without end.
    pub fn from(&self, phase: u16) -> impl Iterator<Item = Side> {
        std::iter::successors(Some(phase), |&phase| Some(self.next(phase)))
            .map(|phase| self.mover(phase))
    }

    /// Whether every turn from this phase on is a single stone.
    pub fn alternates(&self, phase: u16) -> bool {
        phase >= self.cycle_start && self.order.len() == usize::from(self.cycle_start) + 2
    }

    /// The stones of the player's next turn, or what is left of it if it has begun.
    pub fn next_turn(&self, phase: u16, side: Side) -> usize {
        let stones = self.from(phase).skip_while(|&mover| mover != side);
        stones.take_while(|&mover| mover == side).count()
    }

    /// The stones in the player's next `turns` turns, of which the first may have begun.
    pub fn stones_in_turns(&self, phase: u16, side: Side, turns: usize) -> usize {
        let mut ended = 0;
        let steps = self.from(phase).zip(self.from(phase).skip(1));
        let within = steps.take_while(|&(mover, next)| {
            let is_within = ended < turns;
            ended += usize::from(mover == side && next != side);
            is_within
        });
        within.filter(|&(mover, _)| mover == side).count()
    }

    /// The stones that the other player places before `counted` has placed `left`.
    pub fn stones_between(&self, phase: u16, counted: Side, left: u16) -> u16 {
        let mut placed = 0;
        let before_last = self.from(phase).take_while(|&mover| {
            placed += u16::from(mover == counted);
            placed < left
        });
        before_last.filter(|&mover| mover != counted).count().min(usize::from(u16::MAX - 1)) as u16
    }
}
