use super::layout::Site;
use crate::model::{Error, Problem, Result};

pub fn load(site: &mut Site<'_>, _: &mut Problem) -> Result<()> {
    Err(Error::at(site.folder, "this layout cannot be read yet"))
}
