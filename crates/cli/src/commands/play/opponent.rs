//! Chooses moves: from a certificate where it has them, and otherwise by search.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use crosscram_protocol::v1::{MoveStatus, Phase};
use crosscram_search::{Fact, NamedMove};

use super::game::Game;
use crate::commands::verify;
use crate::failure::Failure;
use crate::local::Session;
use crate::research::exact::Limits;
use crate::{answer, certificate, output, progress};

const THINKING_TIME: Duration = Duration::from_secs(10);

pub struct Opponent {
    /// What the certificate's steps prove.
    proved: HashSet<Fact>,
    thinking_time: Duration,
}

/// What is known about the position.
pub struct Advice {
    pub winner: Option<String>,
    /// One that wins if the mover does, and otherwise the most promising.
    pub best_move: Option<String>,
    pub is_from_proof: bool,
}

impl Opponent {
    pub fn new(proof: Option<&Path>, limits: Limits) -> Result<Self, Failure> {
        let mut proved = HashSet::new();
        if let Some(path) = proof {
            for statement in verify::check(path, limits.resources)?.statements {
                output::line(format_args!("Proved: {statement}"))?;
            }
            let keep = |step| proved.extend(crosscram_domineering::proved_by(&step));
            certificate::records(path, keep).map_err(Failure::failed)?;
        }
        Ok(Self { proved, thinking_time: limits.time.unwrap_or(THINKING_TIME) })
    }

    pub async fn advise(&self, session: &Session, game: &Game) -> Result<Advice, Failure> {
        let root = game.root();
        let is_proved = |key, holds| self.proved.contains(&Fact { key: Clone::clone(key), holds });
        if let Some(winning) = root.moves.iter().find(|it| is_proved(&it.child, !it.negated)) {
            let (winner, best_move) = (Some(root.mover.clone()), Some(winning.name.clone()));
            return Ok(Advice { winner, best_move, is_from_proof: true });
        }
        let (mut winner, mut refuted) = (Some(root.opponent.clone()), HashSet::new());
        if !is_proved(&root.key, false) {
            let client = session.client();
            let state = client.submit(game.request().clone()).await?;
            let (id, followed) = (state.id, progress::follow(client, state));
            let mut state = match tokio::time::timeout(self.thinking_time, followed).await {
                Ok(ended) => ended?,
                Err(_) => client.cancel(id).await?,
            };
            if state.phase() == Phase::Failed {
                answer::check(&state)?;
            }
            let found = state.roots.swap_remove(0);
            if found.winning_move.is_some() {
                let (winner, best_move) = (found.winner, found.winning_move);
                return Ok(Advice { winner, best_move, is_from_proof: false });
            }
            let lost = found.moves.into_iter().filter(|it| it.status() == MoveStatus::Refuted);
            (winner, refuted) = (found.winner, lost.map(|it| it.name).collect());
        }

        let expansion = game.rules.expand(&root.key)?;
        let by_promise: Vec<_> = expansion.groups.iter().flat_map(|group| &group.edges).collect();
        let rank = |it: &&NamedMove| {
            let place = by_promise.iter().position(|edge| edge.child == it.child);
            (winner.is_none() && refuted.contains(&it.name), place.unwrap_or(usize::MAX))
        };
        let best_move = root.moves.iter().min_by_key(rank).map(|it| it.name.clone());
        Ok(Advice { winner, best_move, is_from_proof: false })
    }
}
