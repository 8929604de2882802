import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Source files of about 3 kB, 100 of them dirty or untracked, and 300 installed packages. */
export function makeLargeProject(folder: string, files: number): void {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder });
  const write = (name: string, text: string) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  };
  const source = (n: number) => `src/area${n % 25}/part${n % 500}/file${n}.ts`;
  for (let n = 0; n < files; n++) {
    write(
      source(n),
      Array.from({ length: 80 }, (_, line) => `export const value${line} = compute(${n * line});\n`).join(''),
    );
  }
  write('.gitignore', 'node_modules/\n');
  git('init', '-q');
  git('add', '-A');
  git(
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.invalid',
    '-c',
    'gc.auto=0',
    'commit',
    '-qm',
    'Start',
  );
  git('gc', '-q');
  for (let n = 0; n < 100; n++) write(source(n % 2 ? n : files + n), 'changed\n');
  for (let n = 0; n < 300; n++) write(`node_modules/package${n}/index.js`, '');
}
