import { expect, it } from 'vitest';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { intentOf } from '../../src/verify/intent';
import { filesNamedIn, namedTests } from '../../src/verify/named-tests';
import { tempFolder } from '../support/project';

const FILES = [
  'tests/utils/test_duration.py',
  'tests/forms/test_duration.py',
  ...['a', 'b', 'c', 'd', 'queries'].map((folder) => `tests/${folder}/tests.py`),
  'test/cart.test.js',
  'test/price.test.js',
  'test/range.js',
  'src/test/java/calc/SumTest.java',
];

it.each([
  ['utils.test_duration has two failures.', ['tests/utils/test_duration.py']],
  ['tests.utils.test_duration.Iso.test_days fails', ['tests/utils/test_duration.py']],
  ['See tests\\forms\\test_duration.py::test_days', ['tests/forms/test_duration.py']],
  ['Fix `test_duration.py`', ['tests/utils/test_duration.py', 'tests/forms/test_duration.py']],
  ['queries.tests is red', ['tests/queries/tests.py']],
  ['Fix ./test/cart.test.js.', ['test/cart.test.js']],
  ['SumTest fails, and so does range.js', ['src/test/java/calc/SumTest.java', 'test/range.js']],
  ['The range tests fail, in tests.py', []],
  ['Fix src/range.js and my_cart.test.js', []],
  ['Rename each test.js file', []],
])('%j names %j', (text, files) => expect(filesNamedIn(text, FILES)).toEqual(files));

it.each([
  ['test_view is failing', ['test_a.py']],
  ['It crashes with:\ndef test_view(request): pass\npath("", test_view)', []],
])('the tests that %j names are in %j', async (text, expected) => {
  const files = { 'test_a.py': 'def test_view(): pass\n', 'test_b.py': 'def test_view_index(): pass\n' };
  const trial = {
    about: {
      intent: intentOf(text),
      suites: [{ isAllowed: true, selection: { tests: Object.keys(files) } }],
    },
    services: { workspace: await openNodeWorkspace([tempFolder(files)]) },
    signal: new AbortController().signal,
  };
  expect(await namedTests(trial)).toEqual(expected);
});
