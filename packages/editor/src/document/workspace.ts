import { Checker } from "@warpsmith/analysis/check";
import { Codec, loadTarget } from "@warpsmith/codec";
import type { Architecture, ArchPlugin, Diagnostic } from "@warpsmith/core";
import { loadMachine, type Machine } from "@warpsmith/program";
import type { Format } from "./parts.ts";

/** A whole text to assemble. It and its result are plain data, so they can pass between threads. */
export interface LinkRequest {
  readonly format: Format;
  readonly uri: string;
  /** Its lines, a kernel or so at a time. */
  readonly parts: readonly (readonly string[])[];
}

/** Places count lines within the text that was read. */
export interface Linked {
  /** What is wrong with single lines. */
  readonly diagnostics: Diagnostic[];
  /** What only the whole file shows. */
  readonly linkDiagnostics: Diagnostic[];
  bytes?: Uint8Array;
}

/** What the program around the documents provides. */
export interface Host {
  /** Rejects with an InputError if no plugin has the target. */
  plugin(target: string): Promise<ArchPlugin>;
  /** The architectures of all plugins. Only listings need them. */
  architectures(): Promise<readonly Architecture[]>;
  /** Finds the file that `.include` names in the file `from`. Both that and `file` are URIs. */
  include?(name: string, from: string): { file: string; text: string } | undefined;
  /** Calls `link` on another thread. A large document takes seconds to link, and without this an edit has to wait. */
  link?(request: LinkRequest): Promise<Linked>;
  /** Constants for `.wsass` sources, as `-D` gives them. */
  readonly defines?: Readonly<Record<string, string>>;
  /** The architecture to assume for a listing that does not name its own. */
  readonly architecture?: string;
}

/** All that is loaded for one target. */
export interface Tools {
  readonly plugin: ArchPlugin;
  readonly codec: Codec;
  /** Undefined where the plugin has no verifier. */
  readonly checker: Checker | undefined;
  /** A line on each opcode. */
  readonly descriptions: Readonly<Record<string, string>>;
  /** Loaded when it is first needed. Rejects with an InputError where the plugin has no timing. */
  machine(): Promise<Machine>;
}

/** What documents share, so that each target is loaded once. */
export class Workspace {
  readonly host: Host;
  readonly #tools = new Map<string, Tools>();

  constructor(host: Host) {
    this.host = host;
  }

  async tools(target: string): Promise<Tools> {
    const tools = this.#tools.get(target) ?? (await this.#load(target));
    this.#tools.set(target, tools);
    return tools;
  }

  async #load(target: string): Promise<Tools> {
    const plugin = await this.host.plugin(target);
    const [loaded, verifier, descriptions = {}] = await Promise.all([
      loadTarget(plugin, target),
      plugin.loadVerifier?.(target),
      plugin.loadDescriptions?.(),
    ]);
    const codec = new Codec(loaded);
    let loading: Promise<Machine> | undefined;
    const machine = (): Promise<Machine> => {
      loading ??= loadMachine(plugin, codec);
      return loading;
    };
    return { plugin, codec, checker: verifier && new Checker(codec, verifier), descriptions, machine };
  }
}
