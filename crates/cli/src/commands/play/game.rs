//! A game of Domineering in progress, as the positions that it has gone through.

use std::sync::Arc;

use crosscram_domineering::Written;
use crosscram_protocol::v1::SubmitRequest;
use crosscram_search::{Problem, Root, Rules};
use crosscram_synchronized::Synchronized;
use crosscram_values::Side;

use crate::certificate::plain;
use crate::failure::Failure;
use crate::{dialogue, games};

pub struct Game {
    pub rules: Arc<dyn Rules>,
    /// Never empty. Each problem has one root.
    history: Vec<(SubmitRequest, Problem)>,
}

impl Game {
    pub fn new(mut request: SubmitRequest) -> Result<Self, Failure> {
        if request.game == Synchronized::NAME {
            return Err(Failure::BadInput(
                "`play` is for games in which players take turns".into(),
            ));
        }
        request.first.get_or_insert_with(|| "v".into());
        let rules = games::rules(&request.game);
        let problem = rules.parse(&plain(&request))?;
        Ok(Self { rules, history: vec![(request, problem)] })
    }

    fn present(&self) -> &(SubmitRequest, Problem) {
        self.history.last().expect("a game has a start")
    }

    pub fn request(&self) -> &SubmitRequest {
        &self.present().0
    }

    pub fn root(&self) -> &Root {
        &self.present().1.roots[0]
    }

    pub fn drawing(&self) -> &str {
        &self.present().1.drawing
    }

    /// The rules' name for a player, or for the one who is to move.
    pub fn player(&self, typed: Option<&str>) -> Result<String, Failure> {
        let Root { mover, opponent, .. } = self.root();
        let typed = typed.map_or(mover.as_str(), |name| match Written::read_player(name) {
            Ok(Side::Left) => "V",
            Ok(Side::Right) => "H",
            Err(_) => name,
        });
        let players = [mover.as_str(), opponent];
        let player = players.into_iter().find(|player| player.eq_ignore_ascii_case(typed));
        player.map(String::from).ok_or_else(|| dialogue::unknown_side(players))
    }

    fn after(&self, name: &str) -> Result<(SubmitRequest, Problem), Failure> {
        let mut request = self.request().clone();
        request.after += if request.after.is_empty() { "" } else { "," };
        request.after += name;
        // Domineering's moves are by either player, so there `first` is whoever moves next.
        request.first = Some(self.root().opponent.clone());
        let problem = self.rules.parse(&plain(&request))?;
        Ok((request, problem))
    }

    /// The name of the legal move that was typed, however it was spelt.
    pub fn recognise(&self, typed: &str) -> Result<String, Failure> {
        let mut names = self.root().moves.iter().map(|it| &it.name);
        if let Some(name) = names.clone().find(|&name| name == typed) {
            return Ok(name.clone());
        }
        let drawing = |name: &str| self.after(name).map(|(_, problem)| problem.drawing);
        let typed_drawing = drawing(&typed.replace(' ', ""))?;
        let name = names.find(|name| drawing(name).is_ok_and(|it| it == typed_drawing));
        name.cloned().ok_or_else(|| Failure::BadInput(format!("{typed} is not one of your moves")))
    }

    pub fn play(&mut self, name: &str) -> Result<(), Failure> {
        self.history.push(self.after(name)?);
        Ok(())
    }

    /// Goes back to before the player's last move, if there was one.
    pub fn take_back(&mut self, player: &str) -> bool {
        let earlier = &self.history[..self.history.len() - 1];
        let turn = earlier.iter().rposition(|(_, problem)| problem.roots[0].mover == player);
        turn.inspect(|turn| self.history.truncate(turn + 1)).is_some()
    }
}
