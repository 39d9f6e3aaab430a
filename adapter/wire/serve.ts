import {
  createJSONRPCErrorResponse,
  createJSONRPCRequest,
  createJSONRPCSuccessResponse,
  JSONRPCErrorCode,
  type JSONRPCRequest,
  type JSONRPCResponse,
} from "json-rpc-2.0";
import type { Host } from "../host.ts";
import { NotImplemented } from "../not-implemented.ts";
import type { EmbeddingAdapter, Step, StepName } from "../steps.ts";
import { BlockingChannel } from "./channel.ts";
import type { HandshakeParams, HandshakeResult } from "./handshake.ts";
import { PROTOCOL_VERSION } from "./protocol.ts";

function handshake({ folder }: HandshakeParams): HandshakeResult {
  process.chdir(folder);
  return { protocol: PROTOCOL_VERSION, pid: process.pid };
}

function hostOver(channel: BlockingChannel): Host {
  let calls = 0;
  return {
    call(method, params) {
      channel.send(createJSONRPCRequest(++calls, method, params));
      const reply = channel.receive() as JSONRPCResponse;
      if (reply.error) throw new Error(reply.error.message);
      return reply.result;
    },
  };
}

function failure(id: number, error: unknown): JSONRPCResponse {
  if (error instanceof NotImplemented) {
    return createJSONRPCErrorResponse(id, JSONRPCErrorCode.MethodNotFound, "not implemented", error.message);
  }
  const stack = error instanceof Error ? error.stack : undefined;
  return createJSONRPCErrorResponse(id, JSONRPCErrorCode.InternalError, String(error), stack);
}

/** Serves an adapter to the kit that started this process, and ends the process when the kit has finished. */
export async function serve(adapter: EmbeddingAdapter): Promise<never> {
  const channel = new BlockingChannel();
  const host = hostOver(channel);
  for (;;) {
    const { id, method, params } = channel.receive() as JSONRPCRequest & { id: number };
    const step = method === "handshake" ? handshake : (adapter[method as StepName] as Step<StepName> | undefined);
    if (typeof step !== "function") {
      channel.send(createJSONRPCErrorResponse(id, JSONRPCErrorCode.MethodNotFound, "not implemented"));
      continue;
    }
    try {
      const result = await (step as (params: unknown, host: Host) => unknown).call(adapter, params, host);
      channel.send(createJSONRPCSuccessResponse(id, result));
    } catch (error) {
      channel.send(failure(id, error));
    }
  }
}
