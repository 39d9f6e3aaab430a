/** The grammar of a mount name, character by character, for the host and for the script. */
import { textsWithEachBut } from "../../../harness/catalog/characters.ts";
import { mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { building, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import { attempt, block, cases, lines } from "../../../harness/rows/index.ts";
import { isMountName } from "../../../vectors/paths.ts";

const mounting = (names: string[]) =>
  building([{ kind: "Filesystem", mounts: names.map((name, index) => plainMount(name, index + 1)) }]);

function configured(): Cell[] {
  const names = textsWithEachBut();
  const bad = names.filter((name) => !isMountName(name));
  return [
    ...offered(mounting, "accepted", [["every allowed character", names.filter(isMountName)]]),
    // One session serves them all, since a refusal leaves nothing behind.
    [
      "every other character",
      async (session) => {
        for (const name of bad) {
          const answer = (await mounting([name])(session)).status === "ok" ? "accepted" : "refused";
          if (!session.equal(`the mount name ${JSON.stringify(name)}`, answer, "refused")) return;
        }
      },
    ],
  ];
}

/** A name that is well formed but not granted is a denial. Each that gets another answer is printed. */
function inPaths(): Cell[] {
  const names = [...textsWithEachBut("/"), ...[31, 32, 33].map((size) => "q".repeat(size))];
  return ["sandbox", "argument"].map((kind) => {
    const read = attempt('read_file("@" + name + "/f")', 'answer = e["type"]');
    const loop = block(
      "for name in args()",
      'let answer = "read"',
      read,
      block(`if answer != "${kind}"`, "print(name, answer)"),
    );
    return [
      `names that must give \`${kind}\``,
      {
        script: lines(loop, "print(len(args()) > 0)"),
        args: names.filter((name) => isMountName(name) === (kind === "sandbox")),
        grant: { mounts: { default: mount(), q: mount() }, stdout: true },
        expect: { stdout: "true\n", calls: [] },
      },
    ];
  });
}

export default cases("CAP-AT-29", [
  everyCellOnce({ name: "name/characters", clause: "mount-names-are-validated" }, configured),
  everyCellOnce(
    { name: "characters/in-paths", clause: ["mount-names-match-exactly", "mount-names-are-validated"] },
    inPaths,
  ),
]);
