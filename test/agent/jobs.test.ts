import { describe, expect, it, vi } from 'vitest';
import { exampleIn } from '../../src/agent/example/find';
import { clashesOf } from '../../src/agent/prompt/jobs/conflicts';
import { NumberedDiff } from '../../src/agent/prompt/jobs/numbered-diff';
import { BALLAST, goOn, NO_CHECKS, project, read } from '../app/harness';
import { initRepository, runGit, tempFolder, writeFiles } from '../support/project';

const done = (...actions) => ({ actions, status: 'done', message: 'Done.' });
const edit = (file, old, replacement) => ({ type: 'edit', file, old, new: replacement });
const commit = (folder, files) => {
  writeFiles(folder, files);
  runGit(folder, 'add', '-A');
  runGit(folder, 'commit', '-qm', 'More');
};
const open = (base, replies = [done()], more = {}) =>
  project({ base: { ...base, ...BALLAST }, replies, settings: NO_CHECKS, ...more });

describe('a review', () => {
  it('numbers the new lines, and shows the function around a change', () => {
    const body = (last) => ['function a() {', ...Array(8).fill('  step();'), last, '}'];
    const lines = new NumberedDiff(body('  return 1;'), body('  return 2;')).lines('function');
    expect([lines[0], ...lines.slice(-3)]).toEqual([
      '1| function a() {',
      '-|   return 1;',
      '+10|   return 2;',
      '11| }',
    ]);
  });

  it('has the changes that the words name, and nothing secret or private', async () => {
    const base = { 'a.txt': 'one\n', 'b.txt': 'two\n', 'mine.txt': 'x\n', '.freecodeignore': 'mine.txt\n' };
    const { folder, session, ask, prompts } = await open(base);
    runGit(initRepository(folder), 'checkout', '-qb', 'topic');
    commit(folder, { 'c.txt': 'committed\n' });
    writeFiles(folder, { 'a.txt': 'staged\n' });
    runGit(folder, 'add', 'a.txt');
    writeFiles(folder, {
      'b.txt': 'unstaged\r\n',
      'd.txt': 'untracked\n',
      'mine.txt': 'planted\n',
      '.env': 'A=planted\n',
    });
    const added = (prompt) => [...prompt.matchAll(/^\+1\| (.*)/gm)].map(([, line]) => line).sort();
    const addedFor = async (words) => added((await session.previewPrompt(words)).prompt);
    expect(await addedFor('Check my staged changes')).toEqual(['staged']);
    expect(await addedFor('Review the last commit')).toEqual(['committed']);
    expect(await addedFor('Review this branch against main')).toEqual([
      'committed',
      'staged',
      'unstaged',
      'untracked',
    ]);
    await ask('/review');
    expect(added(prompts[0])).toEqual(['staged', 'unstaged', 'untracked']);
    expect(prompts[0]).toContain('-| two');
    expect(prompts[0]).not.toMatch(/planted|mine\.txt/);
  });

  it('of "it" is of the task\'s work, also once that is committed', async () => {
    const base = { 'a.txt': 'one\n', 'b.txt': 'two\n' };
    const { folder, ask, prompts } = await open(base, [done(edit('a.txt', 'one', 'by the task')), done()]);
    initRepository(folder);
    await ask('Reword a.txt');
    commit(folder, {});
    writeFiles(folder, { 'b.txt': 'by the user\n' });
    await ask('review it');
    expect(prompts[1].match(/^\+1\| .*/gm)).toEqual(['+1| by the task']);
  });
});

describe('a merge', () => {
  it('counts only the places where the sides disagree', () => {
    const [base, ours, theirs] = ['abcdefg', 'AbcXefG', 'abcYZefG'].map((text) => [...text]);
    expect(clashesOf(base, ours, theirs)).toEqual([[['d'], ['X'], ['Y', 'Z']]]);
  });

  it('shows both sides and the base, and stages what was resolved when asked to', async () => {
    const marked = '<<<<<<< HEAD\nour wording\n=======\ntheir wording\n>>>>>>> other\n';
    const both = (text) => ({ 'a.txt': text, 'b.txt': text });
    const { folder, ask, take, cards, prompts, dispatch } = await open(both('base wording\n'), [
      done(edit('a.txt', marked, 'both\n')),
    ]);
    runGit(initRepository(folder), 'checkout', '-qb', 'other');
    commit(folder, both('their wording\n'));
    runGit(folder, 'checkout', '-q', 'main');
    commit(folder, both('our wording\n'));
    expect(() => runGit(folder, 'merge', 'other')).toThrow();
    await ask('Resolve the conflicts');
    expect(prompts[0]).toContain('Base:\n```\nbase wording\n```');
    expect(prompts[0]).toContain(marked);
    expect(cards('result').at(-1).offers).toContain('stage-resolved');
    await take('stage-resolved');
    expect(runGit(folder, 'status', '--porcelain')).toBe('M  a.txt\nUU b.txt\n');
    expect(cards('result').at(-1).offers).not.toContain('stage-resolved');
    await dispatch('undo');
    expect(runGit(folder, 'status', '--porcelain')).toBe('UU a.txt\nUU b.txt\n');
  });

  it.each(['merge', 'rebase'])('finishes a %s in the same request when asked to', async (operation) => {
    const { folder, ask, prompts, read } = await open({ 'a.txt': 'base\n' }, [
      (prompt) =>
        done(
          edit('a.txt', read('a.txt'), 'both\n'),
          { type: 'command', command: 'git add a.txt' },
          { type: 'command', command: /git \w+ --continue/.exec(prompt)[0] },
        ),
    ]);
    runGit(initRepository(folder), 'checkout', '-qb', 'other');
    runGit(folder, 'config', 'user.name', 'Test');
    runGit(folder, 'config', 'user.email', 'test@example.invalid');
    commit(folder, { 'a.txt': 'theirs\n' });
    runGit(folder, 'checkout', '-q', 'main');
    commit(folder, { 'a.txt': 'ours\n' });
    expect(() => runGit(folder, operation, 'other')).toThrow();
    expect(await ask(`Sort out the conflicts and finish the ${operation}`)).toMatchObject({ status: 'done' });
    expect([runGit(folder, 'status', '-sb'), runGit(folder, 'show', 'main:a.txt'), prompts.length]).toEqual([
      '## main\n',
      'both\n',
      1,
    ]);
  });

  it('is not proved by a file that merely loads again, and hears of a conflict that was only deleted', async () => {
    const marked = '<<<<<<< HEAD\nexports.b = 2;\n=======\nexports.c = 3;\n>>>>>>> other\n';
    const block = (old, now) =>
      `EDIT: a.js\n<<<<<<< SEARCH\n${old}=======\n${now}>>>>>>> REPLACE\nSTATUS: done\n`;
    const { ask, prompts } = await project({
      base: {
        'a.js': `exports.a = 1;\n${marked}`,
        'a.test.js': "require('node:test')('loads', () => require('./a'));\n",
      },
      replies: [
        block(marked, ''),
        block('exports.a = 1;\n', 'exports.a = 1;\nexports.b = 2;\nexports.c = 3;\n'),
      ],
    });
    expect(await ask('Resolve the conflict')).toMatchObject({ proof: 'unbroken' });
    expect(prompts[1]).toContain('neither side was kept');
  });
});

describe('lint errors', () => {
  it('are all in the first request, grouped, with their lines', async () => {
    const names = Array.from({ length: 30 }, (_, at) => `part${at}.js`);
    const code = (name) => `${'// filler\n'.repeat(200)}var one = '${name}';\nvar two;\n`;
    const report = `for (const name of ${JSON.stringify(names)}) for (const line of [201, 202]) console.log(name + ':' + line + ':1: error: Unexpected var, ${'use let or const instead, '.repeat(6)}');\nprocess.exitCode = 1;`;
    const { ask, prompts } = await open(
      {
        ...Object.fromEntries(names.map((name) => [name, code(name)])),
        'lint.js': report,
        'package.json': '{"scripts":{"lint":"node lint.js"}}',
      },
      [{ actions: [], status: 'needs_input', message: '?' }],
      { settings: '' },
    );
    await ask('Fix all lint errors');
    for (const name of names) {
      expect(prompts[0]).toContain(`${name}\n  201, 202: error: Unexpected var`);
      expect(prompts[0]).toContain(`var one = '${name}';`);
    }
  });
});

describe('looking inside a dependency', () => {
  it('lists, searches and reads, never beyond the package, and keeps what it found', async () => {
    const cache = tempFolder({
      'example.com/kit@v1.0.0/cut.go': 'func Cut(width int) {}\n',
      'example.com/kit@v1.0.0/.env': 'planted',
      'other.txt': 'planted',
    });
    vi.stubEnv('GOMODCACHE', cache);
    const looks = [
      { type: 'search', query: 'maxGlyphs', glob: 'node_modules/**' },
      read('node_modules/slugger'),
      ...['cut.go', '.env', '../../other.txt'].map((name) => read(`deps:example.com/kit/${name}`)),
    ];
    const files = {
      'package.json': '{"dependencies":{"slugger":"1"}}',
      'go.mod': 'require example.com/kit v1.0.0\n',
      'node_modules/slugger/dist/a.d.ts': 'let maxGlyphs;\n',
    };
    const { ask, prompts } = await open(files, [goOn(...looks), goOn(read('go.mod')), done()]);
    await ask('Shorten the links');
    vi.unstubAllEnvs();
    for (const prompt of [prompts[1], prompts[2]]) {
      expect(prompt).toContain('node_modules/slugger/dist/a.d.ts:1: let maxGlyphs;');
      expect(prompt).toContain('Read node_modules/slugger\nnode_modules/slugger/dist/a.d.ts');
      expect(prompt).toContain('func Cut(width int)');
      expect(prompt).not.toContain('planted');
    }
  });
});

describe("the user's example", () => {
  const fence = (code, tag = '') => `It is wrong:\n\`\`\`${tag}\n${code}\n\`\`\``;
  it.each([
    [fence('import shop\nprint(shop.total())', 'python'), 'import shop\nprint(shop.total())\n'],
    ['>>> from shop import total\r\n>>> total()\r\n3', 'from shop import total\ntotal()'],
    ['`node cli.js --sum 1` prints 3', 'node cli.js --sum 1'],
    [fence('import os\nprint(os.name)'), undefined],
    [fence('import shop\ndef better():\n    return shop.total()'), undefined],
    [fence("import shop, shutil\nshutil.rmtree('data')"), undefined],
    [`${fence('import shop\nshop.total()')}\nTraceback (most recent call last):`, undefined],
    ['Make `node cli.js -v` print the version', undefined],
  ])('is found in %j', (message, code) => {
    expect(exampleIn(message, (_, name) => ['shop', './cli.js'].includes(name))?.code).toBe(code);
  });

  const PROJECTS = {
    python: [
      {
        'shop/__init__.py': 'from .deep import inner\ndef total():\n    return inner()\n',
        'shop/deep.py': 'def inner():\n    return 40 + 1\n',
      },
      '>>> import shop\n>>> shop.total()',
      'shop/deep.py',
    ],
    node: [
      {
        'package.json': '{"name":"shop"}',
        'index.js': "exports.total = require('./deep');\n",
        'deep.js': 'module.exports = () => 40 + 1;\n',
      },
      "const shop = require('shop');\nconsole.log(shop.total());",
      'deep.js',
    ],
  };
  it.each(Object.keys(PROJECTS))('runs before the first request and after the fix: %s', async (language) => {
    const [files, code, deep] = PROJECTS[language];
    const { ask, prompts } = await open(files, [done(edit(deep, '40 + 1', '40 + 2'))]);
    const { evidence } = await ask(fence(code));
    expect(prompts[0]).toContain('and gave:\nExit code 0.\n41');
    expect(prompts[0]).toContain('40 + 1');
    expect(evidence.lines.slice(-2).map(({ text }) => text)).toEqual([
      'Your example, before: 41',
      'Your example, now: 42',
    ]);
  });

  it.each([true, false])('runs only if the user agrees: %s', async (accept) => {
    const [files, code] = PROJECTS.node;
    const { ask, answer, prompts, task } = await open(files, [done()], { mode: 'ask' });
    await ask(fence(code));
    expect([task().approval.title, prompts]).toEqual([expect.stringContaining('Run the example'), []]);
    await answer({ accept });
    expect(prompts[0].includes('Exit code 0.\n41')).toBe(accept);
  });
});
