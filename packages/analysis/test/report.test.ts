import { writeReport } from "@warpsmith/analysis/report";
import { expect, test } from "vitest";
import { example } from "./flow-helpers.ts";

const program = await example("reduce.sm_86");
const page = (kernels, title = "reduce.cubin") => [...writeReport(kernels, { title })].join("");
const kernel = { name: "reduce", target: "sm_86", program };

test("every link has its one target, and nothing is fetched", () => {
  const findings = [{ severity: "error", rule: "missing-wait", offset: 0xd0, message: "R3 is not ready" }];
  const html = page([{ ...kernel, findings }, kernel]);
  const ids = Array.from(html.matchAll(/ id="([^"]*)"/g), ([, id]) => id);
  const links = Array.from(html.matchAll(/ (?:href|src)="(?!data:)([^"]*)"/g), ([, link]) => link);
  expect(new Set(ids).size).toBe(ids.length);
  expect(links.filter((link) => !ids.includes(link.slice(1)))).toEqual([]);
  expect(html).toContain('<li class="error"><a href="#k0-d0">');
  expect(html).toContain('<p id="k0-d0" class="error">');
  expect(html).toContain('data-ends="k1-b0 k1-d0"');
});

test("code that was not checked is not called clean", () => {
  expect(page([kernel])).toContain("not checked");
  expect(page([{ ...kernel, findings: [] }])).toContain("Nothing was found");
});

test("names and messages stay text", () => {
  const text = '"></script><img src=x>';
  const findings = [{ severity: "note", rule: text, offset: 0, message: text, hint: text }];
  const html = page([{ ...kernel, name: text, demangled: `${text}(${text})`, findings }, kernel], text);
  expect(html).not.toContain("<img");
  expect(html.split("</script>")).toHaveLength(2);
});
