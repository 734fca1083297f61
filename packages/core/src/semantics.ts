export interface Semantics {
  readonly target?: string;
}
