//! What a search would cost.

use std::time::Instant;

use crosscram_search::{Expansion, Force, Group, Job, JobOutcome, NoSharing};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::answer::Goal;
use crate::answer::wire::seat_of;
use crate::engines;
use crate::error::Result;
use crate::game::Player;
use crate::question::{Question, Reading};
use crate::session::Session;
use crate::session::task::{PLAIN_STACK, Task};

/// How a game's estimates have compared with its searches.
#[derive(Clone, Copy)]
struct Calibration {
    /// What is left after a sample usually takes this many times the nodes that the engine expects,
    excess: f64,
    /// and is within this factor of that on most boards.
    spread: f64,
}

impl Calibration {
    /// `docs/performance.md` has the measurements.
    const DOMINEERING: Self = Self { excess: 3.5, spread: 4.0 };
    /// `docs/hex.md` has the measurements.
    const HEX: Self = Self { excess: 4.0, spread: 8.0 };

    /// `None` where the engine's figures only rank its moves, and are no counts of nodes.
    fn of(reading: &Reading) -> Option<Self> {
        match reading {
            Reading::Board(_) => Some(Self::DOMINEERING),
            Reading::Positional(asked) => asked.setup.has_estimates().then_some(Self::HEX),
        }
    }
}

/// A prediction of the search that a position needs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The nodes in all; `None` if any part has no estimate.
    #[serde(rename = "estimated_nodes")]
    pub nodes: Option<f64>,
    /// The time for those, at the pace of the sample.
    #[serde(rename = "estimated_seconds")]
    pub seconds: Option<f64>,
    /// The least and the most nodes that are likely.
    pub nodes_range: Option<[f64; 2]>,
    /// The times for those.
    pub seconds_range: Option<[f64; 2]>,
    /// One for each [finding](crate::Finding) that the answer would have.
    #[serde(rename = "halves")]
    pub parts: Vec<Forecast>,
}

/// The prediction for one player who starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// The player who starts.
    pub player: Player,
    /// What she aims for.
    pub goal: Goal,
    /// Whether the sample was enough, so that the nodes are a count and the guess is certain.
    pub is_solved: bool,
    /// Whether she is likely to reach her goal; `None` where there is no estimate.
    pub is_likely: Option<bool>,
    /// The nodes; `None` if the sample was not enough and the game's engine cannot predict the rest.
    pub nodes: Option<f64>,
    /// If `nodes` counts on a split into parts: the nodes in case no split works out. The cheapest
    /// split often has a part that is false, or far dearer than it looks.
    pub nodes_without_parts: Option<f64>,
    /// The rules' own names for her and her opponent.
    names: [String; 2],
}

impl Session {
    /// Searches so many nodes on this machine for each player who starts, and predicts the rest.
    /// Of the positional games only Hex has predictions, on up to 64 cells and without a limit.
    /// It uses no store.
    ///
    /// ```
    /// # use crosscram_core as crosscram;
    /// let estimate = crosscram::Session::new().estimate("11x11", 10_000)?;
    /// assert!(estimate.nodes.is_some_and(|nodes| nodes > 1e6));
    /// # Ok::<(), crosscram::Error>(())
    /// ```
    pub fn estimate(&self, question: impl Into<Question>, sample_nodes: u64) -> Result<Estimate> {
        let reading = self.read(&question.into())?;
        let (search, calibration) = (reading.search()?, Calibration::of(&reading));
        let game = engines::of(search.game, self.piece_base())?;
        let problem = game.rules().parse(&search.request)?;

        let mut solver = game.solver(self.spare_resources());
        let (started, mut sampled, mut parts) = (Instant::now(), 0, Vec::new());
        for root in problem.roots {
            let job = Job { key: root.key, node_budget: sample_nodes, needs_move: false };
            let task = Task::spawn(PLAIN_STACK, self.cancellation(), move |control| {
                (solver.solve(&job, control, &NoSharing), solver)
            })?;
            let outcome;
            (outcome, solver) = task.finish_by(self.time_limit(), || {})?;
            let (is_solved, rest) = match outcome? {
                JobOutcome::Proved(verdict) => (true, Some(Rest::none(verdict.holds))),
                JobOutcome::Unfinished { expansion, .. } => {
                    (false, calibration.map(|it| Rest::of(&expansion, it)))
                }
            };
            sampled += task.nodes();
            let (mover, goal) = seat_of(&root.mover);
            parts.push(Forecast {
                player: mover.player,
                goal,
                is_solved,
                is_likely: rest.map(|rest| rest.holds),
                nodes: rest.map(|rest| task.nodes() as f64 + rest.cheapest),
                nodes_without_parts: rest
                    .filter(|rest| rest.cheapest < rest.by_moves)
                    .map(|rest| task.nodes() as f64 + rest.by_moves),
                names: [root.mover, root.opponent],
            });
        }
        let nodes: Option<f64> = parts.iter().map(|part| part.nodes).sum();
        let pace = started.elapsed().as_secs_f64() / sampled.max(1) as f64;
        let by_moves: Option<f64> =
            parts.iter().map(|part| part.nodes_without_parts.or(part.nodes)).sum();
        let nodes_range = nodes.zip(by_moves).map(|(least, most)| {
            let (sampled, spread) = (sampled as f64, calibration.map_or(1.0, |it| it.spread));
            [(least - sampled) / spread, (most - sampled) * spread].map(|rest| sampled + rest)
        });
        Ok(Estimate {
            nodes,
            seconds: nodes.map(|nodes| nodes * pace),
            nodes_range,
            seconds_range: nodes_range.map(|range| range.map(|nodes| nodes * pace)),
            parts,
        })
    }
}

/// The nodes that a sample leaves.
#[derive(Clone, Copy)]
struct Rest {
    /// The answer that looks cheaper to show.
    holds: bool,
    cheapest: f64,
    by_moves: f64,
}

impl Rest {
    fn none(holds: bool) -> Self {
        Self { holds, cheapest: 0.0, by_moves: 0.0 }
    }

    fn of(expansion: &Expansion, Calibration { excess, .. }: Calibration) -> Self {
        let [proving, refuting] = [true, false].map(|holds| expansion.nodes_to_show(holds, 1.0));
        let to_prove = proving.min(nodes_by_parts(expansion, true));
        let to_refute = refuting.min(nodes_by_parts(expansion, false));
        Self {
            holds: to_prove < to_refute,
            cheapest: excess * to_prove.min(to_refute),
            by_moves: excess * proving.min(refuting),
        }
    }
}

/// Those of the cheapest split, and infinite if there is none.
fn nodes_by_parts(expansion: &Expansion, holds: bool) -> f64 {
    let by_parts = expansion.groups.iter().filter(|it| it.force == Force::SufficientFor(holds));
    let nodes = |group: &Group| {
        let groups = vec![Group { force: Force::Exact, ..group.clone() }];
        Expansion { groups }.nodes_to_show(true, 1.0)
    };
    by_parts.map(nodes).fold(f64::INFINITY, f64::min)
}

impl Serialize for Forecast {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = json!({
            "first": self.names[0],
            "likely_winner": self.is_likely.map(|holds| &self.names[usize::from(!holds)]),
            "solved": self.is_solved,
            "nodes": self.nodes,
        });
        if let Some(nodes) = self.nodes_without_parts {
            object["nodes_without_parts"] = json!(nodes);
        }
        object.serialize(serializer)
    }
}
