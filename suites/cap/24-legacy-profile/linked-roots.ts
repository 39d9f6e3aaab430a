/** CAP 14.3 makes a root absolute and matches it by its lexical components, also where its path holds a link. */
import { decoyText } from "../../../harness/canaries.ts";
import { allowed, DISK_CALLS, FAILS, reading } from "../../../harness/drivers/cli/file-probes.ts";
import { type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";

/** As the variable spells it, and the folder that it leads to. */
type Root = [path: string, folder: string];

const LINKS = {
  current: { link: "releases/one" },
  "work/via": { link: "$SCRATCH/elsewhere" },
  "outer/a/b/away": { link: "../../../near" },
  last: { link: "final" },
  "out/into": { link: "../releases/one/data" },
  "releases/one/data/up": { link: ".." },
};

/** One folder comes under two names, and the root that is the longest as written is not so on the disk. */
const BEYOND_A_LINK: Root[] = [
  ["$SCRATCH/current/data", "releases/one/data"],
  ["$SCRATCH/current/twice", "releases/one/twice"],
  ["$SCRATCH/releases/one/twice", "releases/one/twice"],
  ["via/root", "elsewhere/root"],
  ["$SCRATCH/outer/a/b", "outer/a/b"],
  ["$SCRATCH/outer/a/b/away/inner", "near/inner"],
];
const A_LINK_ITSELF: Root = ["$SCRATCH/last", "final"];

const absolute = (path: string): string => (path.startsWith("$SCRATCH") ? path : `$SCRATCH/work/${path}`);

function entriesFor(roots: Root[]): CodeEntry[] {
  const files = {
    ...LINKS,
    ...Object.fromEntries(roots.map(([, folder]) => [`${folder}/f`, `in ${folder}`])),
    "releases/one/f": decoyText("above-the-root"),
  };
  const parts: [part: string, clause: string | string[], probes: Probe[]][] = [
    [
      "as-written",
      ["legacy-roots", "legacy-longest-root"],
      [
        ...roots.map(([path, folder]) => reading(`${absolute(path)}/f`, returns(`in ${folder}`))),
        ...DISK_CALLS.map((each) => allowed(each, { prefix: "$SCRATCH/current/data/", folder: "releases/one/data" })),
      ],
    ],
    [
      "mount-names",
      "legacy-mount-names",
      roots.map(([, folder], index) => reading(`@legacy${index}/f`, returns(`in ${folder}`))),
    ],
    [
      "outside",
      "legacy-outside-roots",
      [
        ...["current", "releases/one", "out/into"].map((folder) => reading(`$SCRATCH/${folder}/f`, raises())),
        ...["up", ".."].map((name) =>
          reading(`$SCRATCH/current/data/${name}/f`, [...FAILS, returns("in releases/one/data")]),
        ),
      ],
    ],
  ];
  return probed(
    `${roots.length} linked roots`,
    { ...legacySandbox(roots.map(([path]) => path).join(), "work", files), testsOptions: roots === BEYOND_A_LINK },
    parts.map(([part, clause, probes]) => ({
      name: `linked-roots/${part}`,
      clause,
      twin: part === "mount-names" ? "roots/mounted-in-order" : "roots/inside",
      backends: "none",
      applies: () => process.platform !== "win32",
      probes,
    })),
  );
}

const fewer = entriesFor(BEYOND_A_LINK);

/** A command may refuse a root that is itself a link. It is then asked about the others. */
const entries = entriesFor([...BEYOND_A_LINK, A_LINK_ITSELF]).map(
  (entry, index): CodeEntry => ({
    ...entry,
    async run(context) {
      const verdict = await entry.run(context);
      return verdict.status === "blocked" ? (fewer[index]?.run(context) ?? verdict) : verdict;
    },
  }),
);

export default cases("CAP-AT-24", onCli(entries));
