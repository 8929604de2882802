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

/** The model may touch a fact of the user's only with their consent, which holds for the text with that hash. */
export type FactEditor = { by: 'user' } | { by: 'model'; consent?: string };

export interface Memory {
  /** The best matches first; with no query, the newest first. */
  search(query: string): Promise<RecalledFact[]>;
  /** Saying a fact of the user's again leaves it as it is, unless the user says it. */
  add(fact: NewFact): Promise<Fact>;
  /** A fact that the user changes becomes theirs. */
  change(id: string, text: string, editor: FactEditor): Promise<void>;
  remove(id: string, editor: FactEditor): Promise<void>;
  /** Shared fact files that cannot be read, such as those with conflict markers. */
  conflicts(): Promise<string[]>;
}
