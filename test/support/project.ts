import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries<string | Uint8Array>(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/** A folder holding `files`, removed when the test ends. */
export function tempFolder(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}

export const readText = (folder, name) => fs.readFileSync(path.join(folder, name), 'utf8');

export const runGit = (folder, ...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8' });

/** Makes `folder` a repository with all its files in one commit. */
export function initRepository(folder) {
  runGit(folder, 'init', '-q', '-b', 'main');
  runGit(folder, 'config', 'user.name', 'Test');
  runGit(folder, 'config', 'user.email', 'test@example.invalid');
  runGit(folder, 'add', '-A');
  runGit(folder, 'commit', '-q', '--allow-empty', '-m', 'Start');
  return folder;
}
