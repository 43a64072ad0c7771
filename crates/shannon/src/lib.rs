//! The Shannon switching game and Bridg-it, solved in polynomial time by Lehman's theorem.
//!
//! Short claims edges of a multigraph and Cut deletes them. Short wants to join two terminals or,
//! in the spanning game, all nodes. Moving second, she wins exactly when two edge-disjoint trees
//! span the same nodes, among them all that she must join.
//!
//! ```
//! use crosscram_shannon::{BridgIt, Player, Strategy};
//!
//! let game = BridgIt::new(5).unwrap().game();
//! let owners = vec![None; game.edges().len()];
//! assert_eq!(Strategy::new(&game, &owners, Player::Short).winner(), Player::Short);
//! assert_eq!(Strategy::new(&game, &owners, Player::Cut).winner(), Player::Cut);
//! ```

mod bridg_it;
mod components;
mod forests;
mod game;
mod strategy;

pub use bridg_it::BridgIt;
pub use components::Components;
pub use game::{Player, Switching};
pub use strategy::{Strategy, Witness};
