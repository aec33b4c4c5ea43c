/** Blocks the thread. This is for synchronous code, which cannot wait for a timer. */
export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
