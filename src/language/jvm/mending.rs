//! Java's small mistakes, and its builds of many variants.

use crate::files::text::pattern;
use crate::language::mending::{Costs, Mending, Style, Switches, Widening};
use crate::language::staged::{Owner, SUPPORT, Staging};
use crate::syntax::parts::{Role, Roles};

#[rustfmt::skip]
const ROLES: &Roles = &[
    (Role::Function, &["method_declaration", "constructor_declaration"]),
    (Role::Parameter, &["formal_parameter"]),
    (Role::Block, &["block", "constructor_body", "switch_block_statement_group"]),
    (Role::If, &["if_statement"]),
    (Role::Loop, &["for_statement", "enhanced_for_statement", "while_statement", "do_statement"]),
    (Role::Return, &["return_statement"]),
    (Role::Jump, &["break_statement", "continue_statement"]),
    (Role::Simple, &["expression_statement"]),
    (Role::Declaration, &["local_variable_declaration", "field_declaration"]),
    (Role::Declarator, &["variable_declarator"]),
    (Role::Statement, &["try_statement", "try_with_resources_statement", "throw_statement", "labeled_statement"]),
    (Role::Assignment, &["assignment_expression"]),
    (Role::Update, &["update_expression"]),
    (Role::Binary, &["binary_expression"]),
    (Role::Unary, &["unary_expression", "cast_expression"]),
    (Role::Call, &["method_invocation"]),
    (Role::Arguments, &["argument_list"]),
    (Role::Index, &["array_access"]),
    (Role::Member, &["field_access"]),
    (Role::Brackets, &["parenthesized_expression"]),
    (Role::Collection, &["array_initializer"]),
    (Role::Name, &["identifier"]),
    (Role::Number, &["decimal_integer_literal", "decimal_floating_point_literal"]),
    (Role::Text, &["string_literal"]),
    (Role::Character, &["character_literal"]),
    (Role::Constant, &["true", "false", "null_literal"]),
    (Role::Expression, &["ternary_expression", "object_creation_expression", "array_creation_expression", "instanceof_expression"]),
    (Role::Type, &["integral_type", "floating_point_type"]),
];

const SWITCHES: Switches = Switches {
    declarations: "",
    reach: "ojgrade.OjgradeVariants.reach",
    choice: "ojgrade.OjgradeVariants.choice",
    step: "ojgrade.OjgradeVariants.step()",
    truth: "(@)",
    unused: ["(Object)(@)", "ojgrade.OjgradeVariants.drop(@)"],
    typed: "(#)(@)",
    // A variant that lacks a `return` then fails when it runs, and the others still compile.
    enclosure: |heading| match pattern!(r"(\w+|[\]>])\s+\w+\s*\(").captures(heading)?.extract().1 {
        ["public" | "private" | "protected"] => None,
        ["void"] => Some(["ojgrade.OjgradeVariants.step();", ""]),
        [_] => Some(["if (!ojgrade.OjgradeVariants.step()) {", "} throw new Error();"]),
    },
    first_value: |declared| match declared {
        "boolean" => Some("false"),
        "byte" | "char" | "short" | "int" | "long" | "float" | "double" => Some("0"),
        _ => Some("null"),
    },
};

pub static JAVA: Mending = Mending {
    roles: ROLES,
    style: Style::Braces(SWITCHES),
    logic: ["&&", "||", "!"],
    confusions: &[
        &["/", "%"],
        &["min", "max"],
        &["floor", "ceil", "round"],
        &["true", "false"],
        &["print", "println"],
        &["next", "nextLine"],
        &["nextInt", "nextLong", "nextDouble"],
        &["toUpperCase", "toLowerCase"],
        &["equals", "equalsIgnoreCase", "contains"],
        &["indexOf", "lastIndexOf"],
        &["pop", "peek", "poll"],
        &["add", "addAll"],
        &["anyMatch", "allMatch"],
    ],
    around_numbers: &["Math.abs(@)", "(long) @"],
    around_others: &[],
    exactly: &["(double) @"],
    forgotten: &["break;", "$ = 0;", "continue;", "$++;", "$ = 1;", "$--;", "return $;", "$ = #;"],
    widenings: &[
        Widening { from: "int", to: "long", formats: &[] },
        Widening { from: "int", to: "double", formats: &[] },
        Widening { from: "float", to: "double", formats: &[] },
    ],
    reading: &["nextInt", "nextLong", "nextDouble", "nextLine", "next", "readLine"],
    printing: None,
    counting: None,
    add_driver,
    costs: Costs { build: 500_000, edit: 400, variant: 2, run: 120, thousand_steps: 30, start: 120_000 },
};

fn add_driver(staging: &mut Staging) -> bool {
    let start = staging.commands.run.iter().position(|word| word == "{folder}").filter(|_| staging.project.is_none());
    let Some(start) = start.filter(|_| staging.commands.is_built_directly(staging.language.rules().compilers())) else {
        return false;
    };
    for file in staging
        .files
        .values_mut()
        .filter(|file| file.owner != Owner::Ojgrade && (file.text().contains("exit") || file.text().contains("sleep")))
    {
        file.bytes = file
            .text()
            .replace("System.exit(", "ojgrade.OjgradeVariants.exit(")
            .replace("Thread.sleep(", "ojgrade.OjgradeVariants.sleep(")
            .into_bytes();
    }
    staging.add_source(format!("{SUPPORT}/OjgradeVariants.java"), include_str!("OjgradeVariants.java"));
    staging.commands.run.insert(start + 1, "ojgrade.OjgradeVariants".to_owned());
    // Each variant runs only briefly, so quick code beats good code.
    staging.commands.run.insert(1, "-XX:TieredStopAtLevel=1".to_owned());
    staging.commands.run.retain(|word| !word.starts_with("-XX:Tier0"));
    staging.commands.build.retain(|word| !word.starts_with("-Werror"));
    staging.commands.build.splice(1..1, ["-XDstringConcat=inline", "-nowarn", "-Xmaxerrs", "100000"].map(String::from));
    true
}
