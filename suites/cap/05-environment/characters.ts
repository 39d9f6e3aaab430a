/** Keys, values and arguments may hold any character but NUL, and none is special. */
import { textsWithEachBut } from "../../../harness/catalog/characters.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { block, cases } from "../../../harness/rows/index.ts";

const NEARLY_PROTECTED = ["TSUMUGI", "TSUMUGIX", "TSUMUGI-A", "_TSUMUGI_A", "A_TSUMUGI_A", " TSUMUGI_A"];
/** What a shell, an option parser or a configuration file would read as something else. */
const MEANINGFUL = ["$HOME", "%PATH%", "~", '"q"', "'q'", "null", "true", "007", "--", "--help", "q*"];

/** Each key is its own value. Windows takes keys that differ in case for one. */
function variables(): Cell[] {
  const texts = [...textsWithEachBut(), ...NEARLY_PROTECTED, ...MEANINGFUL];
  const keys = process.platform === "win32" ? texts.filter((text) => !/[^\W\dq_]|[^\0-\x7f]/.test(text)) : texts;
  const grant = { env: Object.fromEntries(keys.map((key) => [key, key])), stdout: true };
  const script = block("for key in args()", "print(env(key))");
  const absent = ["*", "=", "q=q=q", "k".repeat(256)];
  return [
    ["keys that are there", { script, args: keys, grant, expect: { stdout: asLines(keys) } }],
    ["keys that are not", { script, args: absent, grant, expect: { stdout: "null\n".repeat(absent.length) } }],
  ];
}

export default cases("CAP-AT-05", [
  everyCellOnce({ name: "characters", clause: ["env-reads-the-snapshot", "missing-key-is-null"] }, variables),
]);
