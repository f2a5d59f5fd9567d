//! Reading problem.xml.

use roxmltree::{Document, Node};

use crate::discover::package::Manifest;
use crate::model::Result;

/// The parser recurses, so depth has to be bounded before it runs.
const DEEPEST: usize = 64;

pub fn parse<'a>(manifest: &Manifest, text: &'a str) -> Result<Document<'a>> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).map(|rest| rest.rsplit_once('>').map_or(rest, |(tag, _)| tag)) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.ends_with('/') {
            depth += 1;
        }
        if depth > DEEPEST {
            return Err(manifest.error(format!("nests deeper than the limit of {DEEPEST} elements")));
        }
    }
    Document::parse(text).map_err(|error| match error {
        roxmltree::Error::DtdDetected => {
            manifest.error("has a DOCTYPE, whose entities could expand without bound").fix("remove it")
        }
        error => manifest.error(error).fix("correct the XML there"),
    })
}

/// The elements at a path such as `tests/test` below `node`.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

pub fn text<'a>(node: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    first(node, path)?.text().map(str::trim)
}

/// An empty attribute counts as absent.
pub fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attribute(name).filter(|value| !value.is_empty())
}

pub fn number(manifest: &Manifest, what: &str, text: Option<&str>) -> Result<Option<f64>> {
    let parse = |text: &str| text.parse().map_err(|_| manifest.error(format!("{what} is `{text}`, not a number")));
    text.map(parse).transpose()
}
