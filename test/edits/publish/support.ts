import fs from 'node:fs';
import path from 'node:path';
import { commitPlan, planCommit } from '../../../src/edits/publish/commit';
import { initRepository, runGit, tempFolder, writeFiles } from '../../support/project';

/** One line for each word. */
export const lines = (words) => `${words.replaceAll(' ', '\n')}\n`;

export const pathsOf = (files) => files.map((file) => file.path);

/** A task that writes in `folder`, and its record. Null deletes a file. */
export function recorder(folder) {
  const work = { writes: [], unrecorded: [] };
  const versionOf = (file) =>
    fs.existsSync(file) ? { bytes: fs.readFileSync(file), mode: fs.statSync(file).mode & 0o777 } : null;
  function record(name, change, more = {}) {
    const absolute = path.join(folder, name);
    const before = versionOf(absolute);
    change(absolute);
    work.writes.push({ absolute, before, after: versionOf(absolute), ...more });
  }
  const write = (name, content, more = {}) =>
    record(
      name,
      (file) => (content === null ? fs.rmSync(file) : writeFiles(folder, { [name]: content })),
      more,
    );
  const read = (name) => fs.readFileSync(path.join(folder, name));
  const replace = (name, old, text) =>
    Buffer.from(read(name).toString('latin1').replace(old, text), 'latin1');
  const task = {
    record,
    write,
    edit: (name, old, text) => write(name, replace(name, old, text)),
    move(from, to) {
      write(to, read(from), { movedFrom: path.join(folder, from) });
      write(from, null);
    },
  };
  const user = {
    write: (name, content) => writeFiles(folder, { [name]: content }),
    edit: (name, old, text) => user.write(name, replace(name, old, text)),
  };
  return { work, task, user };
}

/** A repository with `files` in its first commit. The project is its folder `below`. */
export function repository(files, below = '') {
  const top = initRepository(tempFolder(files));
  const folder = path.join(top, below);
  const git = (...args) => runGit(top, ...args);
  const { work, task, user } = recorder(folder);
  const plan = () => planCommit(folder, work);
  return {
    top,
    folder,
    work,
    task,
    user,
    git,
    plan,
    commit: async (options = {}) => commitPlan(await plan(), { message: 'Change', ...options }),
    show: (name) => git('show', name),
    changed: () => git('show', '--name-status', '--no-renames', '--format='),
    status: () => git('status', '--porcelain'),
    hook: (name, script) =>
      fs.writeFileSync(path.join(top, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
  };
}

export function addSubmodule(git) {
  const library = initRepository(tempFolder({ 's.js': 'one\n' }));
  git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'sub');
  git('commit', '-qm', 'Add a submodule');
}
