import reference from "../../impl/adapter/index.ts";

const NO_HASH = "0".repeat(64);

/** The reference, but for a VM that runs `rewrite(source)`. */
export function withVmThat(rewrite: (source: string) => string, describes = {}) {
  let backend: string;
  return {
    ...reference,
    describe: () => ({ ...reference.describe(), ...describes }),
    buildEngine(params, host) {
      backend = params.backend;
      return reference.buildEngine(params, host);
    },
    compile: (params, host) =>
      reference.compile({ ...params, source: backend === "vm" ? rewrite(params.source) : params.source }, host),
    // The hashes would give the rewrite away.
    link: (params, host) => ({ ...reference.link(params, host), graphHash: NO_HASH, scriptHash: NO_HASH }),
  };
}

export default { embedding: withVmThat((source) => source.replaceAll("continue", "break")) };
