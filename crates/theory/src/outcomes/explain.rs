//! The chain of reasons for a board, in words.

use crosscram_values::Side;

use super::{Ground, Half, Outcomes, Size, Turn};

impl Outcomes {
    /// A line for each of these boards, and then for each other board that they rest on.
    pub fn explain(&self, sizes: &[Size]) -> Vec<String> {
        let (mut boards, mut lines) = (sizes.to_vec(), Vec::new());
        let mut listed: std::collections::HashSet<Size> = boards.iter().copied().collect();
        while let Some(&size) = boards.get(lines.len()) {
            let cell = self.cell(size);
            let mut reasons = Vec::new();
            for (half, starter) in cell.halves.iter().zip(["V", "H"]) {
                let Some(half) = half else { continue };
                let (reason, parts) = half.reason();
                boards.extend(parts.iter().filter(|&&part| listed.insert(part)));
                // Where one player wins every part moving second and one of them moving first as
                // well, that one chain settles both halves.
                let is_outright = |part: &Size| {
                    let part = self.cell(*part);
                    part.class() == cell.class() && !part.is_assumed()
                };
                if half.proof.claim.turn == Turn::Second
                    && matches!(cell.class(), Some("V" | "H"))
                    && parts.iter().any(is_outright)
                {
                    reasons = vec![(starter, reason)];
                    break;
                }
                reasons.push((starter, reason));
            }
            let reasons = match &reasons[..] {
                [] => "not known".to_owned(),
                [(_, only)] if cell.class().is_some() => only.clone(),
                [(_, one), (_, other)] if one == other => one.clone(),
                _ => reasons
                    .iter()
                    .map(|(who, why)| format!("{who} first: {why}"))
                    .collect::<Vec<_>>()
                    .join("; "),
            };
            lines.push(format!(
                "{size} is {}{}: {reasons}",
                cell.label(),
                if cell.is_assumed() { "*" } else { "" }
            ));
        }
        lines
    }
}

impl Half {
    /// The last step of the proof, and the boards whose classes it takes as known.
    fn reason(&self) -> (String, Vec<Size>) {
        let is_his = self.winner == Side::Right;
        let seen = |columns| {
            let size = Size { columns, ..self.proof.claim.size };
            if is_his { size } else { size.transposed() }
        };
        let chain = |parts: Vec<(usize, usize)>| {
            let term = |run: &[(usize, usize)]| match run.iter().map(|part| part.1).sum() {
                1usize => seen(run[0].0).to_string(),
                copies => format!("{copies}({})", seen(run[0].0)),
            };
            let runs = parts.chunk_by(|one, other| one.0 == other.0);
            let sum = runs.map(term).collect::<Vec<_>>().join(" + ");
            format!(
                "{} {} {sum}",
                seen(self.proof.claim.size.columns),
                if is_his { "<=" } else { ">=" }
            )
        };
        let reason = match self.proof.direct() {
            Some(Ground::Search(_)) => "searched".to_owned(),
            Some(Ground::Values(widths)) if widths.len() == 1 => "by its exact value".to_owned(),
            Some(Ground::Values(widths)) => {
                let parts = widths.iter().map(|&width| (width, 1));
                format!("{}, by their exact values", chain(parts.collect()))
            }
            Some(Ground::Squares) => {
                format!("{} = 0", chain(vec![(self.proof.claim.size.rows, 2)]))
            }
            Some(Ground::Assumed(source)) => format!("assumed ({source})"),
            None => {
                let widths =
                    || self.proof.parts.iter().map(|part| (part.claim.size.columns, part.copies));
                return (chain(widths().collect()), widths().map(|part| seen(part.0)).collect());
            }
        };
        (reason, Vec::new())
    }
}
