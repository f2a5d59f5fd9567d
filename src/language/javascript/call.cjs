// Loads a submission as a module, and runs the code on standard input in its scope.
// The build has added a last line to it, which hands over that scope's `eval`.
"use strict";
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

// Tells ojgrade that the program read its input while it loaded.
const ASKED = 87;
const [main] = process.argv.splice(2, 1);
const setup = path.join(__dirname, "setup");
const code = `${fs.existsSync(setup) ? fs.readFileSync(setup, "utf8") : ""}\n;void 0;\n${fs.readFileSync(0, "utf8")}`;
fs.closeSync(0);
fs.openSync("/dev/null", "r");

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
  process.stdout.write = () => true;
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
  }
}

/** @type {(key: string, value: unknown) => unknown} */
const asJson = (_, value) => (value instanceof Set || value instanceof Map ? [...value] : value);

load().then(async (exported) => {
  for (const [name, value] of Object.entries({ ...exported.default, ...exported })) {
    if (!(name in globalThis)) Reflect.set(globalThis, name, value);
  }
  const inScope = Reflect.get(globalThis, Symbol.for("ojgrade.scope")) ?? require("vm").runInThisContext;
  const value = await inScope(code);
  const isPlain = ["string", "bigint", "number"].includes(typeof value);
  if (value !== undefined) console.log("%s", isPlain ? String(value) : JSON.stringify(value, asJson));
  return undefined;
});
