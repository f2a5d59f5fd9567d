//! Outlines C and C++, and places the probes that tracer.h serves.

use tree_sitter::Node;

use crate::files::paths;
use crate::files::text::pattern;
use crate::syntax::outline::{Certainty, Context, FunctionKind, Name, Opening, Role, ScopeKind, TOP, Variable};
use crate::syntax::reader::{Linking, Reader};
use crate::syntax::walk::{Usage, VALUE, Walk, arguments, field, fields, parts, parts_but, site};
use crate::syntax::{Grammar, Source};

pub const C: Reader = Reader {
    grammar: Grammar(|| tree_sitter_c::LANGUAGE.into()),
    visit: |walk, node, context, usage| visit(walk, node, context, usage, Dialect::C),
    tracer: |watch| {
        let namesakes: String = watch.namesakes.iter().map(|probe| format!("probe == {probe} || ")).collect();
        let sizes =
            format!("#define OJGRADE_PROBES {}\n#define OJGRADE_IS_NAMESAKE(probe) ({namesakes}0)\n", watch.probes);
        sizes + include_str!("tracer.h")
    },
    linking: Linking::ByName,
    implied: &[],
    is_library: |_| false,
    overloads_library: false,
    separates_methods: false,
    loop_words: &[],
    function_words: &[],
};

pub const CPP: Reader = Reader {
    grammar: Grammar(|| tree_sitter_cpp::LANGUAGE.into()),
    visit: |walk, node, context, usage| visit(walk, node, context, usage, Dialect::Cpp),
    implied: &["std"],
    is_library: |name| ["std", "ranges", "__gnu_cxx", "__gnu_pbds", "boost"].contains(&name),
    overloads_library: true,
    ..C
};

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    C,
    Cpp,
}

const PLAIN: Usage = Usage::Declares(Variable::Plain);
const LOOKUP: Opening = Opening { runs_code: false, probe: None };

fn visit<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, usage: Usage, dialect: Dialect) {
    match (node.kind(), usage) {
        // The body of a function whose head was not understood, as where its type is left out.
        ("compound_statement", _) if context.function == TOP => {
            let probe = probe_body(walk, node);
            let inside = walk.function(node, context, ("", FunctionKind::Indirect), probe);
            statements(walk, parts(node), inside);
        }
        ("compound_statement", _) => {
            let inside = walk.scope(context, ScopeKind::Block);
            statements(walk, parts(node), inside);
        }
        ("case_statement", _) => statements(walk, parts_but(node, &["value"]), context),
        ("identifier" | "field_identifier" | "type_identifier", Usage::Declares(variable)) => {
            let is_local = walk.outline.scopes[context.scope].kind == ScopeKind::Block;
            walk.declare(walk.text(node), context, if is_local { node.start_byte() } else { 0 }, variable);
        }
        ("qualified_identifier", Usage::Declares(_)) => {}
        (
            "identifier"
            | "type_identifier"
            | "qualified_identifier"
            | "template_function"
            | "template_type"
            | "field_expression",
            _,
        ) => name(walk, node, context, usage, dialect),
        ("call_expression", _) => {
            walk.note_call(context);
            let Some(callee) = field(node, "function") else { return };
            let before = walk.outline.mentions.len();
            if ["identifier", "qualified_identifier", "template_function", "field_expression"].contains(&callee.kind())
            {
                name(walk, callee, context, Usage::Mentions(Role::Call(Some(arguments(node).len()))), dialect);
            } else {
                walk.visit([callee], context, VALUE);
            }
            if dialect == Dialect::Cpp && is_probed(walk, context) && walk.outline.mentions.len() > before {
                let watch =
                    format!("((void)OjgradeCall({{id}}, \"outside %d {}\\n\"), ", walk.outline.mentions[before].last());
                walk.outline.mentions[before].probe = Some(walk.probe(node.byte_range(), watch, ")"));
            }
            walk.visit(field(node, "arguments"), context, VALUE);
        }
        ("function_definition", _) => function(walk, node, context, dialect),
        ("lambda_expression", _) => {
            let probe = field(node, "body").and_then(|body| probe_body(walk, body));
            let inside = walk.function(node, context, ("", FunctionKind::Indirect), probe);
            walk.visit(field(node, "declarator").and_then(|head| field(head, "parameters")), inside, VALUE);
            walk.visit(parts_but(node, &["declarator"]), inside, VALUE);
        }
        ("declaration" | "field_declaration" | "type_definition", _) => {
            let is_shared =
                if node.kind() == "declaration" { context.scope == TOP } else { walk.has_word(node, &["static"]) };
            let is_global = is_shared && !walk.has_word(node, &["const", "constexpr"]);
            let variable = if is_global { Variable::Global(site(node, context)) } else { Variable::Plain };
            // The fields of C are never called or named alone, so they hide nothing.
            let declares =
                !walk.has_word(node, &["extern"]) && (dialect == Dialect::Cpp || node.kind() != "field_declaration");
            walk.visit(fields(node, "declarator").into_iter().filter(|_| declares), context, Usage::Declares(variable));
            walk.visit(parts_but(node, &["declarator"]), context, VALUE);
        }
        ("parameter_declaration" | "optional_parameter_declaration" | "variadic_parameter_declaration", _) => {
            walk.visit(field(node, "declarator"), context, Usage::Declares(Variable::Parameter));
            walk.visit(parts_but(node, &["declarator"]), context, VALUE);
        }
        ("enumerator" | "alias_declaration" | "lambda_capture_initializer", _) => {
            walk.visit(field(node, "name").or(field(node, "left")), context, PLAIN);
            walk.visit(parts_but(node, &["name", "left"]), context, VALUE);
        }
        ("function_declarator", Usage::Declares(_)) => {
            // In C++, `vector<int> v(n);` looks like the declaration of a function too.
            let inner = field(node, "declarator");
            let is_object = dialect == Dialect::Cpp && context.function != TOP;
            let is_variable = is_object || inner.is_some_and(|inner| inner.kind() == "parenthesized_declarator");
            walk.visit(inner.filter(|_| is_variable), context, usage);
            walk.visit(field(node, "parameters").filter(|_| is_object), context, VALUE);
        }
        ("init_declarator" | "pointer_declarator" | "array_declarator", Usage::Declares(_)) => {
            walk.visit(field(node, "declarator"), context, usage);
            walk.visit(parts_but(node, &["declarator"]), context, VALUE);
        }
        (kind, Usage::Declares(_)) if kind.ends_with("declarator") => walk.visit(parts(node), context, usage),
        ("class_specifier" | "struct_specifier" | "union_specifier", _) if field(node, "body").is_some() => {
            // C keeps the names of structures apart from all others.
            let name = if dialect == Dialect::Cpp { walk.text_in(node, "name") } else { "" };
            let inside = walk.class(name, context);
            walk.visit(parts_but(node, &["name"]), inside, VALUE);
        }
        ("struct_specifier" | "union_specifier" | "enum_specifier", _) => {
            walk.visit(field(node, "body"), context, VALUE)
        }
        // What a namespace holds is taken to be the file's, as it is after `using namespace`.
        ("namespace_definition", _) => {
            let name = walk.text_in(node, "name");
            if !(CPP.is_library)(name) {
                walk.bind(name, context, 0).members = Some(context.scope);
            }
            walk.visit(field(node, "body"), context, VALUE);
        }
        ("using_declaration" | "namespace_alias_definition", _) if !walk.text(node).starts_with("using namespace") => {
            let name: Name<'_> =
                parts(node).pop().map_or("", |path| walk.text(path)).split("::").map(str::trim).collect();
            if let Some(alias) = field(node, "name") {
                walk.bind(walk.text(alias), context, 0).import = Some(name.clone());
            }
            walk.mention(node, name, context, Role::NamedImport);
        }
        ("if_statement" | "while_statement" | "do_statement" | "for_statement" | "for_range_loop", _) => {
            if node.kind() != "if_statement" {
                walk.note_loop(node, context);
            }
            let inside = walk.scope(context, ScopeKind::Block);
            walk.visit(field(node, "declarator"), inside, PLAIN);
            walk.visit(parts_but(node, &["declarator", "consequence", "alternative", "body"]), inside, VALUE);
            for (branch, context) in walk.branches(node, inside) {
                // The body of `do … while (0)` does run.
                let context = if node.kind() == "do_statement" { inside } else { context };
                let body = if branch.kind() == "else_clause" { parts(branch) } else { vec![branch] };
                walk.statements(body, context, |walk, statement| probe_before(walk, statement, context, true));
            }
        }
        ("binary_expression", _)
            if ["&&", "||"].contains(&walk.text_in(node, "operator"))
                && walk.truth(field(node, "left")) == Some(walk.text_in(node, "operator") == "||") => {}
        ("goto_statement", _) => walk.outline.gotos.push(site(node, context)),
        ("gnu_asm_expression", _) => walk.mention(node, vec!["asm"], context, Role::Value).opening = Some(LOOKUP),
        ("preproc_include", _) => {
            let path = walk.text_in(node, "path").trim_matches(['"', '<', '>']);
            walk.mention(node, path.split(['/', '.']).collect(), context, Role::Include);
        }
        ("preproc_if" | "preproc_ifdef" | "preproc_elif" | "preproc_elifdef" | "preproc_else", _) => {
            conditional(walk, node, context)
        }
        ("preproc_def" | "preproc_function_def", _) => define(walk, node, context),
        ("preproc_call", _) if walk.text_in(node, "directive").ends_with("undef") => {
            let name = walk.text_in(node, "argument").split_whitespace().next().unwrap_or_default();
            walk.bind(name, Context { scope: TOP, ..context }, usize::MAX).is_weak = true;
        }
        ("attribute_specifier" | "attribute_declaration" | "template_parameter_list" | "using_declaration", _) => {}
        _ => walk.visit(parts(node), context, VALUE),
    }
}

/// A `constexpr` function can hold no probe.
fn is_probed(walk: &Walk<'_, '_>, context: Context) -> bool {
    walk.outline.functions[context.function].probe.is_some() && !walk.is_in_class(context)
}

/// A statement that `is_alone` under an `if` or a loop has to remain one statement.
fn probe_before(walk: &mut Walk<'_, '_>, statement: Node<'_>, context: Context, is_alone: bool) -> Option<usize> {
    let is_statement = !statement.kind().starts_with("preproc") && !statement.is_error();
    let before = if is_alone { "if (ojgrade_ran({id})) {} else " } else { "ojgrade_ran({id}); " };
    (is_statement && statement.kind() != "case_statement" && is_probed(walk, context))
        .then(|| walk.probe(statement.byte_range(), before, ""))
}

fn statements<'t>(walk: &mut Walk<'_, 't>, list: Vec<Node<'t>>, context: Context) {
    walk.statements(list, context, |walk, statement| {
        // After `REP(i, n)`, which the grammar takes for a statement without its semicolon, comes the body of a loop.
        let before = walk.source.text.get(..statement.start_byte()).unwrap_or_default().trim_end();
        let follows_macro =
            before.ends_with(')') && !before.rsplit('\n').next().is_some_and(|line| line.contains(['#', '/']));
        probe_before(walk, statement, context, follows_macro)
    });
}

fn probe_body(walk: &mut Walk<'_, '_>, body: Node<'_>) -> Option<usize> {
    (body.kind() == "compound_statement")
        .then(|| walk.probe(body.start_byte() + 1..body.end_byte(), " OJGRADE_ENTER({id}) ", ""))
}

/// The parts of `a::b<T>::c` or `a.b->c`, and the types and expressions within it.
fn split<'a, 't>(walk: &Walk<'a, 't>, node: Node<'t>) -> (Name<'a>, Vec<Node<'t>>) {
    let (mut name, mut within, mut rest) = (Vec::new(), Vec::new(), Some(node));
    while let Some(node) = rest {
        let owner = field(node, "scope").or(field(node, "argument"));
        name.extend(owner.map(|owner| {
            let plain = field(owner, "name").filter(|_| owner.kind() == "template_type").unwrap_or(owner);
            if plain.child_count() == 0 { walk.text(plain) } else { "" }
        }));
        within.extend(
            owner.filter(|owner| owner.kind() != "namespace_identifier").into_iter().chain(field(node, "arguments")),
        );
        rest = field(node, "name").or(field(node, "field"));
        name.extend(rest.is_none().then(|| walk.text(node).trim_start_matches("__builtin_")));
    }
    (name, within)
}

fn name<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, usage: Usage, dialect: Dialect) {
    let (name, within) = split(walk, node);
    let is_called = walk.source.text.get(node.end_byte()..).is_some_and(|after| after.trim_start().starts_with('('));
    let role = match usage {
        _ if node.kind() == "field_expression" && (dialect == Dialect::C || !is_called) => Role::Field,
        Usage::Mentions(role @ Role::Call(_)) => role,
        // A macro that stands for a statement is seldom parsed as a call.
        _ if is_called => Role::Call(None),
        _ if name.len() > 1 || node.kind() == "type_identifier" && dialect == Dialect::C => Role::Field,
        _ => Role::Value,
    };
    // Where the syntax is not understood, a bare name may be a variable whose declaration was missed.
    let is_unsure = role == Role::Value && node.kind() == "identifier" && !walk.source.is_understood();
    let opening = (name == ["dlsym"]).then_some(LOOKUP);
    let mention = walk.mention(node, name, context, role);
    (mention.opening, mention.may_be_variable) = (opening, is_unsure);
    walk.visit(within, context, VALUE);
}

fn function<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context, dialect: Dialect) {
    let inner = |node: &Node<'t>| {
        field(*node, "declarator").or_else(|| parts(*node).pop().filter(|_| node.kind().ends_with("_declarator")))
    };
    let declarators: Vec<_> = std::iter::successors(field(node, "declarator"), inner).collect();
    let parameters = declarators.iter().rev().find_map(|declarator| field(*declarator, "parameters"));
    // Within a function, `REP(i, n) { … }` looks like a definition too.
    let is_macro = context.function != TOP
        && !walk.is_in_class(context)
        && (parameters.is_none() || field(node, "type").is_none());
    let Some(head) = declarators.last().filter(|_| !is_macro) else { return walk.visit(parts(node), context, VALUE) };
    let (path, body) = (split(walk, *head).0, field(node, "body"));
    let name = path.last().copied().unwrap_or_default();
    let is_member = walk.is_in_class(context) || path.len() > 1;
    let kind = match name {
        _ if field(node, "type").is_none() || name.starts_with("operator") => FunctionKind::Implicit,
        _ if is_member => FunctionKind::Method,
        _ => FunctionKind::Plain,
    };
    let probe =
        body.filter(|_| !walk.has_word(node, &["constexpr", "consteval"])).and_then(|body| probe_body(walk, body));
    let home = if path.len() > 1 { walk.scope(context, ScopeKind::Class) } else { context };
    let inside = walk.function(node, home, (name, kind), probe);
    let parameters = parameters.map(parts).unwrap_or_default();
    let is_fixed = parameters.iter().all(|each| each.kind() == "parameter_declaration" && walk.text(*each) != "void");
    // A member's default arguments stand in its class, not here.
    let counts = dialect == Dialect::Cpp && is_fixed && walk.is_in_class(context);
    walk.outline.functions[inside.function].parameters = counts.then_some(parameters.len());
    if kind != FunctionKind::Implicit {
        let is_private =
            !is_member && walk.has_word(node, &["static"]) && paths::extension(&walk.code.path).starts_with('c');
        let binding = walk.bind(name, home, 0);
        binding.functions.push(inside.function);
        binding.is_private = is_private;
        binding.is_weak |= context.certainty == Certainty::Possible;
    }
    walk.visit(parameters.into_iter().chain(parts_but(node, &["declarator"])), inside, VALUE);
}

/// One branch of an `#if`, with those after it. Only the build knows most conditions.
fn conditional<'t>(walk: &mut Walk<'_, 't>, node: Node<'t>, context: Context) {
    let inside = parts_but(node, &["condition", "name", "alternative"]);
    let guarded =
        inside.first().filter(|first| first.kind().ends_with("_def")).map(|first| walk.text_in(*first, "name"));
    let is_guard = walk.has_word(node, &["#ifndef"]) && guarded == Some(walk.text_in(node, "name"));
    let truth =
        if is_guard || node.kind() == "preproc_else" { Some(true) } else { walk.truth(field(node, "condition")) };
    let context = if truth.is_none() { Context { witness: None, ..context.doubted() } } else { context };
    if truth != Some(true) {
        walk.visit(field(node, "alternative"), context, VALUE);
    }
    match inside.first().filter(|_| truth != Some(false)) {
        Some(first) if context.scope == TOP && context.certainty == Certainty::Possible => {
            let witness = Some(walk.probe(first.byte_range(), "OJGRADE_COMPILED({id})\n", ""));
            walk.visit(inside, Context { witness, ..context }, VALUE);
        }
        Some(_) => statements(walk, inside, context),
        None => {}
    }
}

/// A macro is taken for a function. The grammar leaves its body as text, which is read by its words.
fn define(walk: &mut Walk<'_, '_>, node: Node<'_>, context: Context) {
    let (name, parameters) = (walk.text_in(node, "name"), field(node, "parameters"));
    let kind = FunctionKind::Macro { takes_arguments: parameters.is_some() };
    let inside = walk.function(node, context, (name, kind), None);
    let binding = walk.bind(name, Context { scope: TOP, ..context }, node.end_byte());
    binding.functions.push(inside.function);
    binding.is_weak |= context.certainty == Certainty::Possible;
    for parameter in parameters.map(parts).unwrap_or_default() {
        walk.declare(walk.text(parameter), inside, 0, Variable::Plain);
    }
    let body = walk.text_in(node, "value");
    if pattern!(r"\w\s*##\s*\w").is_match(body) {
        walk.mention(node, vec!["##"], inside, Role::Value).opening = Some(LOOKUP);
    }
    let words = Source::parse(None, body).words();
    for (at, word) in words.iter().enumerate() {
        let name = match &words[..at] {
            [.., owner, ":", ":"] => vec![*owner, word],
            [.., "."] | [.., "-", ">"] => vec!["", word],
            _ => vec![word.trim_start_matches("__builtin_")],
        };
        match (*word, &words[at + 1..]) {
            ("while", ["(", "0" | "false", ")", ..]) => {}
            ("for" | "while", _) => walk.outline.loops.push(site(node, inside)),
            ("goto", _) => walk.outline.gotos.push(site(node, inside)),
            _ if !word.starts_with(|first: char| first.is_alphabetic() || first == '_') => {}
            (_, after) if after.first() == Some(&"(") || words.len() == 1 => {
                walk.mention(node, name, inside, Role::Call(None));
            }
            _ if name.len() > 1 => {
                walk.mention(node, name, inside, Role::Field);
            }
            _ => walk.mention(node, name, inside, Role::Value).may_be_variable = true,
        }
    }
}
