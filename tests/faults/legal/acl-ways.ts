import { SSE } from "../../acl/ways-patches.ts";
import type { Patch } from "../patch.ts";

export default [{ name: "acl-old-sse-transport-too", edits: SSE("principal") }] satisfies Patch[];
