//! Every message of the protocol, generated from the kit's own definitions.

use super::json::{field, put, Json, Wire};
use super::rpc::{call_host, Failure, Reply, Step};
use std::collections::BTreeMap;

// capconf:rust-messages

// The names under which adapters know these.
pub type DirRemoveKind = RemoveKind;
pub type FsOperation = AllFsOperation;
