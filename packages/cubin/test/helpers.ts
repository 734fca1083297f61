import { readdirSync, readFileSync } from "node:fs";

const examples = new URL("../../../examples/", import.meta.url);

export const fixtures = readdirSync(new URL("cubins", examples)).map((name) => name.replace(".cubin", ""));
export const example = (path) => new Uint8Array(readFileSync(new URL(path, examples)));
export const fixture = (name) => example(`cubins/${name}.cubin`);
export const joined = (chunks) => new Uint8Array(Buffer.concat([...chunks]));

export function failure(work) {
  try {
    work();
  } catch (error) {
    return error.diagnostics[0];
  }
  throw new Error("it was accepted");
}
