export function mayHaveHighSignal(text: string): boolean {
  return text.length > 0;
}
