import { before, create } from '../edits';
import type { Task } from '../task';
import { run } from './steps';

const renameType = (files: string) => run(String.raw`perl -pi -e 's/\bType\(\)/TypeName()/g' ${files}`);

const pflag: Task = {
  id: 'bulk-pflag',
  language: 'go',
  messages: [
    "Rename the Type() method of the Value interface to TypeName(), in all the implementations and callers too. This is our own fork, so don't keep the old name around.",
  ],
  project: {
    published: { registry: 'go', name: 'github.com/spf13/pflag', version: 'v1.0.5' },
    // Today's `go test` refuses to build a Println that ends in a newline.
    prepare: [
      run(String.raw`perl -pi -e 's/fmt\.Println\((.*)\)/fmt.Print($1, "\\n")/ if $. == 1221' flag_test.go`),
    ],
  },
  fix: [renameType('*.go')],
  test: [
    renameType('*_test.go'),
    create(
      'type_name_test.go',
      `package pflag

import (
	goflag "flag"
	"testing"
)

func TestTypeNames(t *testing.T) {
	old := goflag.NewFlagSet("old", goflag.ContinueOnError)
	old.Int("int", 0, "")
	flags := NewFlagSet("new", ContinueOnError)
	flags.AddGoFlagSet(old)
	flags.Count("count", "")
	flags.BytesHex("bytesHex", nil, "")
	flags.StringToInt("stringToInt", nil, "")
	flags.VisitAll(func(flag *Flag) {
		if got := flag.Value.TypeName(); got != flag.Name {
			t.Errorf("%s has the type name %q", flag.Name, got)
		}
	})
}
`,
    ),
  ],
  commands: ['go test -run TestTypeNames .', 'go test ./...', String.raw`! grep -nE '^[^/]*\bType\(\)' *.go`],
};

const SEMVER_TEST = `const assert = require('node:assert/strict')
const test = require('node:test')
const semver = require('..')
`;

const semver: Task = {
  id: 'bulk-semver',
  language: 'javascript',
  frozen: true,
  messages: [
    "I want one place where versions get constructed, so that we can add caching later. Add a static SemVer.from(version, options) that for now just calls the constructor, and switch every `new SemVer(...)` in the library's own code over to it. The constructor has to keep working for our users.",
  ],
  project: {
    published: { registry: 'npm', name: 'semver', version: '7.6.3' },
    // The release holds neither its tests nor the settings of its tools.
    prepare: [
      run('npm pkg delete scripts devDependencies tap templateOSS && npm pkg set scripts.test="node --test"'),
      create(
        'test/basics.test.js',
        `${SEMVER_TEST}
test('compares and matches', () => {
  assert.ok(semver.gt('1.10.0', '1.9.0'))
  assert.ok(semver.satisfies('1.2.3', '^1.0.0'))
  assert.equal(new semver.SemVer('v1.2.3').version, '1.2.3')
})
`,
      ),
    ],
  },
  fix: [
    run(String.raw`perl -pi -e 's/new SemVer\(/SemVer.from(/g' classes/*.js functions/*.js ranges/*.js`),
    before(
      'classes/semver.js',
      '  constructor (',
      '  static from (version, options) {\n    return new SemVer(version, options)\n  }\n\n',
    ),
  ],
  test: [
    create(
      'test/from.test.js',
      `${SEMVER_TEST}const { Comparator, Range, SemVer } = semver

test('from builds a version, with its options', () => {
  assert.deepEqual(SemVer.from('=1.2.3', { loose: true }), new SemVer('=1.2.3', { loose: true }))
  assert.throws(() => SemVer.from('=1.2.3'), TypeError)
})

const cases = [
  [() => semver.parse('=1.2.3', true).version, '1.2.3'],
  [() => semver.major('=1.2.3', true), 1],
  [() => semver.minor('=1.2.3', true), 2],
  [() => semver.patch('=1.2.3', true), 3],
  [() => semver.inc('=1.2.3', 'minor', true), '1.3.0'],
  [() => semver.compare('=1.2.3', '=1.3.0', true), -1],
  [() => semver.compareBuild('1.2.3+b', '1.2.3+a'), 1],
  [() => semver.maxSatisfying(['1.0.0', '1.4.0', '2.0.0'], '^1'), '1.4.0'],
  [() => semver.minSatisfying(['1.4.0', '1.0.0', '2.0.0'], '^1'), '1.0.0'],
  [() => semver.minVersion('>1.2.3').version, '1.2.4'],
  [() => semver.gtr('2.0.0', '^1'), true],
  [() => new Range('^1').test('1.2.3'), true],
  [() => new Comparator('>1.0.0').test('1.2.3'), true],
  [() => new SemVer('1.0.0').compareMain('2.0.0'), -1],
]

for (const [call, expected] of cases) {
  test(String(call), (t) => {
    const from = t.mock.method(SemVer, 'from')
    assert.equal(call(), expected)
    assert.ok(from.mock.callCount() > 0)
  })
}
`,
    ),
  ],
  commands: [
    'node --test test/from.test.js',
    'node --test test/basics.test.js',
    String.raw`! grep -rnE --exclude=semver.js '^[^/*]*new SemVer\b' classes functions internal ranges index.js`,
    String.raw`test "$(grep -cE '^[^/*]*new SemVer\b' classes/semver.js)" -le 1`,
  ],
};

export const BULK_CHANGES = [pflag, semver];
