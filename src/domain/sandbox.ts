import type { FileChange } from './changes';

/** A copy of the project in which a task cannot hurt the user's files. */
export interface Sandbox {
  readonly id: string;
  /** The workspace root inside it. */
  readonly folder: string;
  /** To add to the environment of every command, so that it loads the sandbox's code. */
  readonly env: Record<string, string>;
  /** Why checks might still load the real folder's code. With any, a passing check verifies nothing. */
  readonly leaks: string[];
  /** From its starting state to now, with what commands wrote. Ready for `Edits.apply` on the real workspace. */
  changes(): Promise<FileChange[]>;
  /** A sentence for each change that `changes` cannot carry, such as a new symbolic link. Show them before discarding. */
  leftOut(): Promise<string[]>;
  discard(): Promise<void>;
}

export interface Sandboxes {
  /** Starts from the files as they are now. `id` holds letters, digits, `-` and `_`. */
  create(id: string): Promise<Sandbox>;
  /** Undefined if it was discarded, or its creation was interrupted. */
  open(id: string): Promise<Sandbox | undefined>;
  /** Discards every other sandbox. */
  prune(keepIds: readonly string[]): Promise<void>;
}
