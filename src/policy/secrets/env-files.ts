import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { isSecretFile } from '../../domain/secret-files';
import { decodeText } from '../../platform/workspace/encoding';
import { passwordIn } from './shapes';

export const MIN_SECRET_LENGTH = 8;
const MAX_FOLDERS = 20_000;
const MAX_FILE_BYTES = 256 * 1024;
const NOT_THE_PROJECTS =
  /^(\.git|node_modules|\.?venv|site-packages|__pycache__|\.tox|\.gradle|\.cache|\.next|target)$/;

const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))/g;
const SECRET_NAME =
  /key|secret|token|pass|pwd|pw$|credential|auth(?!or(?!iz))|private|salt|signature|cookie/i;
const SETTING_NAME =
  /[_.-](url|uri|host|domain|path|file|dir|name|user(name)?|email|type|method|provider|algorithm|header|region|prefix|ttl|realm)$/i;
/** Stand-ins that are also words of ordinary code. */
const ORDINARY =
  /^(password|postgres|changeme|localhost|development|production|disabled|required|optional|undefined|\$\{?\w+\}?)$/i;

/** Letters, digits and cases that alternate far more often than in words, names or versions. */
export function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z0-9+=]{8,}/g) ?? []).some((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
    return pieces.length >= 4 && run.length / pieces.length < 3.5;
  });
}

/** Not a dotenv parser: values that are commented out or overridden are secrets too. */
export function secretValues(text: string): string[] {
  return [...text.matchAll(ASSIGNMENT)]
    .flatMap(([, name = '', doubleQuoted, singleQuoted, bare = '']) => {
      const value = doubleQuoted ?? singleQuoted ?? bare.replace(/\s#.*/, '');
      const password = passwordIn(value);
      if (password) return [password.secret];
      const lines = value.split(/\r?\n|\\n/).filter((line) => !line.startsWith('-----'));
      const secretNamed = SECRET_NAME.test(name) && !SETTING_NAME.test(name);
      return secretNamed ? lines : lines.filter(looksRandom);
    })
    .flatMap((value) => [value.trim(), value.trim().replace(/\\(["\\$])/g, '$1')])
    .filter((value) => value.length >= MIN_SECRET_LENGTH && !ORDINARY.test(value));
}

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
          if (isSecretFile(`${path.basename(folder)}/${entry.name}`))
            files.push(path.join(folder, entry.name));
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
