import type { AclTarget } from "../../adapter/target/acl.ts";
import { bundledCommand } from "../bundle.ts";

function built(entry: string): { command: () => Promise<string[]> } {
  return { command: bundledCommand(new URL(entry, import.meta.url)) };
}

export default {
  ...built("./index.ts"),
  // The server opens no TLS connection, and reading extra certificates would add a third to each start.
  env: { NODE_EXTRA_CA_CERTS: "" },
  variants: {
    unclassifiedTool: { ...built("./variants/unclassified-tool.ts"), tools: ["server_time", "constructor"] },
    lostPrincipal: built("./variants/lost-principal.ts"),
    assertedPrincipal: built("./variants/asserted-principal.ts"),
  },
} satisfies AclTarget as AclTarget;
