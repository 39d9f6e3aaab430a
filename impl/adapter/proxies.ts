/** The engine's traits, implemented by calling the kit's fakes. */
import type * as kit from "../../adapter/index.ts";
import {
  type AuditSink,
  type CapabilitySetBuilder,
  type DirectoryHandle,
  EnvironmentSnapshot,
  type FileHandle,
  FilesystemCapability,
  type HostFunction,
  type ModuleSource,
  type PublicMetadata,
  type Ticket,
} from "../engine.ts";
import { openOsDirectory } from "../os/index.ts";
import type { Bridge } from "./bridge.ts";
import { parseDescriptor, parseId, parseValue, plain, showValue } from "./convert.ts";

const NANOS_PER_SECOND = 1_000_000_000n;

const nothing = (): void => undefined;
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
const metadataOf = (found: kit.PublicMetadata): PublicMetadata => ({ ...found, sizeBytes: BigInt(found.sizeBytes) });

function fileProxy(bridge: Bridge, target: string): FileHandle<Ticket> {
  return {
    readToEnd: (context, maxBytes) =>
      bridge.call("file.readToEnd", { target, maxBytes: String(maxBytes) }, context, ({ bytes }) =>
        Buffer.from(bytes, "hex"),
      ),
    writeAll: (context, bytes) => bridge.call("file.write", { target, bytes: hex(bytes) }, context, nothing),
    metadata: (context) => bridge.call("file.metadata", { target }, context, metadataOf),
  };
}

function directoryProxy(bridge: Bridge, directory: kit.Directory): DirectoryHandle<Ticket> {
  const { handle: target, symlinkPolicy, cooperative } = directory;
  const nameOf = (handle: unknown): string =>
    [...bridge.objects.directories].find(([, known]) => known === handle)?.[0] ?? "";
  return {
    policyId: parseId(directory.policyId),
    symlinkPolicy,
    cooperative,
    openFile: (context, path, request) =>
      bridge.call("dir.openFile", { target, path: [...path], request }, context, ({ file }) => fileProxy(bridge, file)),
    createDir: (context, path) => bridge.call("dir.createDir", { target, path: [...path] }, context, nothing),
    metadata: (context, path, followFinal) =>
      bridge.call("dir.metadata", { target, path: [...path], followFinal }, context, metadataOf),
    list: (context, path, most) =>
      bridge.call("dir.list", { target, path: [...path], maxEntries: String(most) }, context, ({ entries }) => entries),
    remove: (context, path, kind) => bridge.call("dir.remove", { target, path: [...path], kind }, context, nothing),
    rename: (context, from, toDirectory, to, replace) => {
      const params = { target, from: [...from], toDirectory: nameOf(toDirectory), to: [...to], replace };
      return bridge.call("dir.rename", params, context, nothing);
    },
  };
}

function openDirectory(bridge: Bridge, directory: kit.Directory): DirectoryHandle<Ticket> {
  const { directories } = bridge.objects;
  const { handle, osPath, policyId, symlinkPolicy } = directory;
  if (!directories.has(handle)) {
    const opened =
      osPath === undefined
        ? directoryProxy(bridge, directory)
        : openOsDirectory(osPath, parseId(policyId), symlinkPolicy);
    directories.set(handle, opened);
  }
  return directories.need(handle);
}

function sourceProxy(bridge: Bridge, target: string): ModuleSource<Ticket> {
  return {
    readChunk: (context, maxBytes) =>
      bridge.call("source.readChunk", { target, maxBytes: String(maxBytes) }, context, ({ bytes }) =>
        bytes === null ? null : Buffer.from(bytes, "hex"),
      ),
  };
}

export function applyGrant(bridge: Bridge, builder: CapabilitySetBuilder, grant: kit.Grant): CapabilitySetBuilder {
  if (grant.kind === "Environment") return builder.environment(new EnvironmentSnapshot(grant.entries));
  if (grant.kind === "HostFunction") return builder.grantHostFunction(parseId(grant.id));
  if (grant.kind === "ProcessExit") return builder.processExit(parseId(grant.policyId));
  if (grant.kind === "Filesystem") {
    const roots = grant.mounts.map(({ directory, policyId, ...root }) => ({
      ...root,
      policyId: parseId(policyId),
      adapter: openDirectory(bridge, directory),
    }));
    return builder.filesystem(new FilesystemCapability(roots));
  }
  const target = grant.fake;
  const adapter = { policyId: parseId(grant.policyId), cooperative: grant.cooperative };
  switch (grant.kind) {
    case "Clock":
      return builder.clock({
        ...adapter,
        nowUtc: (context) =>
          bridge.call(
            "clock.now",
            { target },
            context,
            (now) => BigInt(now.unixSeconds) * NANOS_PER_SECOND + BigInt(now.nanos),
          ),
      });
    case "Stdin":
      return builder.stdin({
        ...adapter,
        readLine: (context, maxBytes) =>
          bridge.call("stdin.readLine", { target, maxBytes: String(maxBytes) }, context, ({ line }) => line),
      });
    case "Stdout":
      return builder.stdout({
        ...adapter,
        writeAll: (context, bytes) => bridge.call("stdout.write", { target, bytes: hex(bytes) }, context, nothing),
        flush: (context) => bridge.call("stdout.flush", { target }, context, nothing),
      });
    case "ModuleResolver":
      return builder.moduleResolver({
        ...adapter,
        resolve: (context, request) =>
          bridge.call("resolver.resolve", { target, ...request }, context, (resolved) => ({
            ...resolved,
            source: sourceProxy(bridge, resolved.source),
          })),
      });
  }
}

export function functionProxy(
  bridge: Bridge,
  { fake, descriptor, cooperative }: kit.HostFunction,
): HostFunction<Ticket> {
  return {
    descriptor: parseDescriptor(descriptor),
    cooperative,
    call: (context, args) =>
      bridge.call("function.call", { target: fake, arguments: args.map(showValue) }, context, parseValue),
  };
}

export function sinkProxy(bridge: Bridge, target: string): AuditSink {
  return {
    submit: (events) =>
      bridge.call("audit.submit", { target, events: plain(events) }, undefined, (ack) => ({
        executionId: parseId(ack.executionId),
        throughSequence: ack.throughSequence,
      })),
  };
}
