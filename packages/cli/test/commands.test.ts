import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { emptyKernel, fatbin, root, saxpy, workspace } from "./helpers.ts";

const cubin = readFileSync(saxpy);
/** What cuobjdump 12.9 printed for the cubin. */
const listing = readFileSync(new URL("saxpy.sm_86.txt", import.meta.url), "utf8");
const scale = emptyKernel("sm_86", "_ZN2ns5scaleIfEEvPT_");
const old = emptyKernel("sm_52", "old");
const library = fatbin([86, cubin], [52, old], [86, scale]);
const { run } = workspace({ library, listing });
const json = (...args) => JSON.parse(run([...args, "--json"]).stdout);

describe("dump", () => {
  test("prints what cuobjdump prints, and adds only comments", () => {
    expect(run(["dump", saxpy, "--no-comments"])).toMatchObject({ status: 0, stdout: listing, stderr: "" });
    const commented = run(["dump", saxpy]).stdout;
    expect(commented).toContain("//");
    expect(commented.replace(/ *\/\/.*/g, "")).toBe(listing);
    expect(run(["dump", "library"]).stdout).toContain("// ns::scale<float>(float*)");
  });

  test.each([saxpy, "listing"])("filters %s and shows control fields", (file) => {
    const lines = run(["dump", file, "--control", "--filter", "^@P0"]).stdout.match(/\/\*\w+\*\/.*;/g);
    expect(lines.map((line) => line.replace(/ +/g, " "))).toEqual([
      "/*0050*/ [B------:R-:W-:-:S05] @P0 EXIT ;",
    ]);
  });

  test("gives JSON", () => {
    expect(json("dump", saxpy, "--filter", "^@P0")).toEqual([
      {
        architecture: "sm_86",
        kernel: "saxpy",
        offset: 0x50,
        text: "@P0 EXIT",
        hex: "0x000fea0003800000000000000000094d",
        control: { stall: 5, yield: false, writeScoreboard: null, readScoreboard: null, waitMask: 0 },
      },
    ]);
  });
});

describe("--raw", () => {
  const word = Buffer.from("040fe200000000030000000201007223", "hex").reverse();

  test("asm gives the word, and takes what dump prints", () => {
    const line = "[B------:R-:W-:-:S01] FFMA R0, R1.reuse, R2, R3 ;";
    expect(run(["asm", "--raw", "--arch", "sm_90", "-", "-o", "-"], line).bytes).toEqual(word);
    const printed = run(["dump", "--raw", "--control", "--arch", "SM90", "-"], word).stdout;
    expect(run(["asm", "--raw", "--arch", "90", "-", "-o", "-"], printed)).toMatchObject({
      bytes: word,
      stderr: "",
    });
  });

  test("dump prints as nvdisasm does", () => {
    expect(run(["dump", "--raw", "--arch", "sm_90", "-"], word).stdout).toBe(
      '\t.headerflags\t@"EF_CUDA_64BIT_ADDRESS EF_CUDA_SM90 EF_CUDA_VIRTUAL_SM(EF_CUDA_SM90)"\n' +
        "        /*0000*/                   FFMA R0, R1.reuse, R2, R3 ;\n",
    );
  });

  test("dump refuses a part of a word", () => {
    expect(run(["dump", "--raw", "--arch", "sm_90", "-"], word.subarray(1))).toMatchObject({
      status: 1,
      stdout: "",
    });
  });
});

describe("list", () => {
  test("gives each kernel's resources", () => {
    const parameters = [0, 4, 8, 16].map((offset) => ({ offset, size: offset < 8 ? 4 : 8 }));
    const resources = {
      instructions: 24,
      registers: 10,
      barriers: 0,
      sharedBytes: 0,
      localBytes: 0,
      parameters,
    };
    expect(json("list", saxpy)).toMatchObject([
      { architecture: "sm_86", kernels: [{ name: "saxpy", ...resources }] },
    ]);
  });

  test.each([
    [[], [1, 2, 3]],
    [
      ["--arch", "sm_86"],
      [1, 3],
    ],
    [["--entry", "2"], [2]],
    [
      ["--kernel", "s*"],
      [1, 3],
    ],
    [["--kernel", "_ZN2ns5scaleIfEEvPT_"], [3]],
    [["--kernel", "void ns::scale<float>(float *)"], [3]],
    [["--kernel", "scale"], [3]],
  ])("is narrowed by %j", (options, entries) => {
    expect(json("list", "library", ...options).map(({ entry }) => entry)).toEqual(entries);
  });

  test.each([
    [["--arch", "sm_90"], "the file has sm_86, sm_52"],
    [["--kernel", "sax"], "the file has saxpy, old"],
    [["--entry", "4"], "the file has 3"],
  ])("fails when %j matches nothing", (options, hint) => {
    expect(run(["list", "library", ...options])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(hint),
    });
  });
});

describe("verify", () => {
  test("counts the instructions of cubins and listings by opcode", () => {
    expect(run(["verify", "library"])).toMatchObject({ status: 0, stderr: "" });
    const report = json("verify", saxpy, "listing");
    expect(report).toMatchObject({ instructions: 48, misses: 0 });
    expect(report.opcodes).toContainEqual({ opcode: "LDG", instructions: 4, misses: 0 });
  });

  test("fails on a listing whose text and hex differ", () => {
    const { status, stderr } = run(["verify", "-"], listing.replace("@P0 EXIT", "@P1 EXIT"));
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^<stdin>:15:32: error: .*`@P0 EXIT`/)]);
  });

  test("fails on a cubin that lists an EXIT where there is none", () => {
    const stale = Buffer.from(cubin);
    stale[stale.indexOf(Buffer.from("041c080050000000", "hex")) + 4] = 0x60;
    expect(run(["verify", "-"], stale)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("EXIT_INSTR_OFFSETS"),
    });
  });

  test("needs --arch for an excerpt, and something to check", () => {
    const excerpt = listing.slice(listing.indexOf("/*0010*/"));
    expect(run(["verify", "-"], excerpt)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--arch"),
    });
    expect(run(["verify", "-", "--arch", "sm_86"], excerpt).status).toBe(0);
    expect(run(["verify", "-"], "hello\n")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no instructions"),
    });
  });
});

describe("containers", () => {
  test("dis takes one cubin, and says how to choose", () => {
    expect(run(["dis", "library"])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("--entry"),
    });
    expect(run(["dis", "library", "--kernel", "saxpy"]).stdout).toBe(run(["dis", saxpy]).stdout);
  });

  test("extract writes every cubin", () => {
    const { run, path } = workspace({ "app.fatbin": library });
    expect(run(["extract", "app.fatbin", "-o", "out"]).status).toBe(0);
    const names = readdirSync(path("out")).sort();
    expect(names).toEqual(["app.1.sm_86.cubin", "app.2.sm_52.cubin", "app.3.sm_86.cubin"]);
    expect(names.map((name) => readFileSync(path(`out/${name}`)))).toEqual([cubin, old, scale]);
  });

  test("extract writes none if one is damaged", () => {
    const { run, path } = workspace({ app: fatbin([86, cubin], [86, cubin.subarray(0, 1000)]) });
    expect(run(["extract", "app", "-o", "out"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^app#2:/),
    });
    expect(readdirSync(path("out"))).toEqual([]);
  });

  test("--arch reads no other architecture's cubins", () => {
    const { run } = workspace({ app: fatbin([52, Buffer.alloc(64, 1)], [86, cubin]) });
    expect([run(["list", "app"]).status, run(["list", "app", "--arch", "sm_86"]).status]).toEqual([1, 0]);
  });

  test("a hostile kernel name stays text, and has no say in where extract writes", () => {
    const name = '../../x"\n.module <b>\x1b[2J $(id) `y` // z';
    const hostile = emptyKernel(
      "sm_86",
      `"${Array.from(name, (c) => `\\x${Buffer.from(c).toString("hex")}`).join("")}"`,
    );
    const { run, cwd } = workspace({ app: fatbin([86, hostile]) });
    expect(JSON.parse(run(["list", "app", "--json"]).stdout)[0].kernels[0].name).toBe(name);
    for (const command of ["list", "dump", "dis"]) {
      const { stdout } = run([command, "app"]);
      expect([stdout.includes("\x1b"), stdout.includes("\n.module <b>")]).toEqual([false, false]);
      if (command === "dis") expect(run(["asm", "-", "-o", "-"], stdout).bytes).toEqual(hostile);
    }
    run(["extract", "app", "-o", "out"]);
    expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(["app", "out", "out/app.1.sm_86.cubin"]);
  });

  test("patch replaces one cubin, and keeps the others and the file's mode", () => {
    const text = run(["dis", saxpy]).stdout.replace(
      /^(?=\s*\[B)/m,
      "[B------:R-:W-:-:S01] NOP ;\n".repeat(100),
    );
    const edited = run(["asm", "-", "-o", "-"], text).bytes;
    const space = workspace({ app: library, edited });
    chmodSync(space.path("app"), 0o751);
    expect(space.run(["patch", "app", "edited", "-o", "new"])).toMatchObject({ status: 0, stderr: "" });
    expect(statSync(space.path("new")).mode & 0o777).toBe(0o751);
    const files = space.run(["extract", "new", "-o", "out"]).stdout.trim().split("\n");
    expect(files.map((file) => readFileSync(space.path(file)))).toEqual([edited, old, scale]);
  });

  test("patch refuses a kernel that takes other parameters, unless it is told to go on", () => {
    const text = run(["dis", saxpy]).stdout.replace(".param", ".param first, ptr\n.param");
    const space = workspace({ app: library, edited: run(["asm", "-", "-o", "-"], text).bytes });
    const refused = space.run(["patch", "app", "edited", "-o", "new"]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("--allow-new-parameters") });
    expect(readdirSync(space.cwd).sort()).toEqual(["app", "edited"]);
    expect(space.run(["patch", "app", "edited", "-o", "new", "--allow-new-parameters"]).status).toBe(0);
  });

  test("after it has warned into a pipe, patch can still load its zstd packer", () => {
    const edited = run(["asm", "-", "-o", "-"], run(["dis", saxpy]).stdout.replace("FFMA", "FFMA.RZ")).bytes;
    const patched = run(["patch", `${root}examples/saxpy.zstd.fatbin`, "-", "-o", "-"], edited);
    expect(patched).toMatchObject({ status: 0, stderr: expect.stringContaining("still holds PTX") });
    expect(run(["dump", "-"], patched.bytes).stdout).toContain("FFMA.RZ");
  });
});

test.each([["dump"], ["dis", "--explicit"]])(
  "%s does not take a relocated constant for blockDim.x",
  (...args) => {
    const { stdout } = workspace().run([...args, `${root}/packages/cli/test/inputs/constants.rdc.cubin`]);
    expect(stdout).toContain("FMUL R9, R9, c[0x0][0x0]");
    expect(stdout).toContain("// param_0");
    expect(stdout).not.toContain("blockDim");
  },
);

test("--kernel takes a name that is not ASCII as typed, and as JSON gives it", () => {
  const named = workspace({ k: emptyKernel("sm_86", '"café€"') });
  const names = (pattern) =>
    JSON.parse(named.run(["list", "--json", "--kernel", pattern, "k"]).stdout)[0].kernels.map(
      ({ name }) => name,
    );
  const [name] = names("café€");
  expect(Buffer.from(name, "latin1").toString()).toBe("café€");
  expect(names(name)).toEqual([name]);
});
