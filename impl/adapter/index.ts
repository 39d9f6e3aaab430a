/** The reference engine's embedding adapter. Each step is one call on the engine's API, and judges nothing. */
import type * as kit from "../../adapter/index.ts";
import { BACKENDS, CAPABILITY_KINDS } from "../../adapter/names.ts";
import {
  type Budget,
  CancellationToken,
  CapabilitySet,
  debugText,
  describeDiagnostics,
  describeOutcome,
  Engine,
  type ExecutionRequest,
  HostFunctionRegistry,
  LANGUAGE_REVISION,
  redactCall,
} from "../engine.ts";
import { Bridge, ORDERS } from "./bridge.ts";
import { catalogViews } from "./catalog.ts";
import { orRefused, parseAmounts, parseDescriptor, parseId, parseValue, plain, showResult } from "./convert.ts";
import { ManualClock, Objects } from "./objects.ts";
import { applyGrant, functionProxy, sinkProxy } from "./proxies.ts";

/** Every step, and none of them asynchronous, since an order may take one from inside a callback. */
type Steps = { [S in kit.StepName]: (params: kit.StepParams<S>, host: kit.Host) => kit.StepResult<S> };

let objects = new Objects();

function bridgeTo(host: kit.Host): Bridge {
  return new Bridge(host, objects, (order) => {
    if (order.order !== "reenter") return void adapter[order.order](order as never, host);
    const result = adapter.run(order, host);
    if (result.status === "refused") return { refused: result.error };
    const { status: _status, ...finished } = result;
    return { finished };
  });
}

function okOrRefused(action: () => unknown): kit.StepResult<"pause"> {
  return orRefused(() => {
    action();
    return { status: "ok" } as const;
  });
}

function numberOf(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

function budgetOf({ limits, deadline }: kit.Budget = {}): Budget {
  return {
    limits: limits && parseAmounts(limits),
    deadline: deadline && { clock: objects.clocks.need(deadline.clock), at: BigInt(deadline.at) },
  };
}

function termsOf({ capabilities, budget, token }: Omit<kit.ExecutionRequest, "executionId">) {
  return {
    capabilities: objects.sets.ifNamed(capabilities),
    budget: budgetOf(budget),
    cancellation: objects.tokens.ifNamed(token),
  };
}

function requestOf(request: kit.ExecutionRequest): ExecutionRequest {
  return { executionId: parseId(request.executionId), arguments: request.arguments, ...termsOf(request) };
}

const adapter: Steps = {
  describe: () => ({
    name: "capconf reference",
    languageRevision: LANGUAGE_REVISION,
    backends: [...BACKENDS],
    phase: 7,
    orders: ORDERS,
  }),

  reset() {
    objects.dispose();
    objects = new Objects();
    return {};
  },

  buildEngine: ({ engine, hostFunctions, clock, audit, ...options }, host) =>
    okOrRefused(() => {
      const bridge = bridgeTo(host);
      const builder = HostFunctionRegistry.builder();
      for (const hostFunction of hostFunctions) builder.register(functionProxy(bridge, hostFunction));
      const limits = { maxEvents: numberOf(audit?.maxEvents), maxBytes: numberOf(audit?.maxBytes) };
      const built = new Engine({
        ...options,
        hostFunctions: builder.build(),
        clock: objects.clocks.ifNamed(clock),
        audit: audit && { sink: sinkProxy(bridge, audit.sink), ...limits },
      });
      objects.engines.set(engine, built);
      objects.registryBuilders.set(engine, builder);
    }),

  changeRegistry({ engine, hostFunctions }, host) {
    const builder = objects.registryBuilders.need(engine);
    for (const added of hostFunctions) orRefused(() => builder.register(functionProxy(bridgeTo(host), added)));
    return {};
  },

  catalog: ({ engine }) => catalogViews(objects.engines.need(engine).catalog),

  buildCapabilities: ({ capabilities, grants }, host) =>
    okOrRefused(() => {
      const builder = CapabilitySet.builder();
      for (const grant of grants) applyGrant(bridgeTo(host), builder, grant);
      objects.sets.set(capabilities, builder.build());
      objects.setBuilders.set(capabilities, builder);
    }),

  inspectCapabilities({ capabilities }) {
    const set = objects.sets.ifNamed(capabilities) ?? CapabilitySet.empty();
    return { id: set.id, contains: CAPABILITY_KINDS.filter((kind) => set.contains(kind)), debug: debugText(set) };
  },

  cloneCapabilities({ capabilities, clone }) {
    objects.sets.set(clone, objects.sets.need(capabilities).clone());
    return {};
  },

  changeBuilder({ capabilities, grants }, host) {
    const builder = objects.setBuilders.get(capabilities);
    if (builder) for (const grant of grants) orRefused(() => applyGrant(bridgeTo(host), builder, grant));
    return {};
  },

  createContext({ context, engine }) {
    objects.contexts.set(context, objects.engines.need(engine).createContext());
    return {};
  },

  clearUserState: ({ context }) => okOrRefused(() => objects.contexts.need(context).clearUserState()),

  compile: ({ script, engine, sourceId, source }) =>
    orRefused(() => {
      const result = objects.engines.need(engine).compile(sourceId, source);
      if (!result.ok) {
        const { diagnostics } = result;
        const text = { debug: debugText(diagnostics), display: describeDiagnostics(diagnostics) };
        return { status: "invalid", diagnostics, text };
      }
      objects.scripts.set(script, result.script);
      return { status: "ok", sourceHash: result.script.source.hash };
    }),

  link: ({ linked, engine, script, operationId, ...terms }) =>
    orRefused(() => {
      const request = { operationId: parseId(operationId), ...termsOf(terms) };
      const result = objects.engines.need(engine).link(objects.scripts.need(script), request);
      if (!result.ok) {
        const text = { debug: debugText(result.error), display: describeOutcome(result.error) };
        return { status: "failed", error: plain<kit.LinkError>(result.error), text };
      }
      objects.linked.set(linked, result.linked);
      const { graphHash, scriptHash } = result.linked;
      const modules = result.linked.modules.map(({ id, source }) => ({ id, sourceHash: source.hash }));
      return { status: "ok", graphHash, scriptHash, modules };
    }),

  run: ({ engine, context, linked, request }) =>
    orRefused(() => {
      const program = objects.linked.need(linked);
      return showResult(objects.engines.need(engine).run(program, objects.contexts.need(context), requestOf(request)));
    }),

  createToken({ token }) {
    objects.tokens.set(token, new CancellationToken());
    return {};
  },

  cancel: ({ token }) => ({ first: objects.tokens.need(token).cancel() }),

  redact: ({ descriptor, arguments: args, result }) =>
    redactCall(parseDescriptor(descriptor), args.map(parseValue), parseValue(result)),

  tryIds({ grants, hostFunctions }, host) {
    const set = adapter.buildCapabilities({ capabilities: "tried", grants }, host);
    if (set.status !== "ok") return set;
    return adapter.buildEngine({ engine: "tried", allowExperimental: false, hostFunctions }, host);
  },

  tryAccountingRevision: ({ revision }) =>
    okOrRefused(() => {
      const engine = new Engine();
      const compiled = engine.compile("empty", "");
      if (!compiled.ok) throw new Error("the empty script does not compile");
      const budget = { heapAccountingRevision: revision };
      engine.run(compiled.script, engine.createContext(), { executionId: 1n, budget });
    }),

  setProcessEnv({ key, value }) {
    objects.setProcessEnv(key, value);
    return {};
  },

  setClock({ clock, nanos, stepNanos = "0" }) {
    if (!objects.clocks.has(clock)) objects.clocks.set(clock, new ManualClock());
    Object.assign(objects.clocks.need(clock), { nanos: BigInt(nanos), step: BigInt(stepNanos) });
    return {};
  },

  start: ({ execution, engine, context, program, request }, host) =>
    okOrRefused(() => {
      const script = "linked" in program ? objects.linked.need(program.linked) : objects.scripts.need(program.script);
      const started = objects.engines.need(engine).start(script, objects.contexts.need(context), requestOf(request));
      started.onWake(() => host.call("waker.wake", { target: execution }));
      objects.executions.set(execution, started);
    }),

  poll: ({ execution, maxFuel }) =>
    orRefused(() => {
      const poll = objects.executions.need(execution).poll(maxFuel === undefined ? undefined : BigInt(maxFuel));
      return poll.status === "finished" ? showResult(poll.result) : plain<kit.StepResult<"poll">>(poll);
    }),

  pause: ({ execution }) => okOrRefused(() => objects.executions.need(execution).pause()),

  resume: ({ execution }) => okOrRefused(() => objects.executions.need(execution).resume()),

  dropExecution({ execution }) {
    objects.executions.need(execution).drop();
    return {};
  },

  completeTicket({ ticket, result }) {
    objects.tickets.need(ticket).complete(result as kit.HostResult<unknown>);
    return {};
  },

  wakeTicket({ ticket }) {
    objects.tickets.need(ticket).ticket.wake();
    return {};
  },
};

export default adapter satisfies kit.EmbeddingAdapter;
