/** A release of CPersona, and two Python servers that share no name with it, each tested from its own target file. */
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { CPERSONA_DEPARTURES } from "../../../harness/catalog/cpersona.ts";

const CPERSONA = resolve("examples/cpersona");
const [TICKETS, NOTES] = [resolve("examples/tickets"), resolve("tests/acl/slow/notes")];
const RUNNER = ["--import", import.meta.resolve("tsx"), resolve("runner/index.ts")];

const root = mkdtempSync(join(tmpdir(), "capconf-profiles-"));
const venvOf = (source) => join(root, basename(source));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function install(source) {
  execFileSync("python3", ["-m", "venv", venvOf(source)]);
  const options = ["--quiet", "--no-deps", "-r", join(source, "requirements.txt")];
  execFileSync(join(venvOf(source), "bin/pip"), ["install", ...options]);
}

/** A copy of a server, changed by the [file, find, replace] edits. */
function copyOf(source, ...edits) {
  const folder = mkdtempSync(join(root, "s"));
  cpSync(source, folder, { recursive: true, filter: (path) => !path.endsWith(".venv") });
  symlinkSync(venvOf(source), join(folder, ".venv"));
  for (const [name, find, replace] of edits) {
    const text = readFileSync(join(folder, name), "utf8");
    expect(text).toContain(find);
    writeFileSync(join(folder, name), text.replace(find, replace));
  }
  return folder;
}

function capconf(cwd, ...words) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) =>
    execFile(process.execPath, [...RUNNER, ...words], { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

const run = (folder, ...only) =>
  capconf(
    folder,
    "--reporter",
    "json",
    "--timeout",
    "60000",
    "--jobs",
    "1",
    ...only.flatMap((selector) => ["--only", selector]),
  );

async function resultsOf(folder, ...only) {
  const { stdout, stderr } = await run(folder, ...only);
  expect(stdout, stderr).not.toBe("");
  const results = JSON.parse(stdout);
  const ids = (...statuses) => results.cases.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
  return { ...results, passed: ids("pass"), failed: ids("fail", "blocked") };
}

describe.concurrent("the notes server", () => {
  test("passes, and what it lacks is not applicable", async () => {
    const { failed, passed, requirements, clauses } = await resultsOf(copyOf(NOTES));
    expect(failed).toEqual([]);
    expect(passed).toEqual(expect.arrayContaining(["ACL-AT-13/log/http", "ACL-AT-05/remove_note/confined"]));
    const ruledOut = requirements.filter(({ id, applies }) => id.startsWith("ACL") && !applies).map(({ id }) => id);
    expect(ruledOut).toEqual(["ACL-AT-04", "ACL-AT-06", "ACL-AT-07", "ACL-AT-14", "ACL-AT-15"]);
    expect(clauses.find(({ id }) => id === "acl-stdio-is-local").excluded).toContain("lacks stdio");
  });

  test.each([
    [
      "a scope that is in no schema",
      "capconf.yaml",
      "needs: { workspace: read }",
      "needs: { team: read }",
      "has no team",
    ],
    ["a wrong refusal", "capconf.yaml", "-32003", "-32004", "refusal does not match"],
    ["a wrong key for an ID", "capconf.yaml", "id: note_id", "id: number", "has no key number"],
    ["a store of its own", "server.py", 'Path(options.data) / "notes.sqlite"', '"real.db"', "may be using real data"],
  ])("with %s is exit 2", async (_, file, find, replace, said) => {
    const { code, stderr } = await run(copyOf(NOTES, [file, find, replace]), "ACL-AT-05/remove_note/allowed");
    expect({ code, stderr }).toMatchObject({ code: 2, stderr: expect.stringContaining(said) });
  });

  test("gets a draft from init, and no call until its rows are reviewed", async () => {
    const folder = copyOf(NOTES, ["server.py", "    role, _, sql =", '    open("called", "w")\n    role, _, sql =']);
    const file = join(folder, "capconf.yaml");
    const { acl } = parse(readFileSync(file, "utf8"));
    writeFileSync(file, readFileSync(file, "utf8").replace(/ {2}tools:.*/s, ""));
    await capconf(folder, "init", "--mcp", "python3 server.py");
    expect(parse(readFileSync(file, "utf8")).acl.tools).toEqual(acl.tools.map((row) => ({ ...row, draft: true })));
    expect(await run(folder)).toMatchObject({ code: 2, stderr: expect.stringContaining("Review the rows") });
    expect(() => readFileSync(join(folder, "called"))).toThrow("ENOENT");
  });
});

describe.concurrent("the tickets example", () => {
  beforeAll(() => install(TICKETS));

  // Each start loads the SDK, so this is a part of the cases. The notes server gets them all.
  test("passes", async () => {
    const ofTools = ["*/allowed", "*/confined", "copy_tickets+move/*"].map((name) => `ACL-AT-05/${name}`);
    const only = [...ofTools, "ACL-AT-03", "ACL-AT-04", "ACL-AT-13", "ACL-AT-02/ways/http"];
    const { failed, passed } = await resultsOf(copyOf(TICKETS), ...only);
    expect(failed).toEqual([]);
    expect(passed).toEqual(expect.arrayContaining(["ACL-AT-05/copy_tickets+move/denied", "ACL-AT-13/shape/stdio"]));
  });

  test("fails for a handler that takes any tenant's ticket, and a guard that misreads a switch", async () => {
    const folder = copyOf(
      TICKETS,
      ["tools.py", "tenant=one(tenant), id=row_id", "id=row_id"],
      ["guard.py", "is not False", "is True"],
    );
    const ids = ["ACL-AT-05/copy_tickets+move/not-a-boolean", "ACL-AT-05/get_ticket/confined"];
    expect((await resultsOf(folder, ...ids)).failed).toEqual(ids);
  });
});

test("the pinned CPersona meets its baseline, and each failure says that it is on purpose", async () => {
  install(CPERSONA);
  const { code, stdout, stderr } = await capconf(copyOf(CPERSONA), "--reporter", "json", "--timeout", "60000");
  expect(stdout, stderr).not.toBe("");
  const { cases, gate } = JSON.parse(stdout);
  expect(code, JSON.stringify(gate)).toBe(0);
  const failures = cases.filter(({ status }) => status === "known");
  const notes = failures.map(({ evidence }) => evidence.notes?.note);
  expect(new Set(notes)).toEqual(new Set(CPERSONA_DEPARTURES.map(({ note }) => note)));
}, 1_800_000);
