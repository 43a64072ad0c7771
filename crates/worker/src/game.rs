//! A game's rules, with the way to make its engine.

use std::sync::Arc;

use crosscram_search::{Resources, Rules, Solver};

/// All that a cluster needs to play one game.
#[derive(Clone)]
pub struct Game {
    rules: Arc<dyn Rules>,
    make_solver: Arc<dyn Fn(Resources) -> Box<dyn Solver> + Send + Sync>,
}

impl Game {
    /// Pairs the rules with their engine, which must be cheap to make.
    pub fn new(
        rules: Arc<dyn Rules>,
        make_solver: impl Fn(Resources) -> Box<dyn Solver> + Send + Sync + 'static,
    ) -> Self {
        Self { rules, make_solver: Arc::new(make_solver) }
    }

    /// The rules.
    pub fn rules(&self) -> &Arc<dyn Rules> {
        &self.rules
    }

    /// A new engine.
    pub fn solver(&self, resources: Resources) -> Box<dyn Solver> {
        (self.make_solver)(resources)
    }
}
