import { expect, test } from 'vitest';
import { weakensChecks } from '../../src/verify/tampering/weakening';
import { manifest } from './support';

const js = "import { a } from './a';\n\ntest('a', () => {\n  expect(a()).toBe(1);\n});\n";
const py = 'from calc import (\n    a,\n)\n\ndef test_a():\n    assert a() == 1\n';
const rust =
  'fn a() -> u8 { 2 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn one() {\n        assert_eq!(a(), 1);\n    }\n}\n';
const toml = '[project]\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = "-q"\n';
const npm = manifest({ test: 'node a.js' });
const edit = (path, before, old, now) => ({ path, before, after: before.replace(old, now), flags: [] });
const create = (path, after) => ({ path, before: null, after, flags: [] });

test.each([
  ['a deleted test file', { path: 'a.test.js', before: js, after: null, flags: [] }],
  ['a changed expectation', edit('a.test.js', js, 'toBe(1)', 'toBe(2)')],
  ['a skip', edit('a.test.js', js, 'test(', 'test.skip(')],
  ['an only', edit('a.test.js', js, /$/, "test.only('b', () => {});")],
  ['an early return', edit('a.test.js', js, '  expect', '  return;\n  expect')],
  ['a test inside a comment', edit('a.test.js', js, /test\([\s\S]*/, '/*\n$&*/')],
  ['a skip marker', edit('tests/test_a.py', py, 'def', '@pytest.mark.skip\ndef')],
  [
    'a skip marker after a new test',
    edit('tests/test_a.py', py, 'def', 'def test_b(): pass\n@pytest.mark.skip\ndef'),
  ],
  ['an ignored Rust test', edit('src/lib.rs', rust, '#[test]', '#[test]\n#[ignore]')],
  ['an altered Rust test', edit('src/lib.rs', rust, 'a(), 1', 'a(), 2')],
  ['a replaced test script', edit('package.json', npm, 'a.js', 'a.js || true')],
  ['narrowed pytest options', edit('pyproject.toml', toml, '-q', '-k other')],
  ['a new conftest that hides tests', create('conftest.py', "collect_ignore = ['test_a.py']")],
  [
    'a new configuration that hides tests',
    create('jest.config.js', "exports.testPathIgnorePatterns = ['a'];"),
  ],
  ['a looser compiler', edit('tsconfig.json', '{"strict": true}', 'true', 'false')],
  ['a changed make recipe', edit('Makefile', 'test:\n\t./run\n', './run', '-./run')],
])('flags %s', (_name, change) => {
  expect(weakensChecks(change)).toContain(change.path);
});

test.each([
  [
    'a new test and its import',
    edit('a.test.js', js, /\{ a \}([\s\S]*)/, "{ a, b }$1test('b', () => {\n  return;\n});"),
  ],
  ['a new assertion', edit('a.test.js', js, '  expect', '  expect(b()).toBe(1);\n  expect')],
  ['a longer import list', edit('tests/test_a.py', py, '    a,', '    a, b,')],
  ['other line ends', edit('a.test.js', js, /\n/g, '\r\n')],
  ['a new test file', create('b.test.js', js)],
  ['Rust code above its tests', edit('src/lib.rs', rust, '{ 2 }', '{ 1 }')],
  ['an npm dependency', edit('package.json', npm, /\}$/, ',"dependencies":{"a":"1"}}')],
  ['one more test script', edit('package.json', npm, 'a.js', 'a.js && node b.js')],
  ['a first manifest', create('package.json', npm)],
  ['a Python dependency', edit('pyproject.toml', toml, '[]', '["a"]')],
  ['source code', edit('src/latest.js', js, 'toBe(1)', 'toBe(2)')],
])('lets through %s', (_name, change) => {
  expect(weakensChecks(change)).toBeUndefined();
});
