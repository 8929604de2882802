import { describe, expect, it, vi } from 'vitest';
import {
  asksForEveryUse,
  asksForLikeness,
  asksForReview,
  asksOnlyForReview,
  asksQuestion,
  isRequest,
} from '../../src/domain/jobs';
import { locatedProblems } from '../../src/verify/checks/located-problems';
import { tempFolder } from '../support/project';
import { filler, functions, openProject, pathsOf, showsLine } from './support';

const each = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => make(at)));
const looking = { job: { spots: [], shown: [], isCovered: false, isLookingOnly: true } };

describe('the words of a job', () => {
  it.each([
    [asksForReview, 'Review my uncommitted diff.', true],
    [asksForReview, 'Anything wrong with these changes?', true],
    [asksForReview, 'Is this ready to commit?', true],
    [asksForReview, 'I want to open a PR from here. Can you review it first?', true],
    [asksForReview, 'An order is sent before the admin can review it', false],
    [asksForReview, 'The review form loses changes on reload', false],
    [asksForReview, 'Add a check that the cart is not empty', false],
    [asksForReview, 'Explain the branch logic of the diff view', false],
    [asksForReview, 'Check that the changes are saved', false],
    [asksOnlyForReview, 'Look over my changes', true],
    [asksOnlyForReview, 'Look over my changes and fix what is wrong', false],
    [asksQuestion, 'I am new here. Where should I start?', true],
    [asksQuestion, 'Add a cache. What do you think?', false],
    [asksForEveryUse, 'Make tax take a rate, and fix its callers', true],
    [asksForEveryUse, 'Who calls parseDate?', true],
    [asksForEveryUse, 'The total is wrong for empty carts', false],
    [isRequest, 'Pass a context in every `foo` call', true],
    [isRequest, 'Crash\n\nI want it on every `foo` call.\n```\nfoo(0) | foo()\n```', false],
    [asksForLikeness, 'Add a CSV exporter like the others', true],
    [asksForLikeness, "I'd like the total to be rounded", false],
    [asksQuestion, 'How does login work?', true],
    [asksQuestion, 'Why does login crash?', false],
    [asksQuestion, 'When I log in, the page is blank', false],
  ])('are read right: %#', (reader, words, expected) => expect(reader(words)).toBe(expected));
});

describe('every caller', () => {
  const caller = (at) =>
    `import { charge } from './pay';\n${functions(`a${at}x`, 30)}export const bill = () => charge(\n  ${7000 + at},\n);\n${functions(`b${at}x`, 30)}`;
  const files = {
    ...each(40, (at) => [`src/part${at}.ts`, caller(at)]),
    'src/pay.ts': 'export function charge(cents) {\n  return cents;\n}\n',
  };

  it('shows the declaration and each whole call, and says when there is no room for all', async () => {
    const { ask } = await openProject(files);
    const { prompt } = await ask('Give charge a currency parameter and update every caller.');
    expect(new Set(prompt.match(/charge\(\n {2}70\d\d,\n\)/g)).size).toBe(40);
    expect(prompt).toContain('return cents;');
    expect(prompt).toContain('finds 40 uses in 40 files. All are shown.');
    expect((await ask('Update all calls to charge()', {}, 1500)).prompt).toMatch(
      /no room for \d+, in src\/part/,
    );
  });
});

describe('like the others', () => {
  it('shows one whole sibling, its test and where it is registered', async () => {
    const names = ['json', 'yaml', 'markdown', 'html'];
    const { ask } = await openProject({
      ...filler,
      ...each(4, (at) => [`src/exporters/${names[at]}.ts`, functions(names[at], 40)]),
      ...each(4, (at) => [`test/${names[at]}.test.ts`, `it('writes ${names[at]}', () => {});\n`]),
      'src/setup.ts': `${functions('other', 60)}${names.map((name) => `register('${name}');\n`).join('')}`,
    });
    const result = await ask('Add a CSV exporter, modelled on the yaml one');
    expect(result.files.slice(0, 2)).toMatchObject([
      { path: 'src/exporters/yaml.ts', whole: true },
      { path: 'test/yaml.test.ts', whole: true },
    ]);
    expect(result.prompt).toContain("register('yaml');");
  });
});

describe('a folder', () => {
  const app = (name) => ({
    [`apps/${name}/package.json`]: '{}',
    [`apps/${name}/src/header.ts`]: "import { logo } from '../../../ui/logo';\nexport const header = logo;\n",
  });
  it.each([
    'In apps/web, make the header sticky',
    'Make the header of the web app sticky',
    'Sticky header in web',
  ])('is shown without its twins: %s', async (task) => {
    const { ask } = await openProject({
      ...app('admin'),
      ...app('web'),
      'ui/logo.ts': 'export const logo = 1;\n',
    });
    const paths = pathsOf(await ask(task));
    expect(paths).toEqual(expect.arrayContaining(['apps/web/src/header.ts', 'ui/logo.ts']));
    expect(paths.filter((path) => path.includes('admin'))).toEqual([]);
  });
});

describe('a question about the project', () => {
  it('has the README and the entry points, with line numbers', async () => {
    const { ask } = await openProject({
      ...filler,
      'README.md': '# Shop\nSells things.\n',
      'package.json': '{ "bin": { "shop": "tools/launch.js" } }\n',
      'tools/launch.js': '\nstart();\n',
    });
    const { prompt } = await ask('How is this project organised?', looking);
    for (const text of ['2| Sells things.', '2| start();', 'part29.ts']) expect(prompt).toContain(text);
  });
});

describe('a notebook', () => {
  it('is ranked and shown by its cells, however large its outputs are', async () => {
    const cells = [
      { cell_type: 'code', source: ['revenue = 1'], outputs: [{ data: 'QUJD'.repeat(400_000) }] },
    ];
    const result = await (await openProject({ ...filler, 'a.ipynb': JSON.stringify({ cells }) })).ask(
      'round the revenue',
    );
    expect(result.files[0]).toMatchObject({ path: 'a.ipynb', whole: true });
    expect(result.prompt).not.toContain('QUJD');
  });
});

describe('a dependency', () => {
  const site = '.venv/lib/python3.12/site-packages';
  it.each([
    [
      'npm',
      {
        'package.json': '{"dependencies":{"slugger":"^2"}}',
        'a.js': "import { slug } from 'slugger';\n",
        'node_modules/slugger/package.json': '{"version":"2.1.0"}',
        'node_modules/slugger/index.d.ts':
          'export function slug(text: string, options?: SlugOptions): string;\ninterface SlugOptions {\n  maxGlyphs?: number;\n}\n',
      },
    ],
    [
      'Python',
      {
        'requirements.txt': 'slugger>=2\n',
        'a.py': 'from slugger import slug\n',
        [`${site}/slugger-2.1.0.dist-info/METADATA`]: '',
        [`${site}/slugger/__init__.py`]:
          'def slug(text,\n         maxGlyphs=0):\n    return hidden_body(text)\n',
      },
    ],
    ['Go', { 'go.mod': 'module a\n\nrequire example.com/Big/slugger v2.1.0\n', 'a.go': 'package a\n' }],
    [
      'Cargo',
      {
        'Cargo.toml': '[dependencies]\nslugger = "2"\n',
        'Cargo.lock': '[[package]]\nname = "slugger"\nversion = "2.1.0"\nsource = "registry"\n',
        'src/main.rs': 'use slugger::slug;\n',
      },
    ],
  ])('gives the signatures of the installed version: %s', async (_, files) => {
    const store = tempFolder({
      'example.com/!big/slugger@v2.1.0/slug.go':
        'func Slug(text string, maxGlyphs int) string {\n\treturn hidden_body(text)\n}\n',
      'registry/src/main/slugger-2.1.0/src/lib.rs':
        'pub fn slug(text: &str, maxGlyphs: usize) -> String {\n    hidden_body(text)\n}\n',
    });
    vi.stubEnv('GOMODCACHE', store);
    vi.stubEnv('CARGO_HOME', store);
    const { prompt } = await (await openProject(files)).ask(
      "Limit links to 40 characters, with slugger's own option.",
    );
    vi.unstubAllEnvs();
    expect(prompt).toMatch(/slugger v?2\.1\.0[\s\S]*maxGlyphs/);
    expect(prompt).not.toContain('hidden_body');
  });

  it('is masked, and left out if the user keeps it private', async () => {
    const { ask } = await openProject({
      'package.json': '{"dependencies":{"pay-kit":"1","own-kit":"1"}}',
      '.freecodeignore': 'node_modules/own-kit\n',
      'node_modules/pay-kit/index.d.ts': "export const key = 'sk-live-abc123';\n",
      'node_modules/own-kit/index.d.ts': 'export const planted = 1;\n',
    });
    const { prompt } = await ask('Use pay-kit and own-kit');
    expect(prompt).toContain("key = '[hidden]'");
    expect(prompt).not.toContain('planted');
  });
});

describe('the problems of a check', () => {
  it.each([
    ['ESLint', '/work/web/a.js\n  3:1  warning  Bad  no-var', 'warning Bad no-var'],
    ['tsc', 'a.js(3,1): error TS1: Bad', 'error TS1: Bad'],
    ['flake8', './a.js:3:1: F401 Bad', 'F401 Bad'],
    ['clippy', 'warning: Bad\n --> a.js:3:1', 'warning: Bad'],
    ['Biome', 'a.js:3:1 lint/style/useConst ━━━━', 'lint/style/useConst'],
  ])('are located in the output of %s', (_, output, message) => {
    const lines = [...output.split('\n'), '/elsewhere/b.js:1:1: Bad'];
    expect(locatedProblems(lines, 'web', '/work/web')).toEqual([{ path: 'web/a.js', line: 3, message }]);
  });
});

describe('showing less, and whole', () => {
  const steps = (count) =>
    Array.from({ length: count }, (_, at) => `    total = step(total, ${at})\n`).join('');
  const others = (name) =>
    Array.from({ length: 150 }, (_, at) => `def ${name}${at}(total):\n${steps(8)}\n`).join('');
  const refund = `def settle(total):\n    """Settles.\n${'    More words.\n'.repeat(12)}    """\n${steps(50)}    refund(total)\n${steps(50)}`;
  const text = `import decimal\n\n${others('early')}${refund}\n${others('late')}`;

  it('shows a function whole, with the imports, and says what is missing', async () => {
    const { prompt } = await (await openProject({ 'big.py': text })).ask('the refund is too high', {}, 4000);
    expect(prompt).toContain(refund);
    expect(prompt).toContain('import decimal');
    expect(prompt).toMatch(/^\[not shown: lines \d+-\d+/m);
  });

  it('widens lines that were asked for to their function', async () => {
    const wanted = [{ path: 'big.py', lines: [1560, 1561], why: 'read' }];
    expect((await (await openProject({ 'big.py': text })).ask('go on', { wanted }, 4000)).prompt).toContain(
      refund,
    );
  });

  it('shows the imports and the end of the file where a new test belongs, and keeps a test that was seen', async () => {
    const { ask } = await openProject({
      'big.py': text,
      'tests/test_big.py': `import unittest\n\n${others('test_case')}`,
      'tests/test_far.py': 'def test_far():\n    pass\n',
    });
    const result = await ask('the refund is too high', {
      seen: [{ path: 'tests/test_far.py', whole: true }],
    });
    expect([1, 1500].map((line) => showsLine(result, 'tests/test_big.py', line))).toEqual([true, true]);
    expect(pathsOf(result)).toContain('tests/test_far.py');
  });

  it('shows setup.py only for packaging', async () => {
    const { ask } = await openProject({
      'pay.py': 'def refund(): pass\n',
      'setup.py': "setup(name='shop')\n",
    });
    expect(pathsOf(await ask('the refund is too high'))).toEqual(['pay.py']);
    expect(pathsOf(await ask('bump the version'))).toContain('setup.py');
  });
});
