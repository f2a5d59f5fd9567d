//! Walks a syntax tree for a language's reader, and gathers the outline. No depth can overflow the stack.

use std::ops::Range;

use tree_sitter::Node;

use super::code::Code;
use super::outline::{
    Binding, Certainty, Context, Function, FunctionKind, Mention, Name, Outline, Role, Scope, ScopeKind, Site, TOP,
    Variable,
};
use super::probes::{Probe, Wrap};
use super::source::Source;

/// More parts than any name in a rubric has. A longer chain would cost quadratic time.
const MOST_PARTS: usize = 8;
const JUMPS: [&str; 5] =
    ["return_statement", "break_statement", "continue_statement", "raise_statement", "throw_statement"];

/// What the code around a node does with it.
#[derive(Clone, Copy)]
pub enum Usage {
    Mentions(Role),
    Declares(Variable),
}

pub const VALUE: Usage = Usage::Mentions(Role::Value);

pub type Visit = for<'a, 't> fn(&mut Walk<'a, 't>, Node<'t>, Context, Usage);

pub struct Walk<'a, 't> {
    pub code: &'a Code,
    pub source: &'t Source<'a>,
    pub outline: Outline<'a>,
    waiting: Vec<(Node<'t>, Context, Usage)>,
}

/// Nothing, if there is no syntax tree.
pub fn outline<'a>(code: &'a Code, source: &Source<'a>, visit: Visit) -> Option<Outline<'a>> {
    let root = source.nodes(|_| false).next()?;
    let scopes = vec![Scope { outer: None, kind: ScopeKind::File }];
    let mut walk = Walk { code, source, outline: Outline { scopes, ..Outline::default() }, waiting: Vec::new() };
    let top = Context { function: TOP, scope: TOP, witness: None, certainty: Certainty::Sure };
    walk.function(root, top, ("", FunctionKind::Plain), None);
    walk.outline.functions[TOP].scope = TOP;
    walk.visit([root], top, VALUE);
    while let Some((node, context, usage)) = walk.waiting.pop() {
        visit(&mut walk, node, context, usage);
    }
    Some(walk.outline)
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

/// The named children, without comments.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra() || part.is_error()).collect()
}

/// The same, without those in these fields.
pub fn parts_but<'t>(node: Node<'t>, names: &[&str]) -> Vec<Node<'t>> {
    let (mut cursor, mut kept) = (node.walk(), Vec::new());
    let mut has_child = cursor.goto_first_child();
    while has_child {
        let part = cursor.node();
        let is_code = part.is_named() && (!part.is_extra() || part.is_error());
        kept.extend((is_code && !cursor.field_name().is_some_and(|name| names.contains(&name))).then_some(part));
        has_child = cursor.goto_next_sibling();
    }
    kept
}

pub fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    field(call, "arguments").map(parts).unwrap_or_default()
}

pub fn site(node: Node<'_>, context: Context) -> Site {
    Site { line: node.start_position().row + 1, context }
}

impl<'a, 't> Walk<'a, 't> {
    pub fn text(&self, node: Node<'_>) -> &'a str {
        self.source.text_of(node)
    }

    pub fn text_in(&self, node: Node<'_>, name: &str) -> &'a str {
        field(node, name).map_or("", |part| self.text(part))
    }

    /// Has the reader come to these nodes later.
    pub fn visit(&mut self, nodes: impl IntoIterator<Item = Node<'t>>, context: Context, usage: Usage) {
        self.waiting.extend(nodes.into_iter().map(|node| (node, context, usage)));
    }

    /// Visits the statements of a block, each with the probe that `probe` gives it.
    pub fn statements(
        &mut self,
        statements: Vec<Node<'t>>,
        mut context: Context,
        probe: impl Fn(&mut Self, Node<'t>) -> Option<usize>,
    ) {
        for statement in statements {
            let witness = probe(self, statement).or(context.witness);
            self.outline.first_probe = self.outline.first_probe.or(witness.filter(|_| context.function == TOP));
            self.visit([statement], Context { witness, ..context }, VALUE);
            if JUMPS.contains(&statement.kind()) {
                context = context.doubted();
            }
        }
    }

    pub fn probe(&mut self, span: Range<usize>, before: impl Into<String>, after: &'static str) -> usize {
        self.outline.probes.push(Probe(vec![Wrap { span, before: before.into(), after }]));
        self.outline.probes.len() - 1
    }

    pub fn scope(&mut self, context: Context, kind: ScopeKind) -> Context {
        self.outline.scopes.push(Scope { outer: Some(context.scope), kind });
        Context { scope: self.outline.scopes.len() - 1, ..context }
    }

    pub fn is_in_class(&self, context: Context) -> bool {
        self.outline.scopes[context.scope].kind == ScopeKind::Class
    }

    /// The context with the scope of its whole function.
    pub fn hoisted(&self, context: Context) -> Context {
        Context { scope: self.outline.functions[context.function].scope, ..context }
    }

    /// The binding holds from the offset `from`, or from that of an earlier definition.
    pub fn bind(&mut self, name: &'a str, context: Context, from: usize) -> &mut Binding<'a> {
        let binding = self.outline.bindings.entry((context.scope, name));
        let binding = binding.or_insert_with(|| Binding { from, ..Binding::default() });
        binding.from = binding.from.min(from);
        binding
    }

    pub fn declare(&mut self, name: &'a str, context: Context, from: usize, variable: Variable) -> &mut Binding<'a> {
        let binding = self.bind(name, context, from);
        binding.variable = Some(match (binding.variable, variable) {
            (Some(Variable::Global(old)), Variable::Global(new)) if new.line < old.line => variable,
            (None | Some(Variable::Plain), _) => variable,
            (Some(old), _) => old,
        });
        binding
    }

    /// Binds the name of a class, and gives the context of its members.
    pub fn class(&mut self, name: &'a str, context: Context) -> Context {
        let inside = self.scope(context, ScopeKind::Class);
        self.bind(name, context, 0).members = Some(inside.scope);
        inside
    }

    /// Adds a function, and gives the context of its parameters and its body. Its name is not bound yet.
    pub fn function(
        &mut self,
        node: Node<'_>,
        context: Context,
        (name, kind): (&'a str, FunctionKind),
        probe: Option<usize>,
    ) -> Context {
        let (scope, line) = (self.scope(context, ScopeKind::Block).scope, site(node, context).line);
        self.outline.functions.push(Function { name, kind, parameters: None, line, scope, probe, makes_calls: false });
        Context { function: self.outline.functions.len() - 1, scope, witness: probe.or(context.witness), ..context }
    }

    pub fn note_call(&mut self, context: Context) {
        self.outline.functions[context.function].makes_calls = true;
    }

    pub fn mention(&mut self, node: Node<'_>, name: Name<'a>, context: Context, role: Role) -> &mut Mention<'a> {
        let (site, offset) = (site(node, context), node.start_byte());
        let index = self.outline.mentions.len();
        self.outline.mentions.push(Mention {
            name,
            role,
            site,
            offset,
            probe: None,
            opening: None,
            may_be_variable: false,
        });
        &mut self.outline.mentions[index]
    }

    /// A name such as `a.b.c`. `split` gives the owner and the member of a node that has them.
    pub fn dotted(&self, mut node: Node<'t>, split: fn(Node<'t>) -> Option<(Node<'t>, Node<'t>)>) -> Name<'a> {
        let mut name = Vec::new();
        while let Some((owner, member)) = split(node).filter(|_| name.len() < MOST_PARTS) {
            name.push(self.text(member));
            node = owner;
        }
        name.push(if node.child_count() == 0 { self.text(node) } else { "" });
        name.reverse();
        name
    }

    /// The value of a condition that is a literal.
    pub fn truth(&self, condition: Option<Node<'_>>) -> Option<bool> {
        match self.text(condition?).trim_matches(['(', ')', ' ', '\n']) {
            "0" | "false" | "False" | "None" | "null" | "NULL" => Some(false),
            "1" | "true" | "True" => Some(true),
            _ => None,
        }
    }

    /// The branches of an `if` or a `while`, in doubt where a literal condition rules them out.
    pub fn branches(&self, node: Node<'t>, context: Context) -> Vec<(Node<'t>, Context)> {
        let truth = self.truth(field(node, "condition"));
        let under = |name: &str, taken: bool| {
            let context = if truth == Some(!taken) { context.doubted() } else { context };
            fields(node, name).into_iter().map(move |branch| (branch, context))
        };
        under("consequence", true).chain(under("body", true)).chain(under("alternative", false)).collect()
    }

    /// Notes a loop, unless it can never repeat, as `do … while (0)` cannot.
    pub fn note_loop(&mut self, node: Node<'_>, context: Context) {
        if self.truth(field(node, "condition")) != Some(false) {
            self.outline.loops.push(site(node, context));
        }
    }

    /// Whether one of these keywords stands among the children of a node.
    pub fn has_word(&self, node: Node<'_>, words: &[&str]) -> bool {
        node.children(&mut node.walk()).any(|child| words.contains(&self.text(child)))
    }
}
