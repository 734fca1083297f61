// The judges' own reader, for both NVIDIA's listings and ours.

const INSTRUCTION = /^\s*\/\*([0-9a-f]{4,})\*\/\s+([^.\s].*?|\.inst.*?)\s*(?:\/\* 0x.*)?$/gm;
const HEX_WORD = /\/\* 0x([0-9a-f]{16}) \*\//g;

/** Each instruction by its address, with its braces and semicolon, and single spaces. */
export function textsOf(listing: string): Map<number, string> {
  const texts = new Map<number, string>();
  for (const [, address, text] of listing.matchAll(INSTRUCTION)) {
    texts.set(Number.parseInt(address, 16), text.replace(/\s\s+/g, " "));
  }
  return texts;
}

/** The code that a function's hex column spells. */
export function codeOf(listing: string): Buffer {
  return Buffer.from(Array.from(listing.matchAll(HEX_WORD), (match) => match[1]).join(""), "hex").swap64();
}

/** cuobjdump's lines for each function, by name. */
export function functionsOf(listing: string): Map<string, string> {
  const parts = listing.split(/^\s*Function : (.*)$/m);
  const functions = new Map<string, string>();
  for (let index = 1; index < parts.length; index += 2) functions.set(parts[index], parts[index + 1]);
  return functions;
}

/** Without dual-issue braces or the semicolon. */
export function bare(text: string): string {
  return text.replace(/^\{ /, "").replace(/ ?;$| \}$/, "");
}

export function mnemonicOf(text: string): string {
  return /^(?:\{ )?(?:@\S+ )?(\w*)/.exec(text)?.[1] ?? "";
}
