//! Types that are too narrow and arrays that are too short. Most of these need a build of their own.

use super::proposals::Proposals;
use crate::files::text::pattern;
use crate::language::mending::Widening;
use crate::repair::edit::Splice;
use crate::syntax::parts::{Part, Role, Slot};

pub fn add(all: &mut Proposals<'_>) {
    let source = all.source;
    for (widening, doubt) in source.mending.widenings.iter().zip((8..).step_by(2)) {
        for kind in source.parts().filter(|part| part.role() == Role::Type && part.text() == widening.from) {
            let Some(owner) = kind.parent().filter(|owner| owner.name() != Some("main") && owner.slot() != Slot::Start)
            else {
                continue;
            };
            if matches!(owner.role(), Role::Declaration | Role::Function | Role::Parameter) {
                let splices = [Splice::new(kind.span(), widening.to)].into_iter().chain(formats(all, owner, widening));
                all.add(doubt + 4 * u32::from(owner.role() != Role::Declaration), splices.collect());
            }
        }
    }
    let sizes = source.parts().filter(|part| {
        !part.is_statement()
            && part.parent().is_some_and(|array| array.slot() == Slot::Declared && array.operator() == "[")
    });
    for size in sizes.filter(|size| size.slot() != Slot::Declared) {
        match size.text().parse::<u32>() {
            Ok(length) => all.replace(7, size, (u64::from(length) * 10).max(1000).to_string()),
            Err(_) => all.replace(7, size, format!("{} + 1", size.text())),
        }
    }
    for found in pattern!(r"(?m)^\s*#\s*define\s+\w+\s+(\d{1,6})\s*$").captures_iter(&source.tree.code) {
        found
            .get(1)
            .into_iter()
            .for_each(|length| _ = all.add(9, vec![Splice::new(length.range(), format!("{}0", length.as_str()))]));
    }
}

/// The changes to the formats by which the variables of a declaration are read and printed.
fn formats(all: &Proposals<'_>, declaration: Part<'_>, widening: &Widening) -> Vec<Splice> {
    let source = all.source;
    let is_widened = |argument: &Part<'_>| {
        let first = argument.all().find(|part| part.role() == Role::Name);
        let is_own = |name: Part<'_>| match source.variables.named_by(name) {
            Some(variable) => {
                declaration.role() != Role::Function
                    && declaration.holds(&source.tree.part(source.variables.all[variable].declared).span())
            }
            None => declaration.role() == Role::Function && declaration.name() == Some(name.text()),
        };
        first.is_some_and(is_own)
    };
    let mut splices = Vec::new();
    for call in source.parts().filter(|part| part.role() == Role::Call) {
        let (arguments, is_read) =
            (call.arguments(), call.callee().is_some_and(|name| source.mending.reading.contains(&name.text())));
        let Some((format, values)) = arguments.split_first().filter(|(format, _)| format.role() == Role::Text) else {
            continue;
        };
        let fields = pattern!(r"%%|%[-+ 0-9.]*([a-z]*?[diouxfegcs])")
            .captures_iter(format.text())
            .filter_map(|field| field.get(1));
        for (field, _) in fields.zip(values).filter(|(_, value)| is_widened(value)) {
            // `%f` prints a double as it does a float.
            let wider = widening
                .formats
                .iter()
                .find(|(from, to)| *from == field.as_str() && (is_read || !from.ends_with('f') || !to.ends_with('f')));
            let start = format.span().start;
            splices.extend(wider.map(|(_, to)| Splice::new(start + field.start()..start + field.end(), *to)));
        }
    }
    splices
}
