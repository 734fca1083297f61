import type { TextPlace } from "@warpsmith/core";
import { type Excerpt, IDENTIFIER, placeIn, problem, type SourceLine } from "../source.ts";

export interface Parameter {
  readonly type: string;
  readonly name: string;
  readonly length: string | undefined;
  readonly at: TextPlace;
}

export interface Signature {
  /** Undefined when the kernel has no parentheses. */
  readonly parameters: readonly Parameter[] | undefined;
  /** The types of the textures declared between this kernel and the next function. */
  readonly laterTextures: { readonly type: string; readonly at: TextPlace }[];
}

export interface TextureFetch {
  readonly kernel: string | undefined;
  readonly texture: string;
  /** Such as "tex.2d.v4.u32.f32". */
  readonly opcode: string;
}

export interface Ptx {
  readonly version: { readonly text: string; readonly at: TextPlace };
  readonly targets: readonly string[];
  readonly textures: readonly string[];
  readonly kernels: ReadonlyMap<string, Signature>;
  readonly fetches: readonly TextureFetch[];
}

interface Token {
  readonly text: string;
  readonly line: SourceLine;
  readonly index: number;
}

const TYPE = /^\.([subf](8|16|32|64)|pred)$/;
const FETCH = /^tex\.[123]d\.v4\.[suf]32\.[sf]32$/;

function* tokensOf(lines: readonly SourceLine[]): Generator<Token, undefined> {
  const pattern = /\/\/.*|\/\*|"[^"]*"?|\.\w+|[\w$%][\w$.]*|\S/g;
  let inComment = false;
  for (const line of lines) {
    for (let index = 0; ; ) {
      if (inComment) {
        const end = line.text.indexOf("*/", index);
        if (end < 0) break;
        index = end + 2;
      }
      pattern.lastIndex = index;
      const match = pattern.exec(line.text);
      inComment = match?.[0] === "/*";
      if (!match) break;
      index = pattern.lastIndex;
      if (!inComment && !match[0].startsWith("//")) yield { text: match[0], line, index: match.index };
    }
  }
}

class Tokens {
  readonly #rest: Generator<Token, undefined>;
  #next: Token | undefined;
  #last: Token | undefined;

  constructor(lines: readonly SourceLine[]) {
    this.#rest = tokensOf(lines);
    this.#next = this.#rest.next().value;
  }

  /** The place of the token last taken. */
  get at(): TextPlace {
    const { line, index, text } = this.#last as Token;
    return placeIn(line, index, text.length);
  }

  take(): string | undefined {
    const token = this.#next;
    this.#last = token ?? this.#last;
    this.#next = this.#rest.next().value;
    return token?.text;
  }

  skip(text: string): boolean {
    return this.#next?.text === text && this.take() !== undefined;
  }

  expect(pattern: RegExp, what: string): string {
    const text = this.take();
    if (text !== undefined && pattern.test(text)) return text;
    throw problem(this.at, "ptx-syntax", `expected ${what}`, "give the PTX as cuobjdump printed it");
  }

  names(what: string): string[] {
    const names = [this.expect(IDENTIFIER, what)];
    while (this.skip(",")) names.push(this.expect(IDENTIFIER, what));
    return names;
  }
}

function readParameter(tokens: Tokens): Parameter {
  tokens.expect(/^\.param$/, "`.param`");
  if (tokens.skip(".align")) tokens.expect(/^\d+$/, "an alignment");
  const type = tokens.expect(TYPE, "the parameter's type");
  const name = tokens.expect(IDENTIFIER, "the parameter's name");
  const { at } = tokens;
  if (!tokens.skip("[")) return { type, name, length: undefined, at };
  const length = tokens.expect(/^\d+$/, "the array's length");
  tokens.expect(/^]$/, "`]`");
  return { type, name, length, at };
}

function readParameters(tokens: Tokens): Parameter[] | undefined {
  if (!tokens.skip("(")) return undefined;
  if (tokens.skip(")")) return [];
  const parameters = [readParameter(tokens)];
  while (tokens.expect(/^[,)]$/, "`,` or `)`") === ",") parameters.push(readParameter(tokens));
  return parameters;
}

/** Reads the little that PTXPlus takes from the PTX. Function bodies are only searched for fetches. */
export function readPtx({ lines, start }: Excerpt): Ptx {
  const tokens = new Tokens(lines);
  const textures: string[] = [];
  const kernels = new Map<string, Signature>();
  const fetches: TextureFetch[] = [];
  let version: Ptx["version"] | undefined;
  let targets: string[] | undefined;
  let kernel: string | undefined;
  for (let word = tokens.take(); word !== undefined; word = tokens.take()) {
    if (word === ".version") version ??= { text: tokens.expect(/^\d+\.\d+$/, "a version"), at: tokens.at };
    else if (word === ".target") targets ??= tokens.names("a target");
    else if (word === ".func") kernel = undefined;
    else if (word === ".entry") {
      kernel = tokens.expect(IDENTIFIER, "the kernel's name");
      kernels.set(kernel, { parameters: readParameters(tokens), laterTextures: [] });
    } else if (word === ".tex") {
      const type = tokens.expect(TYPE, "the texture's type");
      kernels.get(kernel ?? "")?.laterTextures.push({ type, at: tokens.at });
      for (const name of tokens.names("the texture's name")) textures.push(name);
    } else if (FETCH.test(word)) {
      while (!tokens.skip("[") && tokens.expect(/^[^;]/, "`[` and a texture")) {}
      fetches.push({ kernel, texture: tokens.expect(IDENTIFIER, "a texture"), opcode: word });
    }
  }
  if (!version || !targets) {
    const message = `this is not PTX: it has no ${version ? ".target" : ".version"}`;
    throw problem(start, "not-ptx", message, "the files go in the order PTX, SASS, ELF");
  }
  return { version, targets, textures, kernels, fetches };
}
