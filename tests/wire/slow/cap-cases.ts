/** Cases in the language of cap-engine/, which between them reach each proxy, order and step of the starter's src/cap/. */
import { u128 } from "../../../fakes/function.ts";
import { plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import { CONTEXT, ENGINE } from "../../../harness/drivers/embedding/session.ts";
import { cases } from "../../../harness/rows/index.ts";

const clause = "now-uses-only-the-clock";
const operations = ["Read", "Write", "Create", "Delete", "Metadata", "List", "Import"];
const clock = { unixSeconds: 2 ** 32, nanos: 5 };
const register = [{ name: "echo", returns: "arguments" }];
const functions = ["echo"];
const ECHO = 'Ok(List([Int(-9223372036854775808), Dict({"k": List([Null, Float(-0.0)])})]))';

/** Each entry of `lines` is a line of the script, and what it must print. */
function row(name, lines, { grant, expect, ...rest } = {}) {
  const stdout = lines.flatMap(([, ...printed]) => printed.map((text) => `${text}\n`)).join("");
  const script = lines.map(([line]) => line).join("\n");
  return { name, clause, vary: [], script, grant: { stdout: true, ...grant }, expect: { stdout, ...expect }, ...rest };
}

const ordering = (method, ...orders) => [{ method, orders }];
const cancelled = { outcome: { kind: "Cancelled" } };
const cancel = { order: "cancel", token: "token" };

async function sets(session) {
  const proxied = ["Clock", "Stdin", "Stdout", "ModuleResolver"].map((kind, at) => ({
    kind,
    fake: kind,
    policyId: u128(at + 1),
  }));
  const grants = [...proxied, { kind: "ProcessExit", policyId: u128(5) }, { kind: "HostFunction", id: u128(6) }];
  const build = (...given) => session.step("buildCapabilities", { capabilities: "set", grants: given });
  await build(...grants);
  await session.step("changeBuilder", { capabilities: "set", grants: [{ kind: "Environment", entries: [] }] });
  await session.step("cloneCapabilities", { capabilities: "set", clone: "copy" });
  session.equal("the clone", await session.step("inspectCapabilities", { capabilities: "copy" }), {
    id: "0001020300050406".padEnd(64, "0"),
    contains: ["Clock", "Stdin", "Stdout", "ProcessExit", "ModuleResolver", "HostFunction"],
    debug: "a set",
  });
  session.equal("the empty set", (await session.step("inspectCapabilities", {})).contains, []);
  const text = "DuplicateCapability { kind: Clock }";
  const error = { kind: "DuplicateCapability", text: { debug: text, display: text } };
  session.equal("a second clock", await build(grants[0], grants[0]), { status: "refused", error });
  const mount = plainMount("data", 7);
  const second = async (other) => (await build({ kind: "Filesystem", mounts: [mount, other] })).status;
  session.equal("an alias", await second({ ...mount, mount: "alias" }), "ok");
  session.equal(
    "another handle with that policy ID",
    await second({ ...mount, directory: { ...mount.directory, handle: "other" } }),
    "refused",
  );
  session.equal("a policy ID that is not the handle's", await second({ ...mount, policyId: u128(8) }), "refused");
}

async function descriptors(session) {
  const cost = { baseFuel: "1", perArgumentFuel: "2", perValueUnitFuel: "3", maxResultBytes: "4" };
  const audit = { argumentAudit: ["TypeOnly", "Omit"], resultAudit: "LengthOnly" };
  const descriptor = {
    id: u128(9),
    name: "f",
    arity: { kind: "Range", min: 1, max: 2 },
    cost,
    ...audit,
    mayBlock: false,
  };
  const given = { descriptor, arguments: [{ type: "float", value: "-inf" }], result: { type: "bool", value: true } };
  session.equal("redact", await session.step("redact", given), {
    arguments: ["Float(-inf)"],
    result:
      'HostFunctionDescriptor { id: HostFunctionId(9), name: "f", arity: Range { min: 1, max: 2 }, cost: HostCost { ' +
      "base_fuel: 1, per_argument_fuel: 2, per_value_unit_fuel: 3, max_result_bytes: Some(4) }, " +
      "argument_audit: [TypeOnly, Omit], result_audit: LengthOnly, may_block: false } Bool(true)",
  });
  const tooMany = await session.tryBuild({ register: [{ name: "f", arity: { kind: "Exact", count: 2 ** 16 } }] });
  session.equal("an arity beyond u16", tooMany.status, "refused");
}

async function contextAndReports(session) {
  await session.build();
  const fakes = await session.grant({ clock, stdin: "", stdout: true });
  const { linked, request } = await session.prepare({ script: "say inner" }, { fakes });
  const reenter = { order: "reenter", engine: ENGINE, context: CONTEXT, linked, request };
  await session.step("createContext", { engine: ENGINE, context: "free" });
  const inject = ordering("clock.now", { order: "checkThread" }, reenter, { ...reenter, context: "free" });
  const prepared = await session.prepare({ script: "now\ninput", inject }, { fakes });
  await session.execute(prepared);
  const [thread, busy, free] = session.host.calls("order.report").map(({ params }) => params);
  session.equal(
    "the orders",
    [thread.sameThread, !!busy.refused, free.finished?.outcome.kind],
    [true, true, "Completed"],
  );
  const { context, maxBytes } = session.host.calls("stdin.readLine")[0].params;
  session.equal("the context", context, { executionId: prepared.request.executionId, cancelled: false });
  session.equal("the limit", maxBytes, "99");
  session.equal("flushes", session.host.calls("stdout.flush").length, 3);
}

export default cases("CAP-AT-06", [
  row("clock", [["now", "Ok(4294967296.000000005s)"]], { grant: { clock } }),
  row(
    "stdin",
    [
      ["input", 'Line("止まれ")'],
      ["input", "Eof"],
    ],
    { grant: { stdin: "止まれ\n" } },
  ),
  row(
    "environment",
    [
      ["env", '{"K": EnvironmentValue("v", Secret)}'],
      ["args", '["a"]'],
    ],
    {
      grant: { env: { K: { value: "v", classification: "Secret" } } },
      args: ["a"],
    },
  ),
  row(
    "files",
    [
      ["rights a", "({Read, Write, Create, Delete, Metadata, List, Import}, OperateOnFinalEntry)"],
      ["read a d/f", '(3, "old")'],
      ["read a missing", "not_found None"],
      ["append a d/f er", "()"],
      ["create a new longer", "()"],
      ["overwrite a new n", "()"],
      ["lstat a link", "Symlink"],
      ["list a d", '[DirectoryEntry { name: "f", kind: File }]'],
      ["rename a d/f b moved", "()"],
      ["rmdir a d", "()"],
      ["mkdir b made", "()"],
    ],
    {
      grant: {
        mounts: {
          a: { operations, symlinkPolicy: "OperateOnFinalEntry", files: { "d/f": "old", link: { link: "d" } } },
          b: { operations, files: { moved: "replaced" } },
        },
      },
      expect: { files: { a: { new: "n", link: { link: "d" } }, b: { moved: "older", made: { dir: true } } } },
    },
  ),
  row("os-path", [["mkdir real d", "some/folder None"]], {
    grant: { mounts: { real: { operations, osPath: "some/folder" } } },
  }),
  row("modules", [["import outer", "Secret", "Public", "from-the-inner-module"]], {
    grant: {
      modules: { outer: { source: "import inner", classification: "Secret" }, inner: "say from-the-inner-module" },
    },
    expect: { never: ["resolver.resolve inner from the root"] },
  }),
  row("no-resolver", [["import outer"]], { expect: { outcome: { kind: "Denied", capability: "ModuleResolver" } } }),
  row("function", [["call", `${ECHO} 7`]], {
    register,
    grant: { functions },
    inject: ordering("function.call", { order: "chargeExternal", units: "7" }),
  }),
  row("function-stopped", [["call", "Err(Control(Cancelled)) 0"]], {
    register,
    grant: { functions },
    token: "live",
    inject: ordering("function.call", cancel, { order: "checkControl" }),
  }),
  row(
    "failures",
    [
      ["now", 'broken Some("why")'],
      ["input", "SecureResolutionUnsupported"],
    ],
    {
      grant: { clock, stdin: "" },
      inject: [
        {
          method: "clock.now",
          reply: { status: "hostError", error: { code: "broken", safeMessage: "", retryable: false }, cause: "why" },
        },
        { method: "stdin.readLine", reply: { status: "secureResolutionUnsupported" } },
      ],
    },
  ),
  row("cancel", [["now"]], {
    grant: { clock },
    token: "live",
    inject: ordering("clock.now", cancel, { order: "checkControl" }),
    expect: cancelled,
  }),
  row("cancel-from-thread", [["say a", "a"], ["wait"]], {
    token: "live",
    inject: ordering("stdout.write", { ...cancel, order: "cancelFromThread", afterMs: 1 }),
    expect: cancelled,
  }),
  row("more-stack-than-a-main-thread", [["descend 16", "16"]]),
  { name: "sets", clause, play: sets },
  { name: "descriptors", clause, play: descriptors },
  { name: "context-and-reports", clause, play: contextAndReports },
]);
