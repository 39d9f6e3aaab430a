/** Reads a module's source in chunks, and keeps no chunk that would take it past its limit (CAP 10). */
import type { Ledger } from "../budgets/ledger.ts";
import { smallest } from "../budgets/resources.ts";
import { AdapterError } from "../capabilities/adapter-error.ts";
import type { OpenCall } from "../capabilities/open-call.ts";
import type { ModuleResolver, ModuleSource } from "../capabilities/traits.ts";
import { sha256 } from "../digest.ts";
import type { Task } from "../execution/task.ts";
import type { Ticket } from "../execution/ticket.ts";
import { byteLength } from "../values/text.ts";
import type { CompiledSource } from "./script.ts";
import { moduleAmounts, moduleRoom } from "./source-budget.ts";

const MAX_CHUNK_BYTES = 64n * 1024n;
const MAX_MODULE_ID_BYTES = 1024;

export interface OpenModule {
  call: OpenCall;
  resolver: ModuleResolver<Ticket>;
  source: ModuleSource<Ticket>;
}

function contractViolation(what: string): AdapterError {
  return AdapterError.host("resolver_contract_violation", what);
}

export function checkModuleId(id: string): void {
  if (id === "") throw contractViolation("the module ID is empty");
  if (byteLength(id) > MAX_MODULE_ID_BYTES) throw contractViolation("the module ID is too long");
  if (id.includes("\0")) throw contractViolation("the module ID holds a NUL");
}

/** Undefined if there is more than `room`; `onChunk` sees each total first. */
function* readUpTo(open: OpenModule, room: bigint, onChunk?: (total: number) => void): Task<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  for (let total = 0; ; ) {
    // One byte past the room is enough to tell a module that fits from one that does not.
    const maxBytes = Number(smallest(MAX_CHUNK_BYTES, room - BigInt(total) + 1n));
    const chunk = yield* open.call.step(open.resolver, (context) => open.source.readChunk(context, maxBytes));
    if (chunk === null) return Buffer.concat(chunks);
    if (chunk.length === 0) throw contractViolation("a chunk is empty");
    if (chunk.length > maxBytes) throw contractViolation("a chunk is larger than was asked for");
    total += chunk.length;
    onChunk?.(total);
    if (total > room) return undefined;
    chunks.push(Buffer.from(chunk));
  }
}

export function* readNewModule(open: OpenModule, ledger: Ledger): Task<Buffer> {
  ledger.ensure(moduleAmounts(0));
  return (yield* readUpTo(open, moduleRoom(ledger), (total) => ledger.ensure(moduleAmounts(total)))) as Buffer;
}

/** One ID is one module: its source must be the same each time. */
export function* rereadModule(open: OpenModule, known: CompiledSource): Task<Buffer> {
  const bytes = yield* readUpTo(open, BigInt(known.bytes));
  if (!bytes || sha256(bytes) !== known.hash) throw AdapterError.host("module_id_conflict", "one ID has two sources");
  return bytes;
}
