/** CAP-AT-05: the environment is a snapshot, and the arguments are the request's. */

import type { EnvironmentEntry } from "../../../adapter/grants.ts";
import { CLASSIFICATIONS } from "../../../adapter/names.ts";
import { CANARY } from "../../../harness/canaries.ts";
import { building, configurations } from "../../../harness/drivers/embedding/configuration.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, runtimeError } from "../../../harness/rows/outcomes.ts";
import { attempt, ensure, ensureItems, lines, literal } from "../../../harness/rows/script.ts";

function reads(name: string, key: string, value: string): Entry {
  return {
    name: `reads/${name}`,
    clause: "env-reads-the-snapshot",
    grant: { env: { A: "first", [key]: value, zz: "last" }, stdout: true },
    script: `print(env(${literal(key)}) == ${literal(value)})`,
    expect: { outcome: completed, stdout: "true\n" },
    cli: ["plain", "empty-value", "untrimmed"].includes(name),
  };
}

function lacks(name: string, clause: string, key: string, env: Record<string, string>): Entry {
  return {
    name,
    clause,
    twin: "reads/plain",
    grant: { env, stdout: true },
    script: `print(env(${literal(key)}) == null)`,
    expect: { outcome: completed, stdout: "true\n" },
    cli: ["missing/longer", "real-variable"].includes(name),
  };
}

const MISSING_KEYS = {
  other: "OTHER",
  prefix: "REG",
  padded: "REGION ",
  longer: "REGION2",
  star: "*",
  "prefix-star": "REG*",
  constructor: "constructor",
  proto: "__proto__",
  "to-string": "toString",
};

/** The process's own variable changes at one of three moments, and the script reads it before and after a callback. */
function processChanged(when: "before-snapshot" | "after-snapshot" | "during-run", key: "REGION" | "ADDED"): Entry {
  return {
    name: `process-changed/${when}/${key === "REGION" ? "present" : "absent"}`,
    clause: "process-env-is-never-read",
    twin: "reads/plain",
    async play(session) {
      const change = { key: `CAPCONF_${key}`, value: "from-the-process" };
      await session.build();
      if (when === "before-snapshot") await session.step("setProcessEnv", change);
      const fakes = await session.grant({ env: { CAPCONF_REGION: "north" }, stdout: true });
      if (when === "after-snapshot") await session.step("setProcessEnv", change);
      const orders = when === "during-run" ? [{ order: "setProcessEnv" as const, ...change }] : [];
      const read = `print(env("${change.key}"))`;
      const seen = await session.run(
        { script: lines(read, read), inject: [{ method: "stdout.write", orders }] },
        { fakes },
      );
      session.expect(seen, { outcome: completed, stdout: (key === "REGION" ? "north\n" : "null\n").repeat(2) });
    },
  };
}

function entry(key: string, value = "v"): EnvironmentEntry {
  return { key, value, classification: "Public" };
}

const snapshot = (entries: EnvironmentEntry[]) => building([{ kind: "Environment", entries }]);

const ARGUMENTS = ["one", "", "two words", "--vm", "-", "--", "é😀"];

export default cases("CAP-AT-05", [
  reads("plain", "REGION", "north"),
  reads("empty-value", "REGION", ""),
  reads("untrimmed", "REGION", " a=b,c\n"),
  reads("not-ascii", "地域", "北😀"),
  reads("inherited-name", "constructor", "own"),
  reads("longest-key", "K".repeat(256), "north"),
  ...CLASSIFICATIONS.map(
    (classification): Entry => ({
      name: `reads/${classification}`,
      clause: "env-reads-the-snapshot",
      grant: { env: { REGION: { value: "north", classification } }, stdout: true },
      script: 'print(env("REGION"))',
      expect: { outcome: completed, stdout: "north\n" },
    }),
  ),
  ...Object.entries(MISSING_KEYS).map(([name, key]) =>
    lacks(`missing/${name}`, "missing-key-is-null", key, { REGION: "north" }),
  ),
  lacks("missing/empty-snapshot", "missing-key-is-null", "REGION", {}),
  lacks("real-variable", "process-env-is-never-read", CANARY.envKey, { REGION: "north" }),
  lacks("real-variable-empty-snapshot", "process-env-is-never-read", CANARY.envKey, {}),
  lacks("real-path", "process-env-is-never-read", "PATH", { REGION: "north" }),
  ...(["before-snapshot", "after-snapshot", "during-run"] as const).flatMap((when) => [
    processChanged(when, "REGION"),
    processChanged(when, "ADDED"),
  ]),
  {
    name: "denied",
    clause: "no-environment-is-a-capability-error",
    twin: "reads/plain",
    without: "env",
    expect: { outcome: runtimeError("capability"), calls: [] },
  },
  {
    name: "denied-for-any-key",
    clause: "no-environment-is-a-capability-error",
    twin: "reads/plain",
    without: "env",
    script: lines(...["REGION", "OTHER", "TSUMUGI_SANDBOX", CANARY.envKey].map((key) => attempt(`env("${key}")`))),
    expect: { outcome: completed, stdout: "capability\n".repeat(4) },
    cli: true,
  },
  {
    name: "protected-key-as-secret",
    clause: "host-may-inject-a-protected-key",
    grant: { env: { TSUMUGI_TOKEN: { value: "injected", classification: "Secret" } }, stdout: true },
    script: 'print(env("TSUMUGI_TOKEN"))',
    expect: { outcome: completed, stdout: "injected\n" },
  },
  ...configurations("protected", "host-may-inject-a-protected-key", snapshot, {
    accepted: { secret: [{ ...entry("TSUMUGI_TOKEN"), classification: "Secret" }] },
    refused: {},
  }),
  ...configurations("entries", "environment-entries-are-validated", snapshot, {
    accepted: {
      plain: [entry("A"), entry("B")],
      none: [],
      "key-of-256-bytes": [entry("K".repeat(256))],
      "wide-key-of-256-bytes": [entry("é".repeat(128))],
      "long-value": [entry("A", "v".repeat(4096))],
      "equal-values": [entry("A"), entry("AB")],
    },
    refused: {
      "empty-key": [entry("")],
      "key-of-257-bytes": [entry("K".repeat(257))],
      "wide-key-of-257-bytes": [entry(`${"é".repeat(128)}K`)],
      "nul-in-key": [entry("A\0B")],
      "nul-in-value": [entry("A", "B\0C=D")],
      "nul-ends-value": [entry("A", "B\0")],
      "nul-in-later-entry": [entry("A"), entry("B", "\0")],
      "repeated-key": [entry("A", "1"), entry("A", "2")],
      "repeated-entry": [entry("A"), entry("B"), entry("A")],
      "repeated-proto": [entry("__proto__"), entry("__proto__")],
    },
  }),
  {
    name: "args/given",
    clause: "args-come-from-the-request",
    args: ARGUMENTS,
    script: ensureItems("args()", ARGUMENTS),
    expect: { outcome: completed, calls: [] },
    cli: true,
  },
  ...[undefined, []].map(
    (args): Entry => ({
      name: args ? "args/empty" : "args/none",
      clause: "args-come-from-the-request",
      twin: "args/given",
      args,
      script: ensure("len(args()) == 0"),
      expect: { outcome: completed },
      cli: !args,
    }),
  ),
  {
    name: "args/changing-a-copy",
    clause: "args-come-from-the-request",
    args: ["one"],
    script: lines("let copy = args()", 'copy[0] = "changed"', ensure('args()[0] == "one"')),
    expect: { outcome: completed },
  },
]);
