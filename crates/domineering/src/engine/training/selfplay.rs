//! Lines of play on random boards, with a target cost for each position along them.

use crosscram_search::{Control, Resources};
use crosscram_values::Dyadic;
use fastrand::Rng;

use crate::Grid;
use crate::engine::board::{Board, Frame, Turn};
use crate::engine::claim::{Claim, Common};
use crate::engine::cost::{PROVED, log2};
use crate::engine::cut::{CUT_FEATURES, SavedCut};
use crate::engine::divide::Recent;
use crate::engine::network::{FIRST_PATTERN, Network, WINDOWS};
use crate::engine::survey::{Opening, Surveyor};
use crate::engine::tables::Tables;
use crate::engine::{Halt, Techniques};

const WORDS: usize = 3;
const LINES_PER_BOARD: usize = 24;
/// The moves that the prover looks at closely: the best at a glance, and one other.
const SURVEYS: usize = 6;

pub(super) struct Sample {
    /// Of the windows that hold an empty square. The others add nothing.
    pub(super) patterns: Vec<u32>,
    pub(super) turn: Turn,
    pub(super) cut: [f32; CUT_FEATURES],
    /// The logarithm of its cost.
    pub(super) target: f32,
    /// Whether the target comes from the rule. If not, it is the judgement's, for the glance.
    pub(super) is_expanded: bool,
}

pub(super) struct SelfPlay {
    random: Rng,
    tables: Tables,
}

impl SelfPlay {
    pub(super) fn new(random: Rng) -> Self {
        let tables = Tables::new(Resources { threads: 1, memory: 4 << 30 });
        Self { random, tables: tables.expect("training needs 4 GiB") }
    }

    pub(super) fn samples(&mut self, network: &Network, count: usize) -> Vec<Sample> {
        let mut samples = Vec::new();
        self.tables.widen_keys(WORDS).expect("training needs 4 GiB");
        while samples.len() < count {
            let grid = random_board(&mut self.random);
            let frame = Frame::new(grid.rows(), grid.columns());
            let claim =
                Claim { board: frame.board(&grid, Dyadic::ZERO), frame, turn: Turn::Opponent };
            let Tables { records, pieces, threads, .. } = &mut self.tables;
            let (control, techniques) = (&Control::default(), Techniques::ALL);
            let common = Common { records, pieces, network, control, techniques, level: 16 };
            let mut recent = Recent::new(1 << 19);
            // An error only means that a table must grow, and costs this one board.
            if let Ok(surveyor) = claim.surveyor(common, &mut threads[0], &mut recent) {
                let mut player =
                    Player { surveyor, random: &mut self.random, samples: &mut samples };
                player.play_lines(&claim.board).ok();
            }
            assert!(self.tables.make_room() == Ok(true), "the pieces fit in memory");
        }
        samples
    }
}

/// Mostly boards of 50 to 144 squares, some of them long and narrow, and some with holes.
fn random_board(random: &mut Rng) -> Grid {
    let (short, long) = match random.u8(..10) {
        0 => {
            let short = random.usize(2..=6);
            (short, random.usize(8..=(132 / short).min(40)))
        }
        1 => (random.usize(5..=8), random.usize(8..=16)),
        _ => (random.usize(7..=11), random.usize(7..=12)),
    };
    let (rows, columns) = if random.bool() { (short, long) } else { (long, short) };
    let mut grid = Grid::from_fn(rows, columns, |_, _| true);
    if random.u8(..5) == 0 {
        for _ in 0..random.usize(..rows * columns / 6) {
            grid.fill(random.usize(..rows), random.usize(..columns));
        }
    }
    grid
}

struct Player<'a, 'b> {
    surveyor: Surveyor<'a, WORDS>,
    random: &'b mut Rng,
    samples: &'b mut Vec<Sample>,
}

impl Player<'_, '_> {
    /// Plays a few random moves, on whichever side makes the contest closer, and then in earnest.
    fn play_lines(&mut self, start: &Board<WORDS>) -> Result<(), Halt> {
        let start_cut = self.surveyor.cutter.save();
        for _ in 0..LINES_PER_BOARD {
            let (mut board, mut played) = (*start, Vec::new());
            let wanted = self.ceiling(&board) * (0.25 + 0.5 * self.random.f32());
            let glance = |player: &Self| player.surveyor.windows.glance(None);
            for _ in 0..self.random.usize(..7) {
                let is_hard = glance(self) > wanted;
                let turn = if is_hard == (self.random.u8(..4) > 0) {
                    Turn::Prover
                } else {
                    Turn::Opponent
                };
                let steps: Vec<_> = self.surveyor.steps(&board, turn).collect();
                // The better of several, since a random move can be worse than a pass.
                let mut best = None;
                for _ in 0..self.random.usize(1..=12) {
                    let Some(&step) = self.random.choice(&steps) else { break };
                    self.surveyor.toggle(turn, step);
                    let merit = if turn == Turn::Prover { -glance(self) } else { glance(self) };
                    self.surveyor.toggle(turn, step);
                    if best.is_none_or(|(best, _)| merit > best) {
                        best = Some((merit, step));
                    }
                }
                let Some((_, step)) = best else { break };
                board = self.surveyor.frame.play(&board, turn, step);
                self.surveyor.toggle(turn, step);
                played.push((turn, step));
            }
            if glance(self) < 0.9 * self.ceiling(&board) || self.random.u8(..8) == 0 {
                self.surveyor.cut_child(&start_cut, &board)?;
                self.play(&board)?;
            }
            played.into_iter().for_each(|(turn, step)| self.surveyor.toggle(turn, step));
        }
        Ok(())
    }

    /// The cost that a lost position is given, in bits: more than any proof of its size takes.
    fn ceiling(&self, board: &Board<WORDS>) -> f32 {
        10.0 + 40.0 / 100.0 * self.surveyor.frame.live(board.empty()).count() as f32
    }

    /// The board that the windows show and whose cut the cutter holds.
    fn sample(&self, turn: Turn, is_expanded: bool) -> Sample {
        let all = self.surveyor.windows.patterns.iter().enumerate();
        let active =
            all.filter(|&(index, &it)| it as usize != FIRST_PATTERN[index % WINDOWS.len()]);
        let patterns = active.map(|(_, &pattern)| pattern).collect();
        Sample { patterns, turn, cut: self.surveyor.cutter.features(), target: 0.0, is_expanded }
    }

    /// Plays on from the board whose cut the cutter holds, and returns its target.
    fn play(&mut self, board: &Board<WORDS>) -> Result<f32, Halt> {
        if self.surveyor.cutter.wins(Turn::Opponent)? {
            return Ok(0.0);
        }
        let sample = self.sample(Turn::Opponent, true);
        let surveyor = &mut self.surveyor;
        let cut = surveyor.cutter.save();
        surveyor.list_openings(board, &cut)?;
        let mut openings = std::mem::take(&mut surveyor.openings);

        let ceiling = self.ceiling(board);
        let total = 1.0 + openings.iter().map(|opening| opening.cost).sum::<f32>();
        let mut target = log2(total).min(ceiling);
        if !openings.is_empty() && (target < ceiling - 2.0 || self.random.u8(..3) == 0) {
            // Dear replies are followed most, and their later results correct the total.
            let weight = |opening: &Opening<WORDS>| opening.cost.sqrt();
            let weights: f32 = openings.iter().map(weight).sum();
            let mut point = self.random.f32() * weights;
            let chosen = openings.iter().position(|opening| {
                point -= weight(opening);
                point <= 0.0
            });
            let opening = &mut openings[chosen.unwrap_or(0)];
            let trace = (opening.cost / total * weights / weight(opening)).min(1.0);
            let surprise = self.answer(opening, &cut)? - log2(opening.cost);
            target = (target + 80.0 / 100.0 * trace * surprise).clamp(0.0, ceiling);
        }
        self.surveyor.cutter.release(&cut);
        self.samples.push(Sample { target, ..sample });
        Ok(target)
    }

    /// Plays on with one of the prover's better moves, and returns the opening's target.
    fn answer(&mut self, opening: &mut Opening<WORDS>, parent: &SavedCut) -> Result<f32, Halt> {
        self.surveyor.toggle(Turn::Opponent, opening.step);
        self.surveyor.cut_child(parent, &opening.board)?;
        let sample = self.sample(Turn::Prover, true);
        self.surveyor.list_choices(opening);
        let mut choices = std::mem::take(&mut self.surveyor.choices);
        choices.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        if choices.len() > SURVEYS {
            let outsider = self.random.usize(SURVEYS - 1..choices.len());
            choices.swap(SURVEYS - 1, outsider);
            choices.truncate(SURVEYS);
        }
        let ceiling = self.ceiling(&opening.board);
        for choice in &mut choices {
            let (cost, _) = self.surveyor.survey(&opening.board, &opening.cut, choice.step)?;
            choice.cost = if cost == PROVED { -1.5 } else { log2(cost).min(ceiling) };
            // The glance must also know the moves that are not played.
            if self.random.u8(..100) < 25 {
                self.surveyor.toggle(Turn::Prover, choice.step);
                self.samples
                    .push(Sample { target: choice.cost, ..self.sample(Turn::Opponent, false) });
                self.surveyor.toggle(Turn::Prover, choice.step);
            }
        }
        choices.sort_by(|a, b| a.cost.total_cmp(&b.cost));

        let mut target = choices.first().map_or(ceiling, |best| best.cost.max(0.0));
        let explores = self.random.u8(..100) < 20 && choices.len() > 1;
        let rank = if explores { self.random.usize(1..choices.len()) } else { 0 };
        if let Some(choice) = choices.get(rank) {
            let board = self.surveyor.frame.play(&opening.board, Turn::Prover, choice.step);
            self.surveyor.cut_child(&opening.cut, &board)?;
            self.surveyor.toggle(Turn::Prover, choice.step);
            let result = self.play(&board)?;
            self.surveyor.toggle(Turn::Prover, choice.step);
            if rank == 0 {
                // She would not pay much more than her second choice costs.
                let rival = choices.get(1).map_or(ceiling, |choice| choice.cost + 3.0);
                target += 80.0 / 100.0 * (result.min(rival) - target);
            }
        }
        self.surveyor.toggle(Turn::Opponent, opening.step);
        self.samples.push(Sample { target, ..sample });
        Ok(target)
    }
}
