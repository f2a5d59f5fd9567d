//! The precompiled `bits/stdc++.h` that many C++ programs share.

use walkdir::WalkDir;

use crate::lab::{Lab, lacks_tool};

const HEADER: &str = "#include <bits/stdc++.h>\n";

#[test]
fn the_precompiled_header_changes_no_verdict() {
    if lacks_tool("g++") {
        return;
    }
    let sum = |before: &str| {
        format!(r#"int main() {{ long a, b; scanf("%ld %ld", &a, &b); {before}; printf("%ld\n", a + b); }}"#)
    };
    let programs = [
        ("AC", format!("{HEADER}{}", sum(""))),
        ("AC", format!("// A comment may come first.\n{HEADER}{}", sum("std::swap(a, b)"))),
        ("AC", format!("{HEADER}{HEADER}{}", sum(""))),
        ("AC", format!("{HEADER}#ifndef ONLINE_JUDGE\n#error\n#endif\n{}", sum(""))),
        ("AC", format!("{HEADER}#define int long long\n{}", sum("").replace("int main", "signed main"))),
        ("WA", format!("{HEADER}{}", sum("b = -b"))),
        ("RE", format!("{HEADER}{}", sum("assert(a < 0)"))),
        ("CE", format!("{HEADER}{}", sum("undeclared()"))),
        // Passes only if the header is read after the definition.
        ("AC", format!("#define NDEBUG\n{HEADER}{}", sum("assert(a < 0)"))),
        // Fails only if the header is not forced on it.
        ("CE", sum("")),
    ];
    let lab = Lab::with_sum();
    let names: Vec<String> = (0..programs.len()).map(|index| format!("{index}.cpp")).collect();
    for (name, (_, source)) in names.iter().zip(&programs) {
        lab.write(name, source);
    }
    // With more jobs, some builds would go ahead without the header while it is being made. An old standard has a
    // far smaller header.
    let flags = ["run", "-j", "1", "--no-explain", "--flag=-std=gnu++11"];
    let arguments: Vec<&str> = flags.into_iter().chain(names.iter().map(String::as_str)).collect();
    let ran = lab.judge(&arguments).exits(1).says(&["7.cpp:2:", "undeclared"]);

    assert_eq!(ran.verdicts(), programs.map(|(verdict, _)| verdict).join(" "));
    assert!(WalkDir::new(lab.cache()).into_iter().flatten().any(|file| file.file_name() == "stdc++.h.gch"));
}
