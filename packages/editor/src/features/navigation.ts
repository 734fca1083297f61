// From a name, a register or a scoreboard to where it is set and used.
import { definitionsOf, jumpTargetOf, usesOf } from "@warpsmith/program";
import type { Location, Position } from "vscode-languageserver-types";
import { type Document, type LineCode, rangeIn } from "../document/document.ts";
import type { KernelCode } from "../document/kernel-code.ts";
import { partsOfInstruction, scoreboardsAt, wordAt } from "./instruction-text.ts";
import { mentionsAt } from "./names.ts";

/** Instructions, by index. */
interface Chain {
  readonly setters: readonly number[];
  readonly users: readonly number[];
}

export interface RegisterUse {
  /** Its name as the text has it. */
  readonly text: string;
  /** Each register of a wide operand. */
  readonly registers: readonly number[];
  readonly isWrite: boolean;
}

/** The numbered register under the cursor. In `IADD R0, R0, R1` the first R0 is the write and the second the read. */
export function registerAt(
  { program }: KernelCode,
  index: number,
  line: string,
  character: number,
): RegisterUse | undefined {
  const word = wordAt(line, character);
  if (!word) return undefined;
  const text = word.text.toUpperCase();
  const [read, written] = [program.reads, program.writes].map(({ start, register, operand, part }) => {
    const uses = Array.from({ length: start[index + 1] - start[index] }, (_, at) => start[index] + at);
    const named = uses.filter((use) => part[use] === 0 && program.nameOf(register[use]) === text);
    const widest = uses.filter((use) => named.some((first) => operand[first] === operand[use]));
    return [...new Set(widest.map((use) => register[use]))];
  });
  const operands = line.slice(partsOfInstruction(line).name.end, word.start);
  const isGuard = /@!?$/.test(line.slice(0, word.start));
  const isFirst = !isGuard && !new RegExp(`\\b${text}\\b`, "i").test(operands);
  const isWrite = written.length > 0 && (read.length === 0 || isFirst);
  const registers = isWrite ? written : read;
  return registers.length > 0 ? { text, registers, isWrite } : undefined;
}

export function registerChain(
  { program }: KernelCode,
  index: number,
  { registers, isWrite }: RegisterUse,
): Chain {
  const chains = registers.map((register) => {
    const setters = isWrite ? [index] : definitionsOf(program, index, register);
    return { setters, users: setters.flatMap((setter) => usesOf(program, setter, register)) };
  });
  return {
    setters: chains.flatMap(({ setters }) => setters),
    users: [...chains.flatMap(({ users }) => users), ...(isWrite ? [] : [index])],
  };
}

function chainAt(kernel: KernelCode, index: number, line: string, character: number): Chain {
  const scoreboards = scoreboardsAt(line, character);
  if (scoreboards) {
    const { numbers, isWait } = scoreboards;
    const links = kernel.links.filter(
      ({ setter, waiter, scoreboard }) =>
        (isWait ? waiter : setter) === index && numbers.includes(scoreboard),
    );
    return { setters: links.map(({ setter }) => setter), users: links.map(({ waiter }) => waiter) };
  }
  const register = registerAt(kernel, index, line, character);
  if (register) return registerChain(kernel, index, register);
  // A listing has addresses in place of labels.
  const target = wordAt(line, character) && jumpTargetOf(kernel.program, index);
  return target === undefined ? { setters: [], users: [] } : { setters: [target], users: [index] };
}

/** The instructions' locations, one for each line, in order. Each is narrowed to `word` if the line has it. */
export function locationsOf(
  document: Document,
  { unit, kernel }: LineCode,
  indices: readonly number[],
  word?: string,
): Location[] {
  const locations = new Map<string, Location>();
  for (const index of indices.toSorted((a, b) => a - b)) {
    const location = document.locationOf(unit, kernel.placeOf(index));
    if (!location) continue;
    const { uri, range } = location;
    const { line, character } = range.start;
    const at =
      word && uri === document.uri ? document.line(line).slice(character).search(`\\b${word}\\b`) : -1;
    const narrowed = word && at >= 0 ? rangeIn(line, character + at, character + at + word.length) : range;
    locations.set(`${uri} ${line}`, { uri, range: narrowed });
  }
  return [...locations.values()];
}

async function follow(
  document: Document,
  { line, character }: Position,
  pick: (chain: Chain) => readonly number[],
): Promise<Location[]> {
  const code = await document.codeAt(line);
  if (!code) return [];
  const text = document.line(line);
  const indices = code.indices.flatMap((index) => pick(chainAt(code.kernel, index, text, character)));
  const register =
    !scoreboardsAt(text, character) && registerAt(code.kernel, code.indices[0], text, character);
  return locationsOf(document, code, indices, register ? register.text : undefined);
}

/** A name's definition, the writes whose value a register may hold, or the setters that a wait is for. */
export async function definitionsAt(document: Document, position: Position): Promise<Location[]> {
  const named = mentionsAt(document, position);
  if (named) return [named.name.definition];
  return follow(document, position, ({ setters }) => setters);
}

/** A name's mentions, the reads of a register's value, or the waits for a scoreboard. */
export async function referencesAt(
  document: Document,
  position: Position,
  withDefinitions: boolean,
): Promise<Location[]> {
  const named = mentionsAt(document, position);
  if (!named)
    return follow(document, position, ({ setters, users }) =>
      withDefinitions ? [...setters, ...users] : users,
    );
  const { definition } = named.name;
  const { line, character } = definition.range.start;
  const isOwn = definition.uri === document.uri;
  const mentions = named.ranges
    .filter(({ start }) => withDefinitions || !isOwn || start.line !== line || start.character !== character)
    .map((range) => ({ uri: document.uri, range }));
  return withDefinitions && !isOwn ? [definition, ...mentions] : mentions;
}
