import { hex } from "@warpsmith/cubin/format";
import type { Code } from "../facts/code.ts";
import { registerFingerprints } from "../facts/named-registers.ts";
import type { Line } from "../syntax/line.ts";
import { nameOf } from "../syntax/names.ts";
import type { Problems } from "../syntax/problems.ts";
import type { Kernel } from "./kernel.ts";
import { valuesOf } from "./scope.ts";

/** An error from `.frozen` or a warning from `.caution`, for something that was edited. */
export function raiseGuard(line: Line, edited: string, problems: Problems): void {
  const { values } = line.read('"REASON", "REMEDY"', 2);
  const [reason, remedy] = values.map((value) => value.name());
  const frozen = line.directive === ".frozen";
  problems.report({
    severity: frozen ? "error" : "warning",
    code: "untracked-address",
    message: `${edited} was edited, but ${reason}`,
    hint: `${remedy}, then delete this line`,
    at: line.place,
  });
}

function checkPinned(guard: Line, kernel: Kernel): void {
  const [place, address, reason] = guard.read('LABEL, ADDRESS, "REASON"', 3).values;
  const now = valuesOf(place, kernel.scope)?.[0];
  if (now === address.big()) return;
  const fate = now === undefined ? "is gone" : `has moved to ${hex(now)}`;
  throw place.error(
    "untracked-address",
    `the instruction at ${address.text} ${fate}, but ${reason.name()}`,
    `keep it in place; or write ${place.text} for each number that is this address, then delete this line`,
  );
}

function checkWatched(guard: Line, fingerprintOf: (register: string) => number, problems: Problems): void {
  const [register, fingerprint, reason] = guard.read('REGISTER, FINGERPRINT, "REASON"', 3).values;
  if (fingerprintOf(register.name().toUpperCase()) === fingerprint.number()) return;
  problems.warn(
    register.place,
    "untracked-register",
    `${register.text} is now used in other ways, but ${reason.name()}`,
    "if you renamed the register, correct its number there; then delete this line",
  );
}

/** Raises the lines by which `dis` says what cannot follow an edit. */
export function checkGuards(kernel: Kernel, code: Code, changed: boolean, problems: Problems): void {
  const watches = changed && kernel.guards.some(({ directive }) => directive === ".watched");
  const fingerprintOf = watches ? registerFingerprints(code) : undefined;
  for (const guard of kernel.guards) {
    problems.attempt(() => {
      if (guard.directive === ".pinned") checkPinned(guard, kernel);
      else if (guard.directive === ".watched") fingerprintOf && checkWatched(guard, fingerprintOf, problems);
      else if (changed) raiseGuard(guard, nameOf(kernel.key), problems);
    });
  }
}
