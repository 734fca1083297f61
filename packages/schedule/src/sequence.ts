const MODULUS = 0x7fffffff;

/** Numbers from 0 up to 1 that look random, and are the same in every run, so that one source gives one result. */
export function fixedSequence(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % MODULUS;
    return state / MODULUS;
  };
}
