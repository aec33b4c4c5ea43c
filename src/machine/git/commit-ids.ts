// Formats the ids of commits for people to read.

export function abbreviateCommit(id: string): string {
  return id.slice(0, 8);
}
