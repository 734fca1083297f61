import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Codec } from "@warpsmith/codec";
import {
  type Architecture,
  type ArchPlugin,
  type Diagnostic,
  InputError,
  type Report,
} from "@warpsmith/core";
import { discoverPlugins, type PluginManifest } from "./discovery.ts";

const API_VERSION = 1;

/** Only so that a message can name the package to install. */
const OFFICIAL_PLUGINS: readonly (readonly [RegExp, string])[] = [
  [/^sm_(5[023]|6[012])$/, "@warpsmith/arch-maxwell-pascal"],
  [/^sm_7[025]$/, "@warpsmith/arch-volta-turing"],
  [/^sm_(8[06789]|90a?)$/, "@warpsmith/arch-ampere-ada-hopper"],
  [/^sm_1(0[013]|10|2[01])[af]?$/, "@warpsmith/arch-blackwell"],
];

export function missingPlugin(target: string): Omit<Diagnostic, "severity"> {
  const official = OFFICIAL_PLUGINS.find(([targets]) => targets.test(target))?.[1];
  return {
    code: "missing-plugin",
    message: official ? `${target} needs the plugin ${official}` : `no plugin supports ${target}`,
    hint: official ? `npm install ${official}` : "`warpsmith plugins` lists the supported targets",
  };
}

async function importPlugin({ name, apiVersion, folder, entry }: PluginManifest): Promise<ArchPlugin> {
  if (apiVersion !== API_VERSION) {
    throw new InputError({
      code: "plugin-version",
      message: `${name} is written for plugin API ${apiVersion}, and this warpsmith has API ${API_VERSION}`,
      hint: "install releases of warpsmith and the plugin that belong together",
    });
  }
  try {
    const plugin: ArchPlugin = (await import(pathToFileURL(join(folder, entry)).href)).default;
    if (Array.isArray(plugin?.architectures) && typeof plugin.loadTable === "function") return plugin;
    throw new Error("its default export is not a plugin");
  } catch (error) {
    throw new InputError({
      code: "plugin-load",
      message: `cannot load ${name}: ${(error as Error).message}`,
      hint: `install ${name} again`,
    });
  }
}

/** The installed plugins. Each is imported, and each table loaded, when it is first needed. */
export class Plugins {
  readonly manifests: readonly PluginManifest[];
  readonly #tablesFolder: string | undefined;
  readonly #codecs = new Map<string, Promise<Codec>>();

  constructor(binUrl: string, tablesFolder: string | undefined, report: Report) {
    this.#tablesFolder = tablesFolder;
    this.manifests = discoverPlugins(binUrl, (folder) =>
      report({
        severity: "warning",
        code: "plugin-manifest",
        message: `${folder} is named like a plugin, but its package.json has no "warpsmith.targets"`,
        hint: "install it again, or remove it",
      }),
    );
  }

  get targets(): string[] {
    return [...new Set(this.manifests.flatMap(({ targets }) => targets))];
  }

  async plugin(target: string): Promise<ArchPlugin> {
    const manifest = this.manifests.find(({ targets }) => targets.includes(target));
    if (!manifest) throw new InputError(missingPlugin(target));
    const plugin = await importPlugin(manifest);
    if (this.#tablesFolder === undefined) return plugin;
    return (await import("./user-tables.ts")).withUserTables(plugin, this.#tablesFolder);
  }

  codec(target: string): Promise<Codec> {
    const codec = this.#codecs.get(target) ?? this.#loadCodec(target);
    this.#codecs.set(target, codec);
    return codec;
  }

  async #loadCodec(target: string): Promise<Codec> {
    const [{ Codec, loadTarget }, plugin] = await Promise.all([
      import("@warpsmith/codec"),
      this.plugin(target),
    ]);
    return new Codec(await loadTarget(plugin, target));
  }

  async architectures(): Promise<Architecture[]> {
    const usable = this.manifests.filter(({ apiVersion }) => apiVersion === API_VERSION);
    return (await Promise.all(usable.map(importPlugin))).flatMap(({ architectures }) => architectures);
  }
}
