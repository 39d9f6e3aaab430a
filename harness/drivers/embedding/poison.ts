/** A poisoned context is closed to every way of beginning an execution. */
import { Execution } from "./execution.ts";
import { CONTEXT, type Session } from "./session.ts";

/** Needs Phase 4. `alsoRefusedAs` are the refusals that may come first. */
export async function expectPoisoned(session: Session, ...alsoRefusedAs: string[]): Promise<void> {
  const kinds = ["ContextPoisoned", ...alsoRefusedAs];
  for (const link of [true, false]) {
    const { started } = await Execution.tryStart(session, await session.prepare({ script: "1" }, { link }));
    const answer = started.status === "ok" ? "accepted" : started.error.kind;
    const check = `start of ${link ? "a linked" : "an unlinked"} script after a panic`;
    if (!session.check(check, kinds.includes(answer), kinds.join(" or "), answer)) return;
  }
  session.equal("clear_user_state", (await session.step("clearUserState", { context: CONTEXT })).status, "refused");
}
