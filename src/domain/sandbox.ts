import type { FileChange } from './changes';

export interface SandboxComparison {
  /** With what commands wrote. Ready for `Edits.apply` on the real workspace. */
  changes: FileChange[];
  /** A sentence for each change that cannot be carried, such as a new symbolic link. Show them before discarding. */
  leftOut: string[];
}

/** A copy of the project in which a task cannot hurt the user's files. */
export interface Sandbox {
  readonly id: string;
  /** The workspace root inside it. */
  readonly folder: string;
  /** To add to the environment of every command, so that it loads the sandbox's code. */
  readonly env: Record<string, string>;
  /** To use in place of the interpreter that is selected in the editor. */
  readonly pythonPath: string | undefined;
  /** Why checks might still load the real folder's code. With any, a passing check verifies nothing. */
  readonly leaks: string[];
  /**
   * Copies the installed packages, which are absent until then. Await it before anything runs in the sandbox or
   * looks for a program there. It may be called often and at once; an aborted call leaves the rest to the next.
   */
  ready(signal: AbortSignal): Promise<void>;
  /** From its starting state to now. */
  compare(): Promise<SandboxComparison>;
  discard(): Promise<void>;
}

export interface Sandboxes {
  /** Starts from the files as they are now. `id` holds letters, digits, `-` and `_`. */
  create(id: string): Promise<Sandbox>;
  /** Undefined if it was discarded, or its creation was interrupted. Throws if its record cannot be read. */
  open(id: string): Promise<Sandbox | undefined>;
  /** The ids of all that may hold work, damaged ones too, newest first. */
  list(): Promise<string[]>;
  /** Removes the others that are unfinished or unchanged. One that may hold work stays. */
  prune(keepIds: readonly string[]): Promise<void>;
}
