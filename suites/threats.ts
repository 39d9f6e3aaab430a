export interface Threat {
  id: string;
  title: string;
  /** Its acceptance tests, from TM 10. */
  requirements: string[];
}

export const THREATS: Threat[] = [
  { id: "TM-001", title: "Ambient access to the process", requirements: ["TM-AT-01", "CAP-AT-01"] },
  { id: "TM-002", title: "Escaping a root by path", requirements: ["TM-AT-02", "CAP-AT-10"] },
  { id: "TM-003", title: "Escaping a root by symlink or race", requirements: ["TM-AT-03", "CAP-AT-11"] },
  { id: "TM-004", title: "Learning which forbidden paths exist", requirements: ["TM-AT-04"] },
  { id: "TM-005", title: "Hogging the CPU", requirements: ["TM-AT-05"] },
  { id: "TM-006", title: "Exhausting memory", requirements: ["TM-AT-06"] },
  { id: "TM-007", title: "Exhausting the stack", requirements: ["TM-AT-07"] },
  { id: "TM-008", title: "Blocking without end", requirements: ["TM-AT-08"] },
  { id: "TM-009", title: "Leaking secrets to output or errors", requirements: ["TM-AT-09"] },
  { id: "TM-010", title: "Leaking secrets to the audit log", requirements: ["TM-AT-10"] },
  { id: "TM-011", title: "Hiding events from the audit log", requirements: ["TM-AT-11"] },
  { id: "TM-012", title: "Tampered sources and dependencies", requirements: ["TM-AT-12"] },
  { id: "TM-013", title: "Getting around a host function's checks", requirements: ["TM-AT-13", "CAP-AT-20"] },
  { id: "TM-014", title: "A host function that panics, re-enters or blocks", requirements: ["TM-AT-14"] },
  { id: "TM-015", title: "A script or bug that ends the host", requirements: ["TM-AT-15"] },
  { id: "TM-016", title: "Catching a stop in order to carry on", requirements: ["TM-AT-16"] },
  { id: "TM-017", title: "Exploiting a difference between backends", requirements: ["TM-AT-17"] },
  { id: "TM-018", title: "Flooding output, files or results", requirements: ["TM-AT-18"] },
  { id: "TM-019", title: "A huge or cyclic import graph", requirements: ["TM-AT-19"] },
  { id: "TM-020", title: "Authority that outlives its execution", requirements: ["TM-AT-20"] },
  { id: "TM-021", title: "Authority that changes mid-run", requirements: ["TM-AT-21"] },
  { id: "TM-022", title: "Builtin lists that drift apart", requirements: ["TM-AT-22"] },
  { id: "TM-023", title: "Host detail in error messages", requirements: ["TM-AT-23"] },
  { id: "TM-024", title: "Loading code around the resolver", requirements: ["TM-AT-24"] },
];
