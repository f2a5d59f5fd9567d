//! Lets a case call the functions of C and C++: each source ends in glue that lists its own for the driver.
//! The glue follows from the sources alone, so one build serves every case and holds none.

mod functions;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use functions::{Function, Parameter, Scope, Type};

use crate::files::text::pattern;
use crate::language::staged::{Owner, SUPPORT, Staging};

const FILES: [(&str, &str); 5] = [
    ("call.h", include_str!("call.h")),
    ("driver.h", include_str!("driver.h")),
    ("arguments.h", include_str!("arguments.h")),
    ("arguments.hpp", include_str!("arguments.hpp")),
    ("unreached.c", include_str!("unreached.c")),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    C,
    Cpp,
}

pub fn drive(staging: &mut Staging, flavour: Flavour) {
    let is_code = |name: &PathBuf| staging.is_code(name) && staging.files[name].owner != Owner::Ojgrade;
    let texts: Vec<(PathBuf, String)> = staging
        .files
        .keys()
        .filter(|name| is_code(name))
        .map(|name| (name.clone(), staging.text(name).into()))
        .collect();
    let all: String = texts.iter().map(|(_, text)| text.as_str()).collect();
    let mut units = Vec::from_iter(staging.compiled().into_iter().map(Path::to_owned).filter(is_code));
    units.sort_by_key(|unit| *unit != staging.main);
    let (language, mut listed) = (staging.language.clone(), BTreeSet::new());
    for (number, unit) in units.iter().enumerate() {
        let (mut sources, mut waiting) = (Vec::new(), vec![unit.clone()]);
        while let Some(name) = waiting.pop() {
            if let Some((name, text)) = texts.iter().find(|(known, _)| *known == name).filter(|_| listed.insert(name)) {
                waiting.extend(language.references(name, text));
                sources.push(language.parse(text));
            }
        }
        let scopes = Vec::from_iter(sources.iter().flat_map(functions::scopes));
        let mut glue = Glue { all: &all, ..Glue::default() };
        for scope in &scopes {
            match flavour {
                Flavour::C => scope.functions.iter().for_each(|function| glue.add_c(function)),
                Flavour::Cpp => glue.add_cpp(scope, &scopes),
            }
        }
        sources.iter().flat_map(functions::likely_names).for_each(|name| glue.add_unreached(&name));
        let (name, top) = (format!("glue{number}.h"), "../".repeat(unit.iter().count() - 1));
        staging.add_support(&name, glue.text(flavour, number == 0));
        let ending = format!("\n#ifndef OJGRADE_ALONE\n#include \"{top}{SUPPORT}/{name}\"\n#endif\n");
        staging.set_text(unit, format!("{}{ending}", staging.text(unit)));
    }
    FILES.into_iter().for_each(|(name, text)| drop(staging.add_support(name, text)));
    staging.commands.build.push("-Wl,--wrap=main".to_owned());
    // Only a program that fails to compile alone is at fault.
    let alone = ["-DOJGRADE_ALONE".to_owned(), format!("{SUPPORT}/unreached.c")];
    staging.second_build = Some([&staging.commands.build[..], &alone].concat());
}

/// The letters of `shape` in call.h. Only names can tell a length from any other integer.
fn shape(result: &Type<'_>, parameters: &[Parameter<'_>]) -> String {
    let has_block = parameters.iter().any(|parameter| parameter.declared.depth > 0);
    let letter = |Type { base, depth, name, .. }: &Type<'_>| match depth {
        _ if !has_block || !pattern!(r"\b(?:u?int\d*(?:_t)?|long|short|unsigned|s?size_t)\b").is_match(base) => '.',
        0 if pattern!("(?i)len|size|count|rows|cols|columns|width|height").is_match(name) => 'L',
        0 if pattern!("(?i)^(?:[nmrc]|num.*|sz)[0-9]?$").is_match(name) => 'l',
        0 => 'i',
        1 if pattern!("(?i)col.*(?:size|len)|widths|lengths").is_match(name) => 'W',
        _ => '.',
    };
    let mut letters = Vec::from_iter(parameters.iter().map(|parameter| letter(&parameter.declared)));
    let is_length = |Parameter { declared, .. }: &Parameter<'_>| {
        let is_named = pattern!("(?i)len|size|count|num|^[nm]$|_n$").is_match(declared.name);
        result.depth > 0 && declared.depth > 0 && declared.base != "char" && is_named
    };
    let stored = match parameters {
        [.., rows, widths] if is_length(rows) && is_length(widths) && widths.declared.depth == 2 => 2,
        [.., rows] if is_length(rows) && rows.declared.depth == 1 => 1,
        _ => 0,
    };
    letters[parameters.len() - stored..].fill('R');
    letters.into_iter().collect()
}

#[derive(Default)]
struct Glue<'a> {
    /// The text of all the program's sources.
    all: &'a str,
    code: String,
    entries: Vec<String>,
    names: BTreeSet<String>,
}

impl Glue<'_> {
    /// `rest` are the fields from `shape` on.
    fn add_entry(&mut self, role: char, owner: &str, (name, signature): (&str, &str), rest: &str) {
        let signature = signature.replace(|c: char| !c.is_ascii() || "\\\"?".contains(c), "_");
        self.entries.push(format!("{{'{role}', {owner}, \"{name}\", \"{signature}\", {rest}}}"));
        self.names.insert(name.to_owned());
    }

    fn add_unreached(&mut self, name: &str) {
        if !self.names.contains(name) && !["if", "for", "while", "switch", "main"].contains(&name) {
            self.add_entry('m', "0", (name, ""), "\"\", ojgrade_give_up");
        }
    }

    fn add_c(&mut self, function: &Function<'_>) {
        let Function { name, result, parameters, .. } = function;
        let described = |declared: &Type<'_>| {
            let is_variable = |bound: &str| {
                let mut words = pattern!(r"\w+").find_iter(bound);
                words.any(|word| parameters.iter().any(|parameter| parameter.declared.name == word.as_str()))
            };
            let stride = declared.stride.map_or("-1", |bound| if is_variable(bound) { "0" } else { bound });
            let base = if declared.stride.is_some() && declared.depth != 2 { "void" } else { declared.base };
            format!("{{OJGRADE_KIND({base}), {}, {stride}}}", declared.depth)
        };
        let types = [result].into_iter().chain(parameters.iter().map(|parameter| &parameter.declared)).map(described);
        let arguments = parameters.iter().enumerate().map(|(index, parameter)| {
            let passed = if parameter.declared.depth > 0 { "void *" } else { parameter.declared.base };
            format!("*({passed} *)ojgrade_at[{index}]")
        });
        let call = format!("{name}({})", Vec::from_iter(arguments).join(", "));
        let body = match (result.base, result.depth) {
            ("void", 0) => format!("{call}; return 0;"),
            _ => format!(
                "__auto_type ojgrade_r = {call}; return ojgrade_copy(&ojgrade_r, sizeof ojgrade_r, sizeof ojgrade_r);"
            ),
        };
        let (id, types) = (format!("ojgrade_{}", self.entries.len()), Vec::from_iter(types).join(", "));
        writeln!(self.code, "static const ojgrade_type {id}_types[] = {{{types}}};").ok();
        writeln!(self.code, "static void *{id}(void **ojgrade_at) {{ {body} }}").ok();
        let rest =
            format!("\"{}\", ojgrade_attempt_c, {id}_types, {}, {id}", shape(result, parameters), parameters.len());
        self.add_entry('f', "0", (name, &function.signature), &rest);
    }

    fn add_cpp(&mut self, scope: &Scope<'_>, scopes: &[Scope<'_>]) {
        let owner = format!("ojgrade_class_{}", self.entries.len());
        let mut members = Vec::from_iter(scope.functions.iter().map(|function| (scope, function.clone())));
        if let Some(class) = scope.class {
            writeln!(self.code, "static const char {owner}[] = \"{class}\";").ok();
            let mut lineage = vec![scope];
            for next in 0.. {
                let Some(bases) = lineage.get(next).map(|heir| &heir.bases) else { break };
                let is_new = |base: &&Scope<'_>| lineage.iter().all(|known| known.class != base.class);
                let found = scopes.iter().filter(|base| base.class.is_some_and(|name| bases.contains(&name)));
                lineage.extend(Vec::from_iter(found.filter(is_new)));
            }
            for base in &lineage[1..] {
                let is_hidden = |name| members.iter().any(|(_, own)| own.name == name) || base.class == Some(name);
                let inherited = base.functions.iter().filter(|function| !is_hidden(function.name));
                members.extend(Vec::from_iter(inherited.map(|function| (*base, function.clone()))));
            }
            if members.iter().all(|(_, function)| function.name != class) {
                let (signature, result, parameters) = (format!("{class}()"), Type::default(), Vec::new());
                let (is_static, is_public, has_body) = (false, true, true);
                members.push((
                    scope,
                    Function { name: class, signature, result, parameters, is_static, is_public, has_body },
                ));
            }
        }
        let all = self.all;
        let is_defined = |class: Option<&str>, name: &str| {
            let definition = format!(r"\b{}\s*::\s*{name}\s*\(", class.unwrap_or_default());
            regex::Regex::new(&definition).is_ok_and(|found| found.is_match(all))
        };
        // The linker would miss it, although the program may make no object of that class.
        let lacks_destructor = scope.class.is_some_and(|class| {
            let declared = regex::Regex::new(&format!(r"~\s*{class}\s*\(\s*\)\s*;"));
            declared.is_ok_and(|found| found.is_match(all)) && !is_defined(scope.class, &format!(r"~\s*{class}"))
        });
        for (home, function) in members {
            let is_unmade = lacks_destructor && scope.class == Some(function.name);
            if !is_unmade && (function.has_body || is_defined(home.class, function.name)) {
                self.add_member(scope, home, scope.class.map_or("0", |_| &owner), &function);
            } else {
                self.add_entry('m', "0", (function.name, ""), "\"\", ojgrade_refuse");
            }
        }
    }

    /// `home` declares it, and `scope` may have inherited it.
    fn add_member(&mut self, scope: &Scope<'_>, home: &Scope<'_>, owner: &str, function: &Function<'_>) {
        const PASSED: &str = "static_cast<ojgrade_A &&>(ojgrade_a)...";
        let (name, path) = (function.name, format!("{}::{}", scope.namespace, scope.class.unwrap_or_default()));
        if !function.is_public {
            return self.add_entry(
                'm',
                "0",
                (name, &format!("private: {}", function.signature)),
                "\"\", ojgrade_refuse",
            );
        }
        let (role, object, call) = match scope.class {
            None => ('f', None, format!("{path}{name}({PASSED})")),
            Some(class) if class == name => {
                ('n', None, format!("ojgrade_call::fresh<ojgrade_C>{{new ojgrade_C({PASSED})}}"))
            }
            Some(_) if function.is_static => ('f', None, format!("ojgrade_C::{name}({PASSED})")),
            Some(_) => ('m', Some(format!("{path} &")), format!("ojgrade_self.{name}({PASSED})")),
        };
        let class = if scope.class.is_some() { &path } else { "void" };
        let first = if object.is_some() { "ojgrade_S &ojgrade_self, " } else { "" };
        let generic = if object.is_some() { "class ojgrade_S, " } else { "" };
        let id = format!("ojgrade_{}", self.entries.len());
        let using =
            Some(&home.namespace).filter(|name| !name.is_empty()).map(|name| format!("using namespace {name};"));
        writeln!(
            self.code,
            "namespace {{ namespace {id} {{ {} {}\nstruct ojgrade_f {{ template <{generic}class ojgrade_C = {class}, class... ojgrade_A> \
             auto operator()({first}ojgrade_A &&...ojgrade_a) -> decltype({call}) {{ return {call}; }} }};",
            using.unwrap_or_default(),
            home.aliases,
        )
        .ok();
        let required = function.parameters.iter().filter(|parameter| !parameter.has_default).count();
        for count in required..=function.parameters.len() {
            let given = function.parameters[..count].iter().map(|parameter| parameter.text);
            let parameters = Vec::from_iter(object.as_deref().into_iter().chain(given)).join(", ");
            writeln!(self.code, "typedef void ojgrade_s{count}({parameters});").ok();
            let shape = format!(
                "{}{}",
                if object.is_some() { "." } else { "" },
                shape(&Type::default(), &function.parameters[..count])
            );
            let attempt =
                format!("\"{shape}\", ojgrade_call::function<{id}::ojgrade_f, {id}::ojgrade_s{count}>::attempt");
            self.add_entry(role, owner, (name, &function.signature), &attempt);
        }
        self.code += "} }\n";
    }

    fn text(self, flavour: Flavour, has_driver: bool) -> String {
        let defined = pattern!(r"(?m)^\s*#\s*define\s+(\w+)").captures_iter(self.all);
        let macros = BTreeSet::from_iter(defined.map(|found| found.extract::<1>().1[0]));
        let mut text = "#pragma GCC system_header\n".to_owned();
        macros.iter().for_each(|name| text += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n"));
        text += "#include \"call.h\"\n";
        if flavour == Flavour::Cpp {
            let prints = pattern!(r"ostream\s*&\s*operator\s*<<").is_match(self.all);
            text += if prints { "#include <sstream>\n#define OJGRADE_PRINTS\n" } else { "" };
            text += "#include \"arguments.hpp\"\n";
        }
        text += if has_driver { "#include \"driver.h\"\n" } else { "" };
        macros.iter().for_each(|name| text += &format!("#pragma pop_macro(\"{name}\")\n"));
        let entries = self.entries.iter().enumerate();
        let adding = entries.map(|(id, entry)| {
            format!("{{ static ojgrade_entry ojgrade_e{id} = {entry}; ojgrade_add(&ojgrade_e{id}); }}\n")
        });
        let adding: String = adding.collect();
        format!("{text}{}__attribute__((constructor)) static void ojgrade_list(void) {{\n{adding}}}\n", self.code)
    }
}
