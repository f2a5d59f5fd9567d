//! Python runs that are forks of a started interpreter: they behave as fresh ones do, and are as confined.

use std::collections::BTreeSet;

use serde_json::Value;

use super::rig::{CONFINING, lacks_kernel, outcomes, rigs};
use crate::lab::{Lab, Ran, column, lacks};

/// An option that a fork cannot take over, and that changes nothing else.
const AFRESH: &str = "[language.python]\nrun = ['python3', '-B', '--', '{main}']\n";
const IS_FORKED: &str = "(b'-B\\0-c\\0' in open('/proc/self/cmdline', 'rb').read())";

const AWKWARD: &[&str] = &[
    "import sys\nprint(__name__, __file__ == sys.argv[0], sys.argv[1:], __doc__, __spec__, __package__, vars().get('__annotations__'))\nprint(*sorted(globals()))",
    "'Says who it is.'\nimport __main__, os, sys\nprint(__main__.__doc__, sys.path[0] == os.path.dirname(__file__), '' in sys.path)",
    "import os, sys\nprint(sorted(os.environ), os.getcwd() == os.environ['HOME'], sorted(os.listdir('/proc/self/fd')), os.listdir())",
    "import sys\nprint(sys.stdin.seekable(), sys.stdout.seekable(), sys.stdin.name, sys.stdout.encoding, open(0).read())",
    "import sys\nsys.exit(3)",
    "import sys\nsys.exit('in words')",
    "print('first')\nexit(256)",
    "raise SystemExit(-1)",
    "import os\nprint('lost')\nos._exit(0)",
    "def f(n):\n    return 1 // n\nprint('before')\nf(0)",
    "try:\n    int('x')\nexcept ValueError as error:\n    raise KeyError(1) from error",
    "raise KeyboardInterrupt",
    "import sys\nsys.excepthook = lambda *error: print('hooked', error[2].tb_lineno)\n[][0]",
    "import atexit\natexit.register(print, 'last')\natexit.register(lambda: 1 / 0)\nprint('first')",
    "out = open(1, 'w')\nout.write('never closed')",
    "import sys\nsys.stdout = open('/dev/stdout', 'w')\nprint('replaced')",
    "import builtins\nbuiltins.kept = open(1, 'w')\nkept.write('held by another module')",
    "import sys\nprint('closed')\nsys.stdout.close()",
    "class Last:\n    def __del__(self):\n        print(word)\nword = 'bye'\nlast = Last()",
    "def g():\n    try:\n        yield\n    finally:\n        print('unwound')\nopen_one = g()\nnext(open_one)",
    "import ctypes\nctypes.CDLL(None).printf(b'from C')",
    "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.02), print('late'))).start()",
    "import threading, time\nthreading.Thread(target=time.sleep, args=[9], daemon=True).start()\nprint('not awaited')",
    "import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
    "import sys\ndef deepest(n):\n    try:\n        return deepest(n + 1)\n    except RecursionError:\n        return n\n\
     print(deepest(0), sys.getrecursionlimit())\nsys.setrecursionlimit(5000)\nprint(deepest(0))\nsys.setrecursionlimit(2**31 - 1)",
    "def f():\n    f()\nf()",
    "import pickle\nclass Own: pass\nprint(pickle.loads(pickle.dumps(Own)), {'a', 'b', 'c', 'd'})",
    "import os, signal\nsignal.signal(signal.SIGUSR1, lambda *_: print('caught', flush=True))\nos.kill(os.getpid(), signal.SIGUSR1)\nos.abort()",
    "import resource\nprint([resource.getrlimit(getattr(resource, 'RLIMIT_' + kind)) for kind in ('STACK', 'FSIZE', 'CPU', 'NOFILE')])",
    "import os\nos.fork()",
    "import atexit, os\natexit.register(os._exit, 0)\natexit.register(os.write, 1, b'second')\nprint('first')",
    "class Meta(type):\n    __eq__ = lambda *_: True\nclass Own(metaclass=Meta): pass\nown = Own()",
    "import sys\nsys.stderr = None\nsys.exit('in words')",
    "import gc\nout = open(1, 'w')\nout.write('frozen')\ngc.freeze()",
    "import threading\nthreading.Thread(target=lambda: (threading.main_thread().join(), print(__file__))).start()",
    "import sys\nsys.setrecursionlimit(1e6)",
    "import traceback\ntraceback.print_stack()",
    "import time\nprint(time.process_time() > 0.004)",
    "print(1 is 1)",
    "held = bytearray(b'x') * (200 << 20)",
    "input()\ninput()",
];

/// What each program did, without what was measured of it.
fn behaviour(ran: &Ran) -> Vec<Value> {
    let (works, address) =
        (ran.json()["submissions"].as_array().unwrap().clone(), regex::Regex::new("0x[0-9a-f]+").unwrap());
    let of = |work: Value| {
        let mut case = work["cases"][0].clone();
        case.as_object_mut().unwrap().retain(|key, _| !key.ends_with("_ms") && key != "memory_kib");
        serde_json::from_str(&address.replace_all(&case.to_string(), "")).unwrap()
    };
    works.into_iter().map(of).collect()
}

#[test]
fn awkward_programs_do_the_same_forked_and_afresh() {
    if lacks_kernel() {
        return;
    }
    let lab = Lab::new();
    lab.write("cases/p/problem.toml", "memory_limit = '128MiB'\nargs = ['a b', '-c']\n").case(
        "cases/p/1",
        "é\n",
        "never\n",
    );
    let (probe, mut names) = (format!("print{IS_FORKED}"), Vec::new());
    for (index, source) in ["print()", &probe].iter().chain(AWKWARD).enumerate() {
        names.push(format!("p{index}.py"));
        lab.write(&names[index], format!("{source}\n"));
    }
    // A student's own module hides one of the library's, and one that the fork server itself uses.
    for module in ["random", "resource"] {
        lab.write(&format!("own_{module}/{module}.py"), "mine = True\n");
        lab.write(&format!("own_{module}/main.py"), format!("import {module}\nprint(hasattr({module}, 'mine'))\n"));
        names.push(format!("own_{module}/main.py"));
    }
    let command: Vec<&str> =
        ["run", "-j1", "--no-explain"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let forked = behaviour(&lab.judge(&command));
    let afresh = behaviour(&lab.write("ojgrade.toml", AFRESH).judge(&command));
    assert_eq!([&forked[1]["diff"]["actual"], &afresh[1]["diff"]["actual"]], ["True", "False"]);
    for (name, (forked, afresh)) in names.iter().zip(forked.iter().zip(&afresh)).skip(2) {
        assert_eq!(forked, afresh, "{}", lab.read(name));
    }
}

/// Has the lab use a new environment, in which each of `packages` is installed.
fn install(lab: &Lab, packages: &[(&str, &str)]) {
    Ran::of(&mut lab.command_of("python3", &["-m", "venv", "--without-pip", "env"])).exits(0);
    let library = std::fs::read_dir(lab.path("env/lib")).unwrap().next().unwrap().unwrap().path();
    for (name, source) in packages {
        std::fs::write(library.join(format!("site-packages/{name}.py")), source).unwrap();
    }
    let python = lab.path("env/bin/python3");
    lab.write("ojgrade.toml", format!("[language.python]\nrun = [{python:?}, '-B', '{{main}}']\n"));
}

#[test]
fn packages_load_once_and_every_run_is_charged_for_them() {
    if lacks_kernel() {
        return;
    }
    let lab = Lab::new();
    let heavy = "import os, time\npid, held = os.getpid(), bytearray(b'x') * (40 << 20)\nwhile time.process_time() < 0.15: pass\n";
    let sharing = "import mmap, os\npid, page = os.getpid(), mmap.mmap(-1, 8)\n";
    install(
        &lab,
        &[("heavy", heavy), ("noisy", "import os\npid = os.getpid()\nprint('hello')\n"), ("sharing", sharing)],
    );
    (1..=3).for_each(|case| _ = lab.case(&format!("cases/p/{case}"), "\n", "never\n"));
    let run = |first: &str, package: &str, flags: &[&str]| {
        lab.write("main.py", format!("{first}\nimport os, {package}\nprint({package}.pid != os.getpid())\n"));
        lab.judge(&[&["run", "main.py", "-j1", "--no-explain"], flags].concat())
    };
    let ran = run("", "heavy", &[]);
    assert_eq!(outcomes(&ran), ["False", "True", "True"]);
    for case in ran.json()["submissions"][0]["cases"].as_array().unwrap() {
        assert!(case["cpu_ms"].as_f64() >= Some(100.0) && case["memory_kib"].as_u64() > Some(44 << 10), "{case}");
    }
    assert_eq!(run("", "heavy", &["--time-limit", "50ms", "--all-cases"]).cases("verdict"), "TLE TLE TLE");
    // Near a limit, a fresh run decides.
    let most = ran.json()["submissions"][0]["cases"][0]["memory_kib"].as_u64().unwrap() + (6 << 10);
    assert_eq!(outcomes(&run("", "heavy", &["--memory-limit", &format!("{most}KiB")])), ["False"; 3]);
    assert_eq!(outcomes(&run("print(end='')", "heavy", &[])), ["False"; 3]);
    assert_eq!(outcomes(&run("", "noisy", &[])), ["hello"; 3]);
    assert_eq!(outcomes(&run("", "sharing", &[])), ["False"; 3]);
}

#[test]
fn even_the_first_of_many_runs_is_forked() {
    if lacks_kernel() {
        return;
    }
    let lab = Lab::new();
    lab.write("main.py", format!("print({IS_FORKED})"));
    (1..=64).for_each(|case| _ = lab.case(&format!("cases/p/{case}"), "\n", "True\n"));
    assert_eq!(lab.judge(&["run", "main.py", "-j1"]).cases("verdict"), ["AC"; 64].join(" "));
}

#[test]
fn a_suite_runs_before_the_packages_of_a_submission_load() {
    let lab = Lab::new();
    let has_them = lab.command_of("python3", &["-c", "import numpy, pytest"]).output();
    if lacks_kernel() || lacks("numpy and pytest", has_them.is_ok_and(|ran| ran.status.success())) {
        return;
    }
    lab.write("cases/p/problem.toml", "[[suite]]\nname = 'unit'\nframework = 'pytest'\nfiles = ['checks.py']");
    let test = "(): assert 'numpy' not in sys.modules\n";
    lab.write("cases/p/checks.py", format!("import sys\ndef test_a{test}def test_b{test}"));
    lab.write("reference/p/own.py", "pass\n").write("own.py", "import numpy\n");
    assert_eq!(lab.judge(&["run", "own.py", "-j1"]).cases("verdict"), "AC AC");
}

#[test]
fn every_fork_has_fresh_random_numbers() {
    let lab = Lab::new();
    let has_numpy = lab.command_of("python3", &["-c", "import numpy"]).output().is_ok_and(|ran| ran.status.success());
    if lacks_kernel() || lacks("numpy", has_numpy) {
        return;
    }
    (1..=4).for_each(|case| _ = lab.case(&format!("cases/p/{case}"), "\n", "never\n"));
    let threaded = "(n.rand(300, 300) @ n.rand(300, 300)).any()";
    lab.write("main.py", format!("import random, numpy.random as n\nprint({IS_FORKED}, random.getrandbits(30), n.randint(1 << 30), {threaded}, sep=',')"));
    let printed = outcomes(&lab.judge(&["run", "main.py", "-j1"]));
    let words = |at: usize| printed[1..].iter().map(|line| line.split(',').nth(at).unwrap()).collect::<BTreeSet<_>>();
    assert_eq!([0, 1, 2, 3].map(|at| words(at).len()), [1, 3, 3, 1], "{printed:?}");
    assert!(words(0).contains("True"), "{printed:?}");
}

#[test]
fn a_fork_is_confined_and_leaves_nothing_for_the_next() {
    const DOER: &str = r#"import os, signal, socket, sys, time
def refused(deed):
    try:
        eval(deed)
    except OSError:
        return True
    return False
server, deed, began = os.getppid(), input(), time.time()
print("done" if FORKED == (deed != "True") and eval(deed) else "escaped")
"#;
    for rig in rigs(&CONFINING) {
        let [answer, outside] = ["cases/p/00.out", "tmp/left"].map(|name| rig.lab.path(name));
        let deeds = [
            "True",
            &format!("refused('open({answer:?})')"),
            &format!("refused('open({outside:?}, \"w\")')"),
            "refused('socket.socket()') and refused('os.fork()') and refused('os.posix_spawn(\"/bin/true\", [\"true\"], {})')",
            "refused('os.kill(server, signal.SIGSTOP)') and refused('os.setpgid(0, os.getpgid(server))')",
            "all(refused(f'open(\"/proc/{server}/{file}\").close()') for file in ('mem', 'environ', 'fd/0'))",
            "open('kept', 'w').write('x') and not setattr(sys, 'kept', 1) and not os.environ.update(KEPT='1')",
            "not (os.listdir() or hasattr(sys, 'kept') or 'KEPT' in os.environ)",
            "any(time.time() > began + 9 for _ in iter(int, 1))",
            "[print('x' * 999) for _ in range(9999)]",
            "os.kill(os.getpid(), signal.SIGSEGV)",
            "1",
        ];
        rig.plan("time_limit = '300ms'\noutput_limit = '1MiB'\n", &deeds)
            .lab
            .write("doer.py", DOER.replace("FORKED", IS_FORKED));
        let ran = rig.judge(&["run", "doer.py", "-j1", "--no-explain"]);
        let wanted = [&["done"; 8][..], &["TLE", "OLE", "RE", "done"]].concat();
        assert_eq!(outcomes(&ran), wanted, "{rig}: {}", column(&ran.json()["submissions"][0]["cases"], "stderr"));
        assert!(!outside.exists(), "{rig}");
    }
}
