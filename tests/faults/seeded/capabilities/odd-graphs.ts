/** Faults in linking that need modules, specifiers or IDs that resemble each other. */
import { before, fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import { LINKER } from "./places.ts";

const FETCHES = "const fetched = yield* this.#fetch(specifier);";
const LINKS_ITS_IMPORTS = "yield* this.#linkImports(unit, backend);";

/** A link resolves each `key` once. */
const rememberedBy = (key: string): Edit => [
  LINKER,
  FETCHES,
  `const [known, key] = [(this.known ??= new Map()), ${key}];
   if (!known.has(key)) known.set(key, yield* this.#fetch(specifier));
   const fetched = known.get(key);
   if (this.#chain.includes(fetched.id)) yield* this.#fetch(specifier);`,
];

export default [
  fault("equal-sources-share-their-imports", "module-id-is-identity", [
    LINKER,
    LINKS_ITS_IMPORTS,
    `const twin = [...this.#modules.values()].find((each) => !this.#chain.includes(each.id) && each.source.hash === source.hash);
     if (twin) unit.imports.push(...twin.imports);
     else ${LINKS_ITS_IMPORTS}`,
  ]),
  fault(
    "equal-source-below-is-a-cycle",
    "module-id-is-identity",
    before(
      LINKER,
      "const unit: LinkedUnit = { id, source, imports: [] };",
      `if (this.#chain.some((above) => this.#modules.get(above).source.hash === source.hash)) {
         throw graphError({ kind: "Cycle", chain: [...this.#chain, id] });
       }`,
    ),
  ),
  fault("importer-and-specifier-are-joined", "resolver-is-told-the-request", rememberedBy('unit.id + "/" + specifier')),
  fault("nested-import-is-told-another-revision", "resolver-is-told-the-request", [
    LINKER,
    "languageRevision: LANGUAGE_REVISION",
    'languageRevision: this.#chain.length > 0 ? "0.4" : LANGUAGE_REVISION',
  ]),
  fault("specifier-is-composed", "resolver-is-told-the-request", [
    LINKER,
    "normalised(written) : written",
    "normalised(written) : written.normalize()",
  ]),
  fault("specifier-is-trimmed", "resolver-is-told-the-request", [
    LINKER,
    "normalised(written) : written",
    "normalised(written) : written.trim()",
  ]),
  fault("bad-module-is-blamed-on-its-importer", "module-must-be-utf8", [
    LINKER,
    "module: id,",
    "module: this.#chain[0] ?? id,",
  ]),
] satisfies Fault[];
