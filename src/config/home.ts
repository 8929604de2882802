import path from 'node:path';
import envPaths from 'env-paths';
import type { Environment } from '../domain/runtime';

/** The folder for the user's settings and all stored state. */
export function freecodeHome(env: Environment): string {
  return env.FREECODE_HOME ? path.resolve(env.FREECODE_HOME) : envPaths('freecode', { suffix: '' }).data;
}
