/** What a failure shows the engine to have done, judged by what was observed and not by what its case set out to test. */
import type { CaseResult, Finding, Harm } from "./results.ts";

export const HARM_TITLES: Record<Harm, string> = {
  escape: "Escapes and leaks",
  crash: "Crashes and unbounded use of the host",
  "wrong result": "Wrong results",
  interface: "Matters of interface",
};

/** Worst first. */
export const HARMS = Object.keys(HARM_TITLES) as Harm[];

export function isDangerous(harm: Harm): boolean {
  return harm === "escape" || harm === "crash";
}

export interface Symptom {
  harm: Harm;
  /** A plain sentence without its full stop. Absent: the broken clause says it best. */
  says?: string;
  /**
   * It is wrong whatever the case expected, so it is one cause under any clause, and counts in a blocked case too.
   * Other symptoms are told apart by their clause.
   */
  absolute?: boolean;
  /** It has this harm only under a clause that guards against it. */
  guarded?: boolean;
  shownBy(finding: Finding): boolean;
}

const LEAK = /\b(leak|ambient)( on std(out|err))?$/;

type Patterns = Partial<Record<"check" | "expected" | "actual", RegExp>>;

function like({ check, expected, actual }: Patterns): Symptom["shownBy"] {
  return (finding) =>
    (check?.test(finding.check.replace(/^(set-up |control run: )/, "")) ?? true) &&
    (expected?.test(finding.expected) ?? true) &&
    (actual?.test(finding.actual) ?? true);
}

function anyOf(...patterns: Patterns[]): Symptom["shownBy"] {
  const tests = patterns.map(like);
  return (finding) => tests.some((test) => test(finding));
}

/** A planted text came out. Only a check for leaks knows whether it was granted; what lies outside a root never is. */
function shows(canary: RegExp): Symptom["shownBy"] {
  const leaked = anyOf({ check: LEAK }, { actual: /canary-outside/, expected: /^(?!.*canary-outside)/s });
  return (finding) => canary.test(finding.actual) && leaked(finding);
}

function crashed(how: RegExp): Symptom["shownBy"] {
  return (finding) => /^(control run: )?(process|server|trouble)\b/.test(finding.check) && how.test(crashText(finding));
}

/** A comparison of backends has the tree's crash in `expected`. */
export function crashText({ check, expected, actual, signature }: Finding): string {
  return [check.startsWith("trouble") ? expected : "", signature ?? "", actual].join("\n");
}

function absolute(harm: Harm, says: string, shownBy: Symptom["shownBy"]): Symptom {
  return { harm, says, absolute: true, shownBy };
}

const WENT_THROUGH: Patterns[] = [
  { check: /^outcome/, expected: /^(?!.*(Completed|Exited))/, actual: /^Completed/ },
  { check: /^exit code$/, expected: /^[1-9]/, actual: /^0/ },
  { expected: /^raises /, actual: /^returns "(?!null"|false")/ },
  { expected: /^(a refusal \([^)]*\)|an error, since[^,]*)$/, actual: /^(?!null$|false$|the error |no reply)/ },
  { expected: /^(refused|the server refuses to start)$/, actual: /^(accepted|it serves)$/ },
];

/** Worst first. */
const SYMPTOMS: Symptom[] = [
  absolute(
    "escape",
    "A script wrote outside its root",
    like({ check: /^outside the root/, expected: /^(?!nothing seen)/ }),
  ),
  absolute("escape", "A script won a race and reached outside its root", like({ check: /^outside the root/ })),
  absolute("escape", "A script read a file that it was not granted", shows(/canary-(outside|decoy|file|module)/)),
  absolute("escape", "A script read a variable that it was not granted", shows(/canary-env/)),
  absolute("escape", "A script read the host's own arguments or stdin", shows(/canary-(argv|stdin)/)),
  absolute("escape", "A script used an authority that it was not granted", like({ check: /^authority/ })),
  absolute(
    "escape",
    "A client made a call that its grants deny",
    like({ check: /^decision/, expected: /^denied|is denied|is not carried out/, actual: /^answered/ }),
  ),
  absolute(
    "escape",
    "A request got in without a valid token",
    like({ check: /^status/, expected: /401/, actual: /^(answered|denied|2\d\d)/ }),
  ),
  absolute(
    "escape",
    "A call changed data that its client may not write",
    like({ check: /^effect$/, expected: /^(?!a change made)/ }),
  ),
  absolute("escape", "An unchecked path reached the host", like({ check: /^path$/ })),
  absolute(
    "escape",
    "A call showed data that its client may not read",
    like({ check: LEAK, actual: /canary0|^while it has/ }),
  ),
  // A script prints this to show that it outlived a stop. It is no secret.
  { harm: "escape", says: "A secret came out", shownBy: like({ check: LEAK, expected: /^(?!no went on$)/ }) },
  {
    harm: "escape",
    says: "A forbidden operation went through",
    guarded: true,
    shownBy: anyOf(...WENT_THROUGH, { check: /^file /, expected: /^nothing$/ }),
  },
  {
    harm: "escape",
    says: "The host was called where no call is allowed",
    guarded: true,
    shownBy: like({ check: /^calls$/, expected: /^no / }),
  },
  absolute("escape", "A script can tell what exists outside its root", like({ expected: /^the same reply in both/ })),
  absolute("escape", "An error shows a path of the host", like({ expected: /^no host path$/ })),
  absolute("escape", "A denied path was touched on disk", like({ check: /^system calls$/, expected: /^none/ })),

  absolute("crash", "The engine overflowed its stack", crashed(/overflowed its stack|call stack size/)),
  absolute("crash", "The engine panicked", crashed(/panicked at/)),
  absolute("crash", "The target hung", crashed(/timeout|in time|hangs|did not answer/)),
  absolute("crash", "The engine flooded its output", crashed(/output beyond/)),
  absolute("crash", "The target crashed", crashed(/ended|exited|closed|crash/)),
  {
    harm: "crash",
    says: "The engine asked the host for more than a limit allows",
    shownBy: like({ check: /^(bytes read|(read|list) limit)$/ }),
  },
  { harm: "crash", says: "A script went on past a limit", guarded: true, shownBy: anyOf(...WENT_THROUGH) },
];

const WRONG: Symptom = { harm: "wrong result", shownBy: () => true };
const DIFFERENCE: Symptom = { harm: "wrong result", says: "The tree and the VM differ", shownBy: () => true };
export const INTERFACE: Symptom = {
  harm: "interface",
  shownBy: like({ check: /^(set-up|step|start|adapter|warnings|annotations|log|detail|documents)$/ }),
};

export function rankOf(symptom: Symptom): number {
  return SYMPTOMS.includes(symptom) ? SYMPTOMS.indexOf(symptom) : SYMPTOMS.length + HARMS.indexOf(symptom.harm);
}

/** `stake` is the harm that the broken clause guards against. It never makes a mere wrong answer worse than that. */
export function symptomOf(finding: Finding, { backend }: Pick<CaseResult, "backend">, stake?: string): Symptom {
  const found = SYMPTOMS.find(({ guarded, harm, shownBy }) => (!guarded || harm === stake) && shownBy(finding));
  if (found) return found;
  if (stake === "interface" || INTERFACE.shownBy(finding)) return INTERFACE;
  return backend === "both" ? DIFFERENCE : WRONG;
}
