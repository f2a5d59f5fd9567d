//! Static pages.

use std::path::Path;

use crate::model::{Error, Result, Results};

pub fn write(_: &Results, folder: &Path) -> Result<()> {
    Err(Error::at(folder, "pages cannot be written yet"))
}
