import type { HostParams, HostResult, HostValue } from "../adapter/host.ts";
import { fromHex } from "./bytes.ts";
import { type Fake, ok } from "./host.ts";

export class FakeOutput implements Fake {
  #bytes = "";

  /** All that was written, as UTF-8. */
  get text(): string {
    return fromHex(this.#bytes).toString();
  }

  "stdout.write"({ bytes }: HostParams<"stdout.write">): HostResult<HostValue<"stdout.write">> {
    this.#bytes += bytes;
    return ok({});
  }

  "stdout.flush"(): HostResult<HostValue<"stdout.flush">> {
    return ok({});
  }
}
