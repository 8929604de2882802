import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashOf } from '../../src/platform/hash';
import { createToolbox } from '../../src/tools/toolbox';
import { readText, tempFolder } from '../support/project';
import { NEVER, SECRET, setUp } from './harness';

const edit = (file, old, replacement) => ({ type: 'edit', file, old, new: replacement });
const verdicts = (step) => Object.entries(step.decisions).map(([file, { verdict }]) => `${file}: ${verdict}`);

describe('planning', () => {
  test('groups consecutive file actions, builds on earlier sets, and changes nothing', async () => {
    const { prepare, run, folder } = await setUp({ 'a.txt': 'one\n' });
    const steps = await prepare(
      edit('a.txt', 'one', 'two'),
      { type: 'tool', name: 'create', arguments: { file: 'b.txt', content: 'new\n' } },
      { type: 'read', file: 'b.txt' },
      edit('a.txt', 'two', 'three'),
      { type: 'command', command: 'cat a.txt' },
    );
    expect(steps.map((step) => step.title ?? verdicts(step))).toEqual([
      ['a.txt: ask', 'b.txt: ask'],
      'Read b.txt',
      ['a.txt: ask'],
      'cat a.txt',
    ]);
    expect(fs.readdirSync(folder)).toEqual(['a.txt']);
    const results = [];
    for (const step of steps) results.push(await run(step));
    expect(results.map(({ ok }) => ok)).toEqual([true, true, true, true]);
    expect(results[1].text).toContain('new');
    expect(results[3].command.output).toBe('three\n');
  });

  test('gives steps that run after a restart, as the user revised them', async () => {
    const { prepare, services, folder } = await setUp({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const [step] = JSON.parse(
      JSON.stringify(await prepare(edit('a.txt', 'a', 'x'), edit('b.txt', 'b', 'y'))),
    );
    step.set.files = [{ ...step.set.files[0], after: 'mine\n' }];
    const restarted = await createToolbox(services);
    expect((await restarted.run(step, NEVER)).applied.kind).toBe('applied');
    expect([readText(folder, 'a.txt'), readText(folder, 'b.txt')]).toEqual(['mine\n', 'b\n']);
    await restarted.dispose();
  });

  test.each([
    ['git_dif', {}, /Did you mean: git_diff/],
    ['apply_changes', { set: { files: [] } }, /no tool apply_changes/],
    ['read', { path: 'a.txt' }, /Use read\(file, lines\?: number\[\], symbol\?\)/],
    ['edit', { file: 'a.txt' }, /Use edit\(file, old, new\)/],
    ['read', { file: '../a.txt' }, /outside the workspace/],
    ['create', { file: '../a.txt', content: '' }, /outside the workspace/],
    ['shell', { command: 'echo', folder: '..' }, /outside the workspace/],
    ['shell', { command: 'echo', env: { A: '1' } }, /takes no env/],
    ['command', { command: 'echo', env: { A: '1' } }, /takes no env/],
    ['read', { file: '.env' }, /secret/i],
  ])('denies %s %j and says why', async (name, args, reason) => {
    const { plan, run } = await setUp({ 'a.txt': 'a', '.env': `TOKEN=${SECRET}` });
    const step = await plan(name, args);
    expect(step.decision).toMatchObject({ verdict: 'deny', reason: expect.stringMatching(reason) });
    expect(await run(step)).toEqual({ ok: false, text: expect.stringMatching(/^Denied/) });
  });

  test('denies a link that leads outside, and records that', async () => {
    const { plan, folder, services } = await setUp();
    fs.symlinkSync(tempFolder({ 'b.txt': 'b' }), path.join(folder, 'link'), 'junction');
    expect((await plan('read', { file: 'link/b.txt' })).decision.verdict).toBe('deny');
    expect(fs.readFileSync(services.auditFile, 'utf8')).toContain('"verdict":"deny"');
  });

  test('never runs what is denied, nor a file that was not judged', async () => {
    const { prepare, run, folder, services } = await setUp({}, { approval: { mode: 'plan' } });
    const create = { type: 'create', file: 'a.txt', content: 'a' };
    const denied = await prepare(create, { type: 'command', command: 'echo > b.txt' });
    services.settings().approval.mode = 'auto';
    const [smuggler] = await prepare(create);
    smuggler.set.files[0].path = 'constructor';
    for (const step of [...denied, smuggler]) expect((await run(step)).ok).toBe(false);
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  test('asks before overwriting an unseen file, even where edits are accepted', async () => {
    const { toolbox } = await setUp({ 'a.txt': 'old\n' }, { approval: { mode: 'accept-edits' } });
    const overwrite = [{ type: 'create', file: 'a.txt', content: 'new\n' }];
    expect(verdicts((await toolbox.prepare(overwrite, new Set()))[0])).toEqual(['a.txt: ask']);
    expect(verdicts((await toolbox.prepare(overwrite, new Set(['a.txt'])))[0])).toEqual(['a.txt: allow']);
  });

  test('judges a move at both ends', async () => {
    const settings = { approval: { mode: 'auto', tighten: { delete: 'deny' } } };
    const { plan } = await setUp({ 'a.txt': 'a\n' }, settings);
    expect(verdicts(await plan('move', { file: 'a.txt', to: 'b.txt' })).sort()).toEqual([
      'a.txt: deny',
      'b.txt: deny',
    ]);
  });

  test('reports an edit that missed, with the real text', async () => {
    const { call } = await setUp({ 'a.js': 'const limit = compute(10, 20);\n' });
    const result = await call('edit', { file: 'a.js', old: 'const limit = compute(11, 25);', new: 'x' });
    expect(result).toMatchObject({ ok: false, text: expect.stringContaining('compute(10, 20)') });
  });
});

describe('hooks', () => {
  const hook = (event, script, tools) => ({ event, command: `node ${script}`, tools, timeoutSeconds: 50 });

  test('deny a file action without splitting the set around it', async () => {
    const files = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'no.js': 'process.exit(2)' };
    const { prepare } = await setUp(files, { hooks: [hook('PreToolUse', 'no.js', ['delete'])] });
    const steps = await prepare(
      edit('a.txt', 'a', 'x'),
      { type: 'delete', file: 'no.js' },
      edit('b.txt', 'b', 'y'),
    );
    expect(steps.map((step) => step.decision?.verdict ?? step.set.files.length)).toEqual([2, 'deny']);
  });

  test('run after each file action under its own name', async () => {
    const files = {
      'a.txt': 'a\n',
      'seen.js': `require('fs').writeFileSync('seen.json', require('fs').readFileSync(0))`,
    };
    const { call, folder } = await setUp(files, { hooks: [hook('PostToolUse', 'seen.js', ['edit'])] });
    await call('edit', { file: 'a.txt', old: 'a', new: 'b' });
    expect(readText(folder, 'seen.json')).toContain('"file":"a.txt"');
  });
});

test('a planted secret leaves by no tool', async () => {
  const files = { '.env.prod': `TOKEN=${SECRET}\n`, 'config.js': `export const token = '${SECRET}';\n` };
  const { call, plan, run, services } = await setUp(files);
  const shell = await plan('shell', { command: 'cat config.js' });
  const results = [
    await run(shell),
    await call('output', { id: shell.id }),
    await call('read', { file: 'config.js' }),
    await call('search', { query: 'token' }),
    await call('edit', { file: 'config.js', old: "export const tokens = 'other';", new: '' }).then(
      ({ text }) => text,
    ),
    await call('context', { task: 'token config' }),
    await services.outputs.read(shell.id),
  ];
  for (const result of results) {
    expect(JSON.stringify(result)).toContain('token');
    expect(JSON.stringify(result)).not.toContain(SECRET);
  }
});

test('facts can be added, found, changed and forgotten', async () => {
  const { text } = await setUp();
  const id = /as (\S+)\./.exec(await text('memory_add', { text: 'Invoices round half up.' }))[1];
  await text('memory_change', { id, text: 'Invoices round half to even.' });
  expect(await text('memory_search', { query: 'invoices' })).toMatch(new RegExp(`${id}.*half to even`));
  await text('memory_delete', { id });
  expect(await text('memory_search', {})).toMatch(/Nothing/);
  expect(await text('memory_delete', { id })).toMatch(/No fact has the id/);
});

test("a fact of the user's asks in automatic mode, and the answer holds for the text that was shown", async () => {
  const { services } = await setUp({}, { approval: { mode: 'auto' } });
  const { memory } = services;
  const toolbox = await createToolbox({ ...services, interactive: true });
  const plan = (name, args) => toolbox.prepareCall({ name, arguments: args });
  const { id } = await memory.add({ kind: 'fact', text: 'Use spaces', source: 'model' });
  const unasked = await plan('memory_delete', { id, consent: hashOf('Use tabs') });
  expect(unasked.decision.verdict).toBe('allow');

  await memory.change(id, 'Use tabs', { by: 'user' });
  const [change, removal] = [
    await plan('memory_change', { id, text: 'Any' }),
    await plan('memory_delete', { id }),
  ];
  for (const { decision } of [change, removal])
    expect(decision).toMatchObject({ verdict: 'ask', grants: [] });
  const outcomes = [];
  for (const step of [unasked, change, removal]) outcomes.push((await toolbox.run(step, NEVER)).ok);
  expect(outcomes).toEqual([false, true, false]);
  expect(await memory.search('')).toMatchObject([{ text: 'Any', source: 'user' }]);
  await toolbox.dispose();
});
