import type { Check } from '../../domain/checks';

/** A folder that may hold a project. Names are relative to it. */
export interface ProjectFolder {
  absolute: string;
  /** Its listed files, without those of the projects inside it. */
  files: string[];
  parent?: ProjectFolder;
  has(name: string): boolean;
  /** Empty when the file is missing or unreadable. */
  read(name: string): Promise<string>;
}

export interface Machine {
  windows: boolean;
  pythonPath?: string;
  /** These words as arguments for the shell that runs checks, whatever they hold. */
  quote(words: string[]): string;
}

export type FoundCheck = Omit<Check, 'folder'>;

export type Detector = (project: ProjectFolder, machine: Machine) => Promise<FoundCheck[]>;

/** The folder itself, then each one above it within the root. */
export function lineage(project: ProjectFolder): ProjectFolder[] {
  return project.parent ? [project, ...lineage(project.parent)] : [project];
}
