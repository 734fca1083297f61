import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convert, ELF, listing, PTX } from "../../ptxplus/test/helpers.ts";
import { root, workspace } from "./helpers.ts";

const FILES = ["in.ptx", "in.sass", "in.elf"];
const filesOf = (code) => ({ "in.ptx": PTX, "in.sass": listing(code), "in.elf": ELF });

test.each(["all", "cli"])("the simulator can call cuobjdump_to_ptxplus of packages/%s", (name) => {
  const script = join(root, "packages", name, "bin/cuobjdump_to_ptxplus.js");
  const { run, path } = workspace({ ...filesOf("LOP.OR R1, R2, ~R3"), _ptxplus_a: "" }, script);
  expect(run([...FILES, "_ptxplus_a"])).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(path("_ptxplus_a"), "utf8")).toBe(convert("LOP.OR R1, R2, ~R3").text);
});

test("--compat warns on every wrong line, however many", () => {
  const { run } = workspace(filesOf(Array(12).fill("LOP.OR R1, R2, ~R3").join(";")));
  const { status, stdout, stderr } = run(["ptxplus", ...FILES, "-", "--compat"]);
  expect([status, stdout.includes("orn"), stderr.match(/^in.sass:\d+:\d+: warning/gm).length]).toEqual([
    0,
    false,
    12,
  ]);
});

test("an error names its file and leaves no output", () => {
  const { run, path } = workspace(filesOf("NOP; FROB R1"));
  const { status, stderr } = run(["ptxplus", ...FILES, "out"]);
  expect([status, existsSync(path("out"))]).toEqual([1, false]);
  expect(stderr).toContain("in.sass:4:21: error: unknown opcode FROB");
});

test("a dump saved as UTF-16 is read from stdin", () => {
  const heading = (kind) => `Fatbin ${kind} code:\narch = sm_13\n`;
  const dump = Buffer.from(
    `\ufeff${heading("elf")}${ELF}${listing("RET")}${heading("ptx")}${PTX}`,
    "utf16le",
  );
  expect(workspace().run(["ptxplus", "-"], dump).stdout).toBe(convert("RET").text);
});

test("an input is not overwritten", () => {
  const { run, path } = workspace(filesOf("RET"));
  expect(run(["ptxplus", ...FILES, "in.elf"]).status).toBe(2);
  expect(readFileSync(path("in.elf"), "utf8")).toBe(ELF);
});
