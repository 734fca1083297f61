export interface Verifier {
  readonly target?: string;
}
