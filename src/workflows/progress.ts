/** Receives the progress of a long step, such as scanning many folders. */
export interface Progress {
  show(done: number): void;
  /** Called when the step ends, and before anything else is printed. */
  clear(): void;
}
