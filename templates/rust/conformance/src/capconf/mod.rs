//! The capconf wire protocol. Nothing here knows your engine, and nothing here needs editing.
//! To update it, delete this folder and run `capconf init --lang rust` again.

#[macro_use]
mod json;
#[macro_use]
mod rpc;
mod messages;
mod orders;
mod proxies;
mod report;
mod store;

pub use json::{Json, Wire};
pub use messages::*;
pub use orders::{restore_process_env, set_process_env, CallSite, ORDERS};
pub use proxies::*;
pub use report::{refused, rendered};
pub use rpc::{serve, Answer, Failure, Reply, Step};
pub use store::Store;
