// Serves the probes in a copy of a submission.
"use strict";

/** Whether the function that holds the probe is on the stack twice. */
function isOnStackTwice() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 50;
  const frames = String(new Error().stack).replaceAll(/async |:\d+:\d+/g, "").split("\n");
  Error.stackTraceLimit = stackTraceLimit;
  return frames.includes(frames[3], 4);
}

/**
 * @param {typeof import("fs")} fs
 * @param {string[]} words The names that are worth a report.
 * @param {string[]} openings The names that can hide others.
 * @param {number} probes
 */
function makeTracer(fs, words, openings, probes) {
  const { appendFileSync } = fs;
  const path = `${process.env.HOME}/.ojgrade-trace`;
  const [hasRun, wasReentered, depth] = [new Uint8Array(probes), new Uint8Array(probes), new Int32Array(probes)];
  const [reported, checked] = [new Set(), Array.from({ length: probes })];
  /** @type {unknown[]} */
  const held = [];

  /** @param {string} line */
  function report(line) {
    if (!reported.has(line)) appendFileSync(path, `${line}\n`);
    reported.add(line);
  }

  /** @type {(event: string, probe: number, word: string) => void} */
  function name(event, probe, word) {
    if (words.includes(word)) report(`${event} ${probe} ${word}`);
    else if (openings.includes(word)) report(`${event} ${probe} ?`);
  }

  /** @param {number} probe */
  function ran(probe) {
    if (!hasRun[probe]) report(`ran ${probe}`);
    hasRun[probe] = 1;
  }

  /** @type {(probe: number, value: unknown) => unknown} */
  function check(probe, value) {
    if (typeof value === "function" && value !== checked[probe]) {
      checked[probe] = value;
      // Each of the submission's own functions has a probe in it.
      if (!Function.prototype.toString.call(value).includes("_ojgrade")) name("outside", probe, value.name);
    }
    return value;
  }

  /** @type {(probe: number, key: unknown, owner: any) => unknown} */
  function member(probe, key, owner) {
    if (typeof key === "string") check(probe, owner?.[key]);
    return owner;
  }

  return {
    ran,
    member,
    value: check,
    /** @type {(probe: number, waits: boolean) => void} */
    enter(probe, waits) {
      ran(probe);
      if (depth[probe]++ && !wasReentered[probe] && (!waits || isOnStackTwice())) {
        report(`reentered ${probe}`);
        wasReentered[probe] = 1;
      }
    },
    /** @param {number} probe */
    leave: (probe) => depth[probe]--,
    /** @param {unknown} owner */
    hold: (owner) => (held.push(owner), owner),
    /** @type {(probe: number, key: unknown) => unknown} */
    key: (probe, key) => (member(probe, key, held.pop()), key),
    /** @type {(probe: number, text: unknown) => unknown} */
    text(probe, text) {
      const code = String(text).replaceAll(/'[^'\n]*'|"[^"\n]*"/g, "");
      for (const word of code.match(/[\w$]+|=>/g) ?? []) name("text", probe, word);
      if (/\]\s*\(/.test(code)) report(`text ${probe} ?`);
      return text;
    },
  };
}

module.exports = makeTracer;
