import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin, root, saxpy, workspace } from "./helpers.ts";

const cubin = readFileSync(join(root, "examples/cubins/saxpy.sm_52.cubin"));
const PERL = `# Kernel: saxpy
<CODE>
  our $count;
  return join '', map sprintf("--:-:-:-:1 MOV R%d, 4x<\\$count>;\\n", $_), 1 .. $count;
</CODE>
--:-:-:-:5 EXIT;
`;

test("modes go by their first letter, and need nothing on PATH", () => {
  const { run, path } = workspace({ "k.cubin": cubin });
  expect(run(["maxas", "-v"]).stdout).toBe("1.06\n");
  expect(run(["maxas", "-l", "k.cubin"]).stdout).toContain("Kernel: saxpy (");
  expect(run(["maxas", "--test", "--reg", "--all", "k.cubin"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("\nPASS 0x"),
  });
  expect(run(["maxas", "-e", "-k", "saxpy", "k.cubin", "k.sass"]).status).toBe(0);
  expect(run(["maxas", "-i", "-n", "k.sass", "k.cubin", "out.cubin"]).stdout).toContain("Register Count: 7");
  expect(readFileSync(path("out.cubin"))).toEqual(cubin);
  expect(run(["maxas", "--frob"]).status).toBe(2);
  expect(run(["maxas", "-e", saxpy])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("sm_50 to sm_62"),
  });
});

test("--test fails on a listing whose text is not its word's", () => {
  const listing = workspace({ "k.cubin": cubin }).run(["dump", "k.cubin"]).stdout;
  const { run } = workspace({ "good.txt": listing, "bad.txt": listing.replace("S2R R0", "S2R R9") });
  expect(run(["maxas", "-t", "good.txt"]).status).toBe(0);
  expect(run(["maxas", "-t", "bad.txt"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Fail: 1\n"),
  });
});

test("Perl runs where there is one, and is asked for where there is none", () => {
  const { run, cwd, path } = workspace({ "k.cubin": cubin, "k.sass": PERL });
  const args = ["maxas", "-i", "-Dcount", "3", "k.sass", "k.cubin", "out.cubin"];
  expect(run(args)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/k\.sass:2:1: error: .*perl is not on the PATH/),
  });
  expect(existsSync(path("out.cubin"))).toBe(false);
  expect(spawnSync(process.execPath, [bin, ...args], { cwd }).status).toBe(0);
  expect(run(["dump", "out.cubin"]).stdout).toContain("MOV R3, 0xc");
});
