//! The list of games.

use std::sync::Arc;

use crosscram_domineering::{Domineering, Engine};
use crosscram_positional::{Positional, Variant};
use crosscram_search::Rules;
use crosscram_synchronized::Synchronized;
use crosscram_worker::Game;

pub const DEFAULT: &str = "domineering";

pub fn all() -> Vec<Game> {
    let mut games = vec![
        Game::new(Arc::new(Domineering), |resources| Box::new(Engine::new(resources))),
        Game::new(Arc::new(Synchronized), |resources| {
            Box::new(crosscram_synchronized::Engine::new(resources))
        }),
    ];
    games.extend(Variant::ALL.iter().map(|&variant| positional(variant)));
    games
}

fn positional(variant: Variant) -> Game {
    let rules = Positional::new(variant);
    Game::new(Arc::new(rules.clone()), move |resources| {
        Box::new(crosscram_positional::Engine::new(&rules, resources))
    })
}

pub fn names() -> Vec<&'static str> {
    all().iter().map(|game| game.rules().name()).collect()
}

pub fn find(name: &str) -> Option<Game> {
    all().into_iter().find(|game| game.rules().name() == name)
}

/// One of the [`names`].
pub fn named(name: &str) -> Game {
    find(name).expect("--game takes only listed names")
}

pub fn rules(name: &str) -> Arc<dyn Rules> {
    Arc::clone(named(name).rules())
}
