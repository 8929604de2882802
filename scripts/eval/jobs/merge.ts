import { after, before, create, edit } from '../edits';
import type { Step, Task } from '../task';
import { commit, run, venv } from './steps';

const stopsAtConflict = (command: string) => run(`! ${command} && git ls-files -u | grep -q .`);

const NO_MARKERS = "! git grep -nE '^(<{7}|>{7}) '";

const TABLE = 'tinydb/table.py';

const storeAs = (value: string) =>
  run(String.raw`perl -pi -e 's/table\[doc_id\] = \K.*document.*/${value}/' ${TABLE}`);

const tableOption = (name: string, type: string, value: string): Step[] => [
  after(TABLE, 'persist_empty: bool = False', `,\n        ${name}: Optional[${type}] = None`),
  after(TABLE, '        self._name = name\n', `        self._${name} = ${value}\n`),
];

const tinydb: Task = {
  id: 'merge-tinydb',
  language: 'python',
  messages: ['I ran git merge table-defaults and got conflicts. Can you sort them out and finish the merge?'],
  project: {
    published: { registry: 'pypi-source', name: 'tinydb', version: '4.8.2' },
    prepare: [venv('pyyaml==6.0.2')],
  },
  setup: [
    run('git switch -qc table-defaults'),
    ...tableOption('defaults', 'Mapping', 'dict(defaults or {})'),
    storeAs('{**self._defaults, **document}'),
    commit('Fill in missing fields of new documents from table defaults'),
    run('git switch -q main'),
    before(TABLE, 'from typing import (', 'from copy import deepcopy\n'),
    storeAs('deepcopy(dict(document))'),
    commit('Stop sharing nested values with the caller after an insert'),
    ...tableOption('validator', 'Callable[[Mapping], bool]', 'validator'),
    storeAs('self._accept(document)'),
    before(
      TABLE,
      '    def _get_next_id(self):',
      `    def _accept(self, document: Mapping) -> dict:
        """
        Return a copy of the document to store, if the validator allows it.

        The validator must see exactly what will be stored.
        """
        stored = deepcopy(dict(document))
        if self._validator is not None and not self._validator(stored):
            raise ValueError('Document is not valid')

        return stored

`,
    ),
    commit('Let a table validate new documents'),
    stopsAtConflict('git merge table-defaults'),
  ],
  fix: [
    run(`git checkout --ours ${TABLE}`),
    ...tableOption('defaults', 'Mapping', 'dict(defaults or {})'),
    edit(TABLE, 'deepcopy(dict(document))', 'deepcopy({**self._defaults, **document})'),
    run('git commit -qa --no-edit'),
  ],
  test: [
    create(
      'tests/test_merged.py',
      `import pytest

from tinydb import TinyDB
from tinydb.storages import MemoryStorage
from tinydb.table import Document


@pytest.fixture(params=['one', 'many', 'many with ids'])
def insert(request):
    return {
        'one': lambda table, doc: table.insert(doc),
        'many': lambda table, doc: table.insert_multiple([doc]),
        'many with ids': lambda table, doc: table.insert_multiple([Document(doc, 7)]),
    }[request.param]


def table_with(**options):
    return TinyDB(storage=MemoryStorage).table('people', **options)


def test_defaults_fill_gaps(insert):
    table = table_with(defaults={'role': 'guest', 'age': 0})
    insert(table, {'age': 30})
    assert table.all() == [{'role': 'guest', 'age': 30}]


def test_nested_values_are_copied(insert):
    table, tags = table_with(defaults={'role': 'guest'}), ['a']
    insert(table, {'tags': tags})
    tags.append('b')
    assert table.all()[0]['tags'] == ['a']


def test_validator_rejects(insert):
    table = table_with(validator=lambda doc: 'name' in doc)
    with pytest.raises(ValueError):
        insert(table, {'age': 30})
    assert table.all() == []


def test_validator_sees_defaults(insert):
    table = table_with(defaults={'role': 'guest'}, validator=lambda doc: 'role' in doc)
    insert(table, {'age': 30})
    assert len(table) == 1
`,
    ),
  ],
  commands: [
    '.venv/bin/python -m pytest -q tests/test_merged.py',
    '.venv/bin/python -m pytest -q',
    NO_MARKERS,
    'git merge-base --is-ancestor table-defaults main',
  ],
};

const DIGITS = "r == '.' || r == ','";
const SPLIT = 'num := s[:lastDigit]';

const allowSeparator = (rune: string, text: string): Step[] => [
  after('bytes.go', DIGITS, ` || r == '${rune}'`),
  after('bytes.go', SPLIT, `\n\tnum = strings.ReplaceAll(num, "${text}", "")`),
];

const ORDINAL = 'func Ordinal(x int) string {\n';
const ORDINAL_RESULT = 'return strconv.Itoa(x) + suffix';
const WITHOUT_SIGN = '\tif x < 0 {\n\t\tx = -x\n\t}\n';
const APOSTROPHES = 'Accept apostrophes between thousands in ParseBytes';

const splitOrdinal: Step[] = [
  edit('ordinals.go', ORDINAL_RESULT, 'return suffix'),
  after(
    'ordinals.go',
    ORDINAL,
    `	return strconv.Itoa(x) + OrdinalSuffix(x)
}

// OrdinalSuffix gives only the letters, for callers that format the number themselves.
func OrdinalSuffix(x int) string {
`,
  ),
];

const humanize: Task = {
  id: 'merge-humanize',
  language: 'go',
  frozen: true,
  messages: [
    "I was rebasing my branch onto main and it stopped with a conflict. Please get the rebase finished. I don't want to lose my changes or what landed on main.",
  ],
  project: {
    published: { registry: 'go', name: 'github.com/dustin/go-humanize', version: 'v1.0.1' },
    prepare: [],
  },
  setup: [
    run('git switch -qc report-formats'),
    ...allowSeparator(String.raw`\'`, "'"),
    commit(APOSTROPHES),
    ...splitOrdinal,
    commit('Export OrdinalSuffix'),
    run('git switch -q main'),
    ...allowSeparator('_', '_'),
    commit('Accept underscores between digits in ParseBytes'),
    after('ordinals.go', ORDINAL, `\tnumber := strconv.Itoa(x)\n${WITHOUT_SIGN}`),
    edit('ordinals.go', ORDINAL_RESULT, 'return number + suffix'),
    commit('Give negative ordinals the right suffix'),
    stopsAtConflict('git rebase main report-formats'),
  ],
  fix: [
    run('git checkout --ours bytes.go'),
    ...allowSeparator(String.raw`\'`, "'"),
    stopsAtConflict('(git add -u && GIT_EDITOR=true git rebase --continue)'),
    run('git checkout --theirs ordinals.go'),
    after('ordinals.go', 'func OrdinalSuffix(x int) string {\n', WITHOUT_SIGN),
    run('git add -u && GIT_EDITOR=true git rebase --continue'),
  ],
  test: [
    create(
      'rebased_test.go',
      `package humanize

import "testing"

func TestRebasedSeparators(t *testing.T) {
	for _, text := range []string{"1,500 kB", "1_500 kB", "1'500 kB", "1'500'000", "1_500_000"} {
		if got, err := ParseBytes(text); err != nil || got != 1500000 {
			t.Errorf("ParseBytes(%q) = %d, %v", text, got, err)
		}
	}
}

func TestRebasedOrdinals(t *testing.T) {
	for x, want := range map[int]string{-1: "-1st", -12: "-12th", -23: "-23rd", 2: "2nd"} {
		if got := Ordinal(x); got != want {
			t.Errorf("Ordinal(%d) = %q", x, got)
		}
	}
	for x, want := range map[int]string{1: "st", 12: "th", 23: "rd"} {
		if got := OrdinalSuffix(x); got != want {
			t.Errorf("OrdinalSuffix(%d) = %q", x, got)
		}
	}
}
`,
    ),
  ],
  commands: [
    'go test -run Rebased .',
    'go test ./...',
    NO_MARKERS,
    'test ! -d .git/rebase-merge && git merge-base --is-ancestor main report-formats',
    'test "$(git rev-list --count main..report-formats)" -ge 2',
  ],
};

export const MERGES = [tinydb, humanize];
