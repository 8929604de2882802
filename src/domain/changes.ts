import type { FileAction, LineRange } from './actions';

export interface ChangeFlag {
  kind: 'syntax-error' | 'unseen-overwrite' | 'sharp-shrink' | 'unsaved' | 'weakens-checks';
  text: string;
}

/** Plain data, so that a pending change survives a restart. */
export interface FileChange {
  path: string;
  /** Null: the file does not exist. */
  before: string | null;
  after: string | null;
  /** The file takes the bytes' encoding and the mode of this one, which another change deletes. */
  movedFrom?: string;
  /** For a file that is not text, `before` and `after` only describe it. This is its new content, in base64. */
  binary?: { beforeHash: string | null; after: string | null };
  /** Permission bits, where the change sets them. */
  mode?: number;
  /** The user typed into the proposal, so `after` is kept for them if it cannot be written. */
  typed?: true;
  flags: ChangeFlag[];
}

export interface EditFailure {
  /** Position among the actions that were staged. */
  action: number;
  path: string;
  why: 'not-found' | 'ambiguous' | 'elided' | 'no-file' | 'refused';
  /** For the model and the card. After a miss it holds the nearest real text. */
  detail: string;
  near?: LineRange;
}

export interface ChangeSet {
  id: string;
  files: FileChange[];
  failures: EditFailure[];
  /** Edits that were already applied, references left over after a move or rename, and the like. */
  notes: string[];
}

export interface FileSummary {
  path: string;
  kind: 'create' | 'edit' | 'delete' | 'move';
  movedFrom?: string;
  added: number;
  removed: number;
  flags: ChangeFlag[];
}

export interface StageOptions {
  /** Sets of the same reply that come first and are not written yet. */
  earlier: ChangeSet[];
  /** Files that the model was shown in full. */
  seenWhole: ReadonlySet<string>;
}

export type ApplyOutcome =
  /** `files` is what is on disk now, after any merge or format-on-save. */
  | { kind: 'applied'; files: FileChange[]; merged: string[] }
  | { kind: 'conflict'; paths: string[] }
  | { kind: 'failed'; reason: string };

export type UndoOutcome =
  | { kind: 'undone'; paths: string[]; changeSetIds: string[] }
  | { kind: 'nothing' }
  /** Later edits overlap the change. Nothing was written; `force` overwrites them. */
  | { kind: 'conflict'; paths: string[] };

/** The only writer of the project's files. */
export interface Edits {
  /** Works in memory and writes nothing. */
  stage(actions: FileAction[], options: StageOptions): Promise<ChangeSet>;
  /** All or nothing. Applying a set that was already committed reports its outcome again. */
  apply(taskId: string, set: ChangeSet): Promise<ApplyOutcome>;
  undo(taskId: string, options: { changeSetId?: string; force?: boolean }): Promise<UndoOutcome>;
  /** Each file from before the task's first write (or one set's) to after its last, leaving out what is undone. */
  history(taskId: string, changeSetId?: string): Promise<FileChange[]>;
  /** Rolls back a transaction that a crash interrupted, and names its files. */
  recover(): Promise<string[]>;
}

export interface FileVersion {
  bytes: Uint8Array;
  mode?: number;
}

/** One write of a task to one file, by an edit or by a command. Where a version is null, there is no file. */
export interface RecordedWrite {
  absolute: string;
  /** Absolute. The write that deletes that file is in the same list, just before or after this one. */
  movedFrom?: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

/** What a commit or a pull request is made from. */
export interface RecordedWork {
  /** Oldest first. Others may have written between two of them, and since the last. */
  writes: RecordedWrite[];
  /** Absolute. The task changed these too, but what they held before is not known. */
  unrecorded: string[];
}
