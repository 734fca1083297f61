import type { Demangle } from "./demangle.ts";

/** Drops spaces and a leading `void`, which demanglers print differently. */
function squeeze(name: string): string {
  return name.replace(/^void\s+/, "").replace(/\s+/g, "");
}

/** `name` without the bracketed group that ends it. */
function withoutLastGroup(name: string, open: string, close: string): string {
  if (!name.endsWith(close)) return name;
  let depth = 0;
  for (let index = name.length - 1; index > 0; index--) {
    if (name[index] === close) depth++;
    else if (name[index] === open && --depth === 0) return name.slice(0, index);
  }
  return name;
}

/** `ns::f<int>(float*)` also answers to `ns::f<int>`, `ns::f`, `f<int>` and `f`. */
function spellings(demangled: string): string[] {
  const whole = squeeze(demangled);
  const instance = withoutLastGroup(whole, "(", ")");
  const template = withoutLastGroup(instance, "<", ">");
  const scope = template.includes("::") ? template.lastIndexOf("::") + 2 : 0;
  return [whole, instance, template].flatMap((name) => [name, name.slice(scope)]);
}

function matchesGlob(glob: string, name: string): boolean {
  let [inGlob, inName, star, resume] = [0, 0, -1, 0];
  while (inName < name.length) {
    if (glob[inGlob] === "*") [star, resume] = [inGlob++, inName];
    else if (glob[inGlob] === "?" || glob[inGlob] === name[inName])
      [inGlob, inName] = [inGlob + 1, inName + 1];
    else if (star >= 0) [inGlob, inName] = [star + 1, ++resume];
    else return false;
  }
  return /^\**$/.test(glob.slice(inGlob));
}

/** A list of kernels tries many patterns on one symbol, which is demangled once. */
let last: { symbol: string; names: string[] } | undefined;

/** Whether `--kernel pattern` means this symbol: by its mangled or demangled name, or a glob of either. */
export function matchesKernel(pattern: string, symbol: string, demangle: Demangle): boolean {
  // A symbol has a character for each byte, and a pattern may be typed or be copied from JSON output.
  if (matchesGlob(pattern, symbol) || matchesGlob(Buffer.from(pattern).toString("latin1"), symbol))
    return true;
  if (last?.symbol !== symbol) {
    // Nsight Compute gives names that are demangled already.
    const demangled = demangle(symbol) ?? (symbol.includes("(") ? symbol : undefined);
    last = { symbol, names: demangled === undefined ? [] : spellings(demangled) };
  }
  const glob = squeeze(pattern);
  // In `f(float*)` the star is a pointer, which must not match `f(float*, int)` too.
  const literal = /^[^*?(]+\(.*\)$/.test(glob);
  return last.names.some((name) => (literal ? name === glob : matchesGlob(glob, name)));
}
