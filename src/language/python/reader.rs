//! Outlines Python, and places the probes that tracer.py serves.

use tree_sitter::Node;

use crate::syntax::outline::{Context, FunctionKind, Name, Opening, Role, ScopeKind, TOP, Variable};
use crate::syntax::reader::{Linking, Reader, literal};
use crate::syntax::walk::{Usage, VALUE, Walk, arguments, field, fields, parts, parts_but, site};
use crate::syntax::{Grammar, Origin};

pub const PYTHON: Reader = Reader {
    grammar: Grammar(|| tree_sitter_python::LANGUAGE.into()),
    visit,
    tracer: |watch| {
        let openings = [&RUNNERS[..], &FINDERS, &TABLES].concat();
        let (words, cyclic, openings) = (literal(watch.words), literal(&watch.cyclic), literal(&openings));
        let settings = format!("{{'WORDS': {words}, 'CYCLIC': {cyclic}, 'OPENINGS': {openings}, 'MODULE': __name__}}");
        format!("exec({}, {settings})\n", literal(&include_str!("tracer.py")))
    },
    linking: Linking::ByImport,
    implied: &["builtins"],
    is_library: |_| true,
    overloads_library: false,
    separates_methods: false,
    loop_words: &["for", "while"],
    function_words: &["def", "lambda"],
};

/// These take code, or the name of a method, as a text.
const RUNNERS: [&str; 4] = ["eval", "exec", "methodcaller", "attrgetter"];
/// These return what a text names.
const FINDERS: [&str; 4] = ["getattr", "__getattribute__", "__import__", "import_module"];
/// These are, or return, a table of names.
const TABLES: [&str; 6] = ["vars", "globals", "getmembers", "__dict__", "__builtins__", "modules"];
const PLAIN: Usage = Usage::Declares(Variable::Plain);

fn visit<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, usage: Usage) {
    match (node.kind(), usage) {
        ("module" | "block", _) => {
            let statements = parts(node);
            if node.kind() == "module" {
                let leads = |part: &&Node<'_>| part.kind() == "future_import_statement" || is_docstring(**part);
                walk.outline.tracer_at =
                    statements.iter().find(|part| !leads(part)).map_or(usize::MAX, Node::start_byte);
            }
            walk.statements(statements, context, |walk, statement| {
                let stays_first = statement.start_byte() < walk.outline.tracer_at;
                (statement.kind() != "case_clause" && !stays_first).then(|| probe_before(walk, statement, "ran"))
            });
        }
        ("identifier", Usage::Declares(variable)) => declare(walk, node, context, variable),
        ("identifier" | "attribute", _) => name(walk, node, context, usage, node),
        ("call", _) => call(walk, node, context, node),
        ("subscript", _) => {
            match field(node, "value").filter(|_| matches!(usage, Usage::Mentions(role) if role != Role::Store)) {
                Some(table) if table.kind() == "call" => call(walk, table, context, node),
                Some(table) if ["identifier", "attribute"].contains(&table.kind()) => {
                    name(walk, table, context, VALUE, node)
                }
                _ => match field(node, "value") {
                    // Storing into a table takes nothing out of it.
                    Some(table) if table.kind() == "call" && walk.text_in(table, "function") == "globals" => {}
                    table => walk.visit(table, context, VALUE),
                },
            }
            walk.visit(fields(node, "subscript"), context, VALUE);
        }
        ("function_definition", _) => function(walk, node, context, field(node, "name")),
        ("lambda", _) => function(walk, node, context, None),
        ("class_definition", _) => {
            let inside = walk.class(walk.text_in(node, "name"), context);
            walk.visit(field(node, "superclasses"), context, VALUE);
            walk.visit(field(node, "body"), inside, VALUE);
        }
        ("assignment" | "augmented_assignment", _) => match (field(node, "left"), field(node, "right")) {
            (Some(left), Some(right)) if left.kind() == "identifier" && right.kind() == "lambda" => {
                function(walk, right, context, Some(left))
            }
            (left, right) => {
                walk.visit(left, context, Usage::Declares(variable_at(node, context)));
                walk.visit(right, context, VALUE);
            }
        },
        ("named_expression", _) => {
            walk.visit(field(node, "name"), walk.hoisted(context), PLAIN);
            walk.visit(field(node, "value"), context, VALUE);
        }
        ("as_pattern_target" | "splat_pattern", _) => walk.visit(parts(node), context, PLAIN),
        ("dotted_name", _) if node.child_count() == 1 => walk.visit(parts(node), context, PLAIN),
        ("dotted_name" | "type" | "nonlocal_statement" | "future_import_statement", _) => {}
        ("keyword_argument", _) => walk.visit(field(node, "value"), context, VALUE),
        ("global_statement", _) => {
            for name in parts(node).into_iter().filter(|_| context.function != TOP) {
                let (text, top) = (walk.text(name), Context { scope: TOP, ..context });
                walk.declare(text, context, 0, Variable::OfFile);
                walk.declare(text, top, usize::MAX, Variable::Global(site(node, context))).is_weak = true;
                walk.mention(name, vec![text], context, Role::Store);
            }
        }
        ("delete_statement", _) => walk.visit(parts(node), context, Usage::Mentions(Role::Store)),
        ("import_statement" | "import_from_statement", _) => import(walk, node, context),
        ("for_statement" | "for_in_clause", _) => {
            walk.outline.loops.extend((node.kind() == "for_statement").then(|| site(node, context)));
            walk.visit(field(node, "left"), context, PLAIN);
            walk.visit(parts_but(node, &["left"]), context, VALUE);
        }
        ("list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression", _) => {
            walk.note_loop(node, context);
            let inside = walk.scope(context, ScopeKind::Block);
            walk.visit(parts(node), inside, VALUE);
        }
        ("if_statement" | "elif_clause" | "while_statement", _) => {
            if node.kind() == "while_statement" {
                walk.note_loop(node, context);
            }
            let is_main_guard = walk.text_in(node, "condition").contains("__name__");
            let is_unsure = is_main_guard && walk.code.origin != Origin::Started;
            walk.visit(field(node, "condition"), context, VALUE);
            for (branch, context) in walk.branches(node, if is_unsure { context.doubted() } else { context }) {
                walk.visit([branch], context, VALUE);
            }
        }
        ("boolean_operator", _) if walk.truth(field(node, "left")) == Some(walk.text_in(node, "operator") == "or") => {}
        // `type(x) == list` asks about a type, and does not use it.
        ("comparison_operator", _) => {
            let asks = walk.text(node).starts_with("type(");
            walk.visit(parts(node).into_iter().take(if asks { 1 } else { usize::MAX }), context, VALUE);
        }
        (
            "pattern_list"
            | "tuple_pattern"
            | "list_pattern"
            | "list_splat_pattern"
            | "dictionary_splat_pattern"
            | "typed_parameter"
            | "tuple"
            | "list"
            | "expression_list",
            Usage::Declares(_) | Usage::Mentions(Role::Store),
        )
        | ("parenthesized_expression", _) => walk.visit(parts(node), context, usage),
        _ => walk.visit(parts(node), context, VALUE),
    }
}

fn is_docstring(statement: Node<'_>) -> bool {
    statement.kind() == "expression_statement" && statement.child(0).is_some_and(|value| value.kind() == "string")
}

fn probe_before(walk: &mut Walk<'_, '_>, statement: Node<'_>, event: &str) -> usize {
    let start = statement.start_byte();
    let indent = walk.source.text.get(start - statement.start_position().column..start).unwrap_or_default();
    // A compound statement starts its line, and cannot follow a semicolon.
    let end = if indent.trim_start().is_empty() { format!("\n{indent}") } else { "; ".to_owned() };
    walk.probe(statement.byte_range(), format!("_ojgrade.{event}({{id}}){end}"), "")
}

fn variable_at(node: Node<'_>, context: Context) -> Variable {
    if context.scope == TOP { Variable::Global(site(node, context)) } else { Variable::Plain }
}

/// Outside a function, a name keeps its built-in meaning until its definition has run. That is sure only of a
/// statement that is not indented.
fn holds_from(walk: &Walk<'_, '_>, node: Node<'_>, context: Context) -> Option<usize> {
    let before = walk.source.text.get(node.start_byte() - node.start_position().column..).unwrap_or_default();
    let line_end = || node.start_byte() - node.start_position().column + before.find('\n').unwrap_or(before.len());
    let is_indented = before.starts_with([' ', '\t']) || before.starts_with("if ");
    (walk.outline.scopes[context.scope].kind != ScopeKind::Block)
        .then(|| if is_indented { usize::MAX } else { line_end() })
}

fn declare(walk: &mut Walk<'_, '_>, node: Node<'_>, context: Context, variable: Variable) {
    let (name, from) = (walk.text(node), holds_from(walk, node, context));
    // Python has only the custom of capitals for a constant.
    let variable = if name.contains(char::is_lowercase) { variable } else { Variable::Plain };
    walk.declare(name, context, from.unwrap_or(0), variable).is_weak |= from.is_some();
}

fn function<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, name: Option<Node<'t>>) {
    let (text, body) = (name.map_or("", |name| walk.text(name)), field(node, "body"));
    let is_decorated = node.prev_named_sibling().is_some_and(|before| before.kind() == "decorator");
    let kind = match text {
        "" | "__init__" | "__new__" => FunctionKind::Indirect,
        _ if text.starts_with("__") && text.ends_with("__") => FunctionKind::Implicit,
        _ if is_decorated => FunctionKind::Indirect,
        _ if walk.is_in_class(context) => FunctionKind::Method,
        _ => FunctionKind::Plain,
    };
    let probe = body.and_then(|body| {
        if node.kind() == "lambda" {
            return Some(walk.probe(body.byte_range(), "_ojgrade.enter({id}) or (", ")"));
        }
        let statements = parts(body);
        let first = statements.iter().find(|statement| !is_docstring(**statement)).or(statements.first())?;
        Some(probe_before(walk, *first, "enter"))
    });
    let inside = walk.function(node, context, (text, kind), probe);
    if let Some(name) = name {
        let from = holds_from(walk, name, context);
        let binding = walk.bind(text, context, from.unwrap_or(0));
        binding.functions.push(inside.function);
        binding.is_weak |= from.is_some();
    }
    for parameter in field(node, "parameters").map(parts).unwrap_or_default() {
        walk.visit(field(parameter, "name").or(Some(parameter)), inside, Usage::Declares(Variable::Parameter));
        walk.visit(field(parameter, "value"), context, VALUE);
    }
    walk.visit(body, inside, VALUE);
}

fn dotted<'a, 't>(walk: &Walk<'a, 't>, node: Node<'t>) -> Name<'a> {
    walk.dotted(node, |node| field(node, "object").zip(field(node, "attribute")))
}

fn probe_value(walk: &mut Walk<'_, '_>, node: Node<'_>) -> usize {
    walk.probe(node.byte_range(), "_ojgrade.value({id}, ", ")")
}

/// Mentions a name or an attribute. If it is an opening, `result` is the expression for what comes out of it.
fn name<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, usage: Usage, result: Node<'t>) {
    let (name, role) = (dotted(walk, node), if let Usage::Mentions(role) = usage { role } else { Role::Store });
    let last = name.last().copied().unwrap_or_default();
    let is_table = TABLES.contains(&last) && (role != Role::Owner || last != "__builtins__");
    let opens = role != Role::Store && (is_table || FINDERS.contains(&last) || RUNNERS.contains(&last));
    let opening = opens.then(|| {
        let runs_code = RUNNERS.contains(&last);
        let text = arguments(result).into_iter().next().filter(|_| runs_code && result.kind() == "call");
        let probe = match text {
            Some(text) if text.kind().ends_with("splat") || text.kind() == "keyword_argument" => None,
            Some(text) => Some(walk.probe(text.byte_range(), "_ojgrade.text({id}, ", ")")),
            None => Some(probe_value(walk, result)),
        };
        Opening { runs_code, probe }
    });
    let probe = (role != Role::Store).then(|| probe_value(walk, node));
    if role == Role::Store && node.kind() == "identifier" {
        // After `del`, the built-in of that name is back.
        walk.bind(last, context, usize::MAX).is_weak |= context.scope == TOP;
    }
    let mention = walk.mention(node, name, context, role);
    (mention.probe, mention.opening) = (probe, opening);
    walk.visit(field(node, "object"), context, Usage::Mentions(Role::Owner));
}

fn call<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, result: Node<'t>) {
    let Some(callee) = field(node, "function") else { return };
    let usage = Usage::Mentions(Role::Call(None));
    walk.note_call(context);
    if ["identifier", "attribute"].contains(&callee.kind()) {
        let is_table = dotted(walk, callee).last().is_some_and(|last| TABLES.contains(last));
        name(walk, callee, context, usage, if is_table { result } else { node });
    } else {
        walk.visit([callee], context, usage);
    }
    if walk.text(callee) == "isinstance" {
        walk.visit(arguments(node).into_iter().take(1), context, VALUE);
    } else {
        walk.visit(field(node, "arguments"), context, VALUE);
    }
}

fn import<'a>(walk: &mut Walk<'a, '_>, node: Node<'_>, context: Context) {
    let path = |text: &'a str| text.split('.').map(str::trim).filter(|part| !part.is_empty()).collect::<Name<'a>>();
    let (package, names) = (path(walk.text_in(node, "module_name")), fields(node, "name"));
    if names.is_empty() && !package.is_empty() {
        walk.outline.wildcards.push(package.clone());
        walk.mention(node, package.clone(), context, Role::Import);
    }
    for each in names {
        let own = path(walk.text(field(each, "name").unwrap_or(each)));
        let Some((first, last)) = own.first().zip(own.last()) else { continue };
        let whole = [&package[..], &own].concat();
        let (alias, meaning) = match field(each, "alias") {
            Some(alias) => (walk.text(alias), whole.clone()),
            None => (*first, [&package[..], &[*first]].concat()),
        };
        walk.bind(alias, context, 0).import = Some(meaning);
        // Under another name, its calls get no probe.
        let opens = alias != *last && [&RUNNERS[..], &FINDERS, &TABLES].concat().contains(last);
        walk.mention(node, whole, context, Role::NamedImport).opening =
            opens.then_some(Opening { runs_code: RUNNERS.contains(last), probe: None });
    }
}
