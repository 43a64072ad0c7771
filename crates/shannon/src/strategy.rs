//! The winner of a position, the reason, and the moves that follow from it.

use crate::forests::Forests;
use crate::{Components, Player, Switching};

/// Why a player wins. Its edges are free ones, and Short's edges count as contracted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    /// Short wins. Two disjoint trees span the same nodes, among them all that she must join. If
    /// she is to move, one of them may lack an edge.
    Trees([Vec<usize>; 2]),
    /// Cut wins, though he gives up every edge within a part.
    Partition {
        /// The nodes of each part.
        parts: Vec<Vec<usize>>,
        /// All free edges between parts, as two forests on the parts.
        ///
        /// In the spanning game there are too few of them: Short needs one less than there are
        /// parts, and gets only every second one. With terminals, neither forest joins them; if Cut
        /// is to move, one may.
        forests: [Vec<usize>; 2],
    },
}

/// A winning strategy from one position to the end of the game.
#[derive(Clone, Debug)]
pub struct Strategy {
    game: Switching,
    witness: Witness,
}

impl Strategy {
    /// Solves the position in which each edge has this owner.
    ///
    /// # Panics
    ///
    /// If there are fewer owners than edges.
    pub fn new(game: &Switching, owners: &[Option<Player>], mover: Player) -> Self {
        let mut claimed = game.components(|edge| owners[edge] == Some(Player::Short));
        let pieces = claimed.count();
        let leaders: Vec<usize> = (0..game.nodes()).map(|node| claimed.leader(node)).collect();
        let contracted = |(a, b): (usize, usize)| (leaders[a], leaders[b]);
        let free = |(&ends, owner): (_, &Option<_>)| owner.is_none().then(|| contracted(ends));
        let edges: Vec<_> = game.edges().iter().zip(owners).map(free).collect();
        let mut forests = Forests::new(game.nodes(), &edges);

        // Moving first is worth one edge to Short: as if Cut had just deleted it.
        let head_start = usize::from(mover == Player::Short);
        let short_wins = match game.terminals() {
            // An edge between the terminals fails to fit just when both forests span a set of nodes
            // that holds them.
            Some(terminals) => !(0..=head_start).all(|_| forests.add(contracted(terminals))),
            None => {
                let packed = (0..edges.len()).filter_map(|edge| forests.home(edge)).count();
                packed + head_start >= 2 * (pieces - 1)
            }
        };

        let clump: Vec<usize> = leaders.iter().map(|&node| forests.clumps.leader(node)).collect();
        let forests_of = |is_wanted: &dyn Fn(usize, usize) -> bool| {
            [0, 1].map(|forest| {
                let held = (0..edges.len()).filter(|&edge| forests.home(edge) == Some(forest));
                held.filter(|&edge| {
                    is_wanted(clump[game.edges()[edge].0], clump[game.edges()[edge].1])
                })
                .collect()
            })
        };
        let witness = if short_wins {
            let home = game.terminals().map(|(source, _)| clump[source]);
            Witness::Trees(forests_of(&|a, b| home.is_none_or(|home| a == home && b == home)))
        } else {
            let mut parts = vec![Vec::new(); game.nodes()];
            (0..game.nodes()).for_each(|node| parts[clump[node]].push(node));
            parts.retain(|part| !part.is_empty());
            Witness::Partition { parts, forests: forests_of(&|a, b| a != b) }
        };
        Self { game: game.clone(), witness }
    }

    /// Who wins with best play.
    pub fn winner(&self) -> Player {
        match self.witness {
            Witness::Trees(_) => Player::Short,
            Witness::Partition { .. } => Player::Cut,
        }
    }

    /// Why.
    pub fn witness(&self) -> &Witness {
        &self.witness
    }

    /// The winner's move in a later position, or this one, where all of the winner's moves since
    /// came from here. It takes about linear time. `None` if no edge is free.
    pub fn choose(&self, owners: &[Option<Player>]) -> Option<usize> {
        let claimed = self.game.components(|edge| owners[edge] == Some(Player::Short));
        let free = |edges: &[usize]| -> Vec<usize> {
            edges.iter().copied().filter(|&edge| owners[edge].is_none()).collect()
        };
        let choice = match &self.witness {
            Witness::Trees(trees) => self.mend(claimed, trees.each_ref().map(|tree| free(tree))),
            Witness::Partition { parts, forests } => {
                self.break_cycle(claimed, parts, forests.each_ref().map(|forest| free(forest)))
            }
        };
        choice.or_else(|| owners.iter().position(Option::is_none))
    }

    /// Short keeps both trees connected, counting her own edges in each. Cut's move breaks at most
    /// one, in two, and the other has an edge across the gap. Her move always joins two of her
    /// components, so she wins the spanning game in the fewest moves.
    fn mend(&self, claimed: Components, trees: [Vec<usize>; 2]) -> Option<usize> {
        let ends = self.game.edges();
        let bridging = |base: &[usize], spare: &[usize]| {
            let mut pieces = claimed.clone();
            for &edge in base {
                pieces.join(ends[edge].0, ends[edge].1);
            }
            spare.iter().copied().find(|&edge| !pieces.are_joined(ends[edge].0, ends[edge].1))
        };
        let [first, second] = &trees;
        bridging(first, second).or_else(|| bridging(second, first)).or_else(|| bridging(&[], first))
    }

    /// Cut keeps both forests free of cycles when Short's edges, the parts and the two terminals
    /// are each contracted, so that no free edge would join the terminals. Short's move from one
    /// forest closes at most one cycle, in the other. In the spanning game any edge between parts
    /// will do.
    fn break_cycle(
        &self,
        mut claimed: Components,
        parts: &[Vec<usize>],
        forests: [Vec<usize>; 2],
    ) -> Option<usize> {
        let ends = self.game.edges();
        let within_parts = parts.iter().flat_map(|part| part.iter().map(|&node| (part[0], node)));
        for (a, b) in within_parts.chain(self.game.terminals()) {
            claimed.join(a, b);
        }
        let closing = |forest: &Vec<usize>| {
            let mut pieces = claimed.clone();
            forest.iter().copied().find(|&edge| !pieces.join(ends[edge].0, ends[edge].1))
        };
        let urgent = self.game.terminals().and_then(|_| forests.iter().find_map(closing));
        urgent.or_else(|| forests.iter().flatten().next().copied())
    }
}
