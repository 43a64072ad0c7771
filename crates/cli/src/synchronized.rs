//! The words for Synchronized Domineering, where a root asks what a player can force.

use crosscram_protocol::v1::{QuestionState, RootState};
use crosscram_synchronized::Synchronized;
use serde::Serialize;

use crate::{answer, progress};

/// One of the questions, in JSON.
#[derive(Serialize)]
pub struct Aim<'a> {
    player: &'a str,
    aim: &'static str,
    forced: Option<bool>,
    #[serde(rename = "move")]
    forcing_move: Option<&'a str>,
}

pub fn aims(state: &QuestionState) -> Vec<Aim<'_>> {
    let aims = state.roots.iter().map(|root| Aim {
        player: aim(root).0,
        aim: if aim(root).0 == root.mover { "win" } else { "draw" },
        forced: is_forced(root),
        forcing_move: root.winning_move.as_deref(),
    });
    aims.collect()
}

pub fn is_asked(state: &QuestionState) -> bool {
    state.game == Synchronized::NAME
}

fn is_forced(root: &RootState) -> Option<bool> {
    root.winner.as_ref().map(|winner| *winner == root.mover)
}

/// The class and its meaning, once all four roots are proved.
pub fn outcome(state: &QuestionState) -> Option<(&'static str, &'static str)> {
    let forced: Vec<bool> = state.roots.iter().map(is_forced).collect::<Option<_>>()?;
    Synchronized::class(forced.try_into().ok()?).map(|class| (class.name, class.meaning))
}

/// The player's letter, and what she aims for.
fn aim(root: &RootState) -> (&str, &'static str) {
    root.mover
        .split_once('-')
        .map_or((&root.mover, "a win"), |(player, _)| (player, "a draw or better"))
}

fn describe(player: &str, root: &RootState) -> String {
    let aim = aim(root).1;
    match (is_forced(root), &root.winning_move) {
        (Some(true), Some(name)) => format!("{player} can force {aim} with {name}"),
        (Some(true), None) => format!("{player} can force {aim}"),
        (Some(false), _) => format!("{player} cannot force {aim}"),
        (None, _) => format!("{player} tries for {aim}: {}", progress::refuted(root)),
    }
}

pub fn sentence(root: &RootState) -> String {
    describe(answer::player_name(aim(root).0), root) + "."
}

pub fn proved(root: &RootState) -> String {
    describe(aim(root).0, root)
}
