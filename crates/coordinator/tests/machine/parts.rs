//! Orders for parts of certificates, among workers that fail.

use std::time::Duration;

use crosscram_coordinator::{Machine, Notice, Settings};
use crosscram_protocol::v1::report_request::Outcome;
use crosscram_protocol::v1::{self, job};
use crosscram_search::{Request, Rules};
use crosscram_store::Store;

use crate::rig::{self, introduction, report};
use crate::toy::{Minimax, Toy};

const NOW: Duration = Duration::from_secs(1);

fn order() -> v1::PartRequest {
    let problem = Toy.parse(&Request { position: "7 8".into(), ..Request::default() }).unwrap();
    let facts = vec![v1::Fact { key: problem.roots[0].key.as_bytes().to_vec(), holds: true }];
    v1::PartRequest { question: 1, facts, series: 5 }
}

fn machine_with_order() -> (Machine, u64) {
    let mut machine = rig::machine(Store::in_memory(), &Settings::default(), NOW);
    let ticket = machine.order_part(NOW, order()).unwrap();
    (machine, ticket)
}

fn take_order(machine: &mut Machine, session: u64) -> v1::Job {
    machine.join(NOW, introduction(session, &format!("w{session}"))).unwrap();
    let job = machine.try_pull(NOW, session).unwrap().unwrap();
    assert!(matches!(&job.kind, Some(job::Kind::Certify(it)) if it.request == Some(order())));
    job
}

#[test]
fn an_order_passes_to_another_worker_and_is_delivered_once() {
    let (mut machine, ticket) = machine_with_order();
    take_order(&mut machine, 1);
    machine.leave(1);
    let job = take_order(&mut machine, 2);
    let part = v1::Part { steps: Vec::new(), needs: order().facts };
    for _ in 0..2 {
        machine.report(NOW, &report(2, &job, Outcome::Part(part.clone()))).unwrap();
    }
    assert_eq!(machine.poll(NOW).unwrap(), [Notice::Delivered(ticket, Ok(part))]);
    assert_eq!(machine.try_pull(NOW, 2).unwrap(), None);
}

#[test]
fn an_order_outlives_a_withdrawal() {
    let (mut machine, _) = machine_with_order();
    take_order(&mut machine, 1);
    machine.submit(NOW, rig::question("7 8")).unwrap();
    machine.join(NOW, introduction(2, "w2")).unwrap();
    let job = machine.try_pull(NOW, 2).unwrap().unwrap();
    machine.report(NOW, &report(2, &job, rig::proved(&job, &mut Minimax::default()))).unwrap();
    machine.block(NOW, "w2").unwrap();
    take_order(&mut machine, 3);
}

#[test]
fn an_order_that_every_worker_fails_ends_with_the_cause() {
    let (mut machine, _) = machine_with_order();
    for session in 1..=5 {
        assert_eq!(machine.poll(NOW).unwrap(), []);
        let job = take_order(&mut machine, session);
        machine.report(NOW, &report(session, &job, Outcome::Failed("it is false".into()))).unwrap();
    }
    let notices = machine.poll(NOW).unwrap();
    assert!(
        matches!(&notices[..], [Notice::Delivered(_, Err(why))] if why.ends_with("it is false"))
    );
}

#[test]
fn a_part_is_no_way_to_store_a_verdict_and_needs_real_keys() {
    let (mut machine, _) = machine_with_order();
    let job = take_order(&mut machine, 1);
    let verdict = Outcome::Proved(v1::Verdict { reason: 1, ..v1::Verdict::default() });
    assert!(machine.report(NOW, &report(1, &job, verdict)).is_err());
    for facts in [vec![], vec![v1::Fact::default()]] {
        assert!(machine.order_part(NOW, v1::PartRequest { facts, ..order() }).is_err());
    }
}
