import MarkdownIt from "markdown-it";
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { formatReview } from "../src/review/index.ts";
import { sarifProblems } from "./sarif-schema.ts";

const ODD = [
  "f<a|b>(x* y, z* w)",
  "a\\|b",
  "`tick` ``` ~~~",
  "</code></summary></details><script>x</script>",
  "[link](http://x.example) ![i](y)",
  "@P0 #12 __bold__ $x$ &amp;",
  "]]> <!-- \"q\" 'r'",
  "{lambda()#1} {0}",
  "www.example.com",
  " ",
];
const reviewOf = (name, failed = true) => ({
  command: "check",
  version: "1.0.0",
  summary: name,
  cases: [
    {
      kernel: name,
      target: "sm_90a",
      file: `build dir/${name}.wsass`,
      failed,
      figures: { Status: name },
      findings: [
        {
          severity: "error",
          code: "rule",
          message: name,
          hint: name,
          at: { line: 3, column: 5, source: name },
        },
        { severity: "note", code: "other", message: "m", at: { section: `.text.${name}`, offset: 16 } },
      ],
      details: { language: "diff", lines: [name, "```"] },
    },
    { kernel: "fine", target: "sm_86", file: "k.cubin", failed: false },
  ],
});

function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, ...attributes, text: "" }));
  parser.on("text", (text) => {
    if (elements.length > 0) elements.at(-1).text += text;
  });
  parser.write(xml).close();
  return elements;
}

const render = (review) =>
  new MarkdownIt({ html: true, linkify: true }).render(formatReview(review, "markdown"));
const rendered = (review) =>
  elementsOf(`<body>${render(review).replace("<details open>", "<details>")}</body>`);

describe.each(ODD)("the name %s stays text", (name) => {
  test("in Markdown", () => {
    const structure = (elements) => elements.map(({ tag }) => tag).filter((tag) => tag !== "code");
    const elements = rendered(reviewOf(name));
    expect(structure(elements)).toEqual(
      structure(rendered({ ...reviewOf("plain"), summary: name.trim() && "plain" })),
    );
    const cell = elements[elements.findIndex(({ tag }) => tag === "td") + 2];
    expect(cell).toMatchObject({ tag: "code", text: expect.stringContaining(name) });
  });

  test("in JUnit", () => {
    const elements = elementsOf(formatReview(reviewOf(name), "junit"));
    expect(elements.map(({ tag }) => tag).join(" ")).toBe(
      "testsuites testsuite testcase failure testsuite testcase",
    );
    expect(elements[0]).toMatchObject({ tests: "2", failures: "1" });
    expect([elements[2].name, elements[3].message]).toEqual([name, name]);
  });

  test("in SARIF, which fits its schema", () => {
    const log = JSON.parse(formatReview(reviewOf(name), "sarif"));
    expect(sarifProblems(log)).toEqual([]);
    const [{ locations, message }] = log.runs[0].results;
    expect(locations[0].logicalLocations[0].decoratedName).toBe(name);
    expect(locations[0].physicalLocation.region).toEqual({ startLine: 3, startColumn: 5 });
    expect(message.text).not.toMatch(/(?<!\\)\]\(|(?<!\{)\{0\}/);
  });
});

test("the schema check can fail", () => {
  const log = JSON.parse(formatReview(reviewOf("k"), "sarif"));
  log.runs[0].results[0].level = "fatal";
  expect(sarifProblems(log)).not.toEqual([]);
});

test("control characters and lone surrogates reach no format", () => {
  const review = reviewOf("a\0\x1b[2J\n# b\ud800\uffff");
  expect(elementsOf(formatReview(review, "junit"))).toHaveLength(6);
  expect(rendered(review).filter(({ tag }) => tag === "h1")).toEqual([]);
  expect(sarifProblems(JSON.parse(formatReview(review, "sarif")))).toEqual([]);
});

test("Markdown fits a comment, with the failures first and a count of what was left out", () => {
  const [one] = reviewOf("k".repeat(3000), false).cases;
  const cases = [...Array(5000).fill(one), { ...one, kernel: "culprit", failed: true }];
  const text = formatReview({ command: "check", cases }, "markdown");
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/^### warpsmith check: failed\n[^✅]*❌ \| `culprit`/);
  expect(text).toMatch(/\d{4} more rows were left out/);
});

test.each(["markdown", "sarif", "junit"])("a symbol's bytes are read as UTF-8 in %s", (format) => {
  const written = (kernel) => {
    const findings = [
      { severity: "error", code: "rule", message: kernel, at: { section: kernel, offset: 0 } },
    ];
    const one = { kernel, file: "k", failed: true, findings, details: { language: "text", lines: [kernel] } };
    return formatReview({ command: "check", cases: [one] }, format);
  };
  expect(written(Buffer.from("größe😀").toString("latin1"))).toBe(written("größe😀"));
  expect(written("größe")).toContain("größe");
});
