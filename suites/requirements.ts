export interface Requirement {
  id: string;
  title: string;
  /** The Tsumugi phases in which it has a part. */
  phases: number[];
}

type Listed = [title: string, ...phases: number[]];

const CAP: Listed[] = [
  ["An empty set denies everything", 2],
  ["One grant enables one operation", 2],
  ["A capability set is immutable", 2],
  ["Cancel, then run with a new set", 2, 3],
  ["Environment snapshot", 2],
  ["Clock", 2],
  ["Input byte limit", 3],
  ["Output byte limit", 3],
  ["EOF, failure, denial and control stay apart", 2, 3],
  ["Path syntax", 2],
  ["Symlinks stay inside the root", 2, 7],
  ["No existence oracle", 2],
  ["Filesystem operation matrix", 2],
  ["No secure resolution, no access", 2],
  ["File byte limits", 3],
  ["Imports need a resolver, at link only", 2],
  ["Source byte limits", 3],
  ["exit is an outcome", 2],
  ["Host function grant, arity and cost", 2, 3],
  ["One callable catalog", 2],
  ["Host function results, errors and panics", 2, 3],
  ["Redaction policies", 2, 6],
  ["Safe profile", 2],
  ["Legacy profile", 2, 6],
  ["Default profile of each release", 2],
  ["Old variables do nothing under safe", 2],
  ["No ambient access in the core", 2],
  ["CapabilitySetId encoding", 2],
  ["Mount routing", 2],
  ["Audit stream and fail-closed sink", 6],
];

const TM: Listed[] = [
  ["No ambient authority", 2],
  ["No path leaves its mount", 2],
  ["No symlink leaves its root", 2, 7],
  ["Denials do not reveal existence", 2],
  ["Fuel bounds all work", 3],
  ["Memory limits", 3],
  ["Depth limits", 0],
  ["Deadlines and blocking callbacks", 3],
  ["Secrets reach no ungranted sink or error", 2],
  ["Audit holds no secret", 2, 6],
  ["Audit is complete", 6],
  ["Source and import graph hashes", 0, 1],
  ["Host functions cannot be reached around their checks", 2, 3],
  ["Host function panics and re-entry", 2],
  ["A script never ends the host", 1, 2],
  ["Terminal stops bypass catch", 2, 3],
  ["Tree and VM agree", 1],
  ["Output volume limits", 3],
  ["Import volume limits", 3],
  ["A context keeps only language state", 1, 2],
  ["Authority is frozen at start", 2],
  ["Every backend resolves the same callables", 2],
  ["Errors hold no host detail", 1, 2],
  ["All imports go through the resolver", 1],
];

const ACL: Listed[] = [
  ["Token to principal; 401"],
  ["Wiring end to end; clients never cross"],
  ["Every tool is classified"],
  ["Annotations agree with classification"],
  ["Scope and level of each tool"],
  ["Legacy mode decides nothing"],
  ["The stdio principal `local`"],
  ["One grant flips only its decisions"],
  ["The lattice; exact beats wildcard"],
  ["Sweeps take the minimum"],
  ["Bad configuration stops start-up"],
  ["`token: null` and `per_subject`"],
  ["Denial shape, detail and log"],
  ["Export and import escalation"],
  ["The legacy token is ignored in ACL mode"],
  ["No principal is denied; the identity seam"],
];

export const REQUIREMENTS: Requirement[] = Object.entries({ CAP, TM, ACL }).flatMap(([prefix, listed]) =>
  listed.map(([title, ...phases], index) => ({
    id: `${prefix}-AT-${String(index + 1).padStart(2, "0")}`,
    title,
    phases,
  })),
);
