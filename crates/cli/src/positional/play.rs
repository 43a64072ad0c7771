//! `crosscram play` for positional games. The engine is asked directly, so that a Shannon game
//! follows one strategy from move to move.

use std::time::Duration;

use crosscram_positional::{Engine, Positional, Setup};

use super::{Asked, with_time_limit};
use crate::dialogue::{self, Advice, THINKING_TIME, Table};
use crate::failure::Failure;
use crate::output;
use crate::research::exact::Limits;

struct Match {
    now: Setup,
    /// The position before each move.
    earlier: Vec<Setup>,
    engine: Engine,
    time: Duration,
}

impl Asked {
    /// Plays against the person at the terminal, who has this side or else starts.
    pub async fn play(self, side: Option<&str>, limits: &Limits) -> Result<(), Failure> {
        self.single_request()?;
        let players = [self.setup.mover(), self.setup.opponent()];
        let is_meant = |player: &&str| {
            side.is_none_or(|side| {
                [*player, &player[..1]].iter().any(|name| name.eq_ignore_ascii_case(side))
            })
        };
        let person = players.into_iter().find(is_meant);
        let person = person.ok_or_else(|| dialogue::unknown_side(players))?;
        output::line(self.setup.title())?;
        let table = Match {
            now: self.setup,
            earlier: Vec::new(),
            engine: Engine::new(&Positional::new(self.variant), limits.resources),
            time: limits.time.unwrap_or(THINKING_TIME),
        };
        dialogue::run(table, person).await
    }
}

impl Table for Match {
    fn mover(&self) -> &str {
        self.now.mover()
    }

    fn drawing(&self) -> String {
        self.now.drawing()
    }

    fn moves(&self) -> Vec<String> {
        self.now.moves()
    }

    fn is_over(&self) -> bool {
        self.now.is_over()
    }

    fn winner(&self) -> Option<&str> {
        self.now.winner()
    }

    fn play(&mut self, typed: &str) -> Result<(), Failure> {
        let mut next = self.now.clone();
        next.play(typed)?;
        self.earlier.push(std::mem::replace(&mut self.now, next));
        Ok(())
    }

    fn take_back(&mut self, player: &str) -> bool {
        let Some(turn) = self.earlier.iter().rposition(|setup| setup.mover() == player) else {
            return false;
        };
        self.now = self.earlier.split_off(turn).swap_remove(0);
        true
    }

    async fn advise(&mut self) -> Result<Advice, Failure> {
        let advice = with_time_limit(self.time, |control| self.engine.advise(&self.now, control))
            .expect("the game is not over");
        Ok(Advice { name: advice.name, outlook: advice.outlook, is_from_proof: false })
    }

    fn explanation(&self) -> Option<String> {
        self.now.witness().map(|witness| witness.explanation)
    }
}
