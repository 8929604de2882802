import type { Check } from '../../domain/checks';
import type { Detector, Machine, ProjectFolder } from '../checks/project-folder';
import type { Reader, Report } from '../checks/report';

/** How to run a part of one check's tests. Files are relative to the check's folder. */
export interface Selection {
  /** Every file that holds tests of this check. Helpers and fixtures are not among them. */
  tests: string[];
  /** Runs at least the tests in these files, and names them as the whole check does. */
  commandFor(tests: string[]): string;
}

/** A formatter, or a linter's safe fixes, that the project is set up for. It is only ever run on a copy. */
export interface Fixer {
  /** As the approval card shows it. The files are added at its end. */
  command: string;
  files: RegExp;
  env?: Record<string, string>;
}

export interface ProbeRequest {
  /** With the command that is about to run, which may be a selection's. */
  check: Check;
  project: ProjectFolder;
  machine: Machine;
  /** Absolute: where it will run, which may be a copy of `project`. */
  cwd: string;
  /** Absolute: an empty folder outside the project, which is removed after `read`. */
  folder: string;
  /** By absolute path, the lines to watch, counted from 1. Empty when only the report is wanted. */
  lines: Map<string, number[]>;
}

export interface Readings {
  /** From a machine format. It takes the place of what the readers make of the output. */
  report?: Report;
  /** Only the files that it is sure about: whether each was loaded, and its watched lines of code that never ran. */
  coverage?: Map<string, { loaded: boolean; unrun: number[] }>;
}

/** Listens in on one run. It installs nothing, writes nothing into the project, and changes no test's outcome. */
export interface Probe {
  /** Laid over the check's own. */
  env?: Record<string, string>;
  /** Takes the place of the check's command, where the environment cannot carry the options. */
  command?: string;
  /** Also after a run that failed or was cut short. Never rejects. */
  read(): Promise<Readings>;
}

/** All that FreeCode knows of one language's or build tool's way to check a project. */
export interface Ecosystem {
  name: string;
  /** File names that make their folder a project. */
  manifests: RegExp;
  /** The paths whose changes its checks are about. */
  sources: RegExp;
  /** Its tests compile all sources below their folder, so a run that gets as far as a test has read them. */
  compiles?: true;
  detect: Detector;
  /** Counts only where no other ecosystem finds tests, which it would most often run again. */
  lastResort?: true;
  /** Each is given the output of every test command, since a script may start any runner. */
  readers: Reader[];
  /** A line of a machine format that a command was told to print, as people read it. Undefined for any other. */
  readable?(line: string): string | undefined;
  /** Asked of every test check, configured ones too. Undefined for a command that it cannot narrow. */
  select?(check: Check, project: ProjectFolder, machine: Machine): Promise<Selection | undefined>;
  /** Asked before every run of a test check. Undefined for a command that is not this ecosystem's. */
  probe?(request: ProbeRequest): Promise<Probe | undefined>;
  /** In the order in which to run them. */
  fixers?(project: ProjectFolder, machine: Machine): Promise<Fixer[]>;
  /** The project's name among its neighbours, and the names of those that it depends on. */
  links?(project: ProjectFolder): Promise<{ name: string; needs: string[] } | undefined>;
  /** The files, relative to the project, that this command runs as its script. To change one is to change the check. */
  scriptsOf?(check: Check, project: ProjectFolder): Promise<string[]>;
  /** Where tests stand in the source file: the old code with the new tests. Undefined if its tests are unchanged. */
  withNewTests?(path: string, before: string, after: string): string | undefined;
}
