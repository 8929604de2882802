import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import initSqlJs from 'sql.js';
import { runGit, writeFiles } from '../support/project';

export const FIXTURES = path.join(__dirname, 'fixtures');

export const filesBelow = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)).replaceAll(path.sep, '/'));

/**
 * What stands in a fixture for all that depends on where a project lies. The keys are worked out here and not by
 * the product, since stored files must go on being found.
 */
export function placeholders({ home, folder }) {
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  const repository = `${runGit(folder, 'rev-list', '--max-parents=0', 'HEAD')}\n`;
  return [
    ['WINDOW-KEY', sha256(folder).slice(0, 32)],
    ['WORKSPACE-KEY', sha256(folder).slice(0, 16)],
    ['PROJECT-KEY', sha256(repository).slice(0, 16)],
    ['/PROJECT-FOLDER', inJson(folder)],
    ['/HOME-FOLDER', inJson(home)],
  ];
}

export async function editDatabase(bytes, edit) {
  const database = new (await initSqlJs()).Database(bytes);
  edit(database);
  database.run('VACUUM');
  const edited = database.export();
  database.close();
  return edited;
}

/** Copies `names`, replacing the first text of each pair by the second in their paths and contents. */
export async function copyReplacing(from, to, names, pairs) {
  const replace = (text) => pairs.reduce((rest, [old, fresh]) => rest.split(old).join(fresh), text);
  const replaceInTables = (database) => {
    for (const [table] of database.exec("SELECT name FROM sqlite_master WHERE type = 'table'")[0].values)
      for (const pair of pairs)
        database.run(`UPDATE ${table} SET key = replace(key, ?1, ?2), value = replace(value, ?1, ?2)`, pair);
  };
  for (const name of names) {
    const bytes = fs.readFileSync(path.join(from, name));
    const copy = name.endsWith('.db') ? await editDatabase(bytes, replaceInTables) : replace(String(bytes));
    writeFiles(to, { [replace(name)]: copy });
  }
}

/** Settings, caches, locks and what a sandbox has left as git has it. */
const NOT_STATE = /^config\.toml$|\/(index|tree)\/|\/owner$/;

/** Keeps the world's home folder, and the files of its project and sandboxes that match `changed`. */
export async function record(world, name, changed) {
  const fixture = path.join(FIXTURES, name);
  if (fs.existsSync(fixture)) throw new Error(`${name} is recorded already.`);
  const pairs = [
    ...placeholders(world).map((pair) => pair.toReversed()),
    [process.env.PATH, '/PATH'],
    [os.tmpdir(), '/TEMP-FOLDER'],
    [path.resolve(__dirname, '../..'), '/FREECODE-FOLDER'],
  ];
  const isChanged = (file) => changed.test(file.replace(/^.*\/tree\//, ''));
  const state = filesBelow(world.home).filter((file) => !NOT_STATE.test(file) || isChanged(file));
  await copyReplacing(world.home, path.join(fixture, 'home'), state, pairs);
  await copyReplacing(
    world.folder,
    path.join(fixture, 'project'),
    filesBelow(world.folder).filter(isChanged),
    pairs,
  );
}
