type Files = Record<string, string>;

export interface Replacement {
  file: string;
  /** Must occur exactly once. */
  old: string;
  new: string;
}

export type Patch =
  | Replacement
  | { file: string; append: string }
  | { file: string; moveTo: string }
  /** In every file below the folder. */
  | { folder: string; word: string; to: string };

export interface Project {
  id: string;
  language: 'TypeScript' | 'Python' | 'Go' | 'Rust';
  published?: {
    registry: 'npm' | 'pypi-wheel' | 'pypi-source' | 'go' | 'crates';
    name: string;
    version: string;
  };
  /** Globs of what to leave out of the package: build output, and tests that are slow or need more packages. */
  drop?: string[];
  files?: Files;
  /** What the package needs to pass its own tests with today's tools. */
  repairs?: Replacement[];
  /** npm packages that the tests need. */
  tools?: string[];
  /** The project's own tests, which the agent can see and run. */
  suite?: string;
  /** Where a task's hidden test goes in a copy of the result, what it begins with, and how it is run. */
  grader: { file: string; header: string; command: string };
}

interface TaskBase {
  id: string;
  project: Project;
  /** Run once, after all tuning, and reported apart. */
  frozen?: true;
  /** What the user types. Each after the first is a follow-up. */
  messages: string[];
  /** Applied before the agent starts. */
  setup?: Replacement[];
}

export interface ChangeTask extends TaskBase {
  kind: 'bug' | 'feature' | 'refactor';
  hiddenTest: string;
  /** The reference solution. Without one, it is `setup` taken back. */
  solution?: Patch[];
  /** Replaces the suite in grading, where a part of that fails for other reasons. */
  suite?: string;
}

export interface Question extends TaskBase {
  kind: 'question';
  /** The answer must match them all, and no file may change. */
  expected: RegExp[];
  referenceAnswer: string;
}

export type Task = ChangeTask | Question;
