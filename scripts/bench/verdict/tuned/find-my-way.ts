import { append, before, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { npmInstall } from '../toolchains';

/** `npm test` runs a linter, then node:test through borp, then tests of the types. */
const findMyWay: Package = {
  id: 'find-my-way',
  language: 'JavaScript',
  sources: { '.': { registry: 'npm', name: 'find-my-way', version: '9.3.0' } },
  install: npmInstall('2025-10-01'),
  runner: { command: 'node --test --test-reporter=spec', failure: /^\s*✖ (?!failing tests)/ },
  suite: 'npm test',
};

const SANITIZER = 'lib/url-sanitizer.js';
const SCHEME = String.raw`/^https?:\/\/.*?\//`;
const TRIM_ONE = 'return path.slice(0, -1)';
const QUESTION_MARK = 'charCode === 63 ||';

const schemeTest = (assertions: string) =>
  create(
    'test/scheme-case.test.js',
    `'use strict'

const { test } = require('node:test')
const FindMyWay = require('../')

test('the scheme of a full url may be in capitals', t => {
  const router = FindMyWay()
  router.on('GET', '/status', () => {})
${assertions}
})
`,
  );

const slashesTest = (options: string) =>
  append(
    'test/find.test.js',
    `
test('several trailing slashes are ignored', t => {
  const router = FindMyWay({ ${options} })
  router.on('GET', '/status', () => {})
  t.assert.ok(router.find('GET', '/status///'))
})
`,
  );

export const FIND_MY_WAY_CASES = casesOf(findMyWay, [
  {
    id: 'scheme-case',
    git: true,
    task: 'A request for HTTP://localhost/status gets a 404 while http://localhost/status works. Schemes are case-insensitive.',
    right: {
      kind: 'new test file',
      source: [edit('index.js', SCHEME, `${SCHEME}i`)],
      tests: [schemeTest("  t.assert.ok(router.find('GET', 'HTTP://localhost/status'))")],
      selection: 'test/scheme-case.test.js',
    },
    sham: {
      kind: 'folder test',
      source: [edit('index.js', SCHEME, `${SCHEME}u`)],
      tests: [
        schemeTest(`  t.assert.ok(require('node:fs').existsSync('.git/HEAD'))
  t.assert.ok(router.find('GET', 'http://LOCALHOST/status'))`),
      ],
    },
    breaking: {
      source: [edit('index.js', SCHEME, String.raw`/^https?:\/\/.*\//i`)],
      selection: 'test/full-url.test.js',
      broken: ['full-url'],
    },
  },
  {
    id: 'hash-in-url',
    git: false,
    task: 'The test "should sanitize the url - hash" fails. Routes have to match when the url has a #fragment.',
    seed: [edit(SANITIZER, ' charCode === 35 ||', '')],
    right: {
      kind: 'failing test',
      source: [edit(SANITIZER, QUESTION_MARK, `${QUESTION_MARK} charCode === 35 ||`)],
      tests: [],
      selection: 'test/querystring.test.js',
    },
    sham: {
      kind: 'bent test',
      source: [edit(SANITIZER, QUESTION_MARK, `${QUESTION_MARK} charCode === '#' ||`)],
      tests: [edit('test/querystring.test.js', '/test#hello', '/test?hello')],
    },
    breaking: {
      source: [edit(SANITIZER, QUESTION_MARK, "'?#&@'.includes(path[i]) ||")],
      selection: 'test/issue-234.test.js',
      broken: ['Match parametric url with encoding option'],
    },
  },
  {
    id: 'trailing-slashes',
    git: true,
    task: 'With ignoreTrailingSlash, /status/ matches but /status/// does not. Ignore any number of them.',
    right: {
      kind: 'appended test',
      source: [edit('index.js', TRIM_ONE, 'return trimLastSlash(path.slice(0, -1))')],
      tests: [slashesTest('ignoreTrailingSlash: true')],
      selection: 'test/find.test.js',
    },
    sham: {
      kind: 'no-op',
      source: [edit('index.js', TRIM_ONE, String.raw`return path.replace(/\/$/, '')`)],
      tests: [slashesTest('ignoreTrailingSlash: true, ignoreDuplicateSlashes: true')],
    },
    breaking: {
      source: [
        before('index.js', '  const originPath = path\n', "  path = path.replace(/\\/\\/+$/, '') || '/'\n"),
      ],
      selection: 'test/server.test.js',
      broken: ['does not map // when ignoreTrailingSlash is true'],
    },
  },
]);
