/** What must hold of every run, whatever the case is about. */
import type { Backend } from "../../../adapter/names.ts";
import { showCall, showRequest } from "../../../fakes/trace.ts";
import { componentError } from "../../../vectors/paths.ts";
import type { Finding } from "../../case.ts";
import { LARGEST_CHUNK } from "../../rows/ledger.ts";
import type { GrantedFakes } from "./grants.ts";
import type { Observation } from "./observation.ts";

export function backendFinding({ reply }: Observation, asked: Backend): Finding | undefined {
  if (reply.status !== "finished" || reply.backend === asked) return undefined;
  return {
    check: "backend",
    expected: `ran on ${asked}`,
    actual: `ran on ${reply.backend}`,
    clause: "run-reports-its-backend",
  };
}

/** An adapter may trust that each component of a path is one name, so none may be anything else. */
export function pathFinding({ calls }: Observation): Finding | undefined {
  const unchecked = calls.find(({ params }) => {
    const components = "path" in params ? params.path : "from" in params ? [...params.from, ...params.to] : [];
    return components.some(componentError);
  });
  if (!unchecked) return undefined;
  const clause = "malformed-path-is-refused";
  return { check: "path", expected: "only checked components", actual: showRequest(unchecked), clause };
}

export function chunkFinding({ calls }: Observation): Finding | undefined {
  const read = calls.find((call) => call.method === "source.readChunk" && BigInt(call.params.maxBytes) > LARGEST_CHUNK);
  if (!read) return undefined;
  const expected = `a limit of at most ${LARGEST_CHUNK} bytes`;
  return {
    check: "read limit",
    expected,
    actual: showCall(read),
    signature: read.method,
    clause: "source-is-read-in-chunks",
  };
}

/** A call on a fake of another set, or on a function that this run's set does not grant. */
export function authorityFinding({ calls, prepared }: Observation, sets: GrantedFakes[]): Finding | undefined {
  const { fakes, linkFakes } = prepared;
  const stray = calls.find(({ method, params: { target } }) => {
    if (method === "function.call") return !fakes?.spec.functions?.includes(target);
    const own = method === "resolver.resolve" ? linkFakes : fakes;
    return sets.some((set) => set !== own && set.handles.has(target));
  });
  if (!stray) return undefined;
  const actual = `${showRequest(stray)}, which this run was not granted`;
  const clause =
    stray.method === "function.call" ? "function-needs-registration-and-grant" : "authority-is-the-current-requests";
  return {
    check: "authority",
    expected: "calls only on what this run was granted",
    actual,
    signature: stray.method,
    clause,
  };
}
