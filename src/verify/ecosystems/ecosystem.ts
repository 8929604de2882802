import type { Detector } from '../checks/project-folder';
import type { Reader } from '../checks/report';

/** All that FreeCode knows of one language's or build tool's way to check a project. */
export interface Ecosystem {
  /** File names that make their folder a project. */
  manifests: string[];
  detect: Detector;
  /** Counts only where no other ecosystem finds tests, which it would most often run again. */
  lastResort?: true;
  /** Each is given the output of every test command, since a script may start any runner. */
  readers: Reader[];
}
