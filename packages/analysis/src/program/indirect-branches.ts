export interface IndirectBranch {
  readonly offset: number;
  /** 1 marks a call through a pointer. */
  readonly flags: number;
  readonly targets: readonly number[];
}

/** Undefined if the words do not have that shape. */
export function readIndirectBranches(payload: readonly number[]): IndirectBranch[] | undefined {
  const branches: IndirectBranch[] = [];
  for (let at = 0; at < payload.length; at += 3 + payload[at + 2]) {
    if (!(at + 3 + payload[at + 2] <= payload.length)) return undefined;
    branches.push({
      offset: payload[at],
      flags: payload[at + 1],
      targets: payload.slice(at + 3, at + 3 + payload[at + 2]),
    });
  }
  return branches;
}
