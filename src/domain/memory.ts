export interface Fact {
  id: string;
  kind: 'fact' | 'command' | 'fix' | 'team-run';
  text: string;
  source: 'model' | 'user' | 'check';
  /** ISO date. */
  date: string;
  /** Content hashes of the files that it speaks of, as they were then. */
  files: Record<string, string>;
}

export type NewFact = Pick<Fact, 'kind' | 'text' | 'source'>;

export interface RecalledFact extends Fact {
  stale: boolean;
}

export interface Memory {
  /** The best matches first; with no query, the newest first. */
  search(query: string): Promise<RecalledFact[]>;
  add(fact: NewFact): Promise<Fact>;
  change(id: string, text: string): Promise<void>;
  remove(id: string): Promise<void>;
  /** Shared fact files that cannot be read, such as those with conflict markers. */
  conflicts(): Promise<string[]>;
}
