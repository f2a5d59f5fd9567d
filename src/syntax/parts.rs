//! A source's tree in terms that every language shares, for code that edits it.

use std::ops::Range;

use tree_sitter::Node;

use super::source::Source;

/// No program that a person wrote is nested more deeply.
const DEEPEST: usize = 200;

/// What a part is. A language says which of its grammar's kinds have which role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Function,
    Parameter,
    Block,
    If,
    Else,
    Loop,
    Return,
    /// `break` or `continue`.
    Jump,
    /// An expression as a statement.
    Simple,
    Declaration,
    /// A declared name with its first value.
    Declarator,
    /// Any other statement.
    Statement,
    /// A clause of a comprehension that binds a variable.
    Binder,
    Assignment,
    Update,
    Binary,
    Unary,
    Call,
    Arguments,
    Index,
    Member,
    Brackets,
    /// A list or the like, written out.
    Collection,
    Name,
    Number,
    Text,
    Character,
    /// `true`, `null` and the like.
    Constant,
    /// Any other expression.
    Expression,
    Type,
    Other,
}

/// What a part is to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Condition,
    Body,
    Alternative,
    Left,
    Right,
    Callee,
    /// The name of a member, of a keyword argument or of a function that is being defined.
    Label,
    Declared,
    Value,
    Start,
    Step,
    Type,
    Other,
}

pub type Roles = [(Role, &'static [&'static str])];

struct Data {
    role: Role,
    slot: Slot,
    span: Range<usize>,
    operator: Option<Range<usize>>,
    parent: Option<usize>,
    /// The number after that of its last descendant.
    end: usize,
}

pub struct Tree {
    pub text: String,
    /// The same, with spaces in place of its comments.
    pub code: String,
    parts: Vec<Data>,
}

#[derive(Clone, Copy)]
pub struct Part<'t> {
    tree: &'t Tree,
    pub id: usize,
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

fn slot_of(field: Option<&str>, parent: Role) -> Slot {
    match (field.unwrap_or_default(), parent) {
        ("condition", _) => Slot::Condition,
        ("body" | "consequence", _) => Slot::Body,
        ("alternative", _) => Slot::Alternative,
        ("left", _) => Slot::Left,
        ("right", _) => Slot::Right,
        ("function", _) | ("name", Role::Call) => Slot::Callee,
        ("declarator", _) | ("name", Role::Declarator | Role::Parameter | Role::Loop) => Slot::Declared,
        ("name" | "field" | "attribute", _) => Slot::Label,
        ("value", _) => Slot::Value,
        ("initializer" | "init", _) => Slot::Start,
        ("update", _) => Slot::Step,
        ("type" | "return_type", _) => Slot::Type,
        _ => Slot::Other,
    }
}

impl Tree {
    pub fn of(source: &Source<'_>, roles: &Roles) -> Option<Self> {
        let mut tree = Self { text: source.text.to_owned(), code: source.text.to_owned(), parts: Vec::new() };
        tree.add(source.nodes(|_| false).next()?, None, (None, 0), roles)?;
        Some(tree)
    }

    fn add(&mut self, node: Node<'_>, field: Option<&str>, at: (Option<usize>, usize), roles: &Roles) -> Option<()> {
        let ((parent, depth), id, span) = (at, self.parts.len(), node.byte_range());
        let text = self.text.get(span.clone()).filter(|_| depth < DEEPEST)?;
        if node.kind().ends_with("comment") {
            let blank: String = text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            self.code.replace_range(span, &blank);
            return Some(());
        }
        let role = roles.iter().find(|(_, kinds)| kinds.contains(&node.kind())).map_or(Role::Other, |(role, _)| *role);
        let slot = slot_of(field, parent.map_or(Role::Other, |parent| self.parts[parent].role));
        self.parts.push(Data { role, slot, span, operator: None, parent, end: 0 });
        let mut cursor = node.walk();
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let child = cursor.node();
            if child.is_named() {
                self.add(child, cursor.field_name(), (Some(id), depth + 1), roles)?;
            } else {
                self.parts[id].operator.get_or_insert(child.byte_range());
            }
            has_child = cursor.goto_next_sibling();
        }
        self.parts[id].end = self.parts.len();
        // A block that is set off by its indentation may end in a comment.
        let span = self.parts[id].span.clone();
        self.parts[id].span.end = span.start + self.code[span].trim_end().len();
        Some(())
    }

    pub fn root(&self) -> Part<'_> {
        self.part(0)
    }

    pub fn part(&self, id: usize) -> Part<'_> {
        Part { tree: self, id }
    }

    /// The innermost part that holds all of `span`.
    pub fn around(&self, span: &Range<usize>) -> Part<'_> {
        let mut part = self.root();
        while let Some(child) = part.children().find(|child| child.holds(span)) {
            part = child;
        }
        part
    }

    /// From 1.
    pub fn line_at(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }

    /// The whole lines that `span` touches, without the last line feed.
    pub fn lines_around(&self, span: &Range<usize>) -> Range<usize> {
        let start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[span.end..].find('\n').map_or(self.text.len(), |at| span.end + at)
    }
}

impl<'t> Part<'t> {
    fn data(self) -> &'t Data {
        &self.tree.parts[self.id]
    }

    pub fn role(self) -> Role {
        self.data().role
    }

    pub fn slot(self) -> Slot {
        self.data().slot
    }

    pub fn span(self) -> Range<usize> {
        self.data().span.clone()
    }

    pub fn holds(self, span: &Range<usize>) -> bool {
        self.data().span.start <= span.start && span.end <= self.data().span.end
    }

    pub fn text(self) -> &'t str {
        &self.tree.text[self.span()]
    }

    pub fn code(self) -> &'t str {
        &self.tree.code[self.span()]
    }

    /// Its first keyword or sign.
    pub fn operator_span(self) -> Option<Range<usize>> {
        self.data().operator.clone()
    }

    pub fn operator(self) -> &'t str {
        self.operator_span().and_then(|span| self.tree.text.get(span)).unwrap_or_default()
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.tree.part(id))
    }

    pub fn parent_role(self) -> Role {
        self.parent().map_or(Role::Other, Self::role)
    }

    /// From its parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |part| part.parent())
    }

    pub fn within(self, role: Role) -> Option<Self> {
        self.ancestors().find(|part| part.role() == role)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let own = move |id: usize| (id < self.data().end).then(|| self.tree.part(id));
        std::iter::successors(own(self.id + 1), move |child| own(child.data().end))
    }

    pub fn child(self, slot: Slot) -> Option<Self> {
        self.children().find(|child| child.slot() == slot)
    }

    /// Itself and all that is in it, in reading order.
    pub fn all(self) -> impl Iterator<Item = Self> + Clone {
        (self.id..self.data().end).map(move |id| self.tree.part(id))
    }

    pub fn next(self) -> Option<Self> {
        (self.data().end < self.parent()?.data().end).then(|| self.tree.part(self.data().end))
    }

    pub fn previous(self) -> Option<Self> {
        self.parent()?.children().take_while(|sibling| *sibling != self).last()
    }

    /// What is inside its round brackets, if it has any.
    pub fn bare(self) -> Self {
        self.children().last().filter(|_| self.role() == Role::Brackets).map_or(self, Self::bare)
    }

    /// The white space that its line begins with.
    pub fn indentation(self) -> &'t str {
        let line = &self.tree.text[self.tree.lines_around(&self.span()).start..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(self) -> bool {
        self.tree.lines_around(&self.span()).start + self.indentation().len() == self.span().start
    }

    pub fn is_statement(self) -> bool {
        use Role::{Declaration, If, Jump, Loop, Return, Simple, Statement};
        matches!(self.role(), If | Loop | Return | Jump | Simple | Declaration | Statement)
            && self.slot() != Slot::Start
    }

    pub fn is_literal(self) -> bool {
        matches!(self.role(), Role::Number | Role::Text | Role::Character | Role::Constant)
    }

    /// Whether it is an expression that stands for a value or a place, and no name that is being given to something.
    pub fn is_value(self) -> bool {
        use Role::{Assignment, Binary, Brackets, Call, Collection, Expression, Index, Member, Name, Unary, Update};
        let is_expression = self.is_literal()
            || matches!(
                self.role(),
                Assignment
                    | Update
                    | Binary
                    | Unary
                    | Call
                    | Index
                    | Member
                    | Brackets
                    | Collection
                    | Name
                    | Expression
            );
        let is_header = |part: Self| part.role() == Role::Parameter || part.slot() == Slot::Type;
        let is_parameter = self.parent().is_some_and(|list| list.role() == Role::Other)
            && self.ancestors().nth(1).is_some_and(|owner| owner.role() == Role::Function);
        is_expression
            && !matches!(self.slot(), Slot::Callee | Slot::Label | Slot::Declared | Slot::Type)
            && !is_parameter
            && !self.ancestors().take_while(|part| !part.is_statement()).any(is_header)
    }

    /// The statement that it is in, or is.
    pub fn statement(self) -> Option<Self> {
        std::iter::once(self).chain(self.ancestors()).find(|part| part.is_statement())
    }

    /// The last word of the name that a call is made by.
    pub fn callee(self) -> Option<Self> {
        let callee = self.child(Slot::Callee).filter(|_| self.role() == Role::Call)?;
        Some(callee.child(Slot::Label).unwrap_or(callee))
    }

    pub fn arguments(self) -> Vec<Self> {
        self.children().filter(|list| list.role() == Role::Arguments).flat_map(Self::children).collect()
    }

    /// The name of a function.
    pub fn name(self) -> Option<&'t str> {
        let declared = || self.child(Slot::Declared)?.all().find(|part| part.role() == Role::Name);
        self.child(Slot::Label).or_else(declared).map(Self::text)
    }
}
