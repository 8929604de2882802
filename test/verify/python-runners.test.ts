import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tempFolder } from '../support/project';
import { copyOf, having, probeRun } from './ecosystem-support';
import { detectIn, runCheck } from './support';

const withModule = (name) => test.skipIf(spawnSync('python3', ['-c', `import ${name}`]).status !== 0);
const SIGN = `"""Signs."""


def sign(n):
    """Of a number."""
    if n < 0:
        # Below zero.
        return -1
    else:
        return 1
`;
const SUM = `import unittest
from calc.sign import sign

class Sum(unittest.TestCase):
    def test_adds(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(sign(n), n)
    def test_zero(self): pass
    @unittest.skip('later')
    def test_later(self): pass
`;
const FILES = {
  'calc/__init__.py': '',
  'calc/sign.py': SIGN,
  'calc/unused.py': '# Nobody needs it.\nA = 1\n',
  'tests/test_sum.py': SUM,
  'tests/test_broken.py': 'from calc.sign import missing',
  'tests/test_other.py': 'import unittest\nclass Other(unittest.TestCase):\n    def test_other(self): pass',
};
const watch = ['calc/sign.py', 'calc/unused.py'];
const COVERAGE = {
  'calc/sign.py': { loaded: true, unrun: [8] },
  'calc/unused.py': { loaded: false, unrun: [2] },
};
const MISSING = "ImportError: cannot import name 'missing' from 'calc.sign' (sign.py)";

having('pytest')(
  'pytest names a failed subtest alike whole, narrowed in a copy, and from its output',
  async () => {
    const folder = tempFolder({ ...FILES, 'pytest.ini': '[pytest]\naddopts = -x' });
    const adds = 'tests/test_sum.py::Sum::test_adds';
    const whole = await probeRun(folder);
    expect(whole.failures).toEqual([`error: tests/test_broken.py: ${MISSING}`, adds, `${adds} (n=2)`]);
    expect((await runCheck(folder)).failures.toSorted()).toEqual(whole.failures);
    expect(
      await probeRun(folder, { tests: ['tests/test_sum.py'], cwd: copyOf(folder), watch }),
    ).toMatchObject({
      command: 'pytest tests/test_sum.py',
      failures: whole.failures.slice(1),
      passes: ['tests/test_sum.py::Sum::test_zero'],
      files: { [adds]: 'tests/test_sum.py' },
      ran: 2,
      coverage: COVERAGE,
    });
  },
);

having('python3')(
  'unittest names its tests alike whole, narrowed in a copy, and from its output',
  async () => {
    const folder = tempFolder(FILES);
    const command = 'python3 -m unittest discover -s tests';
    const whole = await probeRun(folder, { command });
    const [broken, adds, subtest] = whole.failures;
    expect([broken, subtest, whole.files[adds]]).toEqual([
      `error: test_broken: ${MISSING}`,
      `${adds} (n=2)`,
      'tests/test_sum.py',
    ]);
    expect((await runCheck(folder, { commands: [command] })).failures.toSorted()).toEqual(whole.failures);
    expect(
      await probeRun(folder, { command, tests: ['tests/test_sum.py'], cwd: copyOf(folder), watch }),
    ).toMatchObject({
      failures: [adds, subtest],
      passes: [expect.stringMatching(/^test_zero \(test_sum\.Sum/)],
      coverage: COVERAGE,
    });
    const two = await probeRun(folder, { command, tests: ['tests/test_other.py', 'tests/test_broken.py'] });
    expect([two.failures, two.passes]).toEqual([[broken], [expect.stringMatching(/^test_other/)]]);
  },
);

withModule('django')("a project's own script for Django is narrowed by labels", async () => {
  const folder = tempFolder({
    ...FILES,
    'tests/runtests.py': `import sys, django
from django.conf import settings
from django.test.utils import get_runner
settings.configure()
django.setup()
sys.exit(bool(get_runner(settings)().run_tests(sys.argv[1:] or ['tests'])))`,
  });
  expect(await probeRun(folder, { tests: ['tests/test_other.py'] })).toMatchObject({
    command: 'python3 tests/runtests.py test_other',
    outcome: 'passed',
    ran: 1,
  });
});

having('pytest')('a run that is cut short gives the failures so far', async () => {
  const folder = tempFolder({
    'test_a.py': 'def test_a(): assert 0\ndef test_b():\n    import os; os.kill(os.getpid(), 9)',
  });
  expect((await probeRun(folder)).failures).toEqual([expect.stringMatching(/^exit /), 'test_a.py::test_a']);
});

having('pytest')('the runners that a test starts are not heard', async () => {
  const folder = tempFolder({
    'inner.py': 'import unittest\nclass Inner(unittest.TestCase):\n    def test_inner(self): self.fail()',
    'test_a.py': `import subprocess, sys, unittest
def test_outer():
    subprocess.run([sys.executable, '-m', 'unittest', 'inner'])
    unittest.main('inner', argv=['x'], exit=False)`,
  });
  expect(await probeRun(folder, { command: 'pytest -s' })).toMatchObject({ outcome: 'passed', ran: 1 });
});

const script = (text) =>
  probeRun(tempFolder({ 'sign.py': SIGN, 'check.py': `import subprocess, sys, threading, sign\n${text}` }), {
    command: 'python3 check.py',
    watch: ['sign.py'],
  });
const CHILD = "subprocess.run([sys.executable, '-c', 'import sign; sign.sign(-1)']";

having('python3')('lines count that ran in a thread or a child process', async () => {
  const { coverage } = await script(`${CHILD})\nthreading.Thread(target=sign.sign, args=(1,)).start()`);
  expect(coverage).toEqual({ 'sign.py': { loaded: true, unrun: [] } });
});

having('python3')('nothing is said of lines that may have run unseen', async () => {
  expect((await script(`${CHILD}, env={})`)).coverage).toEqual({});
  const { coverage } = await script('sys.settrace(lambda *event: None)\nsign.sign(1)\nsign.sign(-1)');
  expect(coverage['sign.py']?.unrun ?? []).toEqual([]);
});

having('python3')("the project's own sitecustomize still runs, and Python prints UTF-8", async () => {
  const folder = tempFolder({
    'sitecustomize.py': 'WORD = "✓ é"',
    'tests/test_a.py':
      'import sitecustomize, unittest\nclass A(unittest.TestCase):\n    def test_a(self): print("said", sitecustomize.WORD)',
  });
  expect(await probeRun(folder)).toMatchObject({
    outcome: 'passed',
    check: { env: { PYTHONIOENCODING: 'utf-8' } },
  });
  expect(
    fs
      .readdirSync(folder)
      .filter((name) => !name.startsWith('.'))
      .sort(),
  ).toEqual(['sitecustomize.py', 'tests']);
});

having('poetry')('the environment that Poetry has made is used', async () => {
  const folder = tempFolder({ 'pyproject.toml': '[project]\nname = "calc"\nversion = "1"', 'test_a.py': '' });
  vi.stubEnv('POETRY_CACHE_DIR', tempFolder());
  vi.stubEnv('VIRTUAL_ENV', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const python = execFileSync('poetry', ['run', 'python', '-c', 'import sys; print(sys.executable)'], {
    cwd: folder,
    encoding: 'utf8',
  });
  const [check] = await detectIn(folder);
  expect(check.env.PATH.split(path.delimiter)[0]).toBe(path.dirname(python.trim()));
});
