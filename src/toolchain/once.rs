//! Work that is done once for each key, however many threads ask for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::model::Digest;

pub(super) struct Once<T>(Mutex<HashMap<Digest, Arc<OnceLock<T>>>>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Once<T> {
    pub fn get(&self, key: Digest, make: impl FnOnce() -> T) -> T {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        slot.get_or_init(make).clone()
    }

    /// Whether another thread is making it right now.
    pub fn is_under_way(&self, key: Digest) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key).is_some_and(|slot| slot.get().is_none())
    }
}
