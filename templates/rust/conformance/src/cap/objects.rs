//! Sets, tokens and directories by their handles. They are in a static, where a proxy can reach
//! them: a proxy is `Send + Sync + 'static`, so it cannot borrow the adapter.

use crate::adapter::api;
use crate::capconf::{self as kit, Failure, Step};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Directory = Arc<dyn api::DirectoryHandle>;

pub struct Objects {
    pub sets: BTreeMap<String, api::CapabilitySet>,
    pub tokens: BTreeMap<String, api::CancellationToken>,
    directories: BTreeMap<String, Directory>,
}

impl Objects {
    const fn new() -> Self {
        Self { sets: BTreeMap::new(), tokens: BTreeMap::new(), directories: BTreeMap::new() }
    }
}

static OBJECTS: Mutex<Objects> = Mutex::new(Objects::new());

/// Never hold this while the engine runs.
pub fn all() -> MutexGuard<'static, Objects> {
    OBJECTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn named<T: Clone>(objects: &BTreeMap<String, T>, handle: &str) -> Step<T> {
    let found = objects.get(handle).cloned();
    found.ok_or_else(|| Failure::Fault(format!("no object is named {handle:?}")))
}

/// A clone of the set with this handle.
pub fn capabilities(handle: &str) -> Step<api::CapabilitySet> {
    named(&all().sets, handle)
}

/// A clone of the token with this handle.
pub fn token(handle: &str) -> Step<api::CancellationToken> {
    named(&all().tokens, handle)
}

/// Mounts that name one handle share one `Arc`, which is how CAP 8.1 tells an alias.
pub fn directory(handle: &str, open: impl FnOnce() -> Step<Directory>) -> Step<Directory> {
    if let Some(known) = all().directories.get(handle) {
        return Ok(known.clone());
    }
    let opened = open()?;
    all().directories.insert(handle.into(), opened.clone());
    Ok(opened)
}

/// The handle of the destination of a `rename`. A `&dyn` cannot be downcast, and policy IDs repeat
/// from set to set, so it is found by its address.
pub fn handle_of(directory: &dyn api::DirectoryHandle) -> Option<String> {
    let address = directory as *const dyn api::DirectoryHandle as *const ();
    let objects = all();
    let found = objects.directories.iter().find(|(_, known)| Arc::as_ptr(known).cast() == address);
    found.map(|(handle, _)| handle.clone())
}

/// Drops all that is kept here, and undoes `setProcessEnv`.
pub fn reset() {
    let dropped = std::mem::replace(&mut *all(), Objects::new());
    drop(dropped);
    kit::restore_process_env();
}
