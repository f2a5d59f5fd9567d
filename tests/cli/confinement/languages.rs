//! Every language works confined, and running out of memory is `MLE` in each.

use super::rig::{CONFINING, Machine, Rig, User, lacks_kernel};
use crate::lab::lacks_tool;

/// The program fills as many MiB as its input says, and prints "done".
fn check(tool: &str, file: &str, source: &str) {
    if lacks_tool(tool) || lacks_kernel() {
        return;
    }
    for machine in CONFINING {
        let rig = Rig::new(machine, User::Own);
        rig.lab.write(file, source).case("cases/p/1", "1\n", "done\n").case("cases/p/2", "200\n", "done\n");
        let run = |limit| rig.judge(&["run", file, "--memory-limit", limit, "--time-limit", "20s", "--no-explain"]);
        let ran = run("96MiB");
        assert_eq!(ran.cases("verdict"), "AC MLE", "{rig}: {ran:?}");
        assert_eq!(ran.json()["sandbox"], rig.tier());
        if machine == Machine::Complete {
            assert_eq!(run("512MiB").cases("verdict"), "AC AC");
        }
    }
}

#[test]
fn c() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        int main() { long n; scanf("%ld", &n); volatile char *p = malloc(n <<= 20); while (n) p[n -= 4096] = 1; puts("done"); }"#;
    check("gcc", "a.c", source);
}

#[test]
fn cpp() {
    let source = r#"#include <cstdio>
        int main() { long n; scanf("%ld", &n); volatile char *p = new char[n <<= 20]; while (n) p[n -= 4096] = 1; puts("done"); }"#;
    check("g++", "a.cpp", source);
}

#[test]
fn rust() {
    let source = r#"fn main() {
        let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        std::hint::black_box(vec![1u8; n << 20]);
        println!("done");
    }"#;
    check("rustc", "a.rs", source);
}

#[test]
fn java() {
    let source = r#"public class Main { public static void main(String[] a) {
        byte[] held = new byte[new java.util.Scanner(System.in).nextInt() << 20];
        System.out.println(held[0] == 0 ? "done" : "");
    } }"#;
    check("javac", "Main.java", source);
}

#[test]
fn python() {
    check("python3", "a.py", "held = b'x' * (int(input()) << 20)\nprint('done')\n");
}

#[test]
fn javascript() {
    check(
        "node",
        "a.js",
        "Buffer.alloc(require('fs').readFileSync('/dev/stdin', 'utf8') << 20, 1); console.log('done');",
    );
}

#[test]
fn go() {
    let source = r#"package main
        import "syscall"
        var held []byte
        func main() {
            text := make([]byte, 9)
            count, _ := syscall.Read(0, text)
            n := 0
            for _, digit := range text[:count-1] { n = n*10 + int(digit-'0') }
            held = make([]byte, n<<20)
            for i := 0; i < len(held); i += 4096 { held[i] = 1 }
            syscall.Write(1, []byte("done\n"))
        }"#;
    check("go", "a.go", source);
}

#[test]
fn csharp() {
    let source = r#"using System; class A { static void Main() {
    var held = new byte[int.Parse(Console.ReadLine()) << 20];
    for (int i = 0; i < held.Length; i += 4096) held[i] = 1;
    Console.WriteLine("done");
} }"#;
    check("mcs", "a.cs", source);
}

#[test]
fn ruby() {
    check("ruby", "a.rb", "held = 'x' * (gets.to_i << 20)\nputs 'done'\n");
}
