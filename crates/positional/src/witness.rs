//! Why a Shannon game is won, in the user's names.

use crosscram_shannon::Witness as Reason;

use crate::bits::Vertex;
use crate::board::Board;
use crate::drawing::{bridges, counted, listed};
use crate::grid::column_name;
use crate::setup::Setup;
use crate::switching;

/// Two trees for Short, or a partition for Cut. Short's edges count as contracted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// Where Cut wins, the nodes of each part.
    pub parts: Option<Vec<Vec<String>>>,
    /// Short's two trees, or else the free edges between parts as two forests.
    pub forests: [Vec<String>; 2],
    /// The same for people, with a picture on a Bridg-it board.
    pub explanation: String,
}

impl Setup {
    /// The reason for the winner of a Shannon game that is not over and has no limit.
    pub fn witness(&self) -> Option<Witness> {
        let position =
            Some(&self.position).filter(|_| self.limit().is_none() && !self.is_over())?;
        let (_, strategy) = switching::solve(position)?;
        let has_terminals = switching::game(position)?.terminals().is_some();
        let (parts, forests, reason) = match strategy.witness() {
            Reason::Trees(trees) => (None, trees, TREES.to_owned()),
            Reason::Partition { parts, forests } if has_terminals => {
                (Some(parts), forests, FORESTS.to_owned())
            }
            Reason::Partition { parts, forests } => {
                let between = counted(
                    forests[0].len() + forests[1].len(),
                    "free edge joins",
                    "free edges join",
                );
                let reason = format!(
                    "Only {between} these {} parts. Short needs {}, and Cut takes every second one.",
                    parts.len(),
                    parts.len() - 1
                );
                (Some(parts), forests, reason)
            }
        };
        let names = forests.each_ref().map(|edges| {
            edges.iter().map(|&edge| self.name(edge as Vertex).to_owned()).collect::<Vec<_>>()
        });
        let parts = parts.map(|parts| {
            parts
                .iter()
                .map(|part| part.iter().map(|&node| self.node_name(node)).collect())
                .collect::<Vec<Vec<_>>>()
        });

        let mut lines = vec![reason];
        if let Some(parts) = &parts {
            lines.push(format!(
                "Parts: {}",
                listed(parts.iter().map(|part| format!("{{{}}}", listed(part.iter(), " "))), " ")
            ));
        }
        match position.board() {
            Board::BridgIt(board) => {
                let mark = |edge| {
                    (0..2)
                        .find(|&forest| forests[forest].binary_search(&edge).is_ok())
                        .map(|forest| ['1', '2'][forest])
                };
                lines.push(format!("\n{}", bridges(position, *board, mark)));
            }
            _ => lines.extend(
                (1..)
                    .zip(&names)
                    .map(|(number, edges)| format!("{number}: {}", listed(edges.iter(), " "))),
            ),
        }
        Some(Witness { parts, forests: names, explanation: lines.join("\n") })
    }

    /// A dot of Bridg-it is named by its place between the bridges.
    fn node_name(&self, node: usize) -> String {
        match (self.position.board(), node) {
            (Board::BridgIt(_), 0) => "top".to_owned(),
            (Board::BridgIt(_), 1) => "bottom".to_owned(),
            (Board::BridgIt(board), _) => {
                let (row, column) = ((node - 2) / board.size(), (node - 2) % board.size());
                format!("{}{}", column_name(2 * column as u16), 2 * row + 2)
            }
            _ => self.nodes[node].clone(),
        }
    }
}

const TREES: &str = "Short keeps two trees, 1 and 2, connected: whenever one has a gap, she closes it with an edge of the other.";
const FORESTS: &str = "Between the parts there are two forests, 1 and 2. Whenever Short's edges give one a cycle or a path between the terminals, Cut deletes an edge of that.";
