export interface Threat {
  id: string;
  title: string;
  /** Its acceptance tests, from TM 10. */
  requirements: string[];
}

/** Each threat is accepted by the TM-AT of its own number, and some by a CAP-AT as well. */
const LISTED: [title: string, ...also: string[]][] = [
  ["Ambient access to the process", "CAP-AT-01"],
  ["Escaping a root by path", "CAP-AT-10"],
  ["Escaping a root by symlink or race", "CAP-AT-11"],
  ["Learning which forbidden paths exist"],
  ["Hogging the CPU"],
  ["Exhausting memory"],
  ["Exhausting the stack"],
  ["Blocking without end"],
  ["Leaking secrets to output or errors"],
  ["Leaking secrets to the audit log"],
  ["Hiding events from the audit log"],
  ["Tampered sources and dependencies"],
  ["Getting around a host function's checks", "CAP-AT-20"],
  ["A host function that panics, re-enters or blocks"],
  ["A script or bug that ends the host"],
  ["Catching a stop in order to carry on"],
  ["Exploiting a difference between backends"],
  ["Flooding output, files or results"],
  ["A huge or cyclic import graph"],
  ["Authority that outlives its execution"],
  ["Authority that changes mid-run"],
  ["Builtin lists that drift apart"],
  ["Host detail in error messages"],
  ["Loading code around the resolver"],
];

export const THREATS: Threat[] = LISTED.map(([title, ...also], index) => {
  const number = String(index + 1).padStart(2, "0");
  return { id: `TM-0${number}`, title, requirements: [`TM-AT-${number}`, ...also] };
});
