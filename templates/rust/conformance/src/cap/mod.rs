//! All of an adapter that follows from the signatures in the capability model (CAP). It takes the
//! engine's types from `api` in cap_adapter.rs, and calls that file for what CAP leaves open.
//! Where your engine departs from a signature of CAP, the compiler points at the line to change.

mod convert;
mod grants;
mod objects;
mod site;
pub mod steps;
mod traits;

pub use convert::descriptor;
pub use grants::registry;
pub use objects::{capabilities, reset, token};
pub use site::{orders, serve};
