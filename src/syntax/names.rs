//! What a name stands for in a program of several sources: its own function, a variable, or something from outside.

use std::collections::{HashMap, HashSet};

use super::code::Code;
use super::outline::{
    Binding, Certainty, Function, FunctionKind, Mention, Name, Outline, Role, ScopeKind, Site, TOP, Variable,
};
use super::reader::{Linking, Reader};

/// With more overloads than this, none is picked, so that the work for a call is bounded.
const MOST_OVERLOADS: usize = 16;

/// A function of the program, by the index of its source and its index there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize, pub usize);

pub struct Names<'a> {
    pub reader: &'static Reader,
    pub code: &'a [Code],
    pub outlines: Vec<Outline<'a>>,
    /// What is defined at the top of a source or in a class, as its source and its scope. The student's come first.
    shared: HashMap<&'a str, Vec<(usize, usize)>>,
    /// The names of the student's functions and classes, and of the members that the student's code assigns.
    own_names: HashSet<&'a str>,
    /// The sources by the stems of their files.
    modules: HashMap<&'a str, usize>,
    folders: HashSet<&'a str>,
}

#[derive(Default)]
pub struct Meaning<'a> {
    /// The function that the mention surely runs.
    pub callee: Option<FunctionId>,
    /// It may run any function of this name.
    pub namesakes: Option<&'a str>,
    pub outside: Option<Outside<'a>>,
    /// With the source that declares it.
    pub variable: Option<(usize, Variable)>,
    /// The source that it loads.
    pub module: Option<usize>,
}

/// Something that the student did not define.
pub struct Outside<'a> {
    pub name: Name<'a>,
    pub certainty: Certainty,
    /// The name starts with that of a module, a class or a namespace, and not with that of a variable.
    pub is_qualified: bool,
}

impl<'a> Meaning<'a> {
    fn outside(name: Name<'a>, certainty: Certainty) -> Self {
        Self { outside: Some(Outside { name, certainty, is_qualified: true }), ..Self::default() }
    }
}

impl<'a> Names<'a> {
    pub fn new(reader: &'static Reader, code: &'a [Code], outlines: Vec<Outline<'a>>) -> Self {
        let (shared, own_names, modules, folders) = Default::default();
        let mut names = Self { reader, code, outlines: Vec::new(), shared, own_names, modules, folders };
        for (source, (outline, code)) in outlines.iter().zip(code).enumerate() {
            for (&(scope, name), binding) in &outline.bindings {
                if outline.scopes[scope].kind != ScopeKind::Block && binding.import.is_none() && !binding.is_private {
                    names.shared.entry(name).or_default().push((source, scope));
                }
                names.own_names.extend((code.is_own() && binding.members.is_some()).then_some(name));
            }
            if code.is_own() {
                let stored =
                    outline.mentions.iter().filter(|mention| mention.role == Role::Store && mention.name.len() > 1);
                names.own_names.extend(outline.functions.iter().map(|function| function.name));
                names.own_names.extend(stored.map(Mention::last));
            }
            names.modules.extend(code.path.file_stem().and_then(|stem| Some((stem.to_str()?, source))));
            names.folders.extend(code.path.parent().into_iter().flatten().filter_map(|folder| folder.to_str()));
        }
        for places in names.shared.values_mut() {
            places.sort_by_key(|&(source, scope)| (!code[source].is_own(), scope, source));
        }
        Self { outlines, ..names }
    }

    pub fn function(&self, FunctionId(source, index): FunctionId) -> &Function<'a> {
        &self.outlines[source].functions[index]
    }

    pub fn is_own_name(&self, name: &str) -> bool {
        self.own_names.contains(name)
    }

    pub fn meaning(&self, source: usize, mention: &Mention<'a>) -> Meaning<'a> {
        let Some((head, rest)) = mention.name.split_first() else { return Meaning::default() };
        match mention.role {
            Role::Include => return Meaning::outside(mention.name.clone(), Certainty::Sure),
            Role::Import | Role::NamedImport => return self.imported(source, mention, mention.name.clone()),
            _ => {}
        }
        let found = self.in_scope(source, mention, head).or_else(|| self.elsewhere(source, mention, head));
        match found {
            Some((_, _, Binding { import: Some(path), functions, .. })) if functions.is_empty() => {
                self.imported(source, mention, [path, rest].concat())
            }
            Some((home, scope, binding)) if rest.is_empty() => self.defined(source, mention, (home, scope, binding)),
            Some((home, _, Binding { members: Some(scope), .. })) if rest.len() == 1 => {
                match self.outlines[home].bindings.get(&(*scope, rest[0])) {
                    Some(member) => self.defined(source, mention, (home, *scope, member)),
                    None => self.member(source, mention),
                }
            }
            None if mention.role == Role::Store => {
                // JavaScript makes a global of a name that is assigned without a declaration.
                let is_new = rest.is_empty() && mention.site.context.function != TOP;
                Meaning { variable: is_new.then_some((source, Variable::Global(mention.site))), ..Meaning::default() }
            }
            None if rest.is_empty() => {
                let certainty = if mention.may_be_variable { Certainty::Possible } else { Certainty::Sure };
                Meaning { namesakes: Some(head), ..Meaning::outside(mention.name.clone(), certainty) }
            }
            None if !head.is_empty() && (self.reader.is_library)(head) => {
                Meaning::outside(mention.name.clone(), Certainty::Sure)
            }
            _ => self.member(source, mention),
        }
    }

    /// Whether a binding can be what a mention means. With `is_apart`, a variable is not what a call means.
    fn suits(&self, source: usize, mention: &Mention<'a>, binding: &Binding<'a>, is_apart: bool) -> bool {
        let is_call = mention.is_call() && mention.name.len() == 1;
        let mut functions = binding.functions.iter().take(MOST_OVERLOADS).map(|&index| FunctionId(source, index));
        let has_function = binding.functions.len() > MOST_OVERLOADS || functions.any(|id| self.fits(id, mention));
        let is_variable = binding.variable.is_some() && !(is_call && is_apart);
        has_function || is_variable || binding.import.is_some() || binding.members.is_some()
    }

    fn fits(&self, id: FunctionId, mention: &Mention<'a>) -> bool {
        match (self.function(id), mention.role) {
            (Function { kind: FunctionKind::Macro { takes_arguments }, .. }, _) => {
                // Within itself, a macro's name is not replaced.
                (mention.is_call() || !takes_arguments) && self.function(id).scope != mention.site.context.scope
            }
            (Function { parameters: Some(parameters), .. }, Role::Call(Some(arguments))) => *parameters == arguments,
            _ => true,
        }
    }

    /// The nearest binding around a mention, with its source and its scope.
    fn in_scope(&self, source: usize, mention: &Mention<'a>, name: &'a str) -> Option<(usize, usize, &Binding<'a>)> {
        let (outline, start) = (&self.outlines[source], mention.site.context.scope);
        let mut next = Some(start);
        while let Some(scope) = next {
            next = outline.scopes[scope].outer;
            let is_member = outline.scopes[scope].kind == ScopeKind::Class;
            let is_hidden = is_member && scope != start && self.reader.linking == Linking::ByImport;
            let Some(binding) = outline.bindings.get(&(scope, name)).filter(|_| !is_hidden) else { continue };
            let in_macro = outline.functions[mention.site.context.function].is_macro();
            let holds = binding.is_weak || binding.from <= mention.offset || in_macro;
            if matches!(binding.variable, Some(Variable::OfFile)) {
                next = Some(TOP);
            } else if holds && self.suits(source, mention, binding, self.reader.separates_methods) {
                return Some((source, scope, binding));
            }
        }
        None
    }

    /// A binding in another source or another class, which needs no import of its own.
    fn elsewhere(&self, source: usize, mention: &Mention<'a>, name: &'a str) -> Option<(usize, usize, &Binding<'a>)> {
        let is_seen = |&(home, scope): &(usize, usize)| match self.reader.linking {
            Linking::ByName => home != source || scope != TOP,
            Linking::ByImport => {
                let mut taken = self.outlines[source].wildcards.iter().filter_map(|path| self.module(source, path));
                scope == TOP && taken.any(|(module, _)| module == home)
            }
        };
        let places = self.shared.get(name)?.iter().take(MOST_OVERLOADS).copied().filter(is_seen);
        let mut bindings = places.map(|(home, scope)| (home, scope, &self.outlines[home].bindings[&(scope, name)]));
        bindings.find(|&(home, scope, binding)| self.suits(home, mention, binding, scope != TOP))
    }

    /// The source that a path leads to, and how many of its parts do so.
    fn module(&self, source: usize, path: &[&'a str]) -> Option<(usize, usize)> {
        let is_module = |part: &&str| self.modules.get(part).is_some_and(|&module| module != source);
        let at = path.iter().position(|part| is_module(part) || !self.folders.contains(part))?;
        is_module(&path[at]).then(|| (self.modules[path[at]], at + 1))
    }

    fn imported(&self, source: usize, mention: &Mention<'a>, path: Name<'a>) -> Meaning<'a> {
        let found = match self.reader.linking {
            Linking::ByImport => self.module(source, &path).map(|(module, parts)| (module, TOP, parts)),
            Linking::ByName if path.first().is_some_and(|first| (self.reader.is_library)(first)) => None,
            // Packages need not be folders, so an import is the program's if it names one of its classes.
            Linking::ByName => path.iter().zip(1..).find_map(|(part, parts)| {
                let (home, scope) = *self.shared.get(part)?.first()?;
                Some((home, self.outlines[home].bindings[&(scope, *part)].members?, parts))
            }),
        };
        let Some((home, scope, parts)) = found else { return Meaning::outside(path, Certainty::Sure) };
        let binding = path.get(parts).and_then(|name| self.outlines[home].bindings.get(&(scope, *name)));
        let meaning = match binding {
            _ if path.len() == parts || mention.is_import() => Meaning::default(),
            Some(Binding { import: Some(inner), .. }) => {
                Meaning::outside([inner, &path[parts + 1..]].concat(), Certainty::Sure)
            }
            Some(binding) if path.len() == parts + 1 => self.defined(source, mention, (home, scope, binding)),
            // JavaScript can export a function under another name.
            None if path.len() == parts + 1 => Meaning { namesakes: path.last().copied(), ..Meaning::default() },
            _ => self.member(source, mention),
        };
        let teachers = (!self.code[home].is_own()).then(|| Meaning::outside(path, Certainty::Sure));
        Meaning {
            module: Some(home),
            outside: teachers.map_or(meaning.outside, |teachers| teachers.outside),
            ..meaning
        }
    }

    fn defined(
        &self,
        source: usize,
        mention: &Mention<'a>,
        (home, scope, binding): (usize, usize, &Binding<'a>),
    ) -> Meaning<'a> {
        let candidates = binding.functions.iter().take(MOST_OVERLOADS + 1).map(|&index| FunctionId(home, index));
        let fitting: Vec<_> = candidates.filter(|&id| self.fits(id, mention)).collect();
        let is_macro = fitting.iter().any(|&id| self.function(id).is_macro());
        let is_member = self.outlines[home].scopes[scope].kind == ScopeKind::Class;
        let is_bare_call = mention.is_call() && mention.name.len() == 1;
        // It is a member of a class that may be neither the mention's own nor a base of that.
        let is_far = is_member && is_bare_call && self.in_scope(source, mention, mention.last()).is_none();
        let is_replaced = binding.variable.is_some() && self.reader.linking == Linking::ByImport;
        let runs =
            (mention.is_call() || is_macro) && !is_far && !is_replaced && binding.functions.len() <= MOST_OVERLOADS;
        let may_show_through =
            binding.is_weak && home == source && (mention.is_call() || mention.offset < binding.from);
        let may_be_overload =
            self.reader.overloads_library && is_bare_call && scope == TOP && !is_macro && !fitting.is_empty();
        let certainty = match () {
            _ if mention.role == Role::Store => None,
            _ if !self.code[home].is_own() && (binding.variable.is_none() || scope == TOP) => Some(Certainty::Sure),
            _ if may_show_through && mention.name.len() == 1 => Some(Certainty::Possible),
            _ => (is_far || may_be_overload || binding.import.is_some()).then_some(Certainty::Possible),
        };
        Meaning {
            callee: fitting.first().copied().filter(|_| runs && fitting.len() == 1),
            namesakes: fitting.first().map(|&id| self.function(id).name),
            outside: certainty.map(|certainty| Outside { name: mention.name.clone(), certainty, is_qualified: true }),
            variable: binding.variable.map(|variable| (home, variable)),
            module: None,
        }
    }

    /// A member of an object, whose class the source does not tell.
    fn member(&self, source: usize, mention: &Mention<'a>) -> Meaning<'a> {
        let (outline, last) = (&self.outlines[source], mention.last());
        let mut around = std::iter::successors(Some(mention.site.context.scope), |&scope| outline.scopes[scope].outer);
        let class = around.find(|&scope| outline.scopes[scope].kind == ScopeKind::Class);
        let of_class = class.and_then(|class| Some((source, class, outline.bindings.get(&(class, last))?)));
        let is_named_twice =
            || self.shared.get(last).is_some_and(|places| places.len() > usize::from(of_class.is_some()));
        let certainty = match (&mention.name[..], mention.role) {
            (_, Role::Field | Role::Store) => None,
            (["super", _], _) => (!is_named_twice()).then_some(Certainty::Sure),
            (_, Role::Call(_)) if !self.is_own_name(last) => Some(Certainty::Sure),
            _ => Some(Certainty::Possible),
        };
        let outside = certainty.map(|certainty| Outside { name: mention.name.clone(), certainty, is_qualified: false });
        let is_on_self = matches!(mention.name[..], ["self" | "this" | "cls", _]);
        match of_class.filter(|(_, _, binding)| is_on_self && self.suits(source, mention, binding, true)) {
            Some(found) if self.reader.linking == Linking::ByName => self.defined(source, mention, found),
            Some(found) => Meaning { outside, ..self.defined(source, mention, found) },
            None => Meaning {
                namesakes: certainty.map(|_| last).or(mention.is_call().then_some(last)),
                outside,
                ..Meaning::default()
            },
        }
    }
}

impl Site {
    pub fn function(&self, source: usize) -> FunctionId {
        FunctionId(source, self.context.function)
    }
}
