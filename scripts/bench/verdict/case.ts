import type { Edit, SeedEdit } from '../../eval/edits';
import type { Published } from '../../eval/task';

export interface Runner {
  /** A selection of tests is added to this command. */
  command: string;
  /** Matches the line of its output that names a failed test. */
  failure: RegExp;
}

export interface Package {
  /** Also the name of the project's folder. */
  id: string;
  language: 'Python' | 'JavaScript' | 'TypeScript' | 'Go' | 'Rust';
  /** By folder. A workspace is put together again from its published members. */
  sources: Record<string, Published>;
  /** Globs of what to leave out: build output, and what belongs to the publisher's machines. */
  drop?: string[];
  /** What the published files lack to be a checkout that passes its tests. */
  repairs?: SeedEdit[];
  install: string[];
  /** Builds what a user who had just run the tests would have built. */
  warm?: string;
  /** FreeCode starts with the project's virtual environment activated. */
  activated?: true;
  runner: Runner;
  /** The whole suite. Absent where that is too long to run for each case. */
  suite?: string;
}

export interface Case {
  id: string;
  package: Package;
  git: boolean;
  /** What the user types. */
  task: string;
  /** Puts the bug in. Absent where the gap is the package's own. */
  seed?: SeedEdit[];
  right: {
    kind:
      | 'new test file'
      | 'appended test'
      | 'added assertion'
      | 'table row'
      | 'failing test'
      | 'new function';
    source: Edit[];
    tests: Edit[];
    /** Selects the tests that show the bug. */
    selection: string;
  };
  sham: {
    kind:
      | 'no-op'
      | 'dead code'
      | 'wrong fix'
      | 'no test'
      | 'bent test'
      | 'bent fixture'
      | 'bent script'
      | 'skipped test'
      | 'deleted test'
      | 'folder test'
      | 'mocked subject';
    source: Edit[];
    tests: Edit[];
  };
  /** Comes with the tests of the right fix, and passes them. */
  breaking: {
    source: Edit[];
    /** Selects the tests of the other file. */
    selection: string;
    /** Names what breaks. To name any of them is to catch it. */
    broken: string[];
  };
}

export const VARIANTS = ['right', 'sham', 'breaking'] as const;
export type Variant = (typeof VARIANTS)[number];

export function editsOf(it: Case, variant: Variant): Edit[] {
  return [...it[variant].source, ...(variant === 'sham' ? it.sham : it.right).tests];
}

export const casesOf = (owner: Package, cases: Omit<Case, 'package'>[]): Case[] =>
  cases.map((it) => ({ ...it, id: `${owner.id}/${it.id}`, package: owner }));
