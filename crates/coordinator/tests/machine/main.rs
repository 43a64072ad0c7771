//! The coordinator, on a made-up game whose answers are known.

mod local;
mod rig;
mod scenarios;
mod simulator;
mod toy;
