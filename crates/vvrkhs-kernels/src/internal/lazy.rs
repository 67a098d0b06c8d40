//! What a model prepares on first use.

use std::fmt;
use std::sync::OnceLock;

use crate::Result;

/// A value that is rebuilt from its owner. A clone starts empty, since its owner may then change.
pub struct Lazy<T>(OnceLock<T>);

impl<T> Lazy<T> {
    pub fn get(&self, prepare: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.0.get() {
            return Ok(value);
        }
        // Preparing may run in parallel, and so must not hold the lock: a waiting thread could be given its work.
        let value = prepare()?;
        Ok(self.0.get_or_init(|| value))
    }
}

impl<T> From<T> for Lazy<T> {
    fn from(prepared: T) -> Self {
        Self(prepared.into())
    }
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Lazy")
    }
}
