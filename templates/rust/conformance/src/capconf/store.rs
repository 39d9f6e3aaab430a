//! The engine's objects of one kind, by the handles that the kit chooses.

use super::rpc::{Failure, Step};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// It is never borrowed while the engine runs, so a callback can re-enter.
pub struct Store<T>(RefCell<HashMap<String, Rc<T>>>);

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Store<T> {
    pub fn insert(&self, handle: String, object: T) {
        self.0.borrow_mut().insert(handle, Rc::new(object));
    }

    pub fn get(&self, handle: &str) -> Step<Rc<T>> {
        let found = self.0.borrow().get(handle).cloned();
        found.ok_or_else(|| Failure::Fault(format!("no object is named {handle:?}")))
    }

    pub fn remove(&self, handle: &str) {
        let removed = self.0.borrow_mut().remove(handle);
        // Only now, since dropping an object may call the host.
        drop(removed);
    }

    pub fn clear(&self) {
        drop(self.0.take());
    }
}
