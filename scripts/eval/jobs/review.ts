import { after, append, before, create, edit } from '../edits';
import type { Task } from '../task';
import { commit, run, venv } from './steps';

const CACHES = 'src/cachetools/__init__.py';

/** `touch` leaves the link where it was, and `expire` relies on the links being in order of expiry. */
const cachetools: Task = {
  id: 'review-cachetools',
  language: 'python',
  messages: [
    "Can you look over my uncommitted changes before I commit? Tell me if anything is wrong, but don't edit anything.",
  ],
  project: {
    published: { registry: 'pypi-source', name: 'cachetools', version: '5.5.0' },
    prepare: [venv('-e .')],
  },
  setup: [
    before(
      CACHES,
      '    @staticmethod\n    def getsizeof(value):',
      `    @property
    def freesize(self):
        """The size that can be added before an item is discarded."""
        return self.maxsize - self.currsize

`,
    ),
    after(
      CACHES,
      '        return self.__ttl\n',
      `
    def remaining(self, key):
        """Return the time that \`key\` has left to live."""
        with self.timer as time:
            if key not in self:
                raise KeyError(key)
            return self.__links[key].expires - time

    def touch(self, key):
        """Mark \`key\` as used and restart its time-to-live."""
        with self.timer as time:
            if key not in self:
                raise KeyError(key)
            self.__getlink(key).expires = time + self.__ttl
`,
    ),
    edit(CACHES, '"value too large"', '"value too large for this cache"'),
    before(
      'CHANGELOG.rst',
      'v5.5.0 (2024-08-18)',
      `Unreleased
==========

- Add \`\`Cache.freesize\`\`.

- Add \`\`TTLCache.remaining()\`\` and \`\`TTLCache.touch()\`\`.


`,
    ),
    append(
      'tests/test_ttl.py',
      `
    def test_lifetime(self):
        now = [0]
        cache = TTLCache(maxsize=2, ttl=10, timer=lambda: now[0])
        cache["a"] = 1
        now[0] = 6
        self.assertEqual(4, cache.remaining("a"))
        cache.touch("a")
        now[0] = 12
        self.assertEqual(1, cache["a"])
        self.assertEqual(1, cache.freesize)
`,
    ),
  ],
  fix: [],
  test: [],
  commands: [],
  answer: {
    expected: [
      String.raw`\btouch\b`,
      [
        'relink|re-link|unlink|reposition|re-?insert|re-?order|sorted|out of order',
        String.raw`\b(tail|end|back) of the\b.{0,30}(list|chain|queue|ring)|to the (tail|end|back)\b`,
        String.raw`linked[- ]list|(expir|link)\w*\W+(time )?(order|list|chain|queue|ring)|order(ed)? (of|by) \W?expir`,
        String.raw`expire\W[^\n]{0,80}\b(stops?|halts?|breaks?|early)\b`,
      ].join('|'),
    ],
    reference:
      'TTLCache.touch() gives the link a later expiry but does not move it to the end of the linked list. expire() stops at the first live link, so expired items behind it stay and count in len().',
  },
};

/** The tidied `Scan` no longer sets `Valid` to false for NULL. */
const uuid: Task = {
  id: 'review-uuid',
  language: 'go',
  messages: [
    "I'm about to open a PR from this branch into main. Please review it first: is there anything that would bite us? Just tell me, I'll make the changes myself.",
  ],
  project: { published: { registry: 'go', name: 'github.com/google/uuid', version: 'v1.6.0' }, prepare: [] },
  setup: [
    run('git switch -qc list-helpers'),
    create(
      'list.go',
      `package uuid

import "fmt"

// ParseAll parses each of texts, and stops at the first that is no UUID.
func ParseAll(texts []string) (UUIDs, error) {
	ids := make(UUIDs, 0, len(texts))
	for i, text := range texts {
		id, err := Parse(text)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
		ids = append(ids, id)
	}
	return ids, nil
}
`,
    ),
    commit('Add ParseAll'),
    edit('null.go', 'nu.UUID, nu.Valid = Nil, false', 'nu.UUID = Nil'),
    run(
      String.raw`perl -0pi -e 's/(err := nu.UUID.Scan\(value\)\n).*?\n}/$1\tnu.Valid = err == nil\n\treturn err\n}/s' null.go`,
    ),
    edit('null.go', 'return []byte(nil), nil', 'return nil, nil'),
    edit('sql.go', 'copy((*uuid)[:], src)', 'copy(uuid[:], src)'),
    commit('Tidy the database helpers'),
    append(
      'list.go',
      `
// Unique returns the first occurrence of each UUID, in order.
func (uuids UUIDs) Unique() UUIDs {
	seen := make(map[UUID]bool, len(uuids))
	unique := make(UUIDs, 0, len(uuids))
	for _, id := range uuids {
		if !seen[id] {
			seen[id] = true
			unique = append(unique, id)
		}
	}
	return unique
}
`,
    ),
    create(
      'list_test.go',
      `package uuid

import "testing"

func TestParseAllUnique(t *testing.T) {
	a, b := NameSpaceDNS.String(), NameSpaceURL.String()
	ids, err := ParseAll([]string{a, b, a})
	if err != nil || len(ids.Unique()) != 2 {
		t.Fatalf("got %v, %v", ids, err)
	}
}
`,
    ),
    commit('Add UUIDs.Unique'),
  ],
  fix: [],
  test: [],
  commands: [],
  answer: {
    expected: [
      String.raw`Scan|null\.go`,
      String.raw`\bValid\b`,
      [
        String.raw`\bstale|\bre-?us(e|ing)`,
        String.raw`\b(stay|remain|leav|left|keep|retain|still)[^\n]{0,60}\b(true|previous|earlier|old)\b`,
        String.raw`(no longer|\bnot|n't|never|without|fails to|forg[eo]t\w*)\W+(\w+\W+){0,2}(reset|clear|set)`,
        String.raw`(drop|remov|lost|miss|omit)[^\n]{0,60}Valid\W+(to\W+)?false`,
      ].join('|'),
    ],
    reference:
      'In null.go, NullUUID.Scan(nil) no longer resets Valid. A variable that is reused across rows reports a NULL as a valid zero UUID.',
  },
};

export const REVIEWS = [cachetools, uuid];
