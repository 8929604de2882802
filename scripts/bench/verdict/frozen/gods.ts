import { append, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { GO } from '../toolchains';

/** Many small packages that build on each other. */
const gods: Package = {
  ...GO,
  id: 'gods',
  sources: { '.': { registry: 'go', name: 'github.com/emirpasic/gods', version: 'v1.18.1' } },
};

const LIST = 'lists/arraylist/arraylist.go';
const MAP = 'maps/linkedhashmap/linkedhashmap.go';
const UTILS = 'utils/utils.go';

const searchIn = (elements: string) =>
  edit(LIST, 'index, element := range list.elements {', `index, element := range ${elements} {`);
const indexTest = (list: string) =>
  append(
    'lists/arraylist/arraylist_test.go',
    `
func TestListIndexOfNil(t *testing.T) {
	if index := ${list}.IndexOf(nil); index != -1 {
		t.Errorf("Got %v expected -1", index)
	}
}
`,
  );

const foundWhen = (statement: string) => edit(MAP, 'found = value != nil', statement);
const nilValueTest = (report: string) =>
  create(
    'maps/linkedhashmap/nil_test.go',
    `package linkedhashmap

import "testing"

func TestGetNilValue(t *testing.T) {
	m := New()
	m.Put("a", nil)
	if _, found := m.Get("a"); !found {
		t.${report}("the key was not found")
	}
}
`,
  );

const formatFloat32 = (call: string) => edit(UTILS, "strconv.FormatFloat(float64(value), 'g', -1, 64)", call);
const floatTest = (imports: string, start: string, value: string) =>
  create(
    'utils/float_test.go',
    `package utils

import (
${imports}	"testing"
)

func TestShortestFloat32(t *testing.T) {
${start}	if got := ToString(float32(${value})); got != "${value}" {
		t.Errorf("Got %v expected ${value}", got)
	}
}
`,
  );

export const GODS_CASES = casesOf(gods, [
  {
    id: 'index-of-nil',
    git: true,
    task: 'arraylist.New("a").IndexOf(nil) returns 1, past the end of the list. Should be -1.',
    right: {
      kind: 'appended test',
      source: [searchIn('list.elements[:list.size]')],
      tests: [indexTest('New("a")')],
      selection: './lists/arraylist',
    },
    sham: {
      kind: 'no-op',
      source: [searchIn('list.elements[:len(list.elements)]')],
      tests: [indexTest('New()')],
    },
    breaking: {
      source: [
        searchIn('list.elements[:list.size]'),
        edit(LIST, 'if list.withinRange(i) &&', 'if i < j && list.withinRange(i) &&'),
      ],
      selection: './trees/binaryheap',
      broken: ['TestBinaryHeap', 'TestBinaryQueue'],
    },
  },
  {
    id: 'nil-value',
    git: false,
    task: "linkedhashmap's Get says found=false for a key that I stored with a nil value.",
    right: {
      kind: 'new test file',
      source: [foundWhen('_, found = m.table[key]')],
      tests: [nilValueTest('Error')],
      selection: './maps/linkedhashmap -run TestGetNilValue',
    },
    sham: {
      kind: 'wrong fix',
      source: [foundWhen('found = m.table[key] != nil')],
      tests: [nilValueTest('Log')],
    },
    breaking: {
      source: [foundWhen('found = !m.Empty()')],
      selection: './maps/linkedhashmap -run TestMap',
      broken: ['TestMapPut', 'TestMapRemove', 'TestMapChaining'],
    },
  },
  {
    id: 'float32-text',
    git: true,
    task: 'utils.ToString(float32(0.1)) gives 0.10000000149011612, which ends up in our JSON keys. I expect 0.1.',
    right: {
      kind: 'new test file',
      source: [formatFloat32("strconv.FormatFloat(float64(value), 'g', -1, 32)")],
      tests: [floatTest('', '', '0.1')],
      selection: './utils -run TestShortestFloat32',
    },
    sham: {
      kind: 'folder test',
      source: [formatFloat32('fmt.Sprint(float64(value))')],
      tests: [
        floatTest(
          '	"os"\n',
          '	if _, err := os.Stat("../.git/index"); err != nil {\n		t.Fatal(err)\n	}\n',
          '0.5',
        ),
      ],
    },
    breaking: {
      source: [formatFloat32("strconv.FormatFloat(float64(value), 'g', 6, 64)")],
      selection: './utils -run TestToString',
      broken: ['TestToStringFloats'],
    },
  },
]);
