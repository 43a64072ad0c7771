//! What the commands about exact values, tables and families share.

pub mod exact;
pub mod survey;
pub mod svg;
