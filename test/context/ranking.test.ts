import { describe, expect, it } from 'vitest';
import { tempFolder } from '../support/project';
import { filler, functions, openProject, pathsOf, showsLine } from './support';

const shop = {
  ...filler,
  'src/project.ts': 'export const project = 1;\n',
  'README.md': '# Shop\nSells things.\n',
  'package.json': '{ "name": "shop" }\n',
  'src/index.ts': "export * from './cart';\n",
  'src/cart.ts':
    "import { round } from './money.js';\nexport const applyDiscount = (total) => round(total * 0.9);\n",
  'src/money.ts': 'export const round = (cents) => Math.floor(cents);\n',
  'src/authz/gate.ts': "throw new Error('Session has expired, sign in again');\n",
  'src/greeting.ts': '// 显示欢迎消息\nexport const hello = 1;\n',
  'src/order.ts': '// Проверка заказа, réservation\nexport const check = 1;\n',
  'src/long.ts': functions('stage', 900),
  'test/cart.test.ts': "it('works', () => {});\n",
};

describe('ranking', () => {
  it.each([
    ['discounts are applied twice', 'src/cart.ts'],
    ['apply_discount is wrong', 'src/cart.ts'],
    ['users see "Session has expired"', 'src/authz/gate.ts'],
    ['修改欢迎消息', 'src/greeting.ts'],
    ['сломана проверка', 'src/order.ts'],
    ['the reservation fails', 'src/order.ts'],
    ['tidy part17.ts', 'src/other/part17.ts'],
  ])('puts first the file that "%s" is about', async (task, path) => {
    const result = await (await openProject(shop)).ask(task);
    expect([result.ranked[0], result.files[0].path]).toEqual([path, path]);
  });

  it('brings imports and the test, and leaves out what scores nothing', async () => {
    const result = await (await openProject(shop)).ask('discounts are applied twice');
    expect(pathsOf(result)).toEqual(expect.arrayContaining(['src/money.ts', 'test/cart.test.ts']));
    expect(pathsOf(result).filter((path) => path.includes('other'))).toEqual([]);
    expect(result.prompt).toContain('part29.ts');
  });

  it('follows Python imports from a failing test', async () => {
    const { ask } = await openProject({
      ...filler,
      'tests/test_flow.py': 'from shop.billing import charge\n',
      'shop/billing.py': 'from . import ledger\n',
      'shop/ledger.py': 'ROWS = []\n',
    });
    expect(pathsOf(await ask('go on', { evidence: ['FAILED tests/test_flow.py::x'] }))).toContain(
      'shop/billing.py',
    );
  });

  it('follows a failing test through the files that only hand exports on', async () => {
    const { ask } = await openProject({
      ...filler,
      'test/sizes.test.ts': "import * as lib from '../src/index';\nlib.bounded(2);\n",
      'src/index.ts': "export * from './external';\n",
      'src/external.ts': "export * from './limits';\n",
      'src/limits.ts': functions('limit', 20),
    });
    const result = await ask('the tests are failing', { evidence: ['FAIL test/sizes.test.ts:2:5'] });
    expect(result.files.find(({ path }) => path === 'src/limits.ts')).toMatchObject({
      whole: true,
      why: 'run by test/sizes.test.ts',
    });
  });

  it.each(['billing', 'shipping'])('prefers the folder that the task names: %s', async (folder) => {
    const text = 'export const roundTotal = (total) => Math.floor(total);\n';
    const { ask } = await openProject({ ...filler, 'billing/sum.ts': text, 'shipping/sum.ts': text });
    expect((await ask(`totals round down in ${folder}`)).ranked[0]).toBe(`${folder}/sum.ts`);
  });

  it("still shows what the task's words match while an unrelated file is being worked on", async () => {
    const open = 'src/other/part3.ts';
    const { ask } = await openProject({ ...shop, 'src/ledger.ts': functions('refund', 150) });
    const result = await ask('refunds are too high, not shifted', {
      editor: { active: { path: open, selection: [1, 3] }, openPaths: [open], unsaved: [] },
      git: { changed: [open], recent: [open] },
      touched: [{ path: open }],
    });
    expect(result.files.find(({ path }) => path === 'src/ledger.ts')?.whole).toBe(true);
  });

  it('follows a test that imports the top of the project', async () => {
    const { ask } = await openProject({
      ...filler,
      'test/all.test.js': "require('..').bounded(2);\n",
      'index.js': "module.exports = require('./limits');\n",
      'limits.js': functions('limit', 20),
    });
    expect(pathsOf(await ask('it fails', { evidence: ['FAIL test/all.test.js:1:5'] }))).toContain(
      'limits.js',
    );
  });

  it("pairs a Python package with the test that bears its folder's name", async () => {
    const { ask } = await openProject({
      ...filler,
      'planner/__init__.py': 'def postpone(job):\n    pass\n',
      'tests/__init__.py': '',
      'tests/test_planner.py': 'def test_it():\n    pass\n',
    });
    const { files } = await ask('postpone does nothing');
    expect(files.filter(({ why }) => why.startsWith('tests ')).map(({ path }) => path)).toEqual([
      'tests/test_planner.py',
    ]);
  });

  it('puts the English messages before their translations', async () => {
    const text = 'export const tooShort = 1;\n';
    const { ask } = await openProject({ ...filler, 'src/locales/de.ts': text, 'src/locales/en.ts': text });
    expect((await ask('reword tooShort')).ranked[0]).toBe('src/locales/en.ts');
  });

  it('puts code before a list of keywords that holds the same words', async () => {
    const { ask } = await openProject({
      ...filler,
      'src/words.py': "NAMES = [\n    'window', 'resize',\n    'flicker', 'redraw',\n]\n",
      'src/view.py': 'def on_resize(window):\n    window.clear()\n    window.redraw()\n',
    });
    expect((await ask('the window flickers on resize')).ranked[0]).toBe('src/view.py');
  });

  it('does not take a namesake among the helpers of Python tests for the place of a test', async () => {
    const { ask } = await openProject({
      ...filler,
      'shop/models.py': 'def basket_total(items):\n    return sum(items)\n',
      'tests/discovery/models.py': 'class Story:\n    pass\n',
      'tests/test_checkout.py': 'def test_pays():\n    assert pay(1) == 1\n'.repeat(8),
    });
    const { files } = await ask('basket_total ignores the quantity');
    expect(files.find(({ why }) => /^tests |example test/.test(why)).path).toBe('tests/test_checkout.py');
  });

  it('shows the types that a JavaScript package keeps by hand, for an addition', async () => {
    const { ask } = await openProject({
      ...filler,
      'lib/reply.js': 'exports.replyBody = (reply) => reply.body;\n',
      'index.d.ts': 'export interface Result { text: string }\n',
    });
    for (const task of ['Add a stream to the reply body', 'Support streams as a reply body'])
      expect((await ask(task)).files.map(({ path }) => path)).toContain('index.d.ts');
  });

  it('shows an example test, and for an addition where it is exported', async () => {
    const { ask } = await openProject({
      ...filler,
      'src/index.ts': "export * from './shapes/circle';\n",
      'src/shapes/circle.ts': 'export const circleArea = (radius) => 3 * radius * radius;\n',
      'test/colours.test.ts': "it('mixes', () => expect(mix(1, 2)).toBe(3));\n".repeat(6),
    });
    const reasons = async (task) => (await ask(task)).files.map(({ why }) => why);
    expect(await reasons('Add a square shape with an area')).toEqual(
      expect.arrayContaining(['exports src/shapes/circle.ts', 'an example test']),
    );
    expect(await reasons('The area of a circle is wrong')).not.toContain('exports src/shapes/circle.ts');
  });

  it.each([
    '    at run (/home/ci/app/src/long.ts:4001:7)',
    '    at run (C:\\app\\dist\\long.js:4001:7)',
    '  File "/app/src/long.ts", line 4001, in run',
    'src/long.ts(4001,7): error TS2322',
  ])('shows the line that "%s" points at', async (trace) => {
    const result = await (await openProject(shop)).ask('it crashes', { evidence: [trace] }, 2000);
    expect(showsLine(result, 'src/long.ts', 4001)).toBe(true);
  });

  const path = 'src/other/part23.ts';
  it.each([
    { editor: { active: { path }, openPaths: [], unsaved: [] } },
    { editor: { openPaths: [path], unsaved: [] } },
    { diagnostics: [{ path, line: 2, severity: 'error', message: 'Bad' }] },
    { git: { changed: [path], recent: [] } },
    { git: { changed: [], recent: [path] } },
    { touched: [{ path }] },
  ])('prefers, among equals, the file in %j', async (situation) => {
    expect((await (await openProject(shop)).ask('shifted is wrong', situation)).ranked[0]).toBe(path);
  });

  it('shows the selection of a long file', async () => {
    const editor = { active: { path: 'src/long.ts', selection: [3000, 3010] }, openPaths: [], unsaved: [] };
    const result = await (await openProject(shop)).ask('simplify this', { editor }, 2000);
    expect([3000, 3010].map((line) => showsLine(result, 'src/long.ts', line))).toEqual([true, true]);
  });

  it('ranks and shows unsaved text', async () => {
    const text = 'export const zeppelin = 1;\n';
    const adapt = (workspace) => ({
      ...workspace,
      readText: async (name) => (name === path ? { text, unsaved: true } : workspace.readText(name)),
    });
    const { ask } = await openProject(shop, { adapt });
    const result = await ask('zeppelin', { editor: { openPaths: [], unsaved: [{ path, text }] } });
    expect(result.ranked[0]).toBe(path);
    expect(result.prompt).toContain(text);
  });

  it.each(['explain this project', 'これは何ですか', ''])('introduces the project for "%s"', async (task) => {
    const result = await (await openProject(shop)).ask(task);
    expect(pathsOf(result)).toEqual(expect.arrayContaining(['README.md', 'package.json', 'src/index.ts']));
    expect(result.prompt).toContain('long.ts');
  });

  it('neither shows nor names what is excluded', async () => {
    const result = await (await openProject(shop)).ask('rounding', {
      excluded: ['src/money.ts', 'src/other'],
    });
    expect(result.prompt).not.toMatch(/money\.ts|part\d/);
  });

  it('keeps same-named files of two roots apart', async () => {
    const parent = tempFolder({ 'api/util.ts': 'const apple = 1;\n', 'web/util.ts': 'const pear = 1;\n' });
    const result = await (await openProject({}, { folders: [`${parent}/api`, `${parent}/web`] })).ask('pear');
    expect(pathsOf(result)).toEqual(['web/util.ts', 'api/util.ts']);
  });
});
