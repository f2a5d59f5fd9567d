//! Whether a program keeps to its own objects and its three streams.
//!
//! Such a program can leave nothing in a JVM for a later case, and cannot reach the driver. A class can use only what its
//! constant pool names, so all of that has to be known to be harmless.

use std::collections::BTreeMap;

use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{ConstantPoolItem, LiteralConstant, Loadable, MemberRef};

use crate::files::text::pattern;

const SYSTEM: &str = "java/lang/System";
const CLASS: &str = "java/lang/Class";

/// `classes` are the program's class files, by names such as `shop/Cart`.
pub fn is_self_contained(classes: &BTreeMap<String, Vec<u8>>) -> bool {
    let is_known = |name: &str| {
        let element = pattern!(r"^\[+(?:L(.*);|.)$").captures(name).map(|array| array.get(1).map(|name| name.as_str()));
        element.unwrap_or(Some(name)).is_none_or(|name| classes.contains_key(name) || is_harmless_class(name))
    };
    let is_harmless = |item: ConstantPoolItem<'_>| match item {
        ConstantPoolItem::ClassInfo(name) => is_known(&name),
        ConstantPoolItem::FieldRef(member)
        | ConstantPoolItem::MethodRef(member)
        | ConstantPoolItem::InterfaceMethodRef(member) => {
            is_harmless_member(&member.class_name, &member.name_and_type.name, &member.name_and_type.descriptor)
        }
        ConstantPoolItem::MethodHandle(handle) => !gives_class(&handle.member_ref.name),
        // The driver replaces this name.
        ConstantPoolItem::LiteralConstant(LiteralConstant::String(text)) => !text.contains(SYSTEM),
        _ => true,
    };
    classes.iter().all(|(name, bytes)| {
        let Ok(class) = cafebabe::parse_class(bytes) else { return false };
        let mut attributes = class.methods.iter().flat_map(|method| &method.attributes);
        !pattern!(r"^(?:javax?|jdk|sun|com/sun|org/(?:w3c|xml|ietf)|ojgrade)/|\.").is_match(name)
            && class.constantpool_iter().all(is_harmless)
            && class.methods.iter().all(|method| method.name != "finalize")
            && attributes.all(|attribute| match &attribute.data {
                AttributeData::Code(code) => code.bytecode.as_ref().is_some_and(|code| keeps_no_class(&code.opcodes)),
                _ => true,
            })
    })
}

fn is_harmless_class(name: &str) -> bool {
    let known = pattern!(
        r"(?x-u) ^java/ (?:
            lang/ (?: Object | String | StringBuilder | StringBuffer | CharSequence | Appendable | Boolean | Byte | Character
                | Short | Integer | Long | Float | Double | Number | Void | Math | StrictMath | Comparable | Iterable | Runnable
                | AutoCloseable | Cloneable | Enum | Record | Class | System | Throwable | AssertionError | NoSuchFieldError
                | IncompatibleClassChangeError | \w*Exception | runtime/(?:ObjectMethods|SwitchBootstraps)
                | invoke/(?:LambdaMetafactory|StringConcatFactory|MethodHandles(?:\$Lookup)?) )
            | io/ (?: (?:Buffered|ByteArray|Data|Pushback)?(?:In|Out)putStream | (?:Buffered|String|Print)?(?:Reader|Writer)
                | InputStreamReader | OutputStreamWriter | PrintStream | StreamTokenizer | Closeable | Serializable | \w*Exception )
            | (?: math | util | util/function | util/regex | util/stream ) / [\w$]+
            | text/ (?: DecimalFormat | DecimalFormatSymbols | NumberFormat | ParseException )
            | nio/charset/ (?: Charset | StandardCharsets )
            | util/concurrent/atomic/Atomic (?: Integer | Long | Boolean )
        ) $"
    );
    let shared = pattern!(
        r"^java/util/(?:Timer|ServiceLoader|.*ResourceBundle|.*TimeZone|WeakHashMap|Properties|stream/StreamSupport)"
    );
    known.is_match(name) && !shared.is_match(name)
}

fn is_harmless_member(class: &str, name: &str, descriptor: &str) -> bool {
    match class {
        // What the driver's stand-in has.
        SYSTEM => {
            ["in", "out", "err", "exit", "arraycopy", "currentTimeMillis", "nanoTime", "lineSeparator", "getProperty"]
                .contains(&name)
        }
        CLASS => ["desiredAssertionStatus", "getName", "getSimpleName"].contains(&name),
        // From a string, these open a file.
        "java/io/PrintStream" | "java/io/PrintWriter" | "java/util/Formatter" if name == "<init>" => {
            !descriptor.starts_with("(Ljava/lang/String;")
        }
        // A class of the program's may have inherited the member, so its name alone counts.
        _ => {
            !class.starts_with("java/lang/invoke/MethodHandles")
                && !name.starts_with("parallel")
                && !["intern", "setDefault", "getStackTrace", "describeConstable", "wait"].contains(&name)
        }
    }
}

fn gives_class(method: &str) -> bool {
    ["getClass", "getDeclaringClass"].contains(&method)
}

/// The driver cannot see a `Class` being hashed, so each has to be used up at once: compared, asked or given to an enum.
fn keeps_no_class(code: &[(usize, Opcode<'_>)]) -> bool {
    let at = |index: usize| code.get(index).map(|(_, opcode)| opcode);
    let is_source = |index| match at(index) {
        Some(Opcode::Ldc(Loadable::ClassInfo(_)) | Opcode::LdcW(Loadable::ClassInfo(_))) => true,
        other => called(other).is_some_and(|method| gives_class(&method.name_and_type.name)),
    };
    let compares = |index| matches!(at(index), Some(Opcode::IfAcmpeq(_) | Opcode::IfAcmpne(_)));
    let calls = |index, owners: &[&str]| called(at(index)).is_some_and(|method| owners.contains(&&*method.class_name));
    (0..code.len()).filter(|&index| is_source(index)).all(|index| {
        let goes_on = matches!(at(index + 1), Some(Opcode::Aload(_)));
        compares(index + 1)
            || calls(index + 1, &[CLASS, "java/util/EnumMap", "java/util/EnumSet"])
            || (goes_on && is_source(index + 2) && compares(index + 3))
            || (goes_on
                && matches!(at(index + 2), Some(Opcode::Invokestatic(_)))
                && calls(index + 2, &["java/lang/Enum"]))
    })
}

fn called<'a>(opcode: Option<&'a Opcode<'a>>) -> Option<&'a MemberRef<'a>> {
    match opcode? {
        Opcode::Invokevirtual(method)
        | Opcode::Invokespecial(method)
        | Opcode::Invokestatic(method)
        | Opcode::Invokeinterface(method, _) => Some(method),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_holds_no_state_of_the_jvm_is_harmless() {
        let harmless =
            "util/Scanner util/Map$Entry io/PrintWriter io/IOException util/stream/IntStream math/BigInteger";
        let others = "lang/Thread lang/ThreadLocal lang/Runtime lang/reflect/Field lang/StackOverflowError io/File io/FileReader \
            io/FileDescriptor io/ObjectInputStream util/Timer util/logging/Logger util/concurrent/Executors net/Socket";
        assert!(harmless.split(' ').all(|name| is_harmless_class(&format!("java/{name}"))));
        assert!(!others.split_whitespace().any(|name| is_harmless_class(&format!("java/{name}"))));
        assert!(is_harmless_member("java/io/PrintWriter", "<init>", "(Ljava/io/Writer;)V"));
        assert!(!is_harmless_member("java/io/PrintWriter", "<init>", "(Ljava/lang/String;)V"));
        let members = [
            (SYSTEM, "setProperty"),
            (CLASS, "forName"),
            ("Own", "parallelStream"),
            ("java/util/Locale", "setDefault"),
        ];
        assert!(!members.iter().any(|(class, name)| is_harmless_member(class, name, "")));
        assert!(!is_self_contained(&[("Main".to_owned(), b"no class".to_vec())].into()));
    }
}
