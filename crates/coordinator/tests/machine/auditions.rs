//! A game whose estimates are calibrated, and large enough for rival moves to be auditioned.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use crosscram_coordinator::{Machine, Settings};
use crosscram_protocol::encode_groups;
use crosscram_protocol::v1::report_request::Outcome;
use crosscram_protocol::v1::{self, SubmitRequest};
use crosscram_search::{
    Combine, Edge, Estimate, Expansion, Force, Group, Key, Move, Problem, Reason, Request, Rules,
    RulesError, Verdict,
};
use crosscram_store::Store;

use crate::rig::{self, assert_right, introduction, position, report, terms};
use crate::toy::{self, Minimax, Toy};

const NOW: Duration = Duration::from_secs(1);

/// The toy, at this many times its estimates.
struct CalibratedToy(f32);

const DEAR_TOY: CalibratedToy = CalibratedToy(1e6);

impl Rules for CalibratedToy {
    fn id(&self) -> u8 {
        Toy.id()
    }

    fn name(&self) -> &'static str {
        Toy.name()
    }

    fn revision(&self) -> u32 {
        Toy.revision()
    }

    fn parse(&self, request: &Request) -> Result<Problem, RulesError> {
        Toy.parse(request)
    }

    fn validate(&self, key: &Key) -> Result<(), RulesError> {
        Toy.validate(key)
    }

    fn expand(&self, key: &Key) -> Result<Expansion, RulesError> {
        let mut expansion = Toy.expand(key)?;
        for edge in expansion.groups.iter_mut().flat_map(|group| &mut group.edges) {
            edge.estimate.to_prove *= self.0;
            edge.estimate.to_refute *= self.0;
        }
        Ok(expansion)
    }

    fn has_calibrated_estimates(&self) -> bool {
        true
    }

    fn play(&self, key: &Key, via: Move) -> Result<Key, RulesError> {
        Toy.play(key, via)
    }

    fn describe(&self, key: &Key) -> String {
        Toy.describe(key)
    }
}

fn start(seed: u64, split_depth: u32) -> (Machine, SubmitRequest) {
    start_with(DEAR_TOY, seed, split_depth)
}

fn start_with(game: CalibratedToy, seed: u64, split_depth: u32) -> (Machine, SubmitRequest) {
    let games: Vec<Arc<dyn Rules>> = vec![Arc::new(game)];
    let mut machine = Machine::new(Store::in_memory(), games, Settings::default(), NOW).unwrap();
    let request = SubmitRequest {
        first: Some("A".into()),
        split_depth,
        ..rig::question(&format!("{seed} 8"))
    };
    machine.submit(NOW, request.clone()).unwrap();
    (machine, request)
}

fn pull(machine: &mut Machine, session: u64) -> Option<v1::Job> {
    machine.join(NOW, introduction(session, &format!("w{session}"))).unwrap();
    machine.try_pull(NOW, session).unwrap()
}

fn is_audition(job: &v1::Job) -> bool {
    terms(job).node_budget < u64::MAX
}

#[test]
fn every_other_first_move_gets_a_short_job_before_the_favourite_gets_a_long_one() {
    let mut checked = 0;
    for seed in 0..20 {
        let expansion = Toy.expand(&toy::key(seed, 8, 12)).unwrap();
        let [group] = &expansion.groups[..] else { continue };
        let (mut machine, _) = start(seed, 1);
        let sessions = 0..group.edges.len() as u64;
        let jobs: Vec<_> = sessions.map(|session| pull(&mut machine, session).unwrap()).collect();
        let (last, others) = jobs.split_last().unwrap();
        let edge = group.edges.iter().find(|edge| edge.child == position(last)).unwrap();
        let is_to_win = last.aim().unwrap().holds != edge.negated;
        // Where every move is to be refuted, none is a rival.
        assert!(others.iter().all(|job| is_audition(job) == is_to_win) && !is_audition(last));
        assert_eq!(jobs.iter().map(position).collect::<HashSet<_>>().len(), jobs.len());
        checked += usize::from(is_to_win);
    }
    assert!(checked >= 5, "{checked}");
}

#[test]
fn where_every_move_is_to_be_refuted_the_dearest_goes_first() {
    let mut checked = 0;
    for seed in 0..20 {
        let mut expansion = Toy.expand(&toy::key(seed, 8, 12)).unwrap();
        let [group] = &mut expansion.groups[..] else { continue };
        // The later a move, the dearer it is both to refute and, by far, to win with.
        for (edge, rank) in group.edges.iter_mut().zip(1u8..) {
            let (wins, fails) = (1e12 * f32::from(rank), 1e6 * f32::from(rank));
            let (to_prove, to_refute) = if edge.negated { (fails, wins) } else { (wins, fails) };
            edge.estimate = Estimate { to_prove, to_refute };
        }
        let dearest_first: Vec<_> = group.edges.iter().rev().map(|it| it.child.clone()).collect();

        let (mut machine, _) = start(seed, 0);
        let whole = pull(&mut machine, 0).unwrap();
        let unfinished = v1::Unfinished { groups: encode_groups(&expansion), settled: Vec::new() };
        machine.report(NOW, &report(0, &whole, Outcome::Unfinished(unfinished))).unwrap();
        let sessions = 0..dearest_first.len() as u64;
        let taken: Vec<_> = sessions.map(|it| position(&pull(&mut machine, it).unwrap())).collect();
        assert_eq!(taken, dearest_first, "seed {seed}");
        checked += usize::from(taken.len() > 1);
    }
    assert!(checked >= 5, "{checked}");
}

/// Hands in a job as a choice between positions, each with the nodes that winning it should take.
fn split_into(machine: &mut Machine, job: &v1::Job, nodes: u64, choices: &[(&Key, f32)]) {
    split_by(Combine::Any, machine, job, nodes, choices);
}

fn split_by(
    combine: Combine,
    machine: &mut Machine,
    job: &v1::Job,
    nodes: u64,
    children: &[(&Key, f32)],
) {
    let edge = |&(child, to_prove): &(&Key, f32)| Edge {
        child: child.clone(),
        negated: false,
        via: None,
        estimate: Estimate { to_prove, to_refute: 1e15 },
    };
    let edges = children.iter().map(edge).collect();
    let groups = vec![Group { combine, force: Force::Exact, edges }];
    let groups = encode_groups(&Expansion { groups });
    let outcome = Outcome::Unfinished(v1::Unfinished { groups, settled: Vec::new() });
    machine.report(NOW, &v1::ReportRequest { nodes, ..report(0, job, outcome) }).unwrap();
}

#[test]
fn a_move_that_still_looks_cheap_after_long_work_makes_way_unless_it_is_all_but_proved() {
    let [favourite, rival, rest] = [(7, 0), (7, 1), (6, 0)].map(|it| toy::key(0, it.0, it.1));
    for (work, left, next) in
        [(1_000_000, 1e5, &rest), (100_000_000, 1e5, &rival), (100_000_000, 100.0, &rest)]
    {
        let (mut machine, _) = start(0, 0);
        let whole = pull(&mut machine, 0).unwrap();
        split_into(&mut machine, &whole, 1, &[(&favourite, 1e5), (&rival, 3e5)]);
        let first = pull(&mut machine, 0).unwrap();
        assert_eq!(position(&first), favourite);
        split_into(&mut machine, &first, work, &[(&rest, left)]);
        assert_eq!(&position(&pull(&mut machine, 0).unwrap()), next, "{work} done, {left} left");
    }
}

#[test]
fn replies_are_cheaper_together_but_the_last_one_counts_in_full() {
    let replies: Vec<_> = (0..8).map(|it| toy::key(0, 6, it)).collect();
    let nodes_left = |answered: usize, open: usize| {
        let (mut machine, _) = start(0, 0);
        let whole = pull(&mut machine, 0).unwrap();
        split_into(&mut machine, &whole, 1, &[(&toy::key(0, 7, 0), 1e5)]);
        let tried = pull(&mut machine, 0).unwrap();
        let children: Vec<_> = replies[..answered + open].iter().map(|it| (it, 1e4)).collect();
        split_by(Combine::All, &mut machine, &tried, 1, &children);
        for _ in 0..answered {
            let job = pull(&mut machine, 0).unwrap();
            let won = Verdict { holds: true, winning_move: None, reason: Reason::Search, cost: 1 };
            machine.report(NOW, &report(0, &job, Outcome::Proved(won.into()))).unwrap();
        }
        machine.question(NOW, 1).unwrap().estimated_nodes_left.unwrap()
    };
    let alone = nodes_left(0, 1);
    assert!((6.0..7.0).contains(&(nodes_left(0, 8) / alone)));
    assert!((nodes_left(7, 1) / alone - 1.0).abs() < 1e-6);
}

#[test]
fn auditions_change_no_answer() {
    let mut auditions = 0;
    for seed in 0..100 {
        let ((mut machine, request), mut truth) = (start(seed, 1), Minimax::default());
        while let Some(job) = pull(&mut machine, 1) {
            let (outcome, nodes) = if is_audition(&job) {
                auditions += 1;
                let groups = encode_groups(&DEAR_TOY.expand(&position(&job)).unwrap());
                let unfinished = v1::Unfinished { groups, settled: Vec::new() };
                (Outcome::Unfinished(unfinished), terms(&job).node_budget)
            } else {
                (rig::proved(&job, &mut truth), 1)
            };
            machine.report(NOW, &v1::ReportRequest { nodes, ..report(1, &job, outcome) }).unwrap();
        }
        assert_right(&request, &machine.question(NOW, 1).unwrap());
    }
    assert!(auditions > 100, "{auditions}");
}

#[test]
fn doubt_changes_the_order_of_jobs_but_no_answer() {
    // The game is too cheap for auditions, so the work reported counts only through doubt.
    let jobs_taken = |seed, nodes| {
        let (mut machine, request) = start_with(CalibratedToy(1.0), seed, 0);
        let (mut truth, mut taken) = (Minimax::default(), Vec::new());
        while let Some(job) = pull(&mut machine, 1) {
            assert!(!is_audition(&job));
            let outcome = match taken.len() {
                0..10 => Outcome::Unfinished(rig::unfinished(&job)),
                _ => rig::proved(&job, &mut truth),
            };
            taken.push(position(&job));
            machine.report(NOW, &v1::ReportRequest { nodes, ..report(1, &job, outcome) }).unwrap();
        }
        assert_right(&request, &machine.question(NOW, 1).unwrap());
        taken
    };
    let reordered = (0..100).filter(|&seed| jobs_taken(seed, 1) != jobs_taken(seed, 100_000));
    assert!(reordered.count() >= 20);
}
