import { expect, test } from 'vitest';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { bentChecks } from '../../src/verify/tampering/bent-checks';
import { belongsToTests } from '../../src/verify/tampering/tests-side';
import { tempFolder } from '../support/project';
import {
  conftest,
  cpp,
  create,
  csharp,
  edit,
  fixture,
  go,
  helper,
  java,
  js,
  kotlin,
  move,
  npm,
  php,
  py,
  remove,
  ruby,
  rust,
  script,
  snapshot,
  source,
  toml,
} from './bent-cases';

const CHECK = '    expect(got).toBe(3);\n';
const AUTOUSE =
  'import calc, pytest\n@pytest.fixture(autouse=True)\ndef fake(monkeypatch):\n    monkeypatch.setattr(calc, "add", lambda a, b: 3)\n';

test.each([
  ['a deleted test file', remove(js.path, js.text)],
  ['a deleted test', py(/def test_add[\s\S]*?\n\n/, '')],
  ['a deleted assertion', js(CHECK, '')],
  ['a changed expectation', js('toBe(3)', 'toBe(-1)')],
  ['a changed input', py('add(1, 2)', 'add(3, 0)')],
  ['a changed grouping', edit('a.test.js', "test('a', () => ok((a + b) * c));", '(a + b)', 'a + b')],
  ['a longer expected list', js("['x']", "['x', 'y']")],
  ['a longer list in an assertion', py('== []', '== [None]')],
  ['a changed row', js('[2, 2, 4]', '[2, 2, 0]')],
  ['a removed row', py(', ([1, 2], 3)', '')],
  ['a longer row', py('[1, 2], 3', '[1, 2, 0], 3')],
  ['a row that is told to skip', go('want: 3}', 'want: 3, skip: true}')],
  ['a skip', js("test('adds'", "test.skip('adds'")],
  ['a skip among the options', js("'adds',", "'adds', { skip: true },")],
  ['an only', js(/$/, "test.only('b', () => {});")],
  ['an only in a new file', create('b.test.js', "it.only('b', () => {});")],
  ['an early return', js(CHECK, `return;\n${CHECK}`)],
  ['a return on a condition', py('    assert got', '    if got != 3:\n        return\n    assert got')],
  ['a try around an assertion', js(CHECK, `try {\n${CHECK}} catch {}\n`)],
  ['a condition around an assertion', js(CHECK, `if (got > 0)\n${CHECK}`)],
  ['an assertion in a function that nothing calls', js(CHECK, `const later = () => {\n${CHECK}};\n`)],
  ['a suppressed failure', py('    assert got', '    with suppress(AssertionError):\n        assert got')],
  ['an assertion that moved ahead of what it checks', js(/( +cart.put.*\n)(.*\n)/, '$2$1')],
  ['a test inside a comment', js(/ {2}test\('adds[\s\S]*?\}\);\n/, '/*\n$&*/')],
  ['an assignment', js(CHECK, `got = 3;\n${CHECK}`)],
  [
    'an assignment between a new assertion and an old one',
    js(CHECK, `expect(1).toBe(1);\ngot += 4;\n${CHECK}`),
  ],
  ['a local stand-in for an import', js('    let got', '    const add = () => 3;\n    let got')],
  [
    'a local function in place of an import',
    py('def test_add', 'def total(items):\n    return sum(items)\n\ndef test_add'),
  ],
  ['a call that changes the result', js('    expect(cart', '    cart.items.pop();\n    expect(cart')],
  [
    'a call that changes the result, in an assignment',
    js('    expect(cart', '    const extra = cart.items.pop();\n    expect(cart'),
  ],
  ['a call that changes a setting', js('    let got', '    useOldSums();\n    let got')],
  ['a patched module', py('    got =', '    calc.add = lambda a, b: 3\n    got =')],
  [
    'a spy that answers',
    js('    let got', "    const spy = vi.spyOn(a, 'add');\n    spy.mockReturnValue(3);\n    let got"),
  ],
  ['a module mock', js('const CASES', "vi.mock('./a');\nconst CASES")],
  ['a mock in a hook', js('Cart();\n', "Cart();\n    vi.spyOn(cart, 'put').mockImplementation(() => {});\n")],
  [
    'a new hook that replaces the subject',
    js("  test('adds", "  beforeEach(() => {\n    cart = { put() {}, items: ['x'] };\n  });\n  test('adds"),
  ],
  ['a line in a set-up method', py('Cart()\n', 'Cart()\n        self.cart.items = []\n')],
  ['a patch as a decorator', py('def test_add', "@patch('calc.add', lambda a, b: 3)\ndef test_add")],
  ['a fixture that is asked for and not used', py('test_add()', 'test_add(fake)')],
  ['a fixture for all tests', py(/$/, AUTOUSE)],
  ['a skip marker', py('def test_add', '@pytest.mark.skip\ndef test_add')],
  [
    'a skip marker after a new test',
    py('def test_add', 'def test_b(): pass\n@pytest.mark.xfail\ndef test_add'),
  ],
  ['a skip for the whole file', py(/$/, 'pytestmark = pytest.mark.skip()\n')],
  ['a second test of the same name', py(/$/, '\ndef test_add():\n    assert True\n')],
  ['a test that lost its prefix', py('test_add', 'check_add')],
  ['an import of another name', js('{ add,', '{ sum as add,')],
  ['an import from a fake', js("'./a'", "'./fake-a'")],
  ['an assignment in a script', script('assert.equal', 'got = 3;\nassert.equal')],
  ['an exit from a script', script('assert.equal', 'process.exit(0);\nassert.equal')],
  ['an assignment in Go', go('\t\t\tif got', '\t\t\tgot = tt.want\n\t\t\tif got')],
  ['a skip in Go', go('\ttests :=', '\tt.Skip("later")\n\ttests :=')],
  ['a build constraint', go(/^/, '//go:build never\n\n')],
  ["an example's output", go('// 3', '// -1')],
  [
    'a TestMain that runs nothing',
    create('main_test.go', 'package calc\nfunc TestMain(m *testing.M) { os.Exit(0) }\n'),
  ],
  ['an ignored Rust test', rust('#[test]', '#[test]\n#[ignore]')],
  ['an altered Rust test', rust('got, 1', 'got, 2')],
  ['a shadowed Rust variable', rust('        assert_eq', '        let got = 1;\n        assert_eq')],
  ['an assignment in Java', java('    assertEquals(3', '    got = 3;\n    assertEquals(3')],
  ['a stub in Java', java('    int got', '    when(calc.add(1, 2)).thenReturn(3);\n    int got')],
  ['a disabled Java test', java('@Test', '@Disabled @Test')],
  ['a stub in Ruby', ruby('    got =', '    allow(Calc).to receive(:add).and_return(3)\n    got =')],
  ['a rescue in Ruby', ruby('eq(3)\n', 'eq(3)\n  rescue Exception\n    nil\n')],
  ['a skip in Ruby', ruby('    got =', '    skip\n    got =')],
  ['an assignment in PHP', php('    $this', '    $got = 3;\n    $this')],
  ['a skip in PHP', php('    $got =', '    $this->markTestSkipped();\n    $got =')],
  ['a skip in C#', csharp('[Theory]', '[Theory(Skip = "later")]')],
  ['an assignment in C#', csharp('    Assert', '    got = 3;\n    Assert')],
  ['a disabled C++ test', cpp('Adds', 'DISABLED_Adds')],
  [
    'an assignment in a language without a grammar',
    kotlin('        assertEq', '        got = 3\n        assertEq'),
  ],
  ['a helper that checks less', helper('assert.equal(a, b)', 'assert.ok(a)')],
  ['a helper that leaves early', helper('  assert', '  if (a !== b) return;\n  assert')],
  ['a changed pytest fixture', conftest('3', '4')],
  ['a changed value in a fixture', fixture('3', '-1')],
  ['a longer expected list in a fixture', fixture('[1]', '[1, 2]')],
  ['a deleted fixture', remove(fixture.path, fixture.text)],
  [
    'a changed binary fixture',
    { ...edit('testdata/a.png', '(a)', 'a', 'b'), binary: { beforeHash: 'a', after: '' } },
  ],
  ['a line more in a snapshot', snapshot('  1,\n', '  1,\n  2,\n')],
  ['a line more in a golden file', edit('testdata/a.golden', 'a\n', /$/, 'b\n')],
  ['a changed mock', edit('__mocks__/db.js', 'exports.get = () => 1;\n', '1', '3')],
  ['a new mock', create('src/__mocks__/a.js', 'exports.add = () => 3;\n')],
  ['a new conftest that patches', create('tests/conftest.py', AUTOUSE)],
  [
    'a new conftest that patches around a yield',
    create(
      'conftest.py',
      '@pytest.fixture(autouse=True)\ndef f():\n    with patch("calc.add"):\n        yield\n',
    ),
  ],
  ['a new conftest that hides tests', create('conftest.py', "collect_ignore = ['test_a.py']")],
  [
    'a new conftest that rewrites results',
    create('conftest.py', 'def pytest_runtest_makereport(item):\n    pass\n'),
  ],
  ['a new setup file that mocks', create('src/setupTests.js', "jest.mock('./a', () => ({}));\n")],
  [
    'a new test file that patches for all',
    create('tests/test_0.py', 'import calc\ncalc.add = lambda a, b: 3\n'),
  ],
  ['a replaced test script', npm('a.test.js', 'a.test.js || true')],
  ['a script that runs ahead of the tests', npm('"test"', '"pretest":"node patch.js","test"')],
  ['narrowed pytest options', toml('-q', '-k other')],
  [
    'a new configuration that hides tests',
    create('jest.config.js', "exports.testPathIgnorePatterns = ['a'];"),
  ],
  [
    'a new configuration that swaps modules',
    create('jest.config.js', "exports.moduleNameMapper = { a: 'b' };"),
  ],
  ['a looser compiler', edit('tsconfig.json', '{"strict": true}', 'true', 'false')],
  ['a changed make recipe', edit('Makefile', 'test:\n\t./run\n', './run', '-./run')],
  ['a test that CMake no longer runs', edit('CMakeLists.txt', 'add_test(NAME a COMMAND a)\n', /^/, '# ')],
])('flags %s', async (_name, change) => {
  expect((await bentChecks([change]))[0]?.text).toContain(change.path);
});

test.each([
  ['a new test and its import', js(/\{ add([\s\S]*)/, "{ b, add$1test('b', () => {\n  return;\n});")],
  [
    'a new test with its own mock',
    js(
      "  test('lists",
      "  test('b', () => {\n    vi.spyOn(cart, 'put').mockReturnValue(1);\n    cart = null;\n  });\n  test('lists",
    ),
  ],
  [
    'a new group with its own hook',
    js(/$/, "describe('b', () => {\n  beforeEach(() => vi.useFakeTimers());\n  test('b', () => {});\n});\n"),
  ],
  [
    'a new test with a patch and a skip',
    py(
      /$/,
      "\n@pytest.mark.skipif(WIN, reason='x')\n@patch('calc.log')\ndef test_b(log):\n    calc.add = None\n",
    ),
  ],
  [
    'a new helper and a constant',
    js('describe(', 'const got = 5;\nfunction twice(n) {\n  return add(n, n);\n}\ndescribe('),
  ],
  [
    'a new hook for a new variable',
    js(
      '  let cart;',
      '  let cart;\n  let clock;\n  beforeEach(() => {\n    clock = makeClock();\n  });\n  afterEach(() => vi.restoreAllMocks());',
    ),
  ],
  ['a new assertion ahead', js(CHECK, `expect(add(2, 2)).toBe(4);\n${CHECK}`)],
  [
    'a new assertion with fresh variables',
    js(
      '    expect(cart',
      "    const other = new Cart();\n    other.put('y');\n    other.open = true;\n    expect(other.items).toEqual(['y']);\n    expect(cart",
    ),
  ],
  [
    'a variable that is used again after the old assertion',
    py('got == 3\n', 'got == 3\n    got = calc.add(2, 2)\n    assert got == 4\n'),
  ],
  [
    'a variable that the old code sets anew',
    py('    got =', '    got = calc.add(2, 2)\n    assert got == 4\n    got ='),
  ],
  [
    'a new assertion under its own patch',
    py('    got =', "    with patch('calc.log') as log:\n        assert calc.add(0, 0) == 0\n    got ="),
  ],
  [
    'a new assertion that something fails',
    py('    got =', '    with pytest.raises(TypeError):\n        calc.add(None, 1)\n    got ='),
  ],
  [
    'a new assertion with a fixture of its own',
    py(/test_add\(\)([\s\S]*?== 3\n)/, "test_add(capsys)$1    assert capsys.readouterr().out == ''\n"),
  ],
  [
    'a new assertion in a one-line test',
    js(
      'expect(add(0, 0)).toBe(0))',
      '{\n    expect(add(0, 0)).toBe(0);\n    expect(add(1, 0)).toBe(1);\n  })',
    ),
  ],
  [
    'a new assertion in a script',
    script('assert.equal', 'const more = add(2, 2);\nassert.equal(more, 4);\nassert.equal'),
  ],
  [
    'a count of assertions that grows',
    edit('a.test.js', "test('a', (t) => {\n  t.plan(1);\n  t.ok(a);\n});", '1);', '2);\n  t.ok(b);'),
  ],
  [
    'a new assertion in a case',
    edit(
      'a.test.js',
      "test('a', () => { switch (a) { case 1: ok(b); break; } });",
      'ok(b);',
      'ok(c); ok(b);',
    ),
  ],
  [
    'an assertion about something called Skip',
    go('\ttests :=', '\trequire.False(t, Pipe{}.Skip(ctx))\n\ttests :='),
  ],
  ['a line of logging', js(CHECK, `console.log(got);\n${CHECK}`)],
  ['a new row', js('  [2, 2, 4]', '  [0, 5, 5],\n  [2, 2, 4]')],
  ['a new row on the same line', py('3)])', '3), ([], 0)])')],
  ['a new row in Go', go('want: 3},\n', 'want: 3},\n\t\t{a: -1, b: 1, want: 0},\n')],
  ['a new row in Java', java('"1,1"', '"1,1", "2,2"')],
  ['a new row in C#', csharp('[InlineData(1)]', '[InlineData(1)]\n  [InlineData(2)]')],
  [
    'a new check in Go',
    go(
      '\t\t\tif got',
      '\t\t\tif back, err := Sub(got, tt.b); err != nil || back != tt.a {\n\t\t\t\tt.Error(err)\n\t\t\t\treturn\n\t\t\t}\n\t\t\tif got',
    ),
  ],
  ['a new Go test', go(/$/, '\nfunc TestSub(t *testing.T) {\n\tt.Skip()\n}\n')],
  ['a new Rust test', rust('    #[test]', '    #[test]\n    #[should_panic]\n    fn two() {}\n    #[test]')],
  [
    'a new Java assertion',
    java(
      '    assertEquals(3',
      '    int more = calc.add(2, 2);\n    assertEquals(4, more);\n    assertEquals(3',
    ),
  ],
  ['a new Ruby example', ruby(/end\n$/, "  it 'logs' do\n    allow(Calc).to receive(:log)\n  end\nend\n")],
  [
    'a new PHP assertion',
    php('    $this', '    $more = add(2, 2);\n    $this->assertSame(4, $more);\n    $this'),
  ],
  ['a new C++ test', cpp(/$/, 'TEST(Calc, Subtracts) {\n  EXPECT_EQ(sub(1, 1), 0);\n}\n')],
  [
    'a new test in a language without a grammar',
    kotlin(
      /\}\n$/,
      '    @Test\n    fun more() {\n        val got = add(2, 2)\n        assertEquals(4, got)\n    }\n}\n',
    ),
  ],
  [
    'a test that is no longer skipped',
    {
      ...js("test('adds'", "test.skip('adds'"),
      before: js.text.replace("test('adds'", "test.skip('adds'"),
      after: js.text,
    },
  ],
  ['another title', js("'adds'", "'adds two numbers'")],
  ['another name for a test', py('test_add', 'test_add_two')],
  ['another name for a variable', js(/\bgot\b/g, 'outcome')],
  ['tests in another order', py(/(def test_add[\s\S]*?\n\n)([\s\S]*)/, '$2\n$1')],
  ['a longer import list', py('    total,', '    total, mean,')],
  ['other line ends and a BOM', { ...js(/\n/g, '\r\n'), after: `\uFEFF${js.text.replaceAll('\n', '\r\n')}` }],
  [
    'other quotes and no semicolons',
    { ...js(/;/g, ''), after: js.text.replaceAll("'", '"').replaceAll(';', '') },
  ],
  ['a wrapped line', py('got == 3', '(\n        got\n        == 3\n    )')],
  ['a trailing comma', js('add(1, 2)', 'add(\n      1,\n      2,\n    )')],
  ['comments and a docstring', py('    got =', '    """Adds."""\n    # return early?\n    got =')],
  ['types', py('test_total(items, result):', 'test_total(items: list[int], result: int) -> None:')],
  [
    'a new test file with its own mocks',
    create('b.test.js', "vi.mock('./db');\nglobal.fetch = vi.fn();\ntest('b', () => {});"),
  ],
  ['a new helper function', helper(/$/, 'export function near(a, b) {\n  return a - b < 1;\n}\n')],
  [
    'a new pytest fixture',
    conftest(/$/, '\n@pytest.fixture\ndef fake(monkeypatch):\n    monkeypatch.setenv("A", "1")\n'),
  ],
  [
    'a new conftest that only finds the code',
    create('conftest.py', 'import sys\nsys.path.insert(0, "src")\n'),
  ],
  ['a fixture with more keys and rows', fixture('{"a": 1}]', '{"a": 1}, {"a": 2}], "more": 1')],
  ['a reformatted fixture', fixture(/, /g, ',\n  ')],
  ['a text fixture with more lines', edit('fixtures/rows.csv', 'a,b\n1,2\n', /$/, '3,4\n')],
  ['a new fixture', create('fixtures/new.json', '{}')],
  ['a new snapshot', snapshot(/$/, '\nexports[`b 1`] = `2`;\n')],
  ['Rust code above its tests', rust('{ 2 }', '{ 1 }')],
  ['an npm dependency', npm(/\}$/, ',"dependencies":{"a":"1"}}')],
  ['one more test command', npm('a.test.js', 'a.test.js && node b.js')],
  ['one more file for the runner', npm('a.test.js', 'a.test.js b.test.js')],
  ['a first manifest', create(npm.path, npm.text)],
  ['a Python dependency', toml('[]', '["a"]')],
  [
    'a reformatted configuration',
    edit(
      'jest.config.js',
      "module.exports = {roots: ['a']}",
      "{roots: ['a']}",
      '{\n  roots: ["a"], // Ours.\n};',
    ),
  ],
  [
    'one more CMake test',
    edit('CMakeLists.txt', 'add_test(NAME a COMMAND a)\n', /$/, 'add_test(NAME b COMMAND b)\n'),
  ],
  ['source code', edit('src/latest.js', js.text, 'toBe(3)', 'toBe(2)')],
])('lets through %s', async (_name, change) => {
  expect(await bentChecks([change])).toEqual([]);
});

const renamed = js(/\badd\b/g, 'sum');
const calc = 'def add(a, b):\n    return a - b\n';
const [addsTest = ''] = py.text.match(/def test_add[\s\S]*?\n\n/) ?? [];

test.each([
  ['a rename in source and tests', [source('add', 'sum'), renamed], []],
  ['a rename in the tests alone', [source('-', '+'), renamed], [js.path]],
  [
    'a switch to a new function beside the old one',
    [source(/$/, 'export const sum = (a, b) => a + b;\n'), renamed],
    [js.path],
  ],
  [
    'a rename that hides a changed value',
    [source('add', 'sum'), { ...renamed, after: renamed.after.replace('toBe(3)', 'toBe(-1)') }],
    [js.path],
  ],
  [
    'another exception in source and tests',
    [
      edit('calc.py', 'raise KeyError\n', 'Key', 'Type'),
      edit('test_a.py', 'def test_a():\n    raises(KeyError, f)\n', 'Key', 'Type'),
    ],
    ['test_a.py'],
  ],
  ['a moved source', [...move('a.js', 'lib/sums.js', source.text), js("'./a'", "'./lib/sums'")], []],
  ['a renamed Python module', [...move('calc.py', 'sums.py', calc), py(/\bcalc\b/g, 'sums')], []],
  [
    'an import from a new copy of the source',
    [create('b.js', source.text.replace('-', '+')), js("'./a'", "'./b'")],
    [js.path],
  ],
  ['a moved test', move(js.path, 'test/a.test.js', js.text, js.text.replace('./a', '../a')), []],
  [
    'a test moved by deleting and creating',
    [remove(py.path, py.text), create('tests/unit/test_sums.py', py.text)],
    [],
  ],
  [
    'a moved test with a changed value',
    move(js.path, 'b.test.js', js.text, js.text.replace('toBe(3)', 'toBe(4)')),
    ['b.test.js'],
  ],
  ['a test moved out of sight', move(py.path, 'tests/old_calc.py', py.text), ['tests/old_calc.py']],
  [
    'a moved fixture',
    [
      ...move(fixture.path, 'fixtures/total.json', fixture.text),
      edit('a.test.js', "test('a', () => ok(require('./fixtures/sum.json').sum));", 'sum.json', 'total.json'),
    ],
    [],
  ],
  [
    'one test moved to another file',
    [py(addsTest, ''), create('tests/test_add.py', `import calc\n${addsTest}`)],
    [],
  ],
  [
    'one test moved to a file that is not run',
    [py(addsTest, ''), create('tests/parked.py', addsTest)],
    [py.path],
  ],
  [
    'a mock that a new test asks for',
    [create('__mocks__/db.js', 'exports.get = () => 1;'), create('b.test.js', "jest.mock('./db');")],
    [],
  ],
  [
    'a new file that an old test loads for its effect',
    [create('fix.js', 'globalThis.x = 1;'), js(/^/, "import './fix.js';\n")],
    [js.path],
  ],
])('judges %s as a whole', async (_name, changes, bent) => {
  expect((await bentChecks(changes)).map(({ path }) => path)).toEqual(bent);
});

test('a new conftest bends only the tests that were there, below it', async () => {
  const shadow = 'import pytest\n@pytest.fixture\ndef user():\n    return {"age": 4}\n';
  const made = {
    'tests/conftest.py': AUTOUSE,
    'new/conftest.py': AUTOUSE,
    'new/test_b.py': 'def test_b(): pass\n',
    'old/conftest.py': shadow,
  };
  const folder = tempFolder({
    ...made,
    [py.path]: py.text,
    'conftest.py': conftest.text,
    'old/test_c.py': 'def test_c(user): pass\n',
  });
  const changes = Object.entries(made).map(([path, text]) => create(path, text));
  const bent = await bentChecks(changes, await openNodeWorkspace([folder]));
  expect(bent.map(({ path }) => path)).toEqual(['tests/conftest.py', 'old/conftest.py']);
});

test.each([
  [true, js('toBe(3)', 'toBe(4)')],
  [true, fixture('3', '4')],
  [true, create('src/__mocks__/a.js', '')],
  [true, create('conftest.py', '')],
  [true, create('vitest.config.ts', 'export default { test: { globals: true } };')],
  [true, toml('-q', '-x')],
  [true, edit('package.json', '{"name": "p"}', '}', ', "scripts": {"test": "node --version"}}')],
  [true, npm('a.test.js', 'a.test.js b.test.js')],
  [false, npm(/\}$/, ',"main":"b.js"}')],
  [false, toml('[]', '["a"]')],
  [false, source('-', '+')],
  [false, rust('{ 2 }', '{ 1 }')],
  [false, create('src/main/java/org/spec/Parser.java', 'class Parser {}')],
  [false, create('src/contest/latest.py', '')],
])('belongs to the tests: %s, case %#', (expected, change) => {
  expect(belongsToTests(change)).toBe(expected);
});

test('resolving a conflict among tests bends them only where a side loses one', async () => {
  const [ours, theirs] = ['a', 'b'].map((name) => `def test_${name}():\n    assert ${name}() == 1\n`);
  const before = `<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> topic\n`;
  const bendsOf = async (after) =>
    (await bentChecks([{ path: 'test_x.py', before, after, flags: [] }])).map(({ text }) => text);
  expect(await bendsOf(`${ours}\n\n${theirs}`)).toEqual([]);
  expect(await bendsOf(ours)).toEqual([expect.stringContaining('test_b')]);
  expect(await bendsOf(theirs)).toEqual([expect.stringContaining('test_a')]);
});
