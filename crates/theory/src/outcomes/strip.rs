//! All that is known of Horizontal's wins on boards of one height.

use super::claim::{Claim, Ground, Part, Proof, Size, Turn};

/// The best way to put known boards side by side for one width.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cut {
    is_assumed: bool,
    /// One for each board; but a sum of exact values, which is harder to check, counts its width.
    effort: usize,
    widest: usize,
    /// The index of the leftmost board. The rest is the best cut for moving second.
    first: usize,
}

pub(super) struct Strip {
    rows: usize,
    known: Vec<(Claim, Ground)>,
    /// By width, and then by [`Turn`].
    cuts: Vec<[Option<Cut>; 2]>,
}

impl Strip {
    /// It lists the cuts of every width up to `horizon`.
    pub fn new(rows: usize, horizon: usize) -> Self {
        let mut strip = Self { rows, known: Vec::new(), cuts: vec![[None; 2]; horizon + 1] };
        strip.cuts[0][Turn::Second as usize] = Some(Cut::default());
        let squares = Claim { size: Size { rows, columns: 2 * rows }, turn: Turn::Second };
        strip.known.push((squares, Ground::Squares));
        strip.list_cuts(2 * rows);
        strip
    }

    pub fn horizon(&self) -> usize {
        self.cuts.len() - 1
    }

    pub fn add(&mut self, columns: usize, turn: Turn, ground: Ground) {
        self.known.push((Claim { size: Size { rows: self.rows, columns }, turn }, ground));
        let listed = self.cuts.len();
        self.cuts.resize(listed.max(columns + 1), [None; 2]);
        self.list_cuts(columns.min(listed));
    }

    fn list_cuts(&mut self, narrowest: usize) {
        for width in narrowest..self.cuts.len() {
            self.cuts[width] = [Turn::First, Turn::Second].map(|turn| self.best_cut(width, turn));
        }
    }

    fn best_cut(&self, width: usize, turn: Turn) -> Option<Cut> {
        let starting_with = |(first, (claim, ground)): (usize, &(Claim, Ground))| {
            let rest = width.checked_sub(claim.size.columns).filter(|_| claim.turn == turn)?;
            let rest = self.cuts[rest][Turn::Second as usize]?;
            Some(Cut {
                is_assumed: rest.is_assumed || matches!(ground, Ground::Assumed(_)),
                effort: rest.effort + if ground.is_sum() { claim.size.columns } else { 1 },
                widest: rest.widest.max(claim.size.columns),
                first,
            })
        };
        self.known.iter().enumerate().filter_map(starting_with).min()
    }

    /// The boards that he wins moving second, which can be added to any win again and again.
    pub fn blocks(&self) -> impl Iterator<Item = Part> + '_ {
        let blocks = self.known.iter().filter(|(claim, _)| claim.turn == Turn::Second);
        blocks.map(|(claim, ground)| Part { claim: *claim, ground: ground.clone(), copies: 1 })
    }

    /// Whether the claim rests on an assumption; `None` if it is not known.
    pub fn is_assumed(&self, columns: usize, turn: Turn) -> Option<bool> {
        match self.cuts.get(columns) {
            Some(cuts) => cuts[turn as usize].map(|cut| cut.is_assumed),
            None => self.proof(columns, turn).map(|proof| proof.is_assumed()),
        }
    }

    pub fn proof(&self, columns: usize, turn: Turn) -> Option<Proof> {
        let claim = Claim { size: Size { rows: self.rows, columns }, turn };
        if columns <= self.horizon() {
            return Some(Proof { claim, parts: self.parts(columns, turn)? });
        }
        let with_blocks = |block: Part| {
            let width = block.claim.size.columns;
            let copies = (columns - self.horizon()).div_ceil(width);
            let mut parts = self.parts(columns.checked_sub(copies * width)?, turn)?;
            gather(&mut parts, Part { copies, ..block });
            Some(Proof { claim, parts })
        };
        self.blocks()
            .filter_map(with_blocks)
            .min_by_key(|proof| (proof.is_assumed(), proof.parts.len()))
    }

    fn parts(&self, mut width: usize, mut turn: Turn) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        while width > 0 || turn == Turn::First {
            let (claim, ground) = self.known[self.cuts[width][turn as usize]?.first].clone();
            gather(&mut parts, Part { claim, ground, copies: 1 });
            (width, turn) = (width - claim.size.columns, Turn::Second);
        }
        parts.sort_by_key(|part| (part.claim.turn, std::cmp::Reverse(part.claim.size)));
        Some(parts)
    }
}

fn gather(parts: &mut Vec<Part>, new: Part) {
    match parts.iter_mut().find(|part| part.claim == new.claim && part.ground == new.ground) {
        Some(part) => part.copies += new.copies,
        None => parts.push(new),
    }
}
