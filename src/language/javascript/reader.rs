//! Outlines JavaScript, and places the probes that tracer.cjs serves.

use tree_sitter::Node;

use crate::syntax::outline::{Context, FunctionKind, Name, Opening, Role, ScopeKind, TOP, Variable};
use crate::syntax::probes::{Probe, Wrap};
use crate::syntax::reader::{Linking, Reader, literal};
use crate::syntax::walk::{Usage, VALUE, Walk, arguments, field, parts, parts_but, site};
use crate::syntax::{Grammar, Origin};

pub const JAVASCRIPT: Reader = Reader {
    grammar: Grammar(|| tree_sitter_javascript::LANGUAGE.into()),
    visit,
    // A function is hoisted, so it can come last, where it disturbs no `#!` line and no "use strict". The tracer is
    // run in the global scope, since a submission may well define a `Set` of its own.
    tracer: |watch| {
        let (words, openings) = (literal(watch.words), literal(&[&RUNNERS[..], &FINDERS].concat()));
        let tracer =
            literal(&format!("(() => {{ {}\nreturn makeTracer; }})()", include_str!("tracer.cjs").replace(EXPORT, "")));
        let fs = "globalThis.process.getBuiltinModule?.('fs') ?? require('fs')";
        let made = format!("globalThis.eval({tracer})({fs}, {words}, {openings}, {})", watch.probes);
        format!("\n;function _ojgrade() {{ return (globalThis._ojgradeTracer ??= {made}); }}\n")
    },
    linking: Linking::ByImport,
    implied: &["globalThis"],
    is_library: |name| !["this", "super", "arguments"].contains(&name),
    overloads_library: false,
    separates_methods: false,
    loop_words: &["for", "while"],
    function_words: &["function", "=>"],
};

/// It is there for the linter, which knows no other use of the function.
const EXPORT: &str = "module.exports = makeTracer;";
/// These take code, or the name of a module, as a text.
const RUNNERS: [&str; 6] = ["eval", "Function", "require", "import", "runInThisContext", "runInNewContext"];
/// These return what a text names.
const FINDERS: [&str; 2] = ["Reflect", "getOwnPropertyDescriptor"];
const FUNCTIONS: [&str; 3] = ["arrow_function", "function_expression", "generator_function"];
const PLAIN: Usage = Usage::Declares(Variable::Plain);

fn visit<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, usage: Usage) {
    let role = if let Usage::Mentions(role) = usage { role } else { Role::Store };
    match (node.kind(), usage) {
        ("program", _) => {
            walk.outline.tracer_at = walk.source.text.len();
            statements(walk, parts(node), context);
        }
        ("statement_block", _) => {
            let inside = walk.scope(context, ScopeKind::Block);
            statements(walk, parts(node), inside);
        }
        ("switch_case" | "switch_default", _) => {
            walk.visit(field(node, "value"), context, VALUE);
            statements(walk, parts_but(node, &["value"]), context);
        }
        ("identifier" | "shorthand_property_identifier_pattern", Usage::Declares(variable)) => {
            walk.declare(walk.text(node), context, 0, variable);
        }
        ("identifier" | "shorthand_property_identifier" | "member_expression", _) => {
            name(walk, node, context, role, None)
        }
        ("subscript_expression", _) => subscript(walk, node, context, role),
        ("call_expression" | "new_expression", _) => call(walk, node, context),
        ("function_declaration" | "generator_function_declaration", _) => {
            function(walk, node, context, (walk.text_in(node, "name"), FunctionKind::Plain), Some(context))
        }
        ("method_definition", _) => {
            let name = walk.text_in(node, "name");
            let is_implicit = name.starts_with('[') || ["toString", "valueOf", "toJSON"].contains(&name);
            let kind = match name {
                "constructor" => FunctionKind::Indirect,
                _ if is_implicit || walk.has_word(node, &["get", "set"]) => FunctionKind::Implicit,
                _ => FunctionKind::Method,
            };
            function(walk, node, context, (name, kind), walk.is_in_class(context).then_some(context));
        }
        (kind, _) if FUNCTIONS.contains(&kind) => function(walk, node, context, ("", FunctionKind::Indirect), None),
        ("class_declaration" | "class", _) => {
            let inside = walk.class(walk.text_in(node, "name"), context);
            walk.visit(parts_but(node, &["name"]), inside, VALUE);
        }
        ("pair" | "field_definition" | "assignment_expression" | "augmented_assignment_expression", _) => {
            let target = ["key", "property", "left"].into_iter().find_map(|name| field(node, name));
            let name = target.map_or("", |target| walk.text(field(target, "property").unwrap_or(target)));
            match field(node, "value").or(field(node, "right")) {
                Some(value) if FUNCTIONS.contains(&value.kind()) => {
                    function(walk, value, context, (name, FunctionKind::Indirect), None)
                }
                value => walk.visit(value, context, VALUE),
            }
            if field(node, "left").is_none() {
                walk.mention(node, vec!["", name], context, Role::Store);
            }
            walk.visit(target, context, Usage::Mentions(Role::Store));
        }
        ("lexical_declaration" | "variable_declaration", _) => {
            let home = if node.kind() == "variable_declaration" { walk.hoisted(context) } else { context };
            let is_global = home.scope == TOP && !walk.has_word(node, &["const"]);
            for declarator in parts(node) {
                let variable = if is_global { Variable::Global(site(declarator, context)) } else { Variable::Plain };
                declare(walk, declarator, (context, home), variable);
            }
        }
        ("assignment_pattern" | "object_assignment_pattern", _) => {
            walk.visit(field(node, "left"), context, usage);
            walk.visit(field(node, "right"), context, VALUE);
        }
        ("pair_pattern", _) => walk.visit(field(node, "value"), context, usage),
        ("array_pattern" | "object_pattern" | "rest_pattern" | "formal_parameters" | "parenthesized_expression", _) => {
            walk.visit(parts(node), context, usage)
        }
        ("catch_clause", _) => {
            let inside = walk.scope(context, ScopeKind::Block);
            walk.visit(field(node, "parameter"), inside, PLAIN);
            walk.visit(field(node, "body"), inside, VALUE);
        }
        ("import_statement", _) => {
            let module = module_path(walk.text_in(node, "source"));
            import(walk, node, context, module, parts_but(node, &["source"]));
        }
        ("if_statement" | "while_statement" | "do_statement" | "for_statement" | "for_in_statement", _) => {
            let mut inside = walk.scope(context, ScopeKind::Block);
            if node.kind() != "if_statement" {
                walk.note_loop(node, context);
            }
            let left = if field(node, "kind").is_some() { PLAIN } else { Usage::Mentions(Role::Store) };
            walk.visit(field(node, "left"), inside, left);
            walk.visit(parts_but(node, &["left", "consequence", "alternative", "body"]), inside, VALUE);
            if walk.text_in(node, "condition").contains("require.main") && walk.code.origin != Origin::Started {
                inside = inside.doubted();
            }
            for (branch, context) in walk.branches(node, inside) {
                let body = if branch.kind() == "else_clause" { parts(branch) } else { vec![branch] };
                walk.statements(body, context, |walk, statement| {
                    Some(walk.probe(statement.byte_range(), "{ _ojgrade().ran({id}); ", "\n}"))
                });
            }
        }
        ("binary_expression", _) => {
            let is_settled = match walk.text_in(node, "operator") {
                // It asks about a class, and does not use it.
                "instanceof" => true,
                operator @ ("&&" | "||") => walk.truth(field(node, "left")) == Some(operator == "||"),
                _ => false,
            };
            walk.visit(parts_but(node, if is_settled { &["right"] } else { &[] }), context, VALUE);
        }
        _ => walk.visit(parts(node), context, VALUE),
    }
}

fn statements<'t>(walk: &mut Walk<'_, 't>, list: Vec<Node<'t>>, context: Context) {
    walk.statements(list, context, |walk, statement| {
        // "use strict" has to stay first.
        let stays_first =
            statement.kind() == "hash_bang_line" || statement.child(0).is_some_and(|first| first.kind() == "string");
        (!stays_first).then(|| walk.probe(statement.byte_range(), ";_ojgrade().ran({id}); ", ""))
    });
}

/// Its name is bound in `home`, if anywhere.
fn function<'a, 't>(
    walk: &mut Walk<'a, 't>,
    node: Node<'t>,
    context: Context,
    (name, kind): (&'a str, FunctionKind),
    home: Option<Context>,
) {
    let Some(body) = field(node, "body") else { return };
    // A function that waits is still counted as running, so only the stack tells whether it called itself.
    let waits = walk.has_word(node, &["async", "*"]);
    let enter = format!("_ojgrade().enter({{id}}, {waits}); try {{");
    let probe = if body.kind() == "statement_block" {
        walk.probe(body.byte_range(), format!("{{ {enter}"), "} finally { _ojgrade().leave({id}); } }")
    } else {
        walk.probe(body.byte_range(), format!("{{ {enter} return ("), "); } finally { _ojgrade().leave({id}); } }")
    };
    let own_name = if FUNCTIONS.contains(&node.kind()) { walk.text_in(node, "name") } else { "" };
    let inside = walk.function(node, context, (if name.is_empty() { own_name } else { name }, kind), Some(probe));
    for (name, home) in [(name, home), (own_name, Some(inside))] {
        if let Some(home) = home.filter(|_| !name.is_empty()) {
            walk.bind(name, home, 0).functions.push(inside.function);
        }
    }
    walk.visit(field(node, "parameters").or(field(node, "parameter")), inside, Usage::Declares(Variable::Parameter));
    walk.visit([body], inside, VALUE);
}

fn dotted<'a, 't>(walk: &Walk<'a, 't>, node: Node<'t>) -> Name<'a> {
    walk.dotted(node, |node| field(node, "object").zip(field(node, "property")))
}

fn probe_member(walk: &mut Walk<'_, '_>, owner: Node<'_>, member: &str) -> Option<usize> {
    let before = format!("_ojgrade().member({{id}}, {}, ", literal(&member));
    (owner.kind() != "super").then(|| walk.probe(owner.byte_range(), before, ")"))
}

/// `call` is the call of it, where it is called by this very name.
fn name<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, role: Role, call: Option<Node<'t>>) {
    let (name, owner) = (dotted(walk, node), field(node, "object"));
    let last = name.last().copied().unwrap_or_default();
    let runs_code = RUNNERS.contains(&last) && role != Role::Owner;
    let opening = (runs_code || FINDERS.contains(&last)).then(|| {
        let text =
            call.and_then(|call| arguments(call).pop()).filter(|text| runs_code && text.kind() != "spread_element");
        Opening { runs_code, probe: text.map(|text| walk.probe(text.byte_range(), "_ojgrade().text({id}, ", ")")) }
    });
    // `f.call(a)` makes a method of whatever `f` holds.
    let borrowed =
        owner.filter(|owner| ["call", "apply", "bind"].contains(&last) && owner.kind() != "member_expression");
    let opening = opening.or_else(|| {
        Some(Opening {
            runs_code: false,
            probe: Some(walk.probe(borrowed?.byte_range(), "_ojgrade().value({id}, ", ")")),
        })
    });
    let is_constructed = call.is_some_and(|call| call.kind() == "new_expression");
    let probe = owner.filter(|_| !is_constructed).and_then(|owner| probe_member(walk, owner, last));
    let mention = walk.mention(node, name, context, role);
    (mention.probe, mention.opening) = (probe, opening);
    walk.visit(owner, context, Usage::Mentions(Role::Owner));
}

/// Nearly every `a[i]` is data. It is taken for an opening where it is called, or where `a` is the language's own.
fn subscript<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, role: Role) {
    let Some((owner, key)) = field(node, "object").zip(field(node, "index")) else { return };
    let is_of_library =
        ["globalThis", "global", "Math"].contains(&walk.text(owner)) || walk.text(owner).ends_with(".prototype");
    if (matches!(role, Role::Call(_)) || is_of_library)
        && role != Role::Store
        && key.kind() != "number"
        && owner.kind() != "super"
    {
        let wrap =
            |node: Node<'_>, before: &str| Wrap { span: node.byte_range(), before: before.to_owned(), after: "))" };
        let probe = Some(walk.outline.probes.len());
        walk.outline.probes.push(Probe(vec![wrap(owner, "_ojgrade().hold(("), wrap(key, "_ojgrade().key({id}, (")]));
        walk.mention(node, vec!["[…]"], context, Role::Value).opening = Some(Opening { runs_code: false, probe });
    }
    walk.visit([owner, key], context, VALUE);
}

fn call<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context) {
    if let Some(module) = required(walk, node) {
        return import(walk, node, context, module, Vec::new());
    }
    walk.note_call(context);
    match field(node, "function").or(field(node, "constructor")) {
        Some(callee) if ["identifier", "member_expression", "import"].contains(&callee.kind()) => {
            name(walk, callee, context, Role::Call(None), Some(node))
        }
        callee => walk.visit(callee, context, Usage::Mentions(Role::Call(None))),
    }
    walk.visit(field(node, "arguments"), context, VALUE);
}

/// Declares the names of one `name = value` in `home`.
fn declare<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, (context, home): (Context, Context), variable: Variable) {
    let (Some(target), value) = (field(node, "name"), field(node, "value")) else { return };
    if let Some(value) = value {
        if let Some(module) = required(walk, value) {
            return import(walk, node, home, module, vec![target]);
        }
        if FUNCTIONS.contains(&value.kind()) {
            return function(walk, value, context, (walk.text(target), FunctionKind::Plain), Some(home));
        }
        // `const { max } = Math` mentions `Math.max`.
        for member in parts(target).into_iter().filter(|_| target.kind() == "object_pattern") {
            let key = walk.text(field(member, "key").or(field(member, "left")).unwrap_or(member));
            let (name, probe) = ([dotted(walk, value), vec![key]].concat(), probe_member(walk, value, key));
            walk.mention(member, name, context, Role::Value).probe = probe;
        }
    }
    walk.visit([target], home, Usage::Declares(variable));
    walk.visit(value, context, VALUE);
}

fn module_path(quoted: &str) -> Name<'_> {
    let path = quoted.trim_matches(['"', '\'']).trim_start_matches("node:");
    let path = [".js", ".mjs", ".cjs"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    path.split(['/', '.']).filter(|part| !part.is_empty()).collect()
}

/// The module of a `require` or an `import` that is given a literal.
fn required<'a>(walk: &Walk<'a, '_>, call: Node<'_>) -> Option<Name<'a>> {
    let loads = ["require", "import"].contains(&walk.text_in(call, "function"));
    let module = loads.then(|| arguments(call).pop()).flatten().filter(|module| module.kind() == "string")?;
    Some(module_path(walk.text(module)))
}

/// Binds each name in `clauses` to the module, or to one of its members.
fn import<'a>(walk: &mut Walk<'a, '_>, node: Node<'_>, context: Context, module: Name<'a>, mut clauses: Vec<Node<'_>>) {
    let role = if clauses.is_empty() { Role::Import } else { Role::NamedImport };
    while let Some(clause) = clauses.pop() {
        let (member, alias) = match clause.kind() {
            "identifier" => (None, clause),
            "shorthand_property_identifier_pattern" => (Some(clause), clause),
            "import_specifier" | "pair_pattern" => {
                let member = field(clause, "name").or(field(clause, "key"));
                (member, field(clause, "alias").or(field(clause, "value")).or(member).unwrap_or(clause))
            }
            _ => {
                clauses.extend(parts(clause));
                continue;
            }
        };
        let name: Name<'a> = module.iter().copied().chain(member.map(|member| walk.text(member))).collect();
        walk.bind(walk.text(alias), context, 0).import = Some(name.clone());
        walk.mention(node, name, context, role);
    }
    walk.mention(node, module, context, role);
}
