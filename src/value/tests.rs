use super::{Script, Value, difference};
use crate::model::{Comparison, LetterCase, Numbers, Order, Tolerance};

fn told(rules: &Comparison, expected: &str, actual: &str) -> String {
    let [expected, actual] = [expected, actual].map(|text| text.parse::<Value>().unwrap());
    difference(rules, &expected, &actual).map(|found| found.to_string()).unwrap_or_default()
}

#[test]
fn equal_values_agree_however_they_are_written() {
    for (expected, actual) in [
        ("4", "4.0"),
        ("[True, None, nan]", "[true, null, NaN]"),
        ("{'a': 1, 'b': {2, 3}}", r#"{"b": set([3, 2]), "a": 1,}"#),
        ("(1, 2)", "array([1, 2])"),
        ("1, 2", "(1, 2)"),
        ("{1: 2, 10: 3, 9: 4}", r#"record({"1": 2, "10": 3, "9": 4})"#),
        ("'😀\\n'", r#""\ud83d\ude00\u000a""#),
        ("100000000000000000000", "1e20"),
        ("{'a': [1, 2]}", "DataFrame({'a': [1, 2]}, index=[5, 6])"),
        ("-inf", "float('-inf')"),
    ] {
        assert_eq!(told(&Comparison::default(), expected, actual), "", "{expected} {actual}");
    }
}

#[test]
fn a_difference_is_named_by_its_place() {
    for (expected, actual, sentence) in [
        ("{'b': [1, 2, 5]}", "{'b': [1, 2, 4]}", "item 3 of the list under 'b' is 4, and should be 5"),
        ("[[1], [2, 3]]", "[[1], [2, 4]]", "item 2 of item 2 of the list is 4, and should be 3"),
        ("[{'a': 1}]", "[{'a': 2}]", "the value under 'a' in item 1 of the list is 2, and should be 1"),
        ("2", "'2'", "the returned value is the string '2', and should be the number 2"),
        ("1", "True", "the returned value is True, and should be the number 1"),
        ("[1]", "(1,)", "the returned value is the tuple (1,), and should be the list [1]"),
        ("[1, None]", "[1, NaN]", "item 2 of the list is the number nan, and should be None"),
        ("'a b'", "'a  b'", "the returned value is 'a  b', and should be 'a b'"),
        ("[1, 2]", "[1]", "the returned value has 1 item, and should have 2"),
        ("{1, 2}", "{1, 2, 3}", "the returned value has the extra item 3"),
        ("{'a': 1}", "{'b': 1}", "the returned value lacks the key 'a'"),
        (
            "9007199254740993",
            "9007199254740992.0",
            "the returned value is 9007199254740992.0, and should be 9007199254740993",
        ),
        ("DataFrame({'a': [1, 2]})", "DataFrame({'a': [1, 3]})", "row 2 of column 'a' is 3, and should be 2"),
        ("Series([1])", "Series([1], index=[4])", "the label of row 1 is 4, and should be 0"),
        (
            "object('A')",
            "object('A')",
            "the returned value is an object of the class A, and should be an object of the class A",
        ),
    ] {
        assert_eq!(told(&Comparison::default(), expected, actual), sentence);
    }
}

#[test]
fn the_rules_of_a_comparison_reach_into_values() {
    let tolerance = Some(Tolerance { absolute: Some(1e-6), relative: None, numbers: Numbers::ExactIntegers });
    let rules = Comparison { tolerance, order: Order::AnyOfLines, case: LetterCase::Ignored, ..Comparison::default() };
    assert_eq!(told(&rules, "[{'A': 0.3}, [1, 2], 'x']", "['X', {'a': 0.30000000000000004}, [1, 2]]"), "");
    assert_eq!(told(&rules, "[[1, 2]]", "[[2, 1]]"), "the returned value lacks the item [1, 2]");
    assert_eq!(told(&rules, "[1, 1, 2]", "[1, 2, 2]"), "the returned value lacks the item 1");
    assert_ne!(told(&rules, "inf", "1e308"), "");
}

#[test]
fn only_literal_calls_are_scripts() {
    let script: Script = "s = Stack(); s.push([1.5], 'a')  # two\nf(s.pop(), {1: None})\n".parse().unwrap();
    let signatures = Vec::from_iter(script.calls().into_iter().map(|call| script.signature(call)));
    assert_eq!(signatures, ["Stack()", "push(list of decimal numbers, string)", "pop()", "f(object, dict)"]);
    let deep = ["f(".repeat(9999), "[".repeat(9999), format!("f(){}", ".g()".repeat(9999))];
    for code in ["f(x)", "f(1) == 2", "f(1 + 2)", "f(a=1)", "f(010)", "f(1) g(2)", "f(b'a')"]
        .into_iter()
        .chain(deep.iter().map(|code| &**code))
    {
        assert!(code.parse::<Script>().is_err(), "{code}");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_and_what_is_read_is_written_back(text in r#"[\[\](){},:'"\\ 0-9eux.é-]{0,12}"#) {
        text.parse::<Script>().ok();
        if let Ok(value) = text.parse::<Value>() {
            assert_eq!(told(&Comparison::default(), &value.to_string(), &text), "");
        }
    }
}
