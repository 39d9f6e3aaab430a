//! An engine with the signatures of the capability model, and a language of one host call a line.
//! It exists to exercise the starter, and is not conformant.

mod capabilities;
mod embedding;
mod host;
mod language;

pub use capabilities::*;
pub use embedding::*;
pub use host::*;
