import type { Variable } from "./read/elf.ts";
import { choose, noteFault, type Session } from "./session.ts";
import { problem } from "./source.ts";
import { hex } from "./spelling.ts";

function initializer(values: readonly string[], perLine: number): string {
  const indented = values.map((value, index) =>
    index % perLine === 0 ? `\n${" ".repeat(10)}${value}` : value,
  );
  return ` = {${indented.join(", ")}\n}`;
}

export function header(session: Session): string {
  const { version, targets, textures } = session.ptx;
  return [
    "//HEADER\n",
    `.version ${choose(session, "version", version.at, `${Number(version.text)}`, version.text)}+\n`,
    `.target ${targets.join(", ")}\n`,
    ...textures.map((name) => `.tex .u64 ${name};\n`),
    "//END HEADER\n",
  ].join("");
}

function banks(session: Session, constants: readonly Variable[]): string[] {
  const end = constants.reduce((highest, { offset, size }) => Math.max(highest, offset + size), 4);
  return [...session.elf.banks].map(([name, { words, at }]) => {
    const filled = `.const .u32 ${name}[${words.length}]${initializer(
      words.map((word) => hex(word)),
      4,
    )};\n\n`;
    const empty = `.const .u32 ${name}[${name === "constant0" ? Math.ceil(end / 4) : 1}];\n\n`;
    return choose(session, "empty-bank", at, filled, words.length > 0 ? filled : empty);
  });
}

function global(session: Session, { name, size, initialBytes, at }: Variable): string {
  const values = initialBytes
    ? initializer(
        initialBytes.map((byte) => hex(byte, 2)),
        16,
      )
    : "";
  return `.global .b8 ${name}[${size}]${choose(session, "initial-value", at, "", values)};\n`;
}

export function memoryDeclarations(session: Session): string {
  const { variables, locals, pointerInitializer } = session.elf;
  if (pointerInitializer && session.compat) noteFault(session, "initial-value", pointerInitializer);
  else if (pointerInitializer) {
    const message = "a global that starts as an address has no faithful translation";
    session.problems.add(
      problem(pointerInitializer, "untranslatable", message, "set it from the host instead"),
    );
  }
  for (const { isGlobal, looksGlobal, at } of variables) {
    if (isGlobal !== looksGlobal) noteFault(session, "global-section", at);
  }
  const isGlobal = (variable: Variable): boolean =>
    session.compat ? variable.looksGlobal : variable.isGlobal;
  const constants = variables.filter((variable) => !isGlobal(variable));
  return [
    banks(session, constants),
    variables.filter(isGlobal).map((variable) => global(session, variable)),
    constants.map(
      ({ name, size, offset }) => `.const .b8 ${name}[${size}];\n.constptr ${name}, constant0, ${offset};\n`,
    ),
    locals.map(
      ({ size, at }, index) =>
        `.local .b8 l${index + 1}[${choose(session, "local-size", at, "0", `${size}`)}];\n`,
    ),
  ]
    .map((lines) => lines.join(""))
    .join("\n");
}
