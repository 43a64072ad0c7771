//! A whole game, on a coordinator and a worker in one process: `nim 3 4 5`.
//!
//! A move takes any number of counters from one heap, and whoever cannot move loses.
//! `docs/adding-a-game.md` explains each part.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use crosscram_coordinator::Local;
use crosscram_protocol::v1::{RootState, SubmitRequest};
use crosscram_search::{
    Combine, Control, Edge, Estimate, Expansion, Force, Group, Job, JobOutcome, Key, KeyFields,
    Move, NamedMove, Problem, Reason, Request, Resources, Root, Rules, RulesError, SharedVerdicts,
    Solver, Verdict,
};
use crosscram_store::Store;
use crosscram_worker::Game;

const ID: u8 = 200;
const MOST_HEAPS: usize = 8;

/// The order of the heaps does not matter, so equal positions get equal keys.
fn key_of(mut heaps: Vec<u8>) -> Key {
    heaps.retain(|&heap| heap > 0);
    heaps.sort_unstable();
    Key::new(&KeyFields { game: ID, shape: &heaps, ..KeyFields::default() }).expect("it is short")
}

/// Each move, numbered by its heap and the counters that it leaves there, with its position.
fn moves(heaps: &[u8]) -> impl Iterator<Item = (Move, Key)> {
    (0..heaps.len()).flat_map(move |index| {
        (0..heaps[index]).map(move |left| {
            let mut after = heaps.to_vec();
            after[index] = left;
            (Move(256 * index as u32 + u32::from(left)), key_of(after))
        })
    })
}

struct Nim;

impl Rules for Nim {
    fn id(&self) -> u8 {
        ID
    }

    fn name(&self) -> &'static str {
        "nim"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn parse(&self, request: &Request) -> Result<Problem, RulesError> {
        let heaps: Result<Vec<u8>, _> =
            request.position.split_whitespace().map(str::parse).collect();
        let heaps = heaps.ok().filter(|heaps| heaps.len() <= MOST_HEAPS).ok_or_else(|| {
            RulesError::BadInput(format!("expected up to {MOST_HEAPS} heaps of at most 255"))
        })?;
        let name = |(Move(number), child)| {
            let name = format!("leave {} in heap {}", number % 256, number / 256 + 1);
            NamedMove { name, child, negated: true }
        };
        let (mover, opponent) = ("First".to_owned(), "Second".to_owned());
        let root =
            Root { mover, opponent, moves: moves(&heaps).map(name).collect(), key: key_of(heaps) };
        Ok(Problem { title: self.describe(&root.key), drawing: String::new(), roots: vec![root] })
    }

    fn validate(&self, key: &Key) -> Result<(), RulesError> {
        let heaps = key.fields().shape;
        let is_ours = heaps.len() <= MOST_HEAPS && key_of(heaps.to_vec()) == *key;
        is_ours.then_some(()).ok_or_else(|| RulesError::BadKey("these are not heaps".into()))
    }

    /// The mover wins if some move leaves a position whose mover does not.
    fn expand(&self, key: &Key) -> Result<Expansion, RulesError> {
        let mut edges: Vec<Edge> = Vec::new();
        for (via, child) in moves(key.fields().shape) {
            let nodes = child.fields().shape.iter().map(|&heap| f32::from(heap) + 1.0).product();
            let estimate = Estimate { to_prove: nodes, to_refute: nodes };
            if edges.iter().all(|edge| edge.child != child) {
                edges.push(Edge { child, negated: true, via: Some(via), estimate });
            }
        }
        Ok(Expansion { groups: vec![Group { combine: Combine::Any, force: Force::Exact, edges }] })
    }

    fn play(&self, key: &Key, via: Move) -> Result<Key, RulesError> {
        let found = moves(key.fields().shape).find(|(other, _)| *other == via);
        Ok(found.ok_or_else(|| RulesError::BadKey("the move is not legal".into()))?.1)
    }

    fn describe(&self, key: &Key) -> String {
        format!("{:?}", key.fields().shape)
    }
}

/// Plain minimax, which remembers the winning move of each position, if it has one.
#[derive(Default)]
struct Minimax(HashMap<Key, Option<Move>>);

/// The job was stopped, or has used its budget.
struct Unfinished;

impl Minimax {
    fn search(
        &mut self,
        key: &Key,
        job: &Job,
        control: &Control,
    ) -> Result<Option<Move>, Unfinished> {
        if let Some(&known) = self.0.get(key) {
            return Ok(known);
        }
        if control.add_nodes(1) > job.node_budget || control.is_stopped() {
            return Err(Unfinished);
        }
        let mut winning_move = None;
        for (via, child) in moves(key.fields().shape) {
            if self.search(&child, job, control)?.is_none() {
                winning_move = Some(via);
                break;
            }
        }
        self.0.insert(key.clone(), winning_move);
        Ok(winning_move)
    }
}

impl Solver for Minimax {
    fn revision(&self) -> u32 {
        1
    }

    fn solve(
        &mut self,
        job: &Job,
        control: &Control,
        _: &dyn SharedVerdicts,
    ) -> Result<JobOutcome, RulesError> {
        Ok(match self.search(&job.key, job, control) {
            Ok(winning_move) => JobOutcome::Proved(Verdict {
                holds: winning_move.is_some(),
                winning_move,
                reason: Reason::Search,
                cost: control.nodes(),
            }),
            Err(Unfinished) => {
                JobOutcome::Unfinished { expansion: Nim.expand(&job.key)?, settled: Vec::new() }
            }
        })
    }

    fn forget(&mut self) {
        self.0.clear();
    }
}

async fn solve(position: String, split_depth: u32) -> Result<RootState, Box<dyn Error>> {
    let game = Game::new(Arc::new(Nim), |_| Box::new(Minimax::default()));
    let local = Local::start(Store::in_memory(), vec![game], Resources { threads: 1, memory: 0 })?;
    let request = SubmitRequest { game: "nim".into(), position, split_depth, ..Default::default() };
    let mut state = local.client().submit(request).await?;
    let mut watch = local.client().watch(state.id);
    while let Some(next) = watch.next().await {
        state = next?;
    }
    local.stop().await?;
    Ok(state.roots.remove(0))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let root = solve(std::env::args().skip(1).collect::<Vec<_>>().join(" "), 1).await?;
    let winner = root.winner.ok_or("the question failed")?;
    println!("{winner} wins{}", root.winning_move.map_or(String::new(), |it| format!(": {it}")));
    Ok(())
}

#[tokio::test]
async fn the_winner_is_the_one_that_boutons_theorem_names() {
    for (heaps, split_depth) in [([3, 4, 5], 0), ([1, 2, 3], 1), ([2, 5, 7], 3), ([0, 6, 7], 2)] {
        let root = solve(heaps.map(|heap| heap.to_string()).join(" "), split_depth).await.unwrap();
        assert_eq!(root.winning_move.is_some(), heaps[0] ^ heaps[1] ^ heaps[2] != 0, "{heaps:?}");
        assert_eq!(root.winner.unwrap() == "First", root.winning_move.is_some());
    }
}
