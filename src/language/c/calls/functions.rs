//! The functions and classes that a source of C or C++ defines, as the glue has to name them.

use tree_sitter::Node;

use crate::files::text::pattern;
use crate::syntax::Source;

#[derive(Clone)]
pub struct Function<'a> {
    pub name: &'a str,
    pub signature: String,
    pub result: Type<'a>,
    pub parameters: Vec<Parameter<'a>>,
    pub is_static: bool,
    pub is_public: bool,
    pub has_body: bool,
}

#[derive(Clone)]
pub struct Parameter<'a> {
    /// Without its default value.
    pub text: &'a str,
    pub has_default: bool,
    pub declared: Type<'a>,
}

#[derive(Clone, Default)]
pub struct Type<'a> {
    /// Empty for a constructor's result.
    pub base: &'a str,
    /// How many pointers and arrays lie around it.
    pub depth: usize,
    /// The inner bound of a matrix in one block.
    pub stride: Option<&'a str>,
    pub name: &'a str,
}

/// A class, or what a namespace has outside classes.
#[derive(Default)]
pub struct Scope<'a> {
    /// From the top, as in `::shapes`.
    pub namespace: String,
    pub class: Option<&'a str>,
    pub bases: Vec<&'a str>,
    /// What gives the names of a class's own types their meaning outside it.
    pub aliases: String,
    pub functions: Vec<Function<'a>>,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

pub fn scopes<'a>(source: &Source<'a>) -> Vec<Scope<'a>> {
    let mut scopes = Vec::new();
    source.nodes(|_| false).take(1).for_each(|top| read_namespace(source, top, "", &mut scopes));
    scopes
}

/// The names of all that may be a function or a class, also where the parser or the glue cannot follow.
pub fn likely_names<'a>(source: &Source<'a>) -> Vec<String> {
    let code: String = source.code().map(|(_, code)| code).collect();
    let defining = pattern!(
        r"(\w+)\s*\([^;{}]*\)\s*(?:const\s*|noexcept\s*|->[^;{]*)*\{|\b(?:class|struct)\s+(\w+)\s*[{:]|\bauto\s+(\w+)\s*=\s*\["
    );
    let names = defining.captures_iter(&code).filter_map(|found| found.iter().skip(1).flatten().next());
    names.map(|name| name.as_str().to_owned()).collect()
}

fn read_namespace<'a>(source: &Source<'a>, body: Node<'_>, namespace: &str, scopes: &mut Vec<Scope<'a>>) {
    let mut free = Scope { namespace: namespace.to_owned(), ..Scope::default() };
    for node in children(body) {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "function_definition" => free.functions.extend(function(source, node).filter(|found| found.name != "main")),
            "namespace_definition" | "linkage_specification" => {
                let name = field("name").map(|name| format!("::{}", source.text_of(name))).unwrap_or_default();
                let inner = field("body").filter(|body| body.kind() == "declaration_list").unwrap_or(node);
                read_namespace(source, inner, &format!("{namespace}{name}"), scopes);
            }
            "preproc_ifdef" if is_guard(source.text_of(node)) => read_namespace(source, node, namespace, scopes),
            _ => scopes.extend(class(source, field("type").unwrap_or(node), namespace)),
        }
    }
    scopes.push(free);
}

fn is_guard(text: &str) -> bool {
    pattern!(r"^#\s*ifndef\s+(\w+)\s+#\s*define\s+(\w+)").captures(text).is_some_and(|found| found[1] == found[2])
}

fn class<'a>(source: &Source<'a>, node: Node<'_>, namespace: &str) -> Option<Scope<'a>> {
    ["class_specifier", "struct_specifier"].contains(&node.kind()).then_some(())?;
    let name = node.child_by_field_name("name").filter(|name| name.kind() == "type_identifier")?;
    let (name, mut is_public) = (source.text_of(name), node.kind() == "struct_specifier");
    let clause = children(node).into_iter().find(|part| part.kind() == "base_class_clause");
    let bases = clause.into_iter().flat_map(children).map(|base| source.text_of(base)).collect();
    let mut scope = Scope { namespace: namespace.to_owned(), class: Some(name), bases, ..Scope::default() };
    // The types that only the class itself can name.
    let mut hidden: Vec<&str> = Vec::new();
    for member in children(node.child_by_field_name("body")?) {
        let text = source.text_of(member);
        let mentions = |text: &str| pattern!(r"\w+").find_iter(text).any(|word| hidden.contains(&word.as_str()));
        let nested = member.child_by_field_name("type").filter(|inner| inner.child_by_field_name("body").is_some());
        match (member.kind(), nested.and_then(|inner| inner.child_by_field_name("name"))) {
            ("access_specifier", _) => is_public = text.starts_with("public"),
            (_, Some(inner)) if is_public => {
                scope.aliases += &format!("using {0} = {namespace}::{name}::{0}; ", source.text_of(inner))
            }
            (_, Some(inner)) => hidden.push(source.text_of(inner)),
            ("alias_declaration" | "type_definition", _) if mentions(text) || nested.is_some() => {
                let alias = member.child_by_field_name("name").or(member.child_by_field_name("declarator"));
                hidden.extend(alias.map(|alias| source.text_of(alias).trim_start_matches(['*', ' '])));
            }
            ("alias_declaration" | "type_definition", _) => scope.aliases += &format!("{text}\n"),
            // It may be the bound of an array.
            _ if pattern!(
                r"^static\s+const(?:expr)?\s+(?:(?:const|unsigned)\s+)?(?:int|size_t|long)\s+\w+\s*=[\w\s*+-]+;"
            )
            .is_match(text) =>
            {
                scope.aliases += &format!("{text}\n")
            }
            _ => {
                let method = function(source, member).map(|method| Function { is_public, ..method });
                scope.functions.extend(method.filter(|method| {
                    !method.is_public || !method.parameters.iter().any(|parameter| mentions(parameter.text))
                }));
            }
        }
    }
    Some(scope)
}

/// The type that a declaration gives its name, and the declarator of a function if that comes first.
fn declared<'a, 't>(source: &Source<'a>, declaration: Node<'t>) -> (Type<'a>, Option<Node<'t>>) {
    let base = declaration.child_by_field_name("type").map_or("", |base| source.text_of(base));
    let (mut found, mut next) = (Type { base, ..Type::default() }, declaration.child_by_field_name("declarator"));
    while let Some(node) = next {
        let inner = node.child_by_field_name("declarator");
        match node.kind().trim_start_matches("abstract_") {
            "function_declarator" => return (found, Some(node)),
            "identifier" | "field_identifier" => found.name = source.text_of(node),
            "pointer_declarator" => found.depth += 1,
            "array_declarator" => {
                let is_inner = inner.is_some_and(|inner| !inner.kind().ends_with("identifier"));
                let bound = node.child_by_field_name("size").filter(|_| is_inner).map(|size| source.text_of(size));
                (found.depth, found.stride) = (found.depth + 1, found.stride.or(bound));
            }
            _ => {}
        }
        let wraps = ["reference_declarator", "parenthesized_declarator"].contains(&node.kind());
        next = inner.or_else(|| children(node).pop().filter(|_| wraps));
    }
    (found, None)
}

fn function<'a>(source: &Source<'a>, node: Node<'_>) -> Option<Function<'a>> {
    let (result, declarator) = declared(source, node);
    let declarator = declarator.filter(|declarator| !declarator.has_error())?;
    let name = declarator.child_by_field_name("declarator")?;
    ["identifier", "field_identifier"].contains(&name.kind()).then_some(())?;
    let mut parameters = Vec::new();
    for parameter in children(declarator.child_by_field_name("parameters")?) {
        let (text, has_default) = (source.text_of(parameter), parameter.kind() == "optional_parameter_declaration");
        let equals = parameter.children(&mut parameter.walk()).find(|part| part.kind() == "=");
        let text = equals.map_or(text, |sign| &text[..sign.start_byte() - parameter.start_byte()]);
        let (declared, inner) = declared(source, parameter);
        match parameter.kind() {
            "comment" => {}
            _ if text == "void" => {}
            _ if inner.is_some() || declared.base.is_empty() || declared.base == "auto" => return None,
            _ => parameters.push(Parameter { text, has_default, declared }),
        }
    }
    let head = &source.text[node.start_byte()..declarator.end_byte()];
    Some(Function {
        name: source.text_of(name),
        signature: head.split_whitespace().collect::<Vec<_>>().join(" "),
        result,
        parameters,
        is_static: head.split_whitespace().any(|word| word == "static"),
        is_public: true,
        has_body: node.kind() == "function_definition",
    })
}
