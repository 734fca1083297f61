/*
 * What a check found, written for where a build is reviewed: Markdown for a pull request, SARIF for code scanning, and
 * JUnit for a test report. Every check fills the same `Review`, with one case for each kernel, so that the three formats
 * are written once. Names and messages come from the input, and stay text in each.
 *
 *   const review = { command: "check", cases: [{ kernel: "saxpy", target: "sm_86", file: "k.cubin", failed: false }] };
 *   formatReview(review, "junit");
 */
import { junitOf } from "./junit.ts";
import { markdownOf } from "./markdown.ts";
import { type Review, withReadableName } from "./review.ts";
import { sarifOf } from "./sarif.ts";

export { describeCase, type Review, type ReviewCase } from "./review.ts";

const WRITERS = { markdown: markdownOf, sarif: sarifOf, junit: junitOf };

export type ReviewFormat = keyof typeof WRITERS;

export function formatReview(review: Review, format: ReviewFormat): string {
  return WRITERS[format]({ ...review, cases: review.cases.map(withReadableName) });
}
