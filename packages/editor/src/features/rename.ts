import { isRegisterName } from "@warpsmith/asm/draft";
import { InputError } from "@warpsmith/core";
import { sameBytes } from "@warpsmith/cubin/format";
import type { Position, Range, TextEdit } from "vscode-languageserver-types";
import { Document } from "../document/document.ts";
import { linesOf } from "../document/parts.ts";
import { isAddress, mentionsAt, type Name, Names } from "./names.ts";

function refusal(message: string, hint: string): InputError {
  return new InputError({ code: "rename", message, hint });
}

function requireOwn({ uri }: Document, { text, definition }: Name): void {
  if (definition.uri !== uri)
    throw refusal(
      `${text} is defined in an included file`,
      "change it there, and in each file that includes that one",
    );
}

/** Undefined where there is nothing to rename. Throws an InputError for a name from an included file. */
export function renameRangeAt(document: Document, position: Position): Range | undefined {
  const found = document.format === "listing" ? undefined : new Names(document, position.line).at(position);
  if (found) requireOwn(document, found.name);
  return found?.range;
}

/** Names are found in the text, so the assembler is asked whether the renamed text means the same. */
async function requireSameCubin(document: Document, edits: readonly TextEdit[], text: string): Promise<void> {
  const lines = linesOf(document.parts);
  for (const { range, newText } of edits.toReversed()) {
    const { line, character } = range.start;
    lines[line] = lines[line].slice(0, character) + newText + lines[line].slice(range.end.character);
  }
  const before = await document.assemble();
  const after = before && (await new Document(document.uri, lines.join("\n"), document.workspace).assemble());
  if (before && !(after && sameBytes(before, after)))
    throw refusal(
      `renaming ${text} would change the cubin`,
      "it is a symbol, is used in an included file or in a pasted name, or the new name has a meaning already",
    );
}

/** Throws an InputError that says why a name cannot be changed so. */
export async function renameAt(document: Document, position: Position, newText: string): Promise<TextEdit[]> {
  const found = mentionsAt(document, position);
  if (!found) throw refusal("there is no label or named register here", "put the cursor on one");
  const { name, names, ranges } = found;
  requireOwn(document, name);
  if (
    !(isAddress(name.kind) ? /^[A-Za-z_.$][\w.$]*$/ : /^[A-Za-z_]\w*$/).test(newText) ||
    isRegisterName(newText)
  )
    throw refusal(
      `${newText} cannot name a ${name.kind}`,
      "use letters, digits and _, and no register's name",
    );
  const scopes = [name.definition.range.start.line, position.line];
  if (scopes.some((line) => names.visibleAt(line).some((other) => other !== name && other.text === newText)))
    throw refusal(`${newText} is already defined`, "choose another name");
  const edits = ranges.map((range) => ({ range, newText }));
  await requireSameCubin(document, edits, name.text);
  return edits;
}
