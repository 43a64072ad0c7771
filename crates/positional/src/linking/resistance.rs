//! Scores moves by Shannon's electrical model: the cells that carry the most current between a
//! player's terminals matter most. Linked points are wired together.

use super::connections::Connections;
use crate::bits::Vertex;

const SWEEPS: usize = 12;
const OVER_RELAXATION: f32 = 1.5;

/// Those of a group of stones and of each cell in a carrier, where a free cell has 1.
const GROUP_RESISTANCE: f32 = 0.1;
const CARRIER_RESISTANCE: f32 = 0.3;

/// Adds the current through each of these cells to its score.
pub(super) fn add_currents<const N: usize>(
    connections: &Connections<N>,
    scores: &mut [(Vertex, f32)],
) {
    let points = connections.points();
    let own = |point| if connections.is_group(point) { GROUP_RESISTANCE } else { 1.0 };
    let mut wires = vec![Vec::new(); points];
    for (a, b, carrier) in connections.linked() {
        let conductance = 1.0 / (own(a) + own(b) + CARRIER_RESISTANCE * carrier as f32);
        wires[a].push((b, conductance));
        wires[b].push((a, conductance));
    }

    let mut voltages = vec![0.5; points];
    (voltages[0], voltages[1]) = (1.0, 0.0);
    for _ in 0..SWEEPS {
        for point in (2..points).filter(|&point| !wires[point].is_empty()) {
            let pull = |(sum, total), &(other, wire): &(usize, f32)| {
                (sum + voltages[other] * wire, total + wire)
            };
            let (sum, total): (f32, f32) = wires[point].iter().fold((0.0, 0.0), pull);
            voltages[point] += OVER_RELAXATION * (sum / total - voltages[point]);
        }
    }
    let current = |point: usize| -> f32 {
        wires[point]
            .iter()
            .map(|&(other, wire)| (voltages[other] - voltages[point]).abs() * wire)
            .sum()
    };
    for (cell, score) in scores {
        *score += current(connections.point_of(*cell));
    }
}
