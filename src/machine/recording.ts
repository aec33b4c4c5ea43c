// What a scan tells a machine that records its questions: whose turn it is, and how the scopes lean on each other.
// What was asked needs no telling.

export interface Recording {
  /** The scope whose questions these are. The user's scopes count as one, on which every folder depends. */
  scope: string;
  /** `plan` stands for all else that decides the result. Gives the folders whose earlier result still holds: none for a second scan. */
  begin(plan: unknown, folders: readonly string[]): ReadonlySet<string>;
  /** This scope uses something that was worked out from another's answers. */
  borrow(from: string): void;
  /** A folder's result depends on the other scopes in, above or below a place. With none, on all of them. */
  tie(folder: string, place?: string): void;
  /** This scope depends on something that cannot be asked again, so its result is never kept. */
  doubt(): void;
}

export const USER = "user";

interface Recorded {
  recording?: Recording;
}

export function turnTo({ recording }: Recorded, { kind, id }: { kind: string; id: string }): void {
  if (recording) recording.scope = kind === "folder" ? id : USER;
}

/** For any cache that outlasts a scope. A hit asks the machine nothing, so it is recorded as a loan from the scope that did. */
export function sharedCache<K, V>({ recording }: Recorded): Map<K, V> {
  return recording ? new Lending(recording) : new Map();
}

class Lending<K, V> extends Map<K, V> {
  private readonly recording: Recording;
  private readonly lenders = new Map<K, string>();

  constructor(recording: Recording) {
    super();
    this.recording = recording;
  }

  override has(key: K): boolean {
    return this.get(key) !== undefined;
  }

  override get(key: K): V | undefined {
    const lender = this.lenders.get(key);
    if (lender !== undefined) this.recording.borrow(lender);
    return super.get(key);
  }

  override set(key: K, value: V): this {
    if (!super.has(key) && this.recording.scope !== USER) this.lenders.set(key, this.recording.scope);
    return super.set(key, value);
  }
}
