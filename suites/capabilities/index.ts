/** Phases 0 to 2 through an embedding adapter, and through the command line where a row says so. */
import type { Case } from "../case.ts";
import backends from "./backends.ts";
import callbacks from "./callbacks.ts";
import catalog from "./catalog.ts";
import clock from "./clock.ts";
import contexts from "./contexts.ts";
import depth from "./depth.ts";
import documents from "./documents.ts";
import emptySet from "./empty-set.ts";
import environment from "./environment.ts";
import exit from "./exit.ts";
import fileMatrix from "./file-matrix.ts";
import frozenSets from "./frozen-sets.ts";
import hashes from "./hashes.ts";
import hostFunctions from "./host-functions.ts";
import imports from "./imports.ts";
import mounts from "./mounts.ts";
import oracles from "./oracles.ts";
import paths from "./paths.ts";
import redaction from "./redaction.ts";
import replies from "./replies.ts";
import robustness from "./robustness.ts";
import secrets from "./secrets.ts";
import secureResolution from "./secure-resolution.ts";
import separation from "./separation.ts";
import setId from "./set-id.ts";

export default [
  ...[
    backends,
    emptySet,
    separation,
    frozenSets,
    environment,
    clock,
    replies,
    paths,
    oracles,
    fileMatrix,
    secureResolution,
  ],
  ...[imports, exit, hostFunctions, catalog, callbacks, robustness, redaction, setId, mounts, depth, secrets],
  ...[hashes, documents, contexts],
].flat() satisfies Case[];
