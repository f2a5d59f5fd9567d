//! DMOJ's checkers and interactors.

use serde_json::Value;

use crate::discover::package::Manifest;
use crate::model::{
    Comparison, HomeFlags, NamedFile, Numbers, Order, PointScale, Program, Protocol, Result, Spacing, Tolerance, Tool,
};

pub enum Checker {
    BuiltIn(Comparison),
    Bridged(Box<Tool>),
}

/// A `checker` is a name, or a name with `args`.
pub fn read(manifest: &Manifest, checker: Option<&Value>) -> Result<Checker> {
    let standard = Comparison::spaced(Spacing::FilledLines);
    let Some(checker) = checker else { return Ok(Checker::BuiltIn(standard)) };
    let name = checker.as_str().or(checker["name"].as_str()).ok_or_else(|| manifest.error("a checker has no name"))?;
    let arguments = &checker["args"];
    let floats = |mode: &str| {
        let digits = match &arguments["precision"] {
            Value::Null => 6.0,
            digits => digits.as_f64().ok_or_else(|| manifest.error(format!("the precision {digits} is no number")))?,
        };
        let error = Some(10f64.powf(-digits.trunc()));
        let (absolute, relative) = match mode {
            "default" => (error, error),
            "absolute" => (error, None),
            "relative" => (None, error),
            _ => return Err(manifest.unsupported(format!("the error_mode `{mode}`"))),
        };
        Ok(Comparison {
            tolerance: Some(Tolerance { absolute, relative, numbers: Numbers::Doubles }),
            ..standard.clone()
        })
    };
    Ok(Checker::BuiltIn(match name {
        "standard" => standard,
        "identical" => Comparison::spaced(Spacing::Exact),
        "rstripped" if arguments["filter_new_line"] == true => return Err(manifest.unsupported("`filter_new_line`")),
        "rstripped" => Comparison::spaced(Spacing::Lines),
        "sorted" if arguments["split_on"] != "whitespace" => Comparison { order: Order::AnyOfLines, ..standard },
        "sorted" | "unordered" => Comparison { order: Order::AnyOfTokens, ..Comparison::default() },
        "floats" => floats(arguments["error_mode"].as_str().unwrap_or("default"))?,
        "floatsabs" => floats("absolute")?,
        "floatsrel" => floats("relative")?,
        "bridged" => return Ok(Checker::Bridged(Box::new(tool(manifest, arguments, false)?))),
        _ if name.contains('.') => return Err(manifest.unsupported(format!("the Python checker `{name}`"))),
        _ => return Err(manifest.unsupported(format!("the checker `{name}`"))),
    }))
}

pub fn interactor(manifest: &Manifest, settings: &Value) -> Result<Option<Tool>> {
    (!settings.is_null()).then(|| tool(manifest, settings, settings["unbuffered"] != false)).transpose()
}

fn tool(manifest: &Manifest, settings: &Value, unbuffered: bool) -> Result<Tool> {
    if !settings["args_format_string"].is_null() {
        return Err(manifest.unsupported("`args_format_string`"));
    }
    let protocol = match settings["type"].as_str().unwrap_or("default") {
        "default" => Protocol::Status,
        "testlib" => Protocol::Testlib(PointScale::Absolute),
        other => return Err(manifest.unsupported(format!("a checker or interactor of the type `{other}`"))),
    };
    let names = settings["files"].as_array().map_or(std::slice::from_ref(&settings["files"]), Vec::as_slice);
    let files = names.iter().filter_map(Value::as_str).map(|name| manifest.file(name)).collect::<Result<Vec<_>>>()?;
    let main = files.iter().find(|file| file.extension().is_none_or(|ending| ending != "h" && ending != "hpp"));
    let main = main.ok_or_else(|| manifest.error("a checker or interactor names no source in `files`"))?;
    let extra_files = files.iter().filter(|file| *file != main).map(|file| NamedFile::plain(file)).collect();
    let program = Program { extra_files, flags: flags(manifest, &settings["flags"])?, unbuffered, ..Program::at(main) };
    Ok(Tool { program, protocol, arguments: Vec::new() })
}

/// The macros and the standard among a compiler's flags. Others are passed over only if they cannot change what a tool
/// does.
fn flags(manifest: &Manifest, written: &Value) -> Result<HomeFlags> {
    let (mut both, mut of_c, mut of_cpp) = (Vec::new(), Vec::new(), Vec::new());
    for flag in written.as_array().into_iter().flatten().filter_map(Value::as_str) {
        let harmless = ["-O", "-W", "-w", "-g", "-march=", "-static", "-lm", "-pthread"];
        match flag {
            _ if flag.starts_with("-D") && flag != "-D" => both.push(flag),
            _ if flag.starts_with("-std=") => if flag.contains("++") { &mut of_cpp } else { &mut of_c }.push(flag),
            _ if harmless.iter().any(|start| flag.starts_with(start)) => {}
            _ => return Err(manifest.unsupported(format!("the compiler flag `{flag}`"))),
        }
    }
    Ok(HomeFlags::new(&["c", "cpp"], &both).and("c", &of_c).and("cpp", &of_cpp))
}
