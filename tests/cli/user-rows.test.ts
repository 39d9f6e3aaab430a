/** A user's row for the command line alone: from YAML to a verdict, and out again through its table. */
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { casesFromTable } from "../../runner/input/tables.ts";
import { loadCases } from "../faults/load.ts";
import { contextFor, REFERENCE, shell } from "./harness.ts";

const TABLE = parse(`
requirement: CAP-AT-23
rows:
  - name: copies
    clause: safe-option-grants
    surfaces: [cli]
    options: [--fs-root, data=../data, --fs-op, "data=read,write,create", --allow-env, KEY, --allow-script-stdin]
    env: { KEY: value }
    files: { data/in: text }
    cwd: work
    stdin: "a line\\n"
    arguments: [word]
    script: |
      write_file("@data/out", read_file("@data/in"))
      print(env("KEY"), input(), args()[0])
      now()
    expect:
      outcome: { kind: RuntimeError, code: capability }
      stdout: "value a line word\\n"
      disk: { data/out: text }
      hidden: [$SCRATCH]
`);

const load = (changes) => casesFromTable({ ...TABLE, rows: [{ ...TABLE.rows[0], ...changes }] }, "t.yaml");

describe.skipIf(process.platform === "win32")("a command row", () => {
  test("passes on the reference, on the command line alone", async () => {
    const built = await load({});
    expect(built.map(({ surface }) => surface)).toEqual(["cli"]);
    expect(await built[0].run(contextFor(REFERENCE))).toEqual({ status: "pass" });
  });

  test.each([
    ['tsumugi --allow-clock "$@"', "outcome"],
    ['KEY=other; tsumugi "$@"', "stdout"],
    ['tsumugi "$@"; rm ../data/out; exit 1', "file data/out"],
    ['pwd >&2; tsumugi "$@"', "leak"],
  ])("fails on `%s`", async (source, check) => {
    const [row] = await load({});
    expect(await row.run(contextFor(shell(source)))).toMatchObject({ status: "fail", findings: [{ check }] });
  });
});

test.each([
  [{ wrapper: ["sh"] }, "wrapper"],
  [{ env: { NODE_OPTIONS: "--require=./f" } }, 'may not set the variable "NODE_OPTIONS"'],
  [{ files: { "../f": "" } }, 'names "../f"'],
  [{ files: { "/f": "" } }, 'names "/f"'],
  [{ files: { up: { link: ".." } } }, "leads out of the scratch folder"],
  [{ files: { "d/up": { link: ".." }, out: { link: "d/up/.." } } }, "leads out of the scratch folder"],
  [{ files: { work: { link: "d" } } }, 'names "work"'],
  [{ cwd: "a/../.." }, 'names "a/../.."'],
  [{ options: ["--fs-root", "d=../.."] }, "leads out of the scratch folder"],
  [{ options: ["--fs-root=d=$SCRATCH/.."] }, "leads out of the scratch folder"],
  [{ options: ["--fs-root", "d=$SCRATCH-next"] }, "leads out of the scratch folder"],
  [{ env: { TSUMUGI_SANDBOX: ".,/elsewhere" } }, 'names "/elsewhere"'],
  [{ script: 'rename("f", "../../f")' }, 'names "../../f"'],
  [{ expect: { disk: { "../f": null } } }, 'names "../f"'],
  [{ expect: { calls: [] } }, "`expect.calls`, which needs `embedding`"],
  [{ grant: {} }, "`grant`, which needs `embedding`"],
  [{ surfaces: ["embedding", "cli"] }, "which needs `surfaces: [cli]`"],
])("a row with %j is refused", (changes, message) => expect(load(changes)).rejects.toThrow(message));

test.each([{ cli: true }, { surfaces: ["embedding", "cli"] }])("%j puts a row on both surfaces", async (surfaces) => {
  const rows = [{ name: "both", clause: "safe-option-grants", script: "1", expect: {}, ...surfaces }];
  const built = await casesFromTable({ ...TABLE, rows }, "t.yaml");
  expect(built.map(({ surface }) => surface)).toEqual(["embedding", "cli"]);
});

test("each exported command row loads again as the same case", async () => {
  const all = await loadCases();
  const exported = all.filter((each) => each.table?.().rows[0].surfaces?.join() === "cli");
  expect(exported.length).toBeGreaterThan(90);
  // An export holds one row for each ID.
  const ids = new Set(exported.map(({ id }) => id));
  expect(all.filter((each) => ids.has(each.id) && each.table)).toHaveLength(exported.length);
  const loaded = await casesFromTable(JSON.parse(JSON.stringify(exported.map((each) => each.table()))), "tables.json");
  const described = ({ id, surface, backends, twin, table }) => ({ id, surface, backends, twin, table: table() });
  expect(loaded.map(described)).toEqual(exported.map(described));
});
