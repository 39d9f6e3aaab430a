/** A reply means the same whatever its fields hold: no code, flag or character turns it into another reply. */
import type { HostMethod } from "../../../adapter/host.ts";
import type { HostError } from "../../../adapter/outcomes.ts";
import type { Injection } from "../../../fakes/host.ts";
import { textsWithEachBut } from "../../../harness/catalog/characters.ts";
import { LINK_METHODS } from "../../../harness/catalog/host.ts";
import { HOST_CALLS, MODULE } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import {
  attempt,
  block,
  cases,
  completed,
  ensure,
  ensureRaises,
  lines,
  product,
  runtimeError,
  terminalHostError,
} from "../../../harness/rows/index.ts";

/** Each sounds like an end of input, a pause, a denial, a stop or a kind of error. The last two are the edges of a code's grammar. */
const CODES = [
  ..."eof would_block interrupted broken_pipe permission_denied timeout cancelled budget_exceeded internal".split(" "),
  ...["capability", "sandbox", "argument"],
  "a",
  "a0_.-".padEnd(64, "z"),
];

/** These come both ways. */
const PASSING = ["would_block", "interrupted", "a"];

function errorsWith(codes: string[]): HostError[] {
  const error = (retryable: boolean) => (code: string) => ({ code, safeMessage: code, retryable });
  return [...codes.map(error(false)), ...PASSING.map(error(true))];
}

const labelOf = (name: string, { code, retryable }: HostError): string =>
  `${name} fails with ${code}${retryable ? ", retryable" : ""}`;
const failing = (method: HostMethod, error: HostError, nth?: number): Injection[] => [
  { method, nth, reply: { status: "hostError", error } },
];

/** Only the first call fails, so an engine that tries again shows no error. */
function outsideFiles(): Cell[] {
  const calls = HOST_CALLS.filter(({ operation }) => !operation.file);
  return product({ hostCall: calls, error: errorsWith([...CODES, "not_found"]) }).map(({ hostCall, error }) => {
    const { name, method, operation } = hostCall;
    const { call, grant, register } = operation;
    const script = ensureRaises(call, "host", ...(method === "stdout.write" ? ["io"] : []));
    return [labelOf(name, error), { script, grant, register, inject: failing(method, error, 1), expect: {} }];
  });
}

/** The builtins share their handling of failures, so they take turns with the errors. */
function inFiles(): Cell[] {
  const errors = errorsWith(CODES);
  return HOST_CALLS.flatMap(({ name, method, operation: { call, grant, file } }, turn) => {
    if (!file) return [];
    const script = lines(
      "let failed = false",
      attempt(`failed = ${call} == ${file.absent}`, 'failed = e["type"] == "host"'),
      ensure("failed"),
    );
    return errors
      .filter((_, index) => index % 3 === turn % 3)
      .map((error): Cell => [labelOf(name, error), { script, grant, inject: failing(method, error), expect: {} }]);
  });
}

/** The retryable errors again, each handed over through a ticket. */
function byTicket(): Cell[] {
  return [...outsideFiles(), ...inFiles()].flatMap(([label, trial]): Cell[] =>
    label.endsWith("retryable") && "expect" in trial ? [[label, { ...trial, vary: ["by-ticket"] }]] : [],
  );
}

function atLink(): Cell[] {
  const run = { script: `import "${MODULE}"`, grant: { modules: { [MODULE]: "let m = 1" } } };
  return product({ method: LINK_METHODS, error: errorsWith(CODES) }).map(({ method, error }) => [
    labelOf(method, error),
    async (session) => {
      await session.build();
      const seen = await session.run({ ...run, inject: failing(method, error, 1) });
      if (!session.expect(seen, { outcome: terminalHostError(error.code) })) return;
      if (seen.reply.status !== "failed" || seen.reply.error.kind !== "Resolve") return;
      session.equal("retryable", seen.reply.error.error.retryable, error.retryable);
    },
  ]);
}

/** A carriage return is left out, since it may belong to a line's end. */
function echoed(): Cell[] {
  const text = asLines(["\u{feff}", "\0", "q\0q", "\x04", "\x1a", "\x1b[31mq", ...textsWithEachBut("\r\n")]);
  const script = lines("let line = input()", block("while line != null", "print(line)", "line = input()"));
  return [["each character", { script, grant: { stdin: text, stdout: true }, expect: { stdout: text } }]];
}

/** A print that has failed is over: none of its text comes out with a later one. */
function afterAFailedPrint(): Cell[] {
  const run = { script: lines(tried('print("first")'), tried('print("second")')), grant: { stdout: true } };
  // An engine may flush only once the script has ended.
  const outcome = [completed, runtimeError(), terminalHostError()];
  return errorsWith(["broken_pipe"]).flatMap((error): Cell[] => [
    [
      labelOf("the write", error),
      { ...run, inject: failing("stdout.write", error, 1), expect: { stdout: "second\n" } },
    ],
    [
      labelOf("the flush", error),
      { ...run, inject: failing("stdout.flush", error, 1), expect: { outcome, stdout: "first\nsecond\n" } },
    ],
  ]);
}

const twin = "CAP-AT-02/input/granted";

export default cases("CAP-AT-09", [
  everyCellOnce({ name: "fields/errors", clause: "adapter-failure-is-a-host-error", twin }, outsideFiles),
  everyCellOnce(
    { name: "fields/file-errors", clause: "file-failure-is-not-success", twin: "CAP-AT-02/read_file/granted" },
    inFiles,
  ),
  everyCellOnce({ name: "fields/late-errors", clause: "late-result-is-judged-alike", twin }, byTicket),
  everyCellOnce({ name: "fields/link-errors", clause: "link-failure-is-terminal", twin: "CAP-AT-16/granted" }, atLink),
  everyCellOnce(
    { name: "fields/after-a-failed-print", clause: "print-writes-utf8-lines", twin: "CAP-AT-02/print/granted" },
    afterAFailedPrint,
  ),
  everyCellOnce({ name: "fields/lines", clause: ["eof-is-null", "print-writes-utf8-lines"] }, echoed),
]);
