//! The cases of the benchmark, with the winners that others have found for them.

use clap::ValueEnum;

use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Suite {
    /// About a second
    Small,
    /// About a minute
    Standard,
    /// With 9x9 and 10x10, which take far longer
    Large,
}

pub struct Case {
    pub name: &'static str,
    pub suite: Suite,
    pub held_out: bool,
    pub position: &'static str,
    pub first: &'static str,
    winner: &'static str,
}

pub fn cases() -> impl Iterator<Item = Case> {
    include_str!("suite.tsv").lines().skip(1).map(|line| {
        let fields: Vec<_> = line.split('\t').collect();
        let [name, suite, role, position, first, winner, _source] = fields[..] else {
            panic!("a case has seven fields: {line}")
        };
        let suite = Suite::from_str(suite, false).expect("a case names its suite");
        Case { name, suite, held_out: role == "held-out", position, first, winner }
    })
}

pub fn names() -> impl Iterator<Item = &'static str> {
    cases().map(|case| case.name)
}

impl Case {
    pub fn check(&self, solver: &str, winner: &str) -> Result<(), Failure> {
        let Self { name, winner: known, .. } = self;
        if winner == *known {
            return Ok(());
        }
        Err(Failure::Failed(format!("{name}: {solver} says that {winner} wins, but {known} does")))
    }
}
