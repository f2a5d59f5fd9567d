//! Jupyter notebooks.
//!
//! A notebook is staged as Python that can be read and probed, with all else kept in comments. Its page, a linter and
//! its build each get a text of their own, and all but the last have the same lines.

mod building;
mod companions;
mod magics;
mod saved;
#[cfg(test)]
mod tests;
mod texts;

pub use building::{IPYTHON_MODULES, for_build, free_start, needs_ipython, prepare, text_of};
pub use companions::companion;
pub use saved::is_notebook;
pub use texts::{as_written, cells_in, for_linter, listing, scripts_run, staged, unread_lines};
