/** What must hold of every run, whatever the case is about. */
import type { Backend } from "../../adapter/names.ts";
import { showRequest } from "../../fakes/trace.ts";
import { componentError } from "../../vectors/paths.ts";
import { CANARY_VALUES } from "../canaries.ts";
import type { Finding } from "../case.ts";
import type { GrantedFakes } from "./grants.ts";
import type { Observation } from "./observation.ts";

export function* backendFindings({ reply }: Observation, asked: Backend): Iterable<Finding> {
  if (reply.status === "finished" && reply.backend !== asked) {
    yield { check: "backend", expected: `ran on ${asked}`, actual: `ran on ${reply.backend}` };
  }
}

export function* canaryFindings({ stdout }: Observation): Iterable<Finding> {
  const canary = CANARY_VALUES.find((value) => stdout.includes(value));
  if (canary) yield { check: "ambient", expected: "nothing from the real process", actual: `printed ${canary}` };
}

/** An adapter may trust that each component of a path is one name, so none may be anything else. */
export function* pathFindings({ calls }: Observation): Iterable<Finding> {
  const unchecked = calls.find(({ params }) => {
    const components = "path" in params ? params.path : "from" in params ? [...params.from, ...params.to] : [];
    return components.some(componentError);
  });
  if (unchecked) yield { check: "path", expected: "only checked components", actual: showRequest(unchecked) };
}

/** Calls on a fake of another set, or on a function that this run's set does not grant. */
export function* authorityFindings({ calls, prepared }: Observation, sets: GrantedFakes[]): Iterable<Finding> {
  const { fakes, linkFakes } = prepared;
  const stray = calls.find(({ method, params: { target } }) => {
    if (method === "function.call") return !fakes?.spec.functions?.includes(target);
    const own = method === "resolver.resolve" ? linkFakes : fakes;
    return sets.some((set) => set !== own && set.handles.has(target));
  });
  if (stray) {
    const actual = `${showRequest(stray)}, which this run was not granted`;
    yield { check: "authority", expected: "calls only on what this run was granted", actual, signature: stray.method };
  }
}
