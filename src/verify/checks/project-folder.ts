import type { Check } from '../../domain/checks';

/** A folder that may hold a project. Names are relative to it. */
export interface ProjectFolder {
  absolute: string;
  /** Its listed files, without those of the projects inside it. */
  files: string[];
  /** The listed files of the projects inside it, such as a workspace's packages or Maven's modules. */
  inner?: string[];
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

/** Its own files and those of the projects inside it: all that a runner started here may find. */
export const filesBelow = (project: ProjectFolder): string[] => [...project.files, ...(project.inner ?? [])];

const OPEN_FILES = 32;

/** By name, the text of each file. */
export async function readAll(project: ProjectFolder, files: string[]): Promise<Map<string, string>> {
  const texts = new Map(files.map((file) => [file, '']));
  const waiting = texts.keys();
  const work = async () => {
    for (const file of waiting) texts.set(file, await project.read(file));
  };
  await Promise.all(Array.from({ length: OPEN_FILES }, work));
  return texts;
}

export async function filesMatching(
  project: ProjectFolder,
  files: string[],
  text: RegExp,
): Promise<string[]> {
  const texts = await readAll(project, files);
  return files.filter((file) => text.test(texts.get(file) ?? ''));
}
