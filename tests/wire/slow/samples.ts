/** Real messages of every kind, recorded from the reference. */
import { HOST_METHODS, STEPS } from "../../../adapter/index.ts";
import reference from "../../../impl/adapter/index.ts";
import { pascalCase } from "../../../runner/init/text.ts";
import { EmbeddedRun } from "../../../runner/library/embedded.ts";
import { settingsOf } from "../../../runner/options.ts";

/** The Rust starter's name for each message. */
export const RUST_TYPES: string[] = [
  ...Object.keys(STEPS).flatMap((name) => [`${pascalCase(name)}Params`, `${pascalCase(name)}Result`]),
  ...Object.keys(HOST_METHODS).flatMap((name) => [`${pascalCase(name)}Params`, `${pascalCase(name)}Value`]),
  "HostFailure",
  "Order",
];

/** What the first case of each clause sends and receives, without repeats, as JSON lines of `[Rust type, message]`. */
export async function sampleMessages(): Promise<string[]> {
  const lines = new Set<string>();
  const record = (type, message) => lines.add(JSON.stringify([type, message]));
  const watched = (host) => ({
    call(method, params) {
      const reply = host.call(method, params);
      const { orders = [], ...answer } = reply;
      record(`${pascalCase(method)}Params`, HOST_METHODS[method].params.parse(params));
      if (answer.status === "ok") record(`${pascalCase(method)}Value`, answer.value);
      else if (answer.status !== "pending") record("HostFailure", answer);
      for (const order of orders) record("Order", order);
      return reply;
    },
  });
  const steps = Object.entries(reference).map(([name, step]) => [
    name,
    (params, host) => {
      const result = step(params, watched(host));
      record(`${pascalCase(name)}Params`, params);
      record(`${pascalCase(name)}Result`, STEPS[name].result.parse(result));
      return result;
    },
  ]);
  const embedded = await EmbeddedRun.plan(
    Object.fromEntries(steps),
    settingsOf({ surface: "embedding", backend: "tree" }),
  );
  const quick = embedded.runs.filter(({ planned }) => !planned.sampled && !/^TM-AT-0[567]/.test(planned.id));
  const byClause = new Map(quick.reverse().map((run) => [String(run.planned.clauses), run]));
  for (const run of byClause.values()) await embedded.result(run, () => "");
  await embedded.close();
  return [...lines];
}
