//! The searches that one question takes.

use std::time::{Duration, Instant};

use crosscram_positional::Options;
use crosscram_protocol::Client;
use crosscram_protocol::v1::{Phase, QuestionState};

use super::Asked;
use crate::failure::Failure;
use crate::progress;

/// All that was found out. Whatever is `None` was not reached, or not asked.
#[derive(Default)]
pub struct Inquiry {
    /// The question as it was put.
    pub main: QuestionState,
    /// The latest search, which is unanswered if any is.
    pub last: QuestionState,
    /// In a game with draws: `win`, `draw` or `loss`.
    pub result: Option<&'static str>,
    /// `Some(None)` where Player 1 cannot win.
    pub least_moves: Option<Option<u32>>,
    /// The first move of a shortest win, where Player 1 starts.
    pub quickest_move: Option<String>,
    pub nodes: u64,
    pub jobs: u64,
    pub seconds: f64,
}

/// Whether the player to move reaches the goal, once that is proved.
pub fn holds(state: &QuestionState) -> Option<bool> {
    let root = state.roots.first().filter(|_| state.phase() == Phase::Answered)?;
    root.winner.as_ref().map(|winner| *winner == root.mover)
}

enum Halt {
    /// A search ended without its answer, as `last` shows.
    Unanswered,
    Failed(Failure),
}

struct Searches<'a> {
    asked: &'a Asked,
    client: &'a Client,
    split_depth: u32,
    deadline: Option<Instant>,
    found: Inquiry,
}

impl Inquiry {
    pub async fn run(
        asked: &Asked,
        client: &Client,
        split_depth: u32,
        time_limit: Option<Duration>,
    ) -> Result<Self, Failure> {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let mut searches =
            Searches { asked, client, split_depth, deadline, found: Self::default() };
        match searches.run().await {
            Err(Halt::Failed(failure)) => Err(failure),
            Ok(()) | Err(Halt::Unanswered) => Ok(searches.found),
        }
    }
}

impl Searches<'_> {
    async fn run(&mut self) -> Result<(), Halt> {
        let Asked { variant, ref setup, shortest, ref options, .. } = *self.asked;
        let wins = self.ask(|_| {}).await;
        self.found.main = self.found.last.clone();
        let wins = wins?;
        if variant.has_draws() {
            self.found.result = Some(match wins {
                true => "win",
                false
                    if setup.cannot_be_lost()
                        || self.ask(|options| options.settles_for_draw = true).await? =>
                {
                    "draw"
                }
                false => "loss",
            });
        }
        if !shortest {
            return Ok(());
        }

        let starts = setup.mover() == setup.player_one();
        // The limit of a file is no bound on the shortest win.
        let has_own_limit = options.within.is_none() && setup.limit().is_some();
        if wins != starts
            && !(has_own_limit
                && self.ask(|options| options.within = Some(u32::MAX)).await? == starts)
        {
            self.found.least_moves = Some(None);
            return Ok(());
        }
        // Each further move costs many times more, so the failures before the last cost little.
        let mut moves = setup.fewest_conceivable_moves();
        while self.ask(|options| options.within = Some(moves)).await? != starts {
            moves += 1;
        }
        self.found.least_moves = Some(Some(moves));
        self.found.quickest_move =
            self.found.last.roots[0].winning_move.clone().filter(|_| wins && starts);
        Ok(())
    }

    async fn ask(&mut self, change: impl FnOnce(&mut Options)) -> Result<bool, Halt> {
        let state = self.search(change).await.map_err(Halt::Failed)?;
        let found = &mut self.found;
        found.nodes += state.nodes;
        found.jobs += state.jobs;
        found.seconds += state.seconds;
        found.last = state;
        holds(&found.last).ok_or(Halt::Unanswered)
    }

    async fn search(&self, change: impl FnOnce(&mut Options)) -> Result<QuestionState, Failure> {
        let mut request = self.asked.request(change);
        request.split_depth = self.split_depth;
        let state = self.client.submit(request).await?;
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        progress::follow_for(self.client, state, left).await
    }
}
