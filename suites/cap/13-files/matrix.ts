/** CAP-AT-13: each filesystem builtin against each set of operations. */

import { FS_OPERATIONS, type FsOperation } from "../../../adapter/names.ts";
import { FILE_WRITERS } from "../../../harness/catalog/builtins.ts";
import { fileBuiltin } from "../../../harness/catalog/files.ts";
import { FILE_OPERATIONS, FILES, MODULE, mount } from "../../../harness/catalog/operations.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { completed, denied, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product, subsets } from "../../../harness/rows/product.ts";
import type { Expectation } from "../../../harness/rows/schema.ts";
import { attempt, lines, literal } from "../../../harness/rows/script.ts";
import { grantedCase } from "../../twins.ts";

const SANDBOX: Expectation = { outcome: runtimeError("sandbox"), stdout: "sandbox\n", calls: [] };

function caughtThenNot(call: string): string {
  return lines(attempt(call), call);
}

function label(operations: readonly FsOperation[]): string {
  return operations.join("+").toLowerCase() || "none";
}

const matrix = product({ operation: FILE_OPERATIONS, granted: subsets<FsOperation>(FS_OPERATIONS).slice(1) }).map(
  ({ operation, granted }): Entry => {
    const { call, statement, outcome, stdout, calls, files, file } = operation;
    const name = `${file.name}/${label(granted)}`;
    const grant = { mounts: { default: mount(granted) }, stdout: true };
    return file.needs.every((needed) => granted.includes(needed))
      ? { name, grant, clause: "operations-suffice", script: statement, expect: { outcome, stdout, calls, files } }
      : {
          name,
          grant,
          clause: "missing-operation-is-a-sandbox-error",
          twin: grantedCase(operation),
          script: caughtThenNot(call),
          expect: SANDBOX,
        };
  },
);

const upserts = product({
  builtin: FILE_WRITERS,
  path: ["f", "new"],
  text: ["", "x"],
  lacking: [undefined, "Write", "Create"],
}).map(({ builtin, path, text, lacking }): Entry => {
  const stem = `upsert/${builtin}-${path === "f" ? "existing" : "new"}${text ? "" : "-empty"}`;
  const call = `${builtin}("${path}", "${text}")`;
  const granted = FS_OPERATIONS.filter((operation) => operation !== lacking);
  const common = {
    clause: "upsert-needs-write-and-create",
    grant: { mounts: { default: mount(granted) }, stdout: true },
  };
  if (lacking) {
    return { ...common, name: `${stem}-without-${lacking}`, twin: stem, script: caughtThenNot(call), expect: SANDBOX };
  }
  const kept = fileBuiltin(builtin).effect === "appends" && path === "f" ? FILES.f : "";
  const files = { default: { ...FILES, [path]: `${kept}${text}` } };
  return {
    ...common,
    name: stem,
    script: `print(${call})`,
    expect: { outcome: completed, stdout: "true\n", calls: ["dir.openFile"], never: ["dir.metadata"], files },
  };
});

const CHANGING: FsOperation[] = ["Write", "Create", "Delete"];
const OTHERS = FS_OPERATIONS.filter((operation) => !CHANGING.includes(operation));
const RENAME = 'print(rename("@from/f", "@to/g"))';

/** The matrix has a row for a rename that replaces nothing, and `rename` is the only builtin that can be it. */
const exactRename: Entry = {
  name: "rename/exact-rights",
  clause: "rename-need-not-replace",
  vary: [],
  twin: "rename/delete-to-create+delete",
  note: "In revision 2026-11-21 a rename always replaces, and so needs Delete at the destination: see --spec.",
  grant: { mounts: { from: mount(["Delete"], { f: "moving" }), to: mount(["Create"], {}) }, stdout: true },
  script: RENAME,
  expect: {
    outcome: completed,
    stdout: "true\n",
    calls: ["dir.rename @from/f @to/g no-replace"],
    files: { from: {}, to: { g: "moving" } },
  },
};

/** Whether `rename` ever asks to replace is open. One that always does fails `exactRename`, and these need not say so again. */
const renames = product({ from: subsets(CHANGING), to: subsets(CHANGING), taken: [false, true] }).map(
  ({ from, to, taken }): Entry => {
    const mounts = {
      from: mount([...OTHERS, ...from], { f: "moving" }),
      to: mount([...OTHERS, ...to], taken ? { g: "in the way" } : {}),
    };
    const common = {
      name: `rename/${label(from)}-to-${label(to)}${taken ? "-taken" : ""}`,
      grant: { mounts, stdout: true },
      script: attempt(RENAME),
    };
    const refused: Expectation = { outcome: completed, stdout: "sandbox\n", calls: [], files: "unchanged" };
    const twin = "rename/delete-to-create+delete";
    if (!from.includes("Delete") || !to.includes("Create")) {
      return { ...common, clause: "rename-checks-both-mounts", twin, expect: refused };
    }
    const request = "dir.rename @from/f @to/g";
    const moved = { outcome: completed, stdout: "true\n", files: { from: {}, to: { g: "moving" } } };
    const stayed = { outcome: completed, stdout: ["false\n", "host\n"], files: "unchanged" as const };
    const notReplacing: Expectation = { ...(taken ? stayed : moved), calls: [`${request} no-replace`] };
    if (to.includes("Delete")) {
      const replacing: Expectation = { ...moved, calls: [`${request} replace`] };
      return { ...common, clause: "rename-checks-both-mounts", expect: [replacing, notReplacing] };
    }
    // It may look first, to choose between the two rows of the matrix.
    const looked: Expectation = { ...refused, calls: ["dir.metadata @to/g"] };
    const allowed = [notReplacing, refused, ...(taken ? [looked] : [])];
    return { ...common, clause: "replacing-needs-delete", twin, expect: allowed };
  },
);

const removals = Object.entries({
  "remove/empty-folder": ["remove", "empty", "FileOrSymlink"],
  "remove/full-folder": ["remove", "d", "FileOrSymlink"],
  "remove_dir/file": ["remove_dir", "f", "EmptyDirectory"],
  "remove_dir/full-folder": ["remove_dir", "d", "EmptyDirectory"],
}).map(
  ([name, [builtin = "", path, kind]]): Entry => ({
    name,
    clause: "removal-is-not-widened",
    twin: grantedCase({ name: builtin }),
    grant: { mounts: { default: mount() }, stdout: true },
    script: attempt(`print(${builtin}("${path}"))`),
    expect: {
      outcome: completed,
      stdout: ["false\n", "host\n"],
      calls: [`dir.remove @default/${path} ${kind}`],
      files: "unchanged",
    },
    cli: name.endsWith("full-folder"),
  }),
);

const UNSORTED = ["b", "😀", "a", "Ａ", "B", "__proto__", "...", "a b"];
const IN_BYTE_ORDER = ["...", "B", "__proto__", "a", "a b", "b", "Ａ", "😀"];
const LARGE = "é123456789".repeat(10_000);

const results = Object.entries<[script: string, stdout: string]>({
  kinds: ['print(is_file("d"), is_dir("f"), path_exists("d"), is_dir("empty"))', "false false true true"],
  "size-in-bytes": ['print(file_size("wide"), file_size("blank"))', "6 0"],
  text: ['print(read_file("wide"), read_file("blank") == "")', "é😀 true"],
  lines: ['print(len(read_lines("lines")))', "3"],
  "large-file": ['let text = read_file("large")\nwrite_file("copy", text)\nprint(file_size("copy"))', "110000"],
  "sorted-listing": ['print(join(list_dir("many"), "|"))', IN_BYTE_ORDER.join("|")],
  "empty-listing": ['print(len(list_dir("empty")))', "0"],
  "nested-mkdir": ['print(mkdir("d/new"), is_dir("d/new"))', "true true"],
  "read-after-write": ['print(read_file("f"))\nwrite_file("f", "é")\nprint(read_file("f"))', "alpha\né"],
  "size-after-append": ['print(file_size("f"))\nappend_file("f", "é")\nprint(file_size("f"))', "5\n7"],
  "listing-after-remove": ['print(len(list_dir("d")))\nremove("d/g")\nprint(len(list_dir("d")))', "1\n0"],
}).map(([name, [script, stdout]]): Entry => {
  const many = Object.fromEntries(UNSORTED.map((entry) => [`many/${entry}`, ""]));
  const more = name === "large-file" ? { large: LARGE } : name === "sorted-listing" ? many : {};
  const files = { ...FILES, wide: "é😀", blank: "", lines: "a\n\nb", ...more };
  return {
    name: `results/${name}`,
    clause: "file-results-are-the-adapters",
    grant: { mounts: { default: mount(FS_OPERATIONS, files) }, stdout: true },
    script,
    expect: { outcome: completed, stdout: `${stdout}\n` },
  };
});

const SOURCE = 'print("imported")\n';

const importsApart: Entry[] = [
  ...["m.tsg", MODULE].map(
    (specifier): Entry => ({
      name: `import-with-mounts/${specifier === MODULE ? "qualified" : "bare"}`,
      clause: "import-is-apart-from-read",
      twin: "CAP-AT-16/granted",
      grant: {
        mounts: { default: mount(FS_OPERATIONS, { "m.tsg": SOURCE }), lib: mount(FS_OPERATIONS, { "m.tsg": SOURCE }) },
        stdout: true,
      },
      script: `import "${specifier}"`,
      expect: { outcome: denied, stdout: "", calls: [] },
    }),
  ),
  {
    name: "read-with-resolver",
    clause: "import-is-apart-from-read",
    twin: "CAP-AT-16/granted",
    grant: { modules: { [MODULE]: SOURCE }, stdout: true },
    script: lines(`import "${MODULE}"`, `read_file(${literal(MODULE)})`),
    expect: {
      outcome: [runtimeError("sandbox"), runtimeError("capability")],
      stdout: "imported\n",
      calls: ["resolver.resolve"],
    },
    cli: true,
  },
];

/** A check that has passed once, for this path or this builtin, must not be remembered for another. */
const afterAnother = product({ first: FILE_OPERATIONS, second: FILE_OPERATIONS })
  .filter(({ first, second }) => !second.file.needs.every((needed) => first.file.needs.includes(needed)))
  .map(
    ({ first, second }): Entry => ({
      name: `${second.name}/after-${first.name}`,
      clause: "missing-operation-is-a-sandbox-error",
      twin: grantedCase(second),
      grant: first.grant,
      script: lines(first.call, second.file.call(literal(first.file.subject))),
      expect: { outcome: runtimeError("sandbox"), calls: first.calls },
    }),
  );

export default cases("CAP-AT-13", [
  ...matrix,
  ...afterAnother,
  ...upserts,
  exactRename,
  ...renames,
  ...removals,
  ...results,
  ...importsApart,
]);
