import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commitPlan, planCommit } from '../../src/edits/publish/commit';
import { initRepository, readText, runGit, tempFolder, writeFiles } from '../support/project';
import { abandonWatches, edit, editsIn, saveInEditor } from './support';

/** Neighbouring lines have different owners. */
const OWNERS = ['first', 'user', 'second', 'first', 'second', 'user'];
const NAMES = ['a.txt', 'dir/b.txt'];

const place = { file: fc.constantFrom(...NAMES), nth: fc.nat(1) };
const action = fc.record({
  kind: fc.constantFrom('edit', 'edit', 'command', 'command', 'new file', 'save', 'undo', 'redo'),
  task: fc.constantFrom('first', 'second'),
  ...place,
  meanwhile: fc.record({ who: fc.constantFrom('nobody', 'user', 'other task', 'kill'), ...place }),
});

/** What the files must hold: the last standing write to each line, and the files that tasks made. */
function newModel(lineEnd) {
  const writes: { owner: string; file: string; line?: number; text: string; undoneBy?: number }[] = [];
  const start = (file, line) => `${file} line ${line}`;
  const standing = (owners) => writes.filter(({ owner, undoneBy }) => owners.includes(owner) && !undoneBy);
  const lineOf = (file, line, owners = OWNERS) =>
    standing(owners).findLast((write) => write.file === file && write.line === line)?.text ??
    start(file, line);
  const textOf = (file, owners = OWNERS) =>
    OWNERS.map((_, line) => lineOf(file, line, owners) + lineEnd).join('');
  const filesOf = (owners = OWNERS) =>
    Object.fromEntries([
      ...NAMES.map((file) => [file, textOf(file, owners)]),
      ...standing(owners).flatMap(({ file, line, text }) => (line === undefined ? [[file, text]] : [])),
    ]);
  return { writes, standing, lineOf, textOf, filesOf };
}

async function scenario(actions, hasGit, lineEnd) {
  const model = newModel(lineEnd);
  const folder = tempFolder(model.filesOf());
  if (hasGit) initRepository(folder);
  let { edits, store } = await editsIn(folder);
  const onDisk = () =>
    Object.fromEntries(
      ['', 'dir/']
        .flatMap((below) => fs.readdirSync(path.join(folder, below)).map((name) => below + name))
        .filter((name) => name.endsWith('.txt'))
        .map((name) => [name, readText(folder, name)]),
    );

  function rewrite(owner, { file, nth }) {
    const line = OWNERS.flatMap((each, index) => (each === owner ? index : []))[nth];
    const [old, text] = [model.lineOf(file, line), `${owner} wrote <${model.writes.length}>`];
    model.writes.push({ owner, file, line, text });
    return edit(file, old, text);
  }
  const editAs = async (task, where) => {
    const set = await edits.of(task).stage([rewrite(task, where)], { earlier: [], seenWhole: new Set() });
    expect((await edits.of(task).apply(set)).kind).toBe('applied');
  };
  const save = (where) => {
    const { file } = rewrite('user', where);
    return saveInEditor(edits, path.join(folder, file), model.textOf(file));
  };

  async function command({ kind, task, meanwhile, ...where }) {
    const file = kind === 'command' ? where.file : `dir/new${model.writes.length}.txt`;
    const watch = await edits.of(task).watch({ title: `generate ${file}` });
    if (kind === 'command') rewrite(task, where);
    else model.writes.push({ owner: task, file, text: `${file}\n` });
    writeFiles(folder, { [file]: model.filesOf()[file] });
    if (meanwhile.who === 'user') await save(meanwhile);
    if (meanwhile.who === 'other task') await editAs(task === 'first' ? 'second' : 'first', meanwhile);
    if (meanwhile.who !== 'kill') return watch.end();
    abandonWatches(store);
    ({ edits } = await editsIn(folder, { folder: store }));
    await edits.recover();
  }

  let undos = 0;
  async function undo(task) {
    const writes = model.standing([task]);
    expect((await edits.of(task).undo({})).kind).toBe(writes.length > 0 ? 'reverted' : 'nothing');
    undos++;
    for (const write of writes) write.undoneBy = undos;
  }
  async function redo(task) {
    const own = model.writes.filter(({ owner }) => owner === task);
    const last = Math.max(0, ...own.map(({ undoneBy }) => undoneBy ?? 0));
    const writes = own.filter(({ undoneBy }) => undoneBy === last);
    const overlaps = model
      .standing([task])
      .some((later) => writes.some(({ file, line }) => file === later.file && line === later.line));
    const { kind } = await edits.of(task).redo({});
    expect(kind).toBe(overlaps ? 'conflict' : last ? 'reverted' : 'nothing');
    if (kind === 'reverted') for (const write of writes) write.undoneBy = undefined;
  }

  for (const step of actions) {
    if (step.kind === 'edit') await editAs(step.task, step);
    else if (step.kind === 'save') await save(step);
    else if (step.kind === 'undo') await undo(step.task);
    else if (step.kind === 'redo') await redo(step.task);
    else await command(step);
    expect(onDisk()).toEqual(model.filesOf());
  }

  if (hasGit && model.standing(['first']).length > 0) {
    const plan = await planCommit(folder, await edits.of('first').recorded());
    expect(plan.inseparable).toEqual([]);
    await commitPlan(plan, { message: 'Change' });
    const committed = runGit(folder, 'ls-tree', '-r', '--name-only', 'HEAD').trim().split('\n');
    expect(
      Object.fromEntries(committed.map((name) => [name, runGit(folder, 'show', `HEAD:${name}`)])),
    ).toEqual(model.filesOf(['first']));
  }
  await undo('first');
  await undo('second');
  expect(onDisk()).toEqual(model.filesOf(['user']));
}

test("undo restores the bytes, and a commit holds exactly the task's lines", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(action, { minLength: 3, maxLength: 14, size: 'max' }),
      fc.constantFrom(true, true, false),
      fc.constantFrom('\n', '\r\n'),
      scenario,
    ),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 12) },
  );
}, 600_000);
