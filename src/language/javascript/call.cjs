// Loads a submission as a module, makes the calls on standard input in its scope, and writes the value back there.
// The build has added a last line to it, which hands over that scope's `eval`.
"use strict";
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

// Tells ojgrade that the program read its input while it loaded.
const ASKED = 87;
const [main] = process.argv.splice(2, 1);
const setup = path.join(__dirname, "setup");
const DEEPEST = 200;
const input = fs.readFileSync(0);
fs.ftruncateSync(0, 0);
let at = 2;
const builtIn = new Map(Object.entries(Object.getOwnPropertyDescriptors(globalThis)).map(([name, its]) => [name, its.value]));
let hasUsedOwn = false;

let asked = false;
const { readFileSync } = fs;
const stdin = Object.getOwnPropertyDescriptor(process, "stdin");
Object.defineProperty(process, "stdin", { get: () => ((asked = true), stdin?.get?.call(process)) });
Object.assign(fs, {
  /** @type {(file: any, options: any) => unknown} */
  readFileSync: (file, options) => ((asked ||= [0, "/dev/stdin"].includes(file)), readFileSync(file, options)),
});
require("module").syncBuiltinESMExports();

/** What it exports. Whatever it prints meanwhile is dropped. */
async function load() {
  const { write } = process.stdout;
  const { exit } = process;
  process.stdout.write = () => true;
  // What it defines can be called, although its last line ends the program.
  Object.assign(process, { exit: () => undefined });
  try {
    const exported = await import(pathToFileURL(main).href);
    // A program that listens to its input has its say when that ends.
    if (asked) await new Promise((resume) => process.once("beforeExit", resume));
    return exported;
  } catch (error) {
    if (asked) process.on("exit", () => process.exit(ASKED));
    throw error;
  } finally {
    process.stdout.write = write;
    process.exit = exit;
  }
}

/** @type {(key: string, value: unknown) => unknown} */
const asJson = (_, value) => (value instanceof Set || value instanceof Map ? [...value] : value);

/** @type {(text: string) => void} */
function reply(text) {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(0, bytes, sent, bytes.length - sent, input.length + sent);
}

/** @type {(value: any, depth: number) => string} */
function literal(value, depth) {
  if (value === undefined || value === null) return "null";
  if (["number", "bigint", "boolean"].includes(typeof value)) return String(value);
  if (typeof value !== "object") return JSON.stringify(String(value));
  if (depth >= DEEPEST) throw new RangeError("too deep");
  /** @type {(item: unknown) => string} */
  const inner = (item) => literal(item, depth + 1);
  /** @type {(entries: Iterable<unknown[]>) => string} */
  const pairs = (entries) => `{${Array.from(entries, (pair) => pair.map(inner).join(":"))}}`;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `array([${Array.from(/** @type {any} */ (value), inner)}])`;
  if (value instanceof Set) return `set([${Array.from(value, inner)}])`;
  if (value instanceof Map) return pairs(value);
  if (typeof value.toJSON === "function") return inner(value.toJSON());
  const isOwn = ![Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (isOwn && value.toString !== Object.prototype.toString) return JSON.stringify(String(value));
  const entries = Object.entries(value);
  return isOwn && !entries.length ? `object(${JSON.stringify(value.constructor.name)})` : `record(${pairs(entries)})`;
}

/** @type {(code: string) => any} */
let inScope;
/** @type {(name: string) => any} */
const find = (name) => inScope(`typeof ${name} === "undefined" ? undefined : ${name}`);

/** A function, a class, or a method of the one class that has it. @type {(name: string, given: any[], isWhole: boolean) => any} */
function call(name, given, isWhole) {
  const found = find(name);
  // A case that uses nothing else of the submission's means its `parseInt`, and not the built-in one.
  const isForeign = found === builtIn.get(name) && !hasUsedOwn && isWhole;
  hasUsedOwn ||= found !== builtIn.get(name) || found === undefined;
  if (typeof found === "function" && !isForeign) {
    const isClass = /^[A-Z]/.test(name) && (/^class\b|\bthis\./.test(String(found)) || Object.keys(found.prototype ?? {}).length > 0);
    return isClass ? new found(...given) : found(...given);
  }
  const classes = Array.from(readFileSync(main, "utf8").matchAll(/\bclass\s+([A-Z][\w$]*)/g), (match) => find(match[1]));
  const owners = [...new Set(classes)].filter((owner) => owner?.[name] ?? owner?.prototype?.[name]);
  if (owners.length === 1) return (owners[0][name] ? owners[0] : new owners[0]())[name](...given);
  reply(`?${name}`);
  throw new ReferenceError(`${name} is not defined`);
}

function count() {
  const start = at;
  at = input.indexOf(" ", at) + 1;
  return Number(input.toString("latin1", start, at));
}

/** Of the node at `at` in a tree of literal calls. @type {(depth: number) => any} */
function evaluate(depth) {
  const kind = String.fromCharCode(input[at++]);
  const length = count();
  const text = input.toString("utf8", at, (at += length));
  const parts = Array.from({ length: count() }, () => evaluate(depth + 1));
  if (kind === "." && typeof parts[0]?.[text] !== "function") reply(`?${text}`);
  switch (kind) {
    case "n": return null;
    case "b": return text === "1";
    case "i": case "d": return Number(text);
    case "s": return text;
    case "l": return parts;
    case "e": return new Set(parts);
    case "m": return parts.some(([key]) => typeof key === "object") ? new Map(parts) : Object.fromEntries(parts);
    case "v": return inScope(text);
    case "c": return call(text, parts, depth === 1);
    case ".": return parts[0][text](...parts.slice(1));
    case "=": return find(text) === undefined ? (Reflect.set(globalThis, text, parts[0]), parts[0]) : assign(text, parts[0]);
    default: return parts.at(-1);
  }
}

/** @type {(name: string, value: unknown) => unknown} */
function assign(name, value) {
  try {
    return inScope(`(__value) => ${name} = __value`)(value);
  } catch {
    // The program has a constant of that name, which the case's own variable hides.
    const outer = inScope;
    inScope = (code) => (code === name ? value : outer(code));
    return value;
  }
}

load().then(async (exported) => {
  for (const [name, value] of Object.entries({ ...exported.default, ...exported })) {
    if (!(name in globalThis)) Reflect.set(globalThis, name, value);
  }
  inScope = Reflect.get(globalThis, Symbol.for("ojgrade.scope")) ?? require("vm").runInThisContext;
  const before = fs.existsSync(setup) ? `${fs.readFileSync(setup, "utf8")}\n;void 0;\n` : "";
  const isTree = input[1] === "L".charCodeAt(0);
  if (isTree && before) inScope = inScope(`${before}(__input) => eval(__input)`);
  const value = await (isTree ? evaluate(0) : inScope(`${before}${input.subarray(2)}`));
  const isPlain = ["string", "bigint", "number"].includes(typeof value);
  const isShown = input[0] === "T".charCodeAt(0);
  let [written, shown] = ["!", ""];
  try {
    written = `=${literal(value, 0)}`;
    if (isShown) shown = value === undefined ? "\n" : `\n${isPlain ? String(value) : JSON.stringify(value, asJson)}\n`;
  } catch (error) {
    if (!(error instanceof RangeError || written !== "!")) throw error;
  }
  reply(written + shown);
  return undefined;
});
