/** Which names, arities and lists of policies a registry takes. */
import type { Arity } from "../../../adapter/grants.ts";
import { charactersBut } from "../../../harness/catalog/characters.ts";
import { AWKWARD_FUNCTION_NAMES } from "../../../harness/catalog/function-names.ts";
import { times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { registering } from "../../../harness/drivers/embedding/configuration.ts";
import { CONTEXT, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type FunctionSpec, product } from "../../../harness/rows/index.ts";

function smallArities(): Cell[] {
  const counts = [0, 1, 2];
  const ranges = product({ min: counts, max: counts });
  const arities: [Arity, min: number, max: number][] = [
    ...counts.map((count): [Arity, number, number] => [{ kind: "Exact", count }, count, count]),
    ...ranges.map(({ min, max }): [Arity, number, number] => [{ kind: "Range", min, max }, min, max]),
  ];
  return product({ arity: arities, policies: counts }).flatMap(({ arity: [arity, min, max], policies }) => {
    const spec: FunctionSpec = { name: "f", arity, argumentAudit: times(policies, () => "TypeOnly") };
    const isValid = min <= max && (policies === 0 || policies === max);
    return offered(registering, isValid ? "accepted" : "refused", [[JSON.stringify(spec), [spec]]]);
  });
}

/** The engine's own grammar says what an identifier is: a name that it registers, a script can call. */
async function refusedOrCallable(session: Session, name: string): Promise<void> {
  if ((await session.tryBuild({ register: [{ name }] })).status !== "ok") return;
  await session.createContext(CONTEXT);
  const seen = await session.run({ script: `${name}()`, grant: { functions: [name] } });
  session.expect(seen, { calls: ["function.call"] });
}

function names(): Cell[] {
  const characters = charactersBut().filter(
    (character) => /\W/.test(character) && (character > "\x1f" || /\s/.test(character)),
  );
  const odd = characters.flatMap((character) => [`${character}q`, `q${character}`]);
  return [
    ...offered(
      registering,
      "accepted",
      AWKWARD_FUNCTION_NAMES.map((name) => [name, [{ name }]]),
    ),
    ...odd.map((name): Cell => [JSON.stringify(name), (session) => refusedOrCallable(session, name)]),
  ];
}

const common = { clause: "descriptors-are-validated", twin: "registered-granted" };

export default cases("CAP-AT-19", [
  everyCellOnce({ name: "descriptor/fields", ...common }, smallArities),
  everyCellOnce({ name: "descriptor/characters", ...common }, names),
]);
