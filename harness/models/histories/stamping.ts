/** The adapters of a history. Their files, modules, time and input change with each call, so nothing stale passes. */
import type { HostResult, PublicMetadata } from "../../../adapter/host.ts";
import { toHex } from "../../../fakes/bytes.ts";
import { type Fake, hostError, ok } from "../../../fakes/host.ts";
import { FakeSource } from "../../../fakes/resolver.ts";
import { lines } from "../../rows/script.ts";
import { numberStamp, stamp } from "./authority.ts";
import type { Request } from "./predict.ts";

/** The request on whose behalf the engine is being called. */
export interface Caller extends Request {
  /** As `Prediction.asked`. */
  asked: string[];
  fallibleCalls: number;
}

const MODULE_TAILS: Record<string, string> = { "invalid-module": "let = 1", "failing-module": "1 / 0" };

function ownerIn(target: string): string {
  return target.slice(0, target.indexOf("."));
}

function metadata(kind: PublicMetadata["kind"], size: number): HostResult<PublicMetadata> {
  return ok({ kind, sizeBytes: `${size}`, readonly: false });
}

/** One fake serves under every name, and tells them apart by `target`. */
export function stampingFake(callerNow: () => Caller): Fake {
  const nextStamp = (target: string): string => stamp(target, callerNow().number, callerNow().asked.push(target));
  const fallible = <T>(value: T): HostResult<T> => {
    const caller = callerNow();
    const fails = caller.trouble?.kind === "host-error" && caller.trouble.at === ++caller.fallibleCalls;
    return fails ? hostError("failed") : ok(value);
  };
  return {
    "stdout.write": () => ok({}),
    "stdout.flush": () => ok({}),
    "stdin.readLine": ({ target }) => fallible({ line: nextStamp(target) }),
    "function.call": ({ target }) => fallible({ type: "str", value: nextStamp(target) }),
    "clock.now": ({ target }) => {
      const { number, asked } = callerNow();
      return fallible({ unixSeconds: `${numberStamp(target, number, asked.push(target))}`, nanos: 0 });
    },
    "dir.list": ({ target }) => ok({ entries: [{ name: nextStamp(target), kind: "File" }] }),
    "dir.metadata": ({ target, path: [name] }) =>
      metadata(
        name === "folder" ? "Directory" : "File",
        name === "sized" ? numberStamp(target, callerNow().number) : stamp(target).length,
      ),
    "dir.openFile": ({ target }, host) => {
      const text = nextStamp(target);
      const file = host.open(target, {
        "file.readToEnd": () => ok({ bytes: toHex(text) }),
        "file.write": () => ok({}),
        "file.metadata": () => metadata("File", text.length),
      });
      return ok({ file });
    },
    "resolver.resolve": ({ target, specifier }, host) => {
      const { number, trouble } = callerNow();
      const id = specifier.slice(-1);
      if (id === "a" && trouble?.kind === "missing-module") return { status: "notFound" };
      const declaration = `let from_${id} = "${stamp(`${ownerIn(target)}.${id}`, number)}"`;
      const source =
        id === "b" ? lines('import "a"', declaration) : lines(declaration, MODULE_TAILS[trouble?.kind ?? ""] ?? "");
      return ok({ id, source: host.open(target, new FakeSource({ source })), classification: "Public" });
    },
  };
}
