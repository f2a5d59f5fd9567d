//! The quicker link of C, which may not show in a result.

use std::path::Path;

use walkdir::WalkDir;

use crate::lab::{Lab, column, lacks, lacks_tool};

fn cached(lab: &Lab, name: &str) -> Vec<Vec<u8>> {
    let files = WalkDir::new(lab.cache()).into_iter().flatten().filter(|file| file.file_name() == name);
    files.map(|file| std::fs::read(file.path()).unwrap()).collect()
}

#[test]
fn the_quick_linker_changes_no_verdict_and_no_complaint() {
    if lacks_tool("gcc") || !cfg!(target_arch = "x86_64") || lacks("gold", Path::new("/usr/bin/ld.gold").exists()) {
        return;
    }
    let sum = |before: &str, sum: &str| {
        format!(
            "#include <stdio.h>\n{before}\nint main() {{ long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", (long)({sum})); }}"
        )
    };
    let programs = [
        ("AC", sum("", "a + b")),
        ("AC", sum("#include <math.h>", "round(pow(a + b, a > 0))")),
        (
            "AC",
            sum(
                "#include <pthread.h>\nvoid *id(void *x) { return x; } pthread_t t;",
                "pthread_create(&t, 0, id, 0) + a + b",
            ),
        ),
        // Nothing tells that it needs the maths library, so it is linked the usual way.
        ("AC", sum("double cbrt(double);", "a + b + cbrt(a) * 1e-9")),
        ("CE", sum("long absent(void);", "absent()")),
        ("CE", sum("extern int errno;", "errno")),
        ("CE", sum("char x[1L << 31], y[1L << 31], z[1L << 31];", "x[a] + y[a] + z[b]")),
        ("CE", "int mian() {}".to_owned()),
    ];
    let names: Vec<String> = (0..programs.len()).map(|index| format!("{index}.c")).collect();
    let judge = |flags: &[&str]| {
        let lab = Lab::with_sum();
        for (name, (_, source)) in names.iter().zip(&programs) {
            lab.write(name, source);
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let ran = lab.judge(&[&["run", "--no-explain", "--case", "1"], flags, &names].concat()).exits(1);
        assert_eq!(ran.verdicts(), programs.each_ref().map(|(verdict, _)| *verdict).join(" "));
        let messages = column(&ran.json()["submissions"], "message");
        let by_gold =
            cached(&lab, "program").into_iter().filter(|bytes| bytes.windows(12).any(|word| word == b"gold-version"));
        (regex::Regex::new(r"cc\w{6}\.o").unwrap().replace_all(&messages, "").into_owned(), by_gold.count())
    };

    let (quick, usual) = (judge(&[]), judge(&["--flag=-Wl,-O0"]));
    assert!(usual.0.contains("undefined reference to `absent'"), "{}", usual.0);
    assert_eq!(quick.0, usual.0);
    assert_eq!((quick.1, usual.1), (2, 0));
}
