//! Every link leads somewhere, and every page can be reached.

use std::path::Path;

use regex::Regex;

use super::{fence, files, pages, read};
use crate::lab::CHECKOUT;

/// The anchors of a page's headings, as GitHub makes them.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    headings.map(|text| String::from_iter(text.to_lowercase().chars().filter(is_kept)).replace(' ', "-")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (fence, link) = (fence(), Regex::new(r"\]\(([^)#:]*)#?([^):]*)\)").unwrap());
    let prose = |page: &Path| fence.replace_all(&read(page), "").into_owned();
    let mut broken = Vec::new();
    for page in pages() {
        for (whole, [file, anchor]) in link.captures_iter(&prose(&page)).map(|found| found.extract()) {
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let exists = Path::new(CHECKOUT).join(&target).exists();
            if !(exists && (anchor.is_empty() || anchors(&prose(&target)).iter().any(|own| own == anchor))) {
                broken.push(format!("{}: {whole}", page.display()));
            }
        }
    }
    let mention = Regex::new(r"\bdocs/[a-z.-]+\.(md|json)").unwrap();
    for file in files(&["src", "benches", "examples", "action", "action.yml"]) {
        let text = read(&file);
        let absent = mention.find_iter(&text).filter(|page| !Path::new(CHECKOUT).join(page.as_str()).exists());
        broken.extend(absent.map(|page| format!("{}: {}", file.display(), page.as_str())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read("README.md");
    for page in pages().filter(|page| page.starts_with("docs")) {
        assert!(readme.contains(&format!("]({})", page.display())), "README.md does not link to {}", page.display());
    }
}
