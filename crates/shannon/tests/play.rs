//! The strategy never loses from a won position, and its witness is what it claims to be.

use std::collections::HashSet;

use crosscram_shannon::{BridgIt, Components, Player, Strategy, Switching, Witness};
use fastrand::Rng;

type Owners = Vec<Option<Player>>;

fn other(player: Player) -> Player {
    if player == Player::Short { Player::Cut } else { Player::Short }
}

fn free_edges(owners: &Owners) -> Vec<usize> {
    (0..owners.len()).filter(|&edge| owners[edge].is_none()).collect()
}

fn final_winner(game: &Switching, owners: &Owners) -> Player {
    let is_connected = game.is_connected_by(|edge| owners[edge] == Some(Player::Short));
    if is_connected { Player::Short } else { Player::Cut }
}

/// Plays the strategy against every line. Beating them all also shows that the winner is right.
fn beats_every_line(
    game: &Switching,
    strategy: &Strategy,
    owners: Owners,
    mover: Player,
    seen: &mut HashSet<Owners>,
) {
    let moves = if mover == strategy.winner() {
        Vec::from_iter(strategy.choose(&owners))
    } else {
        free_edges(&owners)
    };
    if moves.is_empty() {
        assert_eq!(final_winner(game, &owners), strategy.winner(), "{game:?} {owners:?}");
    }
    for edge in moves {
        let mut next = owners.clone();
        assert_eq!(next[edge].replace(mover), None);
        if seen.insert(next.clone()) {
            beats_every_line(game, strategy, next, other(mover), seen);
        }
    }
}

/// The components after adding edges that must close no cycle.
fn with_forest(game: &Switching, mut base: Components, forest: &[usize]) -> Components {
    assert!(forest.iter().all(|&edge| base.join(game.edges()[edge].0, game.edges()[edge].1)));
    base
}

fn check_witness(game: &Switching, owners: &Owners, mover: Player, witness: &Witness) {
    let mut base = game.components(|edge| owners[edge] == Some(Player::Short));
    let head_start = usize::from(mover == Player::Short);
    let (Witness::Trees(forests) | Witness::Partition { forests, .. }) = witness;
    let used: HashSet<usize> = forests.iter().flatten().copied().collect();
    assert_eq!(used.len(), forests[0].len() + forests[1].len());
    assert!(used.iter().all(|&edge| owners[edge].is_none()));
    if let Witness::Partition { parts, .. } = witness {
        for part in parts {
            for &node in part {
                base.join(part[0], node);
            }
        }
        assert_eq!(base.count(), parts.len());
        let crosses = |&edge: &usize| !base.are_joined(game.edges()[edge].0, game.edges()[edge].1);
        assert_eq!(used, free_edges(owners).into_iter().filter(crosses).collect());
    }
    let spans = forests.each_ref().map(|forest| with_forest(game, base.clone(), forest));
    match (witness, game.terminals()) {
        (Witness::Trees(_), terminals) => {
            let is_chosen = |edge| owners[edge] == Some(Player::Short) || used.contains(&edge);
            let mut all = game.components(is_chosen);
            assert!(game.is_connected_by(is_chosen));
            assert!(terminals.is_none_or(|(source, target)| all.are_joined(source, target)));
            assert!(spans[0].count() + spans[1].count() <= 2 * all.count() + head_start);
        }
        (_, None) => assert!(used.len() + head_start < 2 * (base.count() - 1)),
        (_, Some((source, target))) => {
            let joining = spans.into_iter().filter(|span| span.clone().are_joined(source, target));
            assert!(joining.count() + head_start <= 1);
        }
    }
}

fn random_game(rng: &mut Rng, nodes: usize, edges: usize) -> Switching {
    let edges = (0..edges).map(|_| (rng.usize(..nodes), rng.usize(..nodes))).collect();
    let terminals = rng.bool().then(|| (rng.usize(..nodes), rng.usize(..nodes)));
    Switching::new(nodes, edges, terminals).unwrap()
}

fn check_exhaustively(game: &Switching, owners: &Owners, mover: Player) -> Player {
    let strategy = Strategy::new(game, owners, mover);
    check_witness(game, owners, mover, strategy.witness());
    beats_every_line(game, &strategy, owners.clone(), mover, &mut HashSet::new());
    strategy.winner()
}

#[test]
fn every_graph_on_five_nodes_is_won_against_every_line() {
    let pairs: Vec<_> = (0..5).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    for chosen in 0..1 << pairs.len() {
        let edges: Vec<_> =
            (0..pairs.len()).filter(|at| chosen >> at & 1 == 1).map(|at| pairs[at]).collect();
        for terminals in [None, Some((0, 1))] {
            let game = Switching::new(5, edges.clone(), terminals).unwrap();
            for mover in [Player::Short, Player::Cut] {
                check_exhaustively(&game, &vec![None; edges.len()], mover);
            }
        }
    }
}

#[test]
fn positions_on_small_multigraphs_are_won_against_every_line() {
    let mut rng = Rng::with_seed(1);
    let mut short_wins = 0;
    for _ in 0..1500 {
        let (nodes, edges) = (rng.usize(1..=7), rng.usize(..=12));
        let game = random_game(&mut rng, nodes, edges);
        let owner = |_| [Player::Short, Player::Cut].get(rng.usize(..12)).copied();
        let owners = (0..edges).map(owner).collect();
        let mover = if rng.bool() { Player::Short } else { Player::Cut };
        short_wins += usize::from(check_exhaustively(&game, &owners, mover) == Player::Short);
    }
    assert!((400..1100).contains(&short_wins), "{short_wins}");
}

fn beats_random_play(game: &Switching, first: Player, rng: &mut Rng) -> Player {
    let mut owners = vec![None; game.edges().len()];
    let strategy = Strategy::new(game, &owners, first);
    check_witness(game, &owners, first, strategy.witness());
    let mut mover = first;
    while let Some(random) = rng.choice(free_edges(&owners)) {
        let edge =
            if mover == strategy.winner() { strategy.choose(&owners).unwrap() } else { random };
        assert_eq!(owners[edge].replace(mover), None);
        mover = other(mover);
    }
    assert_eq!(final_winner(game, &owners), strategy.winner());
    strategy.winner()
}

#[test]
fn large_graphs_are_won_against_random_play() {
    let mut rng = Rng::with_seed(2);
    let mut winners = HashSet::new();
    for round in 0..40 {
        let game = random_game(&mut rng, 80, 120 + 6 * round);
        for first in [Player::Short, Player::Cut] {
            winners.insert((game.terminals().is_some(), beats_random_play(&game, first, &mut rng)));
        }
    }
    assert_eq!(winners.len(), 4);
}

#[test]
fn the_first_player_wins_bridg_it() {
    let mut rng = Rng::with_seed(3);
    for first in [Player::Short, Player::Cut] {
        for size in 1..=3 {
            let game = BridgIt::new(size).unwrap().game();
            assert_eq!(check_exhaustively(&game, &vec![None; game.edges().len()], first), first);
        }
        for size in [4, 7, 12, 25] {
            assert_eq!(
                beats_random_play(&BridgIt::new(size).unwrap().game(), first, &mut rng),
                first
            );
        }
    }
}

#[test]
fn ends_outside_the_graph_are_refused() {
    assert_eq!(Switching::new(2, vec![(0, 2)], None), None);
    assert_eq!(Switching::new(2, vec![], Some((2, 0))), None);
    assert_eq!(Switching::new(0, vec![], None), None);
}
