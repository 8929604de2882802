import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createEdits } from '../../src/edits/edits';
import { nodeFileAccess } from '../../src/platform/workspace/node-workspace';
import { openWorkspace } from '../../src/platform/workspace/workspace';
import { tempFolder } from '../support/project';

export const plainRedactor = { mask: async (text) => text, restore: async (text) => text };

/** The engine over `folder`. `access` replaces parts of the file access, as an editor does. */
export async function editsIn(folder, { access = {}, ...options } = {}) {
  const workspace = await openWorkspace([folder], { ...nodeFileAccess, ...access });
  let time = 0;
  const store = options.folder ?? tempFolder();
  const edits = createEdits({
    workspace,
    redactor: plainRedactor,
    clock: { now: () => ++time },
    ...options,
    folder: store,
  });
  const stage = (...actions) => edits.of('task').stage(actions, { earlier: [], seenWhole: new Set() });
  const write = async (...actions) => edits.of('task').apply(await stage(...actions));
  return { folder, store, edits, stage, write };
}

export const project = (files, options?) => editsIn(tempFolder(files), options);
export const edit = (file, old, replacement) => ({ type: 'edit', file, old, new: replacement });
export const create = (file, content, append?) => ({ type: 'create', file, content, append });

/** Every file's mode and bytes, every link and every folder. */
export function snapshot(folder, prefix = '') {
  const entries = {};
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const [file, name] = [path.join(folder, entry.name), prefix + entry.name];
    if (entry.isDirectory()) Object.assign(entries, { [name]: 'folder' }, snapshot(file, `${name}/`));
    else if (entry.isSymbolicLink()) entries[name] = fs.readlinkSync(file);
    else entries[name] = `${fs.statSync(file).mode} ${fs.readFileSync(file, 'latin1')}`;
  }
  return entries;
}

/** Leaves the open watches of `store` as a process that was killed leaves them. */
export function abandonWatches(store) {
  const dead = spawnSync('git', ['--version']).pid;
  const watches = path.join(store, 'watches');
  for (const name of fs.readdirSync(watches).filter((each) => each.endsWith('.json'))) {
    const file = path.join(watches, name);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/"process":\d+/, `"process":${dead}`));
  }
}

/** A save in the editor, of which FreeCode is told. */
export function saveInEditor(edits, absolute, text) {
  const before = fs.existsSync(absolute) ? fs.readFileSync(absolute) : null;
  fs.writeFileSync(absolute, text);
  return edits.noteUserWrite({ absolute, saved: { before, after: Buffer.from(text) } });
}
