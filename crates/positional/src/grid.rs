//! The geometry of Hex and Connect. Cells are numbered row by row, and named by column letter and
//! row number.

use crate::bits::Vertex;
use crate::side::Side;

/// The most columns or rows.
pub(crate) const MAX_SIDE: u16 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub columns: u16,
    pub rows: u16,
}

impl Grid {
    pub fn new(columns: usize, rows: usize) -> Option<Self> {
        let side = |length| u16::try_from(length).ok().filter(|n| (1..=MAX_SIDE).contains(n));
        Some(Self { columns: side(columns)?, rows: side(rows)? })
    }

    pub fn cells(self) -> u16 {
        self.columns * self.rows
    }

    pub fn cell(self, column: i32, row: i32) -> Option<Vertex> {
        let column = u16::try_from(column).ok().filter(|&column| column < self.columns)?;
        let row = u16::try_from(row).ok().filter(|&row| row < self.rows)?;
        Some(row * self.columns + column)
    }

    pub fn coordinates(self, cell: Vertex) -> (i32, i32) {
        (i32::from(cell % self.columns), i32::from(cell / self.columns))
    }

    /// The square of twice the distance from the centre.
    pub fn eccentricity(self, cell: Vertex) -> i32 {
        let (column, row) = self.coordinates(cell);
        (2 * column + 1 - i32::from(self.columns)).pow(2)
            + (2 * row + 1 - i32::from(self.rows)).pow(2)
    }

    pub fn name(self, cell: Vertex) -> String {
        format!("{}{}", column_name(cell % self.columns), cell / self.columns + 1)
    }

    /// Each pair of touching hexagons, once.
    pub fn hex_edges(self) -> Vec<(Vertex, Vertex)> {
        let onward = |cell| {
            let (column, row) = self.coordinates(cell);
            [(1, 0), (0, 1), (-1, 1)].into_iter().filter_map(move |(right, down)| {
                Some((cell, self.cell(column + right, row + down)?))
            })
        };
        (0..self.cells()).flat_map(onward).collect()
    }

    /// The cells along the player's two sides: top and bottom for Black.
    pub fn hex_sides(self, side: Side) -> [Vec<Vertex>; 2] {
        let row = |row: u16| (0..self.columns).map(|column| row * self.columns + column).collect();
        let column = |column: u16| (0..self.rows).map(|row| row * self.columns + column).collect();
        match side {
            Side::Black => [row(0), row(self.rows - 1)],
            Side::White => [column(0), column(self.columns - 1)],
        }
    }

    /// Every `length` cells in a row, a column or a diagonal.
    pub fn lines(self, length: u16) -> Vec<Vec<Vertex>> {
        let line = |cell, (right, down): (i32, i32)| -> Option<Vec<Vertex>> {
            let (column, row) = self.coordinates(cell);
            let steps = 0..i32::from(length);
            steps.map(|step| self.cell(column + step * right, row + step * down)).collect()
        };
        let directions = &[(1, 0), (0, 1), (1, 1), (-1, 1)][..if length == 1 { 1 } else { 4 }];
        (0..self.cells())
            .flat_map(|cell| directions.iter().filter_map(move |&direction| line(cell, direction)))
            .collect()
    }

    pub fn half_turn(self) -> Vec<Vertex> {
        (0..self.cells()).rev().collect()
    }

    /// The reflections and rotations of the rectangle, other than the identity.
    pub fn symmetries(self) -> Vec<Vec<Vertex>> {
        let symmetry = |choice: u8| {
            let image = |cell: Vertex| {
                let (column, row) = (cell % self.columns, cell / self.columns);
                let column = if choice & 1 == 0 { column } else { self.columns - 1 - column };
                let row = if choice & 2 == 0 { row } else { self.rows - 1 - row };
                let (column, row) = if choice & 4 == 0 { (column, row) } else { (row, column) };
                row * self.columns + column
            };
            (0..self.cells()).map(image).collect()
        };
        (1..if self.columns == self.rows { 8 } else { 4 }).map(symmetry).collect()
    }
}

/// `a` to `z`, then `aa`, `ab` and so on.
pub(crate) fn column_name(column: u16) -> String {
    let letter = |index: u16| char::from(b'a' + index as u8);
    (column / 26).checked_sub(1).map(letter).into_iter().chain([letter(column % 26)]).collect()
}
