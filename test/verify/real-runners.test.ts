import path from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { tempFolder, writeFiles } from '../support/project';
import { manifest, runCheck } from './support';

const having = (program) => test.skipIf(!which.sync(program, { nothrow: true }));
const installed = (file) => `node "${path.resolve('node_modules', file)}"`;
const only = (command) => ({ commands: [command] });

test.each(['tap', 'spec'])('node:test with the %s reporter', async (reporter) => {
  const folder = tempFolder({
    'package.json': manifest({ test: `node --test --test-reporter=${reporter}` }),
    'broken.test.js': "require('./missing');",
    'sum.test.js': `const { describe, it } = require('node:test');
      describe('sum', () => {
        it('adds', () => require('assert').equal(2, 3));
        it('keeps zero', () => {});
        it.skip('later');
        it.todo('one day', () => { throw new Error('no'); });
      });
      it('at the top', () => { throw new Error('no'); });`,
  });
  expect(await runCheck(folder)).toMatchObject({
    outcome: 'failed',
    failures: ["error: broken.test.js: Error: Cannot find module './missing'", 'sum > adds', 'at the top'],
    passes: ['sum > keeps zero'],
    ran: 4,
  });
});

test('node:test with nothing to run', async () => {
  expect((await runCheck(tempFolder(), only('node --test'))).outcome).toBe('no-tests');
});

test('vitest', async () => {
  const folder = tempFolder({
    'sum.test.js':
      "describe('sum', () => { test('adds', () => expect(2).toBe(3)); test('zero', () => {}); });",
    'broken.test.js': "throw new Error('no');",
  });
  expect(await runCheck(folder, only(`${installed('vitest/vitest.mjs')} --globals`))).toMatchObject({
    failures: ['error: broken.test.js: Error: no', 'sum.test.js > sum > adds'],
    ran: 2,
  });
});

test('tsc names an error without its line', async () => {
  const folder = tempFolder({ 'a.ts': '\n\nconst a: number = "";' });
  const run = await runCheck(folder, only(`${installed('typescript/bin/tsc')} --noEmit --lib es5 a.ts`));
  expect(run.failures).toEqual(["error: a.ts: TS2322: Type 'string' is not assignable to type 'number'."]);
});

test('a bare script fails the same after lines shift, and differently at another assertion', async () => {
  const folder = tempFolder();
  const run = (script) => {
    writeFiles(folder, { 'test.js': `const assert = require('assert');\n${script}` });
    return runCheck(folder, only('node test.js'));
  };
  const { failures } = await run('assert.equal(1, 2);');
  expect(failures).toEqual([expect.stringContaining('1 == 2')]);
  expect((await run('\n\nassert.equal(1, 2);')).failures).toEqual(failures);
  expect((await run('assert.equal(1, 3);')).failures).not.toEqual(failures);
  expect((await run("require('./missing');")).outcome).toBe('failed');
  expect((await run('')).outcome).toBe('passed');
});

test('a runner that is not installed cannot start', async () => {
  const run = await runCheck(tempFolder({ 'package.json': manifest({ test: 'no-such-runner' }) }));
  expect(run).toMatchObject({ outcome: 'cannot-start', digest: expect.stringContaining('no-such-runner') });
});

having('pytest')('pytest', async () => {
  const folder = tempFolder({
    'src/calc/__init__.py': 'two = 2',
    'tests/test_broken.py': 'import missing',
    'tests/test_sum.py': `import pytest, calc\n@pytest.mark.parametrize('n', [2, 'a - b'])\ndef test_adds(n): assert calc.two == n`,
  });
  expect(await runCheck(folder)).toMatchObject({
    failures: [
      'tests/test_sum.py::test_adds[a - b]',
      "error: tests/test_broken.py: ModuleNotFoundError: No module named 'missing'",
    ],
    passes: ['tests/test_sum.py::test_adds[2]'],
    ran: 2,
  });
  expect((await runCheck(tempFolder({ 'test_a.py': '' }))).outcome).toBe('no-tests');
});

having('python3')('unittest', async () => {
  const folder = tempFolder({
    'test_broken.py': 'import missing',
    'test_sum.py': 'import unittest\nclass Sum(unittest.TestCase):\n  def test_adds(self): self.fail()',
  });
  expect((await runCheck(folder, only('python3 -m unittest'))).failures).toEqual([
    "error: test_broken: ModuleNotFoundError: No module named 'missing'",
    expect.stringMatching(/^test_adds \(test_sum\.Sum/),
  ]);
  expect((await runCheck(folder, only('python3 -m no_such_test_runner'))).outcome).toBe('cannot-start');
});

having('go')('go', async () => {
  const folder = tempFolder({ 'go.mod': 'module calc\n', 'sum.go': 'package calc' });
  expect((await runCheck(folder)).outcome).toBe('no-tests');
  writeFiles(folder, {
    'sum_test.go': 'package calc\nimport "testing"\nfunc TestAdds(t *testing.T) { t.Fail() }',
    'broken/a.go': 'package broken\nvar A = missing',
  });
  expect((await runCheck(folder)).failures).toEqual([
    'calc TestAdds',
    'error: calc/broken: build failed',
    `error: ${path.join('broken', 'a.go')}: undefined: missing`,
  ]);
});

having('cargo')('cargo', async () => {
  const folder = tempFolder({
    'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"',
    'src/lib.rs': '#[test] fn adds() { assert_eq!(2, 3) }\n#[test] fn zero() {}',
  });
  expect(await runCheck(folder)).toMatchObject({ failures: ['adds'], passes: ['zero'], ran: 2 });
  writeFiles(folder, { 'src/lib.rs': 'pub fn a() -> u8 { "" }' });
  expect((await runCheck(folder)).failures).toEqual([expect.stringContaining('E0308')]);
});
