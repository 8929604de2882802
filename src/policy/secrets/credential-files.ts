import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { holdsCredentials } from '../../domain/secret-files';
import { decodeText } from '../../platform/workspace/encoding';

const MAX_FOLDERS = 20_000;
const MAX_FILE_BYTES = 256 * 1024;
const NOT_THE_PROJECTS =
  /^(\.git|node_modules|\.?venv|site-packages|__pycache__|\.tox|\.gradle|\.cache|\.next|target)$/;

/** The texts of all secret files, git-ignored ones too. The nearest folders come first. */
export async function readSecretFiles(roots: string[]): Promise<string[]> {
  const files: string[] = [];
  let level = roots;
  for (let room = MAX_FOLDERS - level.length; level.length > 0; room -= level.length) {
    const next: string[] = [];
    const visit = async (folder: string) => {
      // What cannot be listed or read here cannot be read by a tool either.
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        if (!entry.isDirectory()) {
          const name = [...folder.split(path.sep).slice(-2), entry.name].join('/');
          if (holdsCredentials(name)) files.push(path.join(folder, entry.name));
        } else if (!NOT_THE_PROJECTS.test(entry.name)) next.push(path.join(folder, entry.name));
      }
    };
    await Promise.all(level.map(visit));
    level = next.slice(0, Math.max(0, room));
  }
  const texts: string[] = [];
  for (const file of files) texts.push(await readSmallFile(file).catch(() => ''));
  return texts;
}

async function readSmallFile(file: string): Promise<string> {
  const found = await stat(file);
  return found.isFile() && found.size <= MAX_FILE_BYTES ? decodeText(await readFile(file)) : '';
}
