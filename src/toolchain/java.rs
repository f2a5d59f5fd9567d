//! What Java needs beyond the table: files named after their public class, and the class that has `main`.

use std::path::PathBuf;

use crate::syntax::{Definition, Grammar, Source};

/// The top-level types that a source declares.
pub fn declared_types(source: &str) -> Vec<(&str, Definition)> {
    let mut types = Source::parse(Some(Grammar::Java), source).definitions();
    types.retain(|(_, kind)| matches!(kind, Definition::Type | Definition::PublicType));
    types
}

/// Their names, each after its package's.
pub fn qualified_types(source: &str) -> Vec<String> {
    let words = Source::parse(Some(Grammar::Java), source).words();
    let package = words.strip_prefix(&["package"]).and_then(|rest| rest.split(|word| *word == ";").next());
    let prefix = package.map(|words| words.concat() + ".").unwrap_or_default();
    declared_types(source).into_iter().map(|(name, _)| format!("{prefix}{name}")).collect()
}

/// The class to run, out of compiled classes and their files. `preferred` names break a tie.
pub fn main_class(classes: &[(PathBuf, Vec<u8>)], preferred: &[&str]) -> Result<String, String> {
    let starting = classes.iter().filter(|(_, bytes)| has_main(bytes));
    let names: Vec<String> =
        starting.map(|(path, _)| path.with_extension("").to_string_lossy().replace('/', ".")).collect();
    let named = |wanted: &&str| {
        let exact = names.iter().find(|name| name == wanted);
        exact.or_else(|| names.iter().find(|name| name.rsplit('.').next() == Some(wanted)))
    };
    match (preferred.iter().find_map(named), names.as_slice()) {
        (Some(name), _) | (None, [name]) => Ok(name.clone()),
        (None, []) => Err("no class has `public static void main(String[] args)`".to_owned()),
        (None, _) => Err(format!("several classes have `main` ({}); name the one to run `Main`", names.join(", "))),
    }
}

fn has_main(class: &[u8]) -> bool {
    let is_main = |method: &cafebabe::MethodInfo<'_>| {
        method.name == "main" && matches!(method.descriptor.to_string().as_str(), "([Ljava/lang/String;)V" | "()V")
    };
    let class = cafebabe::parse_class_with_options(class, cafebabe::ParseOptions::default().parse_bytecode(false));
    class.is_ok_and(|class| class.methods.iter().any(is_main))
}
