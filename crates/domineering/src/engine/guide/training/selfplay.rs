//! Lines of play on random boards, with a target cost for each position along them.

use crosscram_search::hardware::accelerated;
use crosscram_search::{Control, NoSharing, Resources};
use fastrand::Rng;

use crate::Grid;
use crate::engine::board::bits::Bits;
use crate::engine::board::{Board, Ply, Turn};
use crate::engine::bound::cut::SavedCut;
use crate::engine::bound::divide::PieceCache;
use crate::engine::bound::sizes::{Limits, Size};
use crate::engine::bound::valuation::UNIT;
use crate::engine::guide::cost::{exp2, log2};
use crate::engine::guide::features::CUT_FEATURES;
use crate::engine::guide::losses::PARTS;
use crate::engine::guide::network::{FIRST_PATTERN, Network, PATTERNS, Prospect, WINDOWS};
use crate::engine::guide::piece_size::OVERSIZE;
use crate::engine::guide::planner::number;
use crate::engine::guide::policy::Entries;
use crate::engine::proof::Status;
use crate::engine::search::claim::{Claim, Shared};
use crate::engine::search::explorer::{Explorer, Reply};
use crate::engine::search::memory::Memory;
use crate::engine::search::proof_numbers::{Round, Search};
use crate::engine::{Halt, Techniques};
use crate::offset::Offset;

const WORDS: usize = 3;
const PIECE_SIZES: std::ops::RangeInclusive<u8> = 14..=18;
/// How far a target moves from its estimate to what further play found.
const TRUST: f32 = 0.8;
/// Lines of play that get a number, as the parts of a split do.
const SHARE_WITH_NUMBERS: f32 = 0.25;
/// Some positions that cost fewer bits than this are really searched, until their cost has grown by
/// `PATIENCE`. Dearer ones would take longer than hundreds of other samples.
const SEARCHED_BITS: f32 = 5.0;
const PATIENCE: f32 = 32.0;
/// The share of those that are.
const SHARE_SEARCHED: f32 = 0.3;
/// With this, the real costs of small searches are on average what the rule for costs gives.
const NODES_PER_UNIT: f32 = 40.0;
/// A line in which she has less chance than this is mostly ended: a search soon leaves it too.
const LEAST_CHANCE: f32 = 0.15;
const LINES_PER_BOARD: usize = 24;
/// The moves that the prover looks at closely: the likeliest, and two others.
const EVALUATIONS: usize = 10;
/// The divisions of a region that are valued: roughly, those that are expected to lose least.
const DIVISIONS: usize = 5;

/// The windows that hold an empty square, by pattern, each with how often it occurs.
pub(super) type Patterns = Box<[(u16, u16)]>;

pub(super) enum Sample {
    /// What the rule makes of a position.
    Position { patterns: Patterns, turn: Turn, cut: [f32; CUT_FEATURES], target: Target },
    /// Some of the prover's moves, each with the bits that an evaluation gives it.
    Moves(Box<[(Entries, f32)]>),
    /// Ways to divide a region: the surroundings of the dominoes that each gives up, and its score.
    Divisions(Box<[(Box<[u16]>, f32)]>),
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    /// The logarithm of the cost of the proof, if there is one.
    pub(super) bits: f32,
    /// The chance that there is.
    pub(super) chance: f32,
}

impl Target {
    const PROVED: Self = Self { bits: -1.5, chance: 1.0 };
    const LOST: Self = Self { bits: 4.0, chance: 0.0 };

    pub(super) fn weighed(self) -> f32 {
        self.bits + 2.0 * log2(1.0 / (self.chance + 1.0 / 1024.0))
    }

    /// The estimate, moved most of the way to what further play found.
    fn corrected(self, found: Self) -> Self {
        let chance = (1.0 - TRUST) * self.chance + TRUST * found.chance;
        let share = TRUST * found.chance / chance.max(1e-6);
        Self { bits: self.bits + share * (found.bits - self.bits), chance }
    }
}

impl From<Prospect> for Target {
    fn from(prospect: Prospect) -> Self {
        Self { bits: prospect.bits.max(0.0), chance: 1.0 / exp2(prospect.risk()) }
    }
}

pub(super) struct SelfPlay {
    random: Rng,
    memory: Memory,
}

impl SelfPlay {
    pub(super) fn new(random: Rng) -> Self {
        let memory = Memory::new(Resources { threads: 1, memory: 4 << 30 });
        Self { random, memory: memory.expect("training needs 4 GiB") }
    }

    pub(super) fn samples(
        &mut self,
        network: &Network,
        representative: &[u16],
        count: usize,
    ) -> Vec<Sample> {
        let mut samples = Vec::new();
        self.memory
            .transpositions
            .widen(WORDS + 1, &Control::default())
            .expect("training needs 4 GiB");
        while samples.len() < count {
            let grid = random_board(&mut self.random);
            let claim =
                Claim::on(&grid, &Offset::ZERO, Turn::Opponent, &mut self.memory.form_names);
            let (control, size) = (&Control::default(), self.random.u8(PIECE_SIZES));
            let limits = Limits { size, oversize: size + OVERSIZE, strip: 0 };
            let (shared, threads) = self.memory.share(control, Techniques::ALL, limits);
            let shared = Shared { network, ..shared };
            let round = &Round::new(u64::MAX, 1);
            let mut cache = PieceCache::new(1 << 19);
            // An error only means that a table must grow, and costs this one board.
            if let Ok(explorer) = claim.explorer(shared, &mut threads[0], &mut cache) {
                let mut player = Player {
                    search: Search::new(explorer, round, &NoSharing),
                    counts: vec![0; PATTERNS],
                    present: vec![0; PATTERNS / 64],
                    representative,
                    random: &mut self.random,
                    samples: &mut samples,
                };
                player.play_lines(&claim.board).ok();
            }
            self.memory.make_room(control).expect("training needs 4 GiB");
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
        1 => (random.usize(3..=5), random.usize(9..=20)),
        2 => (random.usize(5..=8), random.usize(8..=16)),
        3..=6 => (random.usize(8..=11), random.usize(8..=12)),
        _ => (random.usize(6..=9), random.usize(7..=10)),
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
    search: Search<'a, WORDS>,
    representative: &'b [u16],
    /// Room to count patterns in, all zero between uses.
    counts: Vec<u16>,
    present: Vec<u64>,
    random: &'b mut Rng,
    samples: &'b mut Vec<Sample>,
}

impl Player<'_, '_> {
    /// Plays a few random moves, on whichever side makes the contest closer, and then in earnest.
    fn play_lines(&mut self, start: &Board<WORDS>) -> Result<(), Halt> {
        let start_cut = self.search.explorer.cutter.save();
        for _ in 0..LINES_PER_BOARD {
            let (mut board, mut played) = (*start, Vec::new());
            let wanted = board.empty().count() as f32 * (0.1 + 0.2 * self.random.f32());
            let glance = |player: &Self| player.search.explorer.windows.glance(None);
            for _ in 0..self.random.usize(..7) {
                let is_hard = glance(self) > wanted;
                let turn = if is_hard == (self.random.u8(..4) > 0) {
                    Turn::Prover
                } else {
                    Turn::Opponent
                };
                let plies: Vec<_> = self.search.explorer.plies(&board, turn).collect();
                // The better of several, since a random move can be worse than a pass.
                let mut best = None;
                for _ in 0..self.random.usize(1..=12) {
                    let Some(&ply) = self.random.choice(&plies) else { break };
                    self.search.explorer.toggle(turn, ply);
                    let score = if turn == Turn::Prover { -glance(self) } else { glance(self) };
                    self.search.explorer.toggle(turn, ply);
                    if best.is_none_or(|(best, _)| score > best) {
                        best = Some((score, ply));
                    }
                }
                let Some((_, ply)) = best else { break };
                board = self.search.explorer.layout.play(&board, turn, ply);
                self.search.explorer.toggle(turn, ply);
                played.push((turn, ply));
            }
            self.search.explorer.cutter.follow(&start_cut, &board, Turn::Opponent)?;
            if self.random.f32() < SHARE_WITH_NUMBERS {
                // As a planner would: enough to bring the cut within a move or so of a win.
                let lacking = -self.search.explorer.cutter.mean() / (UNIT / 4);
                board.added = number(lacking + self.random.i32(-5..=1)).into();
                self.search.explorer.cutter.set_offset(&board.added.number.into())?;
            }
            if self.estimate(Ply::UNKNOWN)?.chance + 0.05 > 0.8 * self.random.f32() {
                self.play(&board)?;
            }
            played.into_iter().for_each(|(turn, ply)| self.search.explorer.toggle(turn, ply));
        }
        Ok(())
    }

    /// The estimate after her move, which the windows do not show yet, and whose cut the cutter
    /// holds.
    #[inline(always)]
    fn estimate(&mut self, ply: Ply) -> Result<Target, Halt> {
        let Explorer { cutter, windows, layout, .. } = &mut self.search.explorer;
        Ok(if cutter.wins(Turn::Opponent)?.is_some() {
            Target::PROVED
        } else if cutter.is_hopeless() {
            Target::LOST
        } else {
            windows.judge(Turn::Prover, layout.place(ply), &cutter.features(Turn::Opponent)?).into()
        })
    }

    fn patterns(&mut self) -> Patterns {
        let mut patterns = Vec::with_capacity(self.search.explorer.windows.patterns.len());
        for (index, &pattern) in self.search.explorer.windows.patterns.iter().enumerate() {
            if pattern as usize != FIRST_PATTERN[index % WINDOWS.len()] {
                let pattern = self.representative[pattern as usize];
                self.counts[usize::from(pattern)] += 1;
                self.present[usize::from(pattern) / 64] |= 1 << (pattern % 64);
            }
        }
        for (word, present) in self.present.iter_mut().enumerate() {
            for pattern in Bits([std::mem::take(present)]).members().map(|bit| 64 * word + bit) {
                patterns.push((pattern as u16, std::mem::take(&mut self.counts[pattern])));
            }
        }
        patterns[..].into()
    }

    /// Plays on from the board whose cut the cutter holds, and returns its target.
    fn play(&mut self, board: &Board<WORDS>) -> Result<Target, Halt> {
        accelerated(
            true,
            #[inline(always)]
            || self.reply(board),
        )
    }

    #[inline(always)]
    fn reply(&mut self, board: &Board<WORDS>) -> Result<Target, Halt> {
        if self.search.explorer.cutter.wins(Turn::Opponent)?.is_some() {
            return Ok(Target::PROVED);
        }
        let (is_hopeless, features) = (
            self.search.explorer.cutter.is_hopeless(),
            self.search.explorer.cutter.features(Turn::Opponent)?,
        );
        if is_hopeless {
            return Ok(Target::LOST);
        }
        self.compare_divisions()?;
        let cut = self.search.explorer.cutter.save();
        let mut replies: Vec<(Target, _)> = Vec::new();
        for ply in self.search.explorer.plies(board, Turn::Opponent) {
            if let Some(reply) = self.search.explorer.open(board, &cut, ply)? {
                let Explorer { cutter, windows, layout, .. } = &mut self.search.explorer;
                let prospect = windows.judge(
                    Turn::Opponent,
                    layout.place(ply),
                    &cutter.features(Turn::Prover)?,
                );
                replies.push((prospect.into(), reply));
            }
        }

        // The reply to follow is often the most dangerous, and otherwise a dear one.
        let noise = if self.random.f32() < 0.3 { 1.0 } else { 6.0 };
        let urgency = |reply: &(Target, _)| reply.0.weighed() + noise * self.random.f32();
        let urgencies: Vec<f32> = replies.iter().map(urgency).collect();
        let chosen = (0..replies.len()).max_by(|&a, &b| urgencies[a].total_cmp(&urgencies[b]));
        if let Some((target, reply)) = chosen.map(|index| &mut replies[index])
            && (target.chance > LEAST_CHANCE || self.random.u8(..6) == 0)
        {
            *target = target.corrected(self.answer(reply, &cut)?);
        }
        self.search.explorer.cutter.release(&cut);

        let bits = log2(1.0 + replies.iter().map(|(target, _)| exp2(target.bits)).sum::<f32>());
        let chance = replies.iter().fold(1.0, |least, (target, _)| target.chance.min(least));
        Ok(self.keep(board, Turn::Opponent, features, Target { bits, chance }))
    }

    /// Plays on with one of the prover's better moves, and returns the reply's target.
    #[inline(always)]
    fn answer(&mut self, reply: &mut Reply<WORDS>, parent: &SavedCut) -> Result<Target, Halt> {
        self.search.explorer.toggle(Turn::Opponent, reply.ply);
        self.search.explorer.cutter.follow(parent, &reply.board, Turn::Prover)?;
        let features = self.search.explorer.cutter.features(Turn::Prover)?;
        self.search.explorer.list_choices(reply);
        let mut choices = std::mem::take(&mut self.search.explorer.choices);
        choices.sort_by(|a, b| a.status.cost().total_cmp(&b.status.cost()));
        if choices.len() > EVALUATIONS {
            self.random.shuffle(&mut choices[EVALUATIONS - 2..]);
            choices.truncate(EVALUATIONS);
        }
        let mut answers = Vec::new();
        for ply in choices.iter().map(|choice| choice.ply) {
            let board = self.search.explorer.layout.play(&reply.board, Turn::Prover, ply);
            self.search.explorer.cutter.follow(&reply.cut, &board, Turn::Opponent)?;
            answers.push((self.estimate(ply)?, ply, board));
        }
        let by_cost =
            |a: &(Target, _, _), b: &(Target, _, _)| a.0.weighed().total_cmp(&b.0.weighed());
        answers.sort_by(by_cost);

        let roles = self.search.explorer.roles(reply);
        let ranked = |&(target, ply, _): &(Target, _, _)| {
            Some((self.search.explorer.entries(&roles, ply)?, target.weighed()))
        };
        self.samples.push(Sample::Moves(answers.iter().filter_map(ranked).collect()));
        let explores = self.random.u8(..100) < 15 && answers.len() > 2;
        let rank = if explores { self.random.usize(1..3) } else { 0 };
        if let Some((target, ply, board)) = answers.get_mut(rank) {
            self.search.explorer.cutter.follow(&reply.cut, board, Turn::Opponent)?;
            self.search.explorer.toggle(Turn::Prover, *ply);
            let is_small = (0.0..SEARCHED_BITS).contains(&target.bits) && target.chance > 0.5;
            *target = target.corrected(match is_small && self.random.f32() < SHARE_SEARCHED {
                true => self.measure(board, *target)?,
                false => self.play(board)?,
            });
            self.search.explorer.toggle(Turn::Prover, *ply);
        }

        let bits =
            answers.iter().min_by(|a, b| by_cost(a, b)).map_or(0.0, |best| best.0.bits.max(0.0));
        let chance = answers.iter().fold(0.0, |most, (target, ..)| target.chance.max(most));
        let target = self.keep(&reply.board, Turn::Prover, features, Target { bits, chance });
        self.search.explorer.toggle(Turn::Opponent, reply.ply);
        Ok(target)
    }

    /// Searches the board whose cut the cutter holds, and makes a sample of what that really cost.
    fn measure(&mut self, board: &Board<WORDS>, expected: Target) -> Result<Target, Halt> {
        let (features, cost) =
            (self.search.explorer.cutter.features(Turn::Opponent)?, exp2(expected.bits));
        let first_node = self.search.explorer.nodes;
        let status = self.search.search_and(board, cost, PATIENCE * cost)?;
        let bits = log2((self.search.explorer.nodes - first_node) as f32 / NODES_PER_UNIT);
        let target = match status {
            Status::Proved(_) => Target { bits, chance: 1.0 },
            Status::LOST => Target::LOST,
            // It may yet be proved, but a search would have turned to another move by now.
            Status::Open(_) => Target { bits: bits.max(expected.bits) + 2.0, chance: 0.25 },
        };
        Ok(self.keep(board, Turn::Opponent, features, target))
    }

    /// Makes a sample of the ways to divide two neighbours in the cutter's cut.
    fn compare_divisions(&mut self) -> Result<(), Halt> {
        let (layout, cutter) = (self.search.explorer.layout, &mut self.search.explorer.cutter);
        let pieces = || cutter.pieces().iter().map(|piece| piece.squares);
        let regions = pieces().flat_map(|above| {
            pieces()
                .filter(move |&below| above != below && (above << layout.stride & below).any())
                .map(move |below| above | below)
        });
        let Some(region) = self.random.choice(regions.collect::<Vec<_>>()) else { return Ok(()) };
        let (divider, mut tops) = (&mut cutter.divider, Vec::new());
        divider.loss(region, Bits::NONE);
        divider.for_each_top(region, Size::Usual, u32::MAX, |top, loss| {
            tops.push((loss + self.random.u32(..PARTS as u32 / 2), top));
            u32::MAX
        });
        tops.sort_by_key(|&(rank, _)| rank);
        let mut divisions = Vec::new();
        for &(_, top) in tops.iter().take(DIVISIONS) {
            let mut seam = Vec::new();
            divider.for_each_surroundings(region, layout.seam(top, region ^ top), |_, it| {
                seam.push(it as u16)
            });
            divisions.push((seam.into(), divider.score(region, top)? as f32 / UNIT as f32));
        }
        self.samples.push(Sample::Divisions(divisions.into()));
        Ok(())
    }

    /// Makes a sample of the board that the windows show. No proof costs more than a full search.
    fn keep(
        &mut self,
        board: &Board<WORDS>,
        turn: Turn,
        cut: [f32; CUT_FEATURES],
        mut target: Target,
    ) -> Target {
        target.bits =
            target.bits.min(0.4 * self.search.explorer.layout.live(board.empty()).count() as f32);
        let patterns = self.patterns();
        self.samples.push(Sample::Position { patterns, turn, cut, target });
        target
    }
}
