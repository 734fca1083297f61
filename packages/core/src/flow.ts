export interface FlowModel {
  readonly target?: string;
}
