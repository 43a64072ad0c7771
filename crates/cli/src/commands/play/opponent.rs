//! Chooses moves: from a certificate where it has them, and otherwise by search.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use crosscram_positional::Outlook;
use crosscram_protocol::v1::{MoveStatus, Phase};
use crosscram_search::{Fact, NamedMove};

use super::game::Game;
use crate::commands::verify;
use crate::dialogue::{Advice, THINKING_TIME};
use crate::failure::Failure;
use crate::local::Session;
use crate::research::exact::Limits;
use crate::{answer, certificate, output, progress};

pub struct Opponent {
    /// What the certificate's steps prove.
    proved: HashSet<Fact>,
    thinking_time: Duration,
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

    /// A move that wins if there is one, and otherwise the most promising.
    pub async fn advise(&self, session: &Session, game: &Game) -> Result<Advice, Failure> {
        let root = game.root();
        let is_proved = |key, holds| self.proved.contains(&Fact { key: Clone::clone(key), holds });
        if let Some(winning) = root.moves.iter().find(|it| is_proved(&it.child, !it.negated)) {
            let name = winning.name.clone();
            return Ok(Advice { name, outlook: Outlook::Win, is_from_proof: true });
        }
        let (mut outlook, mut refuted) = (Outlook::Loss, HashSet::new());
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
            if let Some(name) = found.winning_move {
                return Ok(Advice { name, outlook: Outlook::Win, is_from_proof: false });
            }
            if found.winner.is_none() {
                let lost = found.moves.into_iter().filter(|it| it.status() == MoveStatus::Refuted);
                (outlook, refuted) = (Outlook::Unknown, lost.map(|it| it.name).collect());
            }
        }

        let expansion = game.rules.expand(&root.key)?;
        let by_promise: Vec<_> = expansion.groups.iter().flat_map(|group| &group.edges).collect();
        let rank = |it: &&NamedMove| {
            let place = by_promise.iter().position(|edge| edge.child == it.child);
            (refuted.contains(&it.name), place.unwrap_or(usize::MAX))
        };
        let name = root.moves.iter().min_by_key(rank).expect("the game is not over").name.clone();
        Ok(Advice { name, outlook, is_from_proof: false })
    }
}
