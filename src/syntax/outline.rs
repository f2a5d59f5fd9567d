//! What one source uses and defines: its calls, imports, loops, functions and variables, each with its line.

use std::ops::Range;

use tree_sitter::Node;

use super::source::{Grammar, Source};

#[rustfmt::skip]
pub(super) const LOOPS: [&str; 10] = [
    "for_statement", "while_statement", "do_statement", "for_range_loop", "enhanced_for_statement", "for_in_statement",
    "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
];
#[rustfmt::skip]
const FUNCTIONS: [&str; 9] = [
    "function_definition", "method_declaration", "constructor_declaration", "function_declaration", "method_definition",
    "generator_function_declaration", "function_expression", "arrow_function", "lambda",
];
const CLASSES: [&str; 7] = [
    "class_definition",
    "class_declaration",
    "class_specifier",
    "struct_specifier",
    "enum_declaration",
    "record_declaration",
    "namespace_definition",
];

/// A dotted name, in its parts. A part that is no plain name, such as the result of a call, is empty.
pub type Name<'a> = Vec<&'a str>;

#[derive(Default)]
pub struct Outline<'a> {
    pub calls: Vec<Call<'a>>,
    pub imports: Vec<Imported<'a>>,
    pub functions: Vec<Function<'a>>,
    pub classes: Vec<&'a str>,
    /// Each with the stretch in which it is known.
    pub variables: Vec<(&'a str, Range<usize>)>,
    pub loops: Vec<usize>,
    pub gotos: Vec<usize>,
    /// Those that are not constants, with their lines.
    pub globals: Vec<(&'a str, usize)>,
}

pub struct Call<'a> {
    pub name: Name<'a>,
    pub arguments: usize,
    pub line: usize,
    pub at: usize,
}

pub struct Imported<'a> {
    pub name: Name<'a>,
    /// What the source then calls it.
    pub alias: &'a str,
    pub line: usize,
}

pub struct Function<'a> {
    pub name: &'a str,
    /// It is called on an object.
    pub is_method: bool,
    /// A bare name reaches it.
    pub is_bare: bool,
    pub parameters: usize,
    pub body: Range<usize>,
}

fn line(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

fn count(list: Option<Node<'_>>) -> usize {
    list.map_or(0, |list| list.named_children(&mut list.walk()).filter(|item| !item.is_extra()).count())
}

impl<'a> Source<'a> {
    /// Nothing, if there is no syntax tree.
    pub fn outline(&self, grammar: Grammar) -> Option<Outline<'a>> {
        let mut outline = Outline::default();
        // The functions and classes around the node, innermost last.
        let mut around: Vec<Node<'_>> = Vec::new();
        let mut used_in_functions = Vec::new();
        let mut nodes = self.nodes(|_| true).filter(Node::is_named).peekable();
        nodes.peek()?;
        for node in nodes {
            around.retain(|outer| outer.end_byte() > node.start_byte());
            let function = around.iter().rfind(|outer| FUNCTIONS.contains(&outer.kind())).map(Node::byte_range);
            match node.kind() {
                kind if LOOPS.contains(&kind) => outline.loops.push(line(node)),
                kind if FUNCTIONS.contains(&kind) => {
                    outline.functions.extend(self.function(node, around.last(), grammar))
                }
                kind if CLASSES.contains(&kind) && field(node, &["body"]).is_some() => {
                    outline.classes.extend(field(node, &["name"]).map(|name| self.text_of(name)));
                }
                "goto_statement" => outline.gotos.push(line(node)),
                "identifier" if function.is_some() => used_in_functions.push((self.text_of(node), node.start_byte())),
                "global_statement" => {
                    outline.globals.extend(node.named_child(0).map(|name| (self.text_of(name), line(node))))
                }
                "preproc_def" | "preproc_function_def" => self.note_macro(node, &mut outline),
                _ => {}
            }
            outline.calls.extend(self.call(node));
            outline.imports.extend(self.imported(node));
            for name in self.bound_by(node) {
                let is_outermost = around.iter().all(|outer| outer.kind() == "namespace_definition");
                outline.globals.extend(self.is_global(node, name, is_outermost).then(|| (name, line(node))));
                outline.variables.push((name, function.clone().unwrap_or(0..usize::MAX)));
            }
            around.extend((FUNCTIONS.contains(&node.kind()) || CLASSES.contains(&node.kind())).then_some(node));
        }
        if matches!(grammar, Grammar::Python | Grammar::JavaScript) {
            // A script has nowhere else to keep its own variables, so one is global only if a function reaches for it.
            let is_local = |name: &str, at: usize| {
                outline
                    .variables
                    .iter()
                    .any(|(own, scope)| *own == name && scope.end < usize::MAX && scope.contains(&at))
            };
            let declared = |name: &str| {
                self.nodes(|_| true).any(|node| node.kind() == "global_statement" && self.text_of(node).contains(name))
            };
            let is_shared = |name: &str| {
                used_in_functions.iter().any(|&(used, at)| used == name && !is_local(name, at)) || declared(name)
            };
            outline.globals = outline.globals.iter().copied().filter(|(name, _)| is_shared(name)).collect();
        }
        Some(outline)
    }

    /// `a.b.c`, `a::b` or `a->b`, read from the right.
    fn name_of(&self, node: Node<'_>) -> Name<'a> {
        let (mut parts, mut waiting) = (Vec::new(), vec![node]);
        while let Some(node) = waiting.pop() {
            let owner = field(node, &["object", "scope"])
                .or(field(node, &["argument"]).filter(|_| node.kind() == "field_expression"));
            let member =
                field(node, &["attribute", "property", "field", "name"]).filter(|_| node.kind() != "method_invocation");
            match (node.kind(), member) {
                (_, Some(member)) => waiting.extend(owner.into_iter().chain([member])),
                ("generic_type" | "parenthesized_expression", _) => waiting.extend(node.named_child(0)),
                ("dotted_name" | "scoped_type_identifier", _) => waiting.extend(node.named_children(&mut node.walk())),
                _ => parts.push(if node.named_child_count() == 0 { self.text_of(node) } else { "" }),
            }
        }
        parts.reverse();
        parts
    }

    fn call(&self, node: Node<'_>) -> Option<Call<'a>> {
        let name = match node.kind() {
            "call" | "call_expression" | "new_expression" | "object_creation_expression" => {
                self.name_of(field(node, &["function", "constructor", "type"])?)
            }
            "method_invocation" => {
                let owner = field(node, &["object"]).map(|owner| self.name_of(owner)).unwrap_or_default();
                [owner, vec![self.text_of(field(node, &["name"])?)]].concat()
            }
            "method_reference" => node.named_children(&mut node.walk()).flat_map(|part| self.name_of(part)).collect(),
            // Declaring a `std::vector<int>` calls its constructor.
            "template_type" => {
                self.name_of(node.parent().filter(|parent| parent.kind() == "qualified_identifier").unwrap_or(node))
            }
            _ => return None,
        };
        Some(Call { name, arguments: count(field(node, &["arguments"])), line: line(node), at: node.start_byte() })
    }

    fn imported(&self, node: Node<'_>) -> Vec<Imported<'a>> {
        let import = |name: Name<'a>, alias: Option<Node<'_>>| Imported {
            alias: alias.map_or(name.last().copied().unwrap_or_default(), |alias| self.text_of(alias)),
            name,
            line: line(node),
        };
        let quoted =
            |node: Node<'_>| self.text_of(node).trim_matches(['"', '\'', '<', '>']).trim_start_matches("node:");
        match node.kind() {
            "preproc_include" => Vec::from_iter(
                field(node, &["path"]).map(|path| import(quoted(path).split(['/', '.']).collect(), Some(node))),
            ),
            "import_declaration" => Vec::from_iter(node.named_child(0).map(|name| import(self.name_of(name), None))),
            // JavaScript's, with the names that it takes.
            "import_statement" if let Some(source) = field(node, &["source"]) => {
                self.members(node, quoted(source)).map(|(name, alias)| import(name, alias)).collect()
            }
            "import_statement" | "import_from_statement" => {
                let package = field(node, &["module_name"]).map(|name| self.name_of(name)).unwrap_or_default();
                let each = |name: Node<'_>| {
                    import(
                        [package.clone(), self.name_of(field(name, &["name"]).unwrap_or(name))].concat(),
                        field(name, &["alias"]),
                    )
                };
                let named: Vec<_> = node.children_by_field_name("name", &mut node.walk()).map(each).collect();
                if named.is_empty() { vec![import(package, Some(node))] } else { named }
            }
            "call" | "call_expression" => {
                let loads = |name: &Node<'_>| {
                    matches!(self.name_of(*name).last(), Some(&("require" | "import" | "__import__" | "import_module")))
                };
                let module =
                    field(node, &["function"]).filter(loads).and_then(|_| field(node, &["arguments"])?.named_child(0));
                let Some(module) = module.filter(|module| module.kind() == "string") else { return Vec::new() };
                let target = node.parent().and_then(|parent| field(parent, &["name", "left"]));
                self.members(target.unwrap_or(module), quoted(module))
                    .map(|(name, alias)| import(name, alias))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// A module, and each name that the clause or the pattern `node` binds to it or to one of its members.
    fn members<'t>(&self, node: Node<'t>, module: &'a str) -> impl Iterator<Item = (Name<'a>, Option<Node<'t>>)> {
        let path: Name<'a> = module.split(['/', '.']).filter(|part| !part.is_empty()).collect();
        let (mut found, mut waiting) = (vec![(path.clone(), None)], vec![node]);
        while let Some(node) = waiting.pop() {
            let member = |name: Node<'_>| [path.clone(), vec![self.text_of(name)]].concat();
            match node.kind() {
                "identifier" => found.push((path.clone(), Some(node))),
                "shorthand_property_identifier_pattern" => found.push((member(node), None)),
                "import_specifier" | "pair_pattern" => found
                    .extend(field(node, &["name", "key"]).map(|name| (member(name), field(node, &["alias", "value"])))),
                _ => waiting.extend(node.named_children(&mut node.walk())),
            }
        }
        found.into_iter()
    }

    fn function(&self, node: Node<'_>, outer: Option<&Node<'_>>, grammar: Grammar) -> Option<Function<'a>> {
        let declarators = || {
            std::iter::successors(Some(node), |node| {
                field(*node, &["declarator"]).or(node.named_child(0).filter(|_| node.kind() == "reference_declarator"))
            })
        };
        let assigned = || field(node.parent()?, &["name", "left", "key"]);
        let name = self.name_of(field(node, &["name"]).or_else(|| declarators().skip(1).last()).or_else(assigned)?);
        let in_class = name.len() > 1
            || outer.is_some_and(|outer| CLASSES.contains(&outer.kind()) && outer.kind() != "namespace_definition");
        let in_class = in_class
            || node.kind() == "method_definition"
            || node.parent().is_some_and(|parent| parent.kind() == "pair");
        let is_script = matches!(grammar, Grammar::Python | Grammar::JavaScript);
        Some(Function {
            name: name.last()?,
            is_method: in_class && !self.has_word(node, &["static"]),
            is_bare: !(in_class && is_script),
            parameters: count(declarators().find_map(|node| field(node, &["parameters"]))),
            body: node.byte_range(),
        })
    }

    /// Whether one of these keywords stands among the modifiers of a declaration.
    fn has_word(&self, node: Node<'_>, words: &[&str]) -> bool {
        let modifiers = node
            .children(&mut node.walk())
            .flat_map(|child| match child.kind() {
                "modifiers" => child.children(&mut child.walk()).collect(),
                _ => vec![child],
            })
            .collect::<Vec<_>>();
        modifiers.into_iter().any(|child| words.contains(&self.text_of(child)))
    }

    /// The variables that a node declares or assigns. A function and a module are none.
    fn bound_by(&self, node: Node<'_>) -> Vec<&'a str> {
        let mut cursor = node.walk();
        let mut waiting: Vec<Node<'_>> = match node.kind() {
            "declaration" | "field_declaration" | "parameter_declaration" => {
                node.children_by_field_name("declarator", &mut cursor).collect()
            }
            "parameters"
            | "lambda_parameters"
            | "formal_parameters"
            | "lexical_declaration"
            | "variable_declaration" => node.named_children(&mut cursor).collect(),
            "assignment" => vec![node],
            "for_statement" | "for_in_clause" => Vec::from_iter(field(node, &["left"])),
            _ => return Vec::new(),
        };
        let mut names = Vec::new();
        while let Some(node) = waiting.pop() {
            let is_no_value = |value: Node<'_>| FUNCTIONS.contains(&value.kind()) || !self.imported(value).is_empty();
            match node.kind() {
                _ if field(node, &["value", "right"]).is_some_and(is_no_value) => {}
                "identifier" => names.push(self.text_of(node)),
                "function_declarator"
                    if field(node, &["declarator"]).is_some_and(|inner| inner.kind() != "parenthesized_declarator") => {
                }
                "attribute" | "subscript" => {}
                "pattern_list" | "tuple_pattern" | "array_pattern" => {
                    waiting.extend(node.named_children(&mut node.walk()))
                }
                _ => waiting.extend(field(node, &["declarator", "name", "left"]).or(node.named_child(0))),
            }
        }
        names
    }

    fn is_global(&self, node: Node<'_>, name: &str, is_outermost: bool) -> bool {
        match node.kind() {
            "field_declaration" => {
                self.has_word(node, &["static"]) && !self.has_word(node, &["final", "const", "constexpr"])
            }
            "declaration" | "lexical_declaration" | "variable_declaration" => {
                is_outermost && !self.has_word(node, &["const", "constexpr", "extern"])
            }
            // Python has only the custom of capitals for a constant.
            "assignment" => is_outermost && name.contains(char::is_lowercase),
            _ => false,
        }
    }

    /// The grammar leaves a macro's body as text. One that is used counts by its words.
    fn note_macro(&self, node: Node<'_>, outline: &mut Outline<'a>) {
        let Some((name, body)) = field(node, &["name"]).zip(field(node, &["value"])) else { return };
        let is_use = |other: Node<'_>| {
            other != name && other.child_count() == 0 && self.text_of(other).contains(self.text_of(name))
        };
        if !self.nodes(|_| true).any(|other| !other.is_extra() && is_use(other)) {
            return;
        }
        let words = Source::parse(None, self.text_of(body)).words();
        for (at, word) in words.iter().enumerate() {
            match (*word, &words[at + 1..]) {
                ("while", ["(", "0", ")", ..]) => {}
                ("for" | "while", _) => outline.loops.push(line(node)),
                ("goto", _) => outline.gotos.push(line(node)),
                (_, [] | ["(", ..]) => {
                    outline.calls.push(Call { name: vec![word], arguments: 0, line: line(node), at: node.start_byte() })
                }
                _ => {}
            }
        }
    }
}
