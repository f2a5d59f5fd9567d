//! Outlines Java, and places the probes that OjgradeTracer.java serves.

use tree_sitter::Node;

use crate::syntax::Grammar;
use crate::syntax::outline::{Context, FunctionKind, Name, Opening, Role, ScopeKind, Variable};
use crate::syntax::reader::{Linking, Reader};
use crate::syntax::walk::{Usage, VALUE, Walk, arguments, field, fields, parts, parts_but, site};

pub const JAVA: Reader = Reader {
    grammar: Grammar(|| tree_sitter_java::LANGUAGE.into()),
    visit,
    // Each source gets a class of its own at its end, so that a build which lists its files needs no new one.
    tracer: |watch| {
        let class =
            include_str!("OjgradeTracer.java").replace("OjgradeTracer", &format!("OjgradeTracer{}", watch.source));
        format!("\n{}", class.replace("PROBES = 0", &format!("PROBES = {}", watch.probes)))
    },
    linking: Linking::ByName,
    implied: &["java", "lang"],
    is_library: |name| name.starts_with(char::is_uppercase) || ["java", "javax"].contains(&name),
    overloads_library: false,
    separates_methods: true,
    loop_words: &[],
    function_words: &[],
};

#[rustfmt::skip]
const REFLECTION: [&str; 7] =
    ["forName", "getMethod", "getMethods", "getDeclaredMethod", "getDeclaredMethods", "findStatic", "findVirtual"];
const ENTER: &str = " OjgradeTracer{source}.enter({id}); try {";
const LEAVE: &str = " finally { OjgradeTracer{source}.leave({id}); } }";
const PLAIN: Usage = Usage::Declares(Variable::Plain);

fn visit<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, usage: Usage) {
    match (node.kind(), usage) {
        ("program", _) => {
            walk.outline.tracer_at = walk.source.text.len();
            walk.visit(parts(node), context, VALUE);
        }
        ("block" | "constructor_body" | "switch_block_statement_group", _) => {
            let is_case = node.kind() == "switch_block_statement_group";
            let inside = if is_case { context } else { walk.scope(context, ScopeKind::Block) };
            walk.statements(parts(node), inside, |walk, statement| {
                let is_statement = !["explicit_constructor_invocation", "switch_label"].contains(&statement.kind());
                is_statement.then(|| walk.probe(statement.byte_range(), "OjgradeTracer{source}.ran({id}); ", ""))
            });
        }
        ("identifier", Usage::Declares(variable)) => {
            walk.declare(walk.text(node), context, 0, variable);
        }
        // A method is no value, so a bare name is a variable, a class or a package.
        ("identifier" | "type_identifier" | "field_access" | "scoped_type_identifier", Usage::Mentions(role)) => {
            let name = dotted(walk, node);
            let is_type = name.last().is_some_and(|last| (JAVA.is_library)(last));
            let role = if role == Role::Value && !(is_type && name.len() == 1) { Role::Field } else { role };
            let role = if role == Role::Owner && name.len() > 1 { Role::Field } else { role };
            walk.mention(node, name, context, role);
            walk.visit(field(node, "object"), context, Usage::Mentions(Role::Owner));
        }
        ("generic_type", _) => walk.visit(node.named_child(0), context, usage),
        ("method_invocation", _) => {
            let count = arguments(node).len();
            member(walk, node, context, (field(node, "object"), walk.text_in(node, "name")), Role::Call(Some(count)));
            walk.visit(field(node, "arguments"), context, VALUE);
        }
        ("method_reference", _) => {
            let name = node.children(&mut node.walk()).last().map_or("", |name| walk.text(name));
            member(walk, node, context, (node.named_child(0), name), Role::Value);
        }
        ("object_creation_expression" | "explicit_constructor_invocation", _) => {
            walk.note_call(context);
            walk.visit(field(node, "type"), context, Usage::Mentions(Role::Call(None)));
            let inside = walk.scope(context, ScopeKind::Class);
            for part in parts_but(node, &["type"]) {
                walk.visit([part], if part.kind() == "class_body" { inside } else { context }, VALUE);
            }
        }
        ("class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration", _) => {
            let inside = walk.class(walk.text_in(node, "name"), context);
            for component in field(node, "parameters").map(parts).unwrap_or_default() {
                // A record has a method for each of them.
                walk.mention(component, vec!["", walk.text_in(component, "name")], inside, Role::Store);
            }
            walk.visit(parts_but(node, &["name"]), inside, VALUE);
        }
        ("method_declaration" | "constructor_declaration" | "compact_constructor_declaration", _) => {
            method(walk, node, context)
        }
        ("lambda_expression", _) => lambda(walk, node, context, ""),
        ("field_declaration" | "constant_declaration" | "local_variable_declaration", _) => {
            let has =
                |word| node.child(0).is_some_and(|first| first.kind() == "modifiers" && walk.has_word(first, &[word]));
            let variable =
                if has("static") && !has("final") { Variable::Global(site(node, context)) } else { Variable::Plain };
            walk.visit(fields(node, "declarator"), context, Usage::Declares(variable));
        }
        ("variable_declarator" | "assignment_expression", _) => {
            let target = field(node, "name").or(field(node, "left"));
            walk.visit(target, context, if let Usage::Declares(_) = usage { usage } else { VALUE });
            match field(node, "value").or(field(node, "right")) {
                Some(value) if value.kind() == "lambda_expression" => {
                    let name = target.map_or("", |target| walk.text(field(target, "array").unwrap_or(target)));
                    lambda(walk, value, context, name.rsplit('.').next().unwrap_or_default())
                }
                value => walk.visit(value, context, VALUE),
            }
        }
        ("formal_parameter" | "catch_formal_parameter" | "resource" | "enum_constant" | "instanceof_expression", _) => {
            walk.visit(field(node, "name"), context, PLAIN);
            walk.visit(parts_but(node, &["name", "type", "right"]), context, VALUE);
        }
        ("inferred_parameters" | "spread_parameter" | "type_pattern" | "record_pattern_component", _) => {
            let is_name = |part: &Node<'_>| ["identifier", "variable_declarator"].contains(&part.kind());
            walk.visit(parts(node).into_iter().filter(is_name), context, PLAIN);
        }
        ("if_statement" | "while_statement" | "do_statement" | "for_statement" | "enhanced_for_statement", _) => {
            if node.kind() != "if_statement" {
                walk.note_loop(node, context);
            }
            walk.visit(field(node, "name"), context, PLAIN);
            walk.visit(parts_but(node, &["name", "type", "consequence", "alternative", "body"]), context, VALUE);
            for (branch, context) in walk.branches(node, context) {
                walk.statements(vec![branch], context, |walk, statement| {
                    Some(walk.probe(statement.byte_range(), "{ OjgradeTracer{source}.ran({id}); ", " }"))
                });
            }
        }
        ("binary_expression", _)
            if ["&&", "||"].contains(&walk.text_in(node, "operator"))
                && walk.truth(field(node, "left")) == Some(walk.text_in(node, "operator") == "||") => {}
        ("import_declaration", _) => {
            let path = node.named_child(0).map_or("", |path| walk.text(path));
            let name: Name<'_> = path.split('.').map(str::trim).collect();
            if walk.has_word(node, &["*"]) {
                walk.outline.wildcards.push(name.clone());
                walk.mention(node, name, context, Role::Import);
            } else {
                walk.bind(name.last().copied().unwrap_or_default(), context, 0).import = Some(name.clone());
                walk.mention(node, name, context, Role::NamedImport);
            }
        }
        ("labeled_statement", _) => walk.visit(parts(node).pop(), context, VALUE),
        // To name a type in a declaration is not to use it: the problem may prescribe the signature.
        ("package_declaration" | "modifiers" | "catch_type" | "throws" | "type_parameters" | "type_arguments", _) => {}
        _ => walk.visit(parts(node), context, VALUE),
    }
}

fn dotted<'a, 't>(walk: &Walk<'a, 't>, node: Node<'t>) -> Name<'a> {
    walk.dotted(node, |node| match node.kind() {
        "field_access" => field(node, "object").zip(field(node, "field")),
        "scoped_type_identifier" => node.named_child(0).zip(parts(node).pop()),
        _ => None,
    })
}

/// Mentions a method that is called or referred to.
fn member<'a, 't>(
    walk: &mut Walk<'a, 't>,
    node: Node<'t>,
    context: Context,
    (owner, method): (Option<Node<'t>>, &'a str),
    role: Role,
) {
    let name = [owner.map(|owner| dotted(walk, owner)).unwrap_or_default(), vec![method]].concat();
    let count = if let Role::Call(Some(count)) = role { count.to_string() } else { "-1".to_owned() };
    let before = format!("OjgradeTracer{{source}}.member({{id}}, \"{method}\", {count}, ");
    let probe = owner.filter(|owner| owner.kind() != "super").map(|owner| walk.probe(owner.byte_range(), before, ")"));
    let mention = walk.mention(node, name, context, role);
    mention.probe = probe;
    mention.opening = REFLECTION.contains(&method).then_some(Opening { runs_code: false, probe: None });
    walk.note_call(context);
    walk.visit(owner, context, Usage::Mentions(Role::Owner));
}

fn probe_body(walk: &mut Walk<'_, '_>, body: Node<'_>) -> usize {
    // Nothing may come before `this(…)` or `super(…)`. The body's own last brace closes the `try`.
    let first = parts(body).into_iter().next().filter(|first| first.kind() == "explicit_constructor_invocation");
    walk.probe(first.map_or(body.start_byte() + 1, |first| first.end_byte())..body.end_byte(), ENTER, LEAVE)
}

fn method<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context) {
    let (name, body) = (walk.text_in(node, "name"), field(node, "body"));
    let is_overriding =
        node.child(0).is_some_and(|first| first.kind() == "modifiers" && walk.has_word(first, &["@Override"]));
    let kind = match name {
        _ if node.kind() != "method_declaration" => FunctionKind::Indirect,
        "toString" => FunctionKind::Implicit,
        "equals" | "hashCode" | "compareTo" | "compare" | "run" | "call" | "compute" | "iterator" => {
            FunctionKind::Indirect
        }
        _ if is_overriding => FunctionKind::Indirect,
        _ => FunctionKind::Method,
    };
    let probe = body.map(|body| probe_body(walk, body));
    let inside = walk.function(node, context, (name, kind), probe);
    let parameters = field(node, "parameters").map(parts).unwrap_or_default();
    if node.kind() == "method_declaration" {
        let is_fixed = parameters.iter().all(|parameter| parameter.kind() != "spread_parameter");
        walk.outline.functions[inside.function].parameters = is_fixed.then_some(parameters.len());
        walk.bind(name, context, 0).functions.push(inside.function);
    }
    walk.visit(parameters.into_iter().chain(body), inside, VALUE);
}

fn lambda<'a, 't>(walk: &mut Walk<'a, 't>, node: Node<'t>, context: Context, name: &'a str) {
    let Some(body) = field(node, "body") else { return };
    let probe = match body.kind() {
        "block" => Some(probe_body(walk, body)),
        // Only the lambda's type tells whether such a body gives a value, so it cannot be made a block.
        "method_invocation" | "assignment_expression" | "update_expression" | "object_creation_expression" => None,
        _ => Some(walk.probe(
            body.byte_range(),
            format!("{{{ENTER} return "),
            "; } finally { OjgradeTracer{source}.leave({id}); } }",
        )),
    };
    let mut inside = walk.function(node, context, (name, FunctionKind::Indirect), probe);
    if probe.is_none() && name.is_empty() {
        inside.function = context.function;
    }
    walk.visit(field(node, "parameters"), inside, PLAIN);
    walk.visit([body], inside, VALUE);
}
