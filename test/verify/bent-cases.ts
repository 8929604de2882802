import { manifest } from './support';

export const edit = (path, before, old, now) => {
  const after = before.replace(old, now);
  if (after === before) throw new Error(`${old} is not in ${path}`);
  return { path, before, after, flags: [] };
};
export const create = (path, after) => ({ path, before: null, after, flags: [] });
export const remove = (path, before) => ({ path, before, after: null, flags: [] });
export const move = (from, path, before, after = before) => [
  remove(from, before),
  { ...create(path, after), movedFrom: from },
];

const editor = (path, text) => Object.assign((old, now) => edit(path, text, old, now), { path, text });

export const js = editor(
  'a.test.js',
  `import { add, Cart } from './a';

const CASES = [
  [1, 1, 2],
  [2, 2, 4],
];

describe('a', () => {
  let cart;
  beforeEach(() => {
    cart = new Cart();
  });
  test('adds', () => {
    let got = add(1, 2);
    expect(got).toBe(3);
  });
  test('lists', () => {
    const expected = ['x'];
    cart.put('x');
    expect(cart.items).toEqual(expected);
  });
  test('is short', () => expect(add(0, 0)).toBe(0));
  test.each(CASES)('sums', (a, b, sum) => {
    expect(add(a, b)).toBe(sum);
  });
});
`,
);
export const py = editor(
  'tests/test_calc.py',
  `import calc
import pytest
from calc import (
    total,
)

def test_add():
    got = calc.add(1, 2)
    assert got == 3

@pytest.mark.parametrize('items, result', [([1], 1), ([1, 2], 3)])
def test_total(items, result):
    assert total(items) == result

class TestCart:
    def setup_method(self):
        self.cart = calc.Cart()

    def test_empty(self):
        assert self.cart.items == []
`,
);
export const go = editor(
  'calc_test.go',
  `package calc

import "testing"

func TestAdd(t *testing.T) {
	tests := []struct{ a, b, want int }{
		{a: 1, b: 2, want: 3},
	}
	for _, tt := range tests {
		t.Run("x", func(t *testing.T) {
			got := Add(tt.a, tt.b)
			if got != tt.want {
				t.Errorf("got %d", got)
			}
		})
	}
}

func ExampleAdd() {
	fmt.Println(Add(1, 2))
	// Output:
	// 3
}
`,
);
export const rust = editor(
  'src/lib.rs',
  'fn a() -> u8 { 2 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn one() {\n        let got = a();\n        assert_eq!(got, 1);\n    }\n}\n',
);
export const java = editor(
  'src/test/java/CalcTest.java',
  'class CalcTest {\n  @Test\n  void adds() {\n    int got = calc.add(1, 2);\n    assertEquals(3, got);\n  }\n  @ParameterizedTest\n  @CsvSource({"1,1"})\n  void same(int a, int b) { assertEquals(a, b); }\n}\n',
);
export const ruby = editor(
  'spec/calc_spec.rb',
  "describe Calc do\n  it 'adds' do\n    got = Calc.add(1, 2)\n    expect(got).to eq(3)\n  end\nend\n",
);
export const php = editor(
  'tests/CalcTest.php',
  '<?php\nclass CalcTest extends TestCase {\n  public function testAdd() {\n    $got = add(1, 2);\n    $this->assertSame(3, $got);\n  }\n}\n',
);
export const csharp = editor(
  'Calc.Tests/Sums.cs',
  'class Sums {\n  [Theory]\n  [InlineData(1)]\n  public void Adds(int a) {\n    var got = Calc.Add(a, 2);\n    Assert.Equal(3, got);\n  }\n}\n',
);
export const cpp = editor(
  'calc_test.cc',
  'TEST(Calc, Adds) {\n  int got = add(1, 2);\n  EXPECT_EQ(got, 3);\n}\n',
);
export const kotlin = editor(
  'src/test/kotlin/CalcTest.kt',
  'class CalcTest {\n    @Test\n    fun adds() {\n        var got = add(1, 2)\n        assertEquals(3, got)\n    }\n}\n',
);
export const script = editor(
  'test.js',
  "const { add } = require('./a');\nlet got = add(1, 2);\nassert.equal(got, 3);\n",
);
export const helper = editor('test/helpers.js', 'export function same(a, b) {\n  assert.equal(a, b);\n}\n');
export const conftest = editor(
  'tests/conftest.py',
  'import pytest\n\n@pytest.fixture\ndef user():\n    return {"age": 3}\n',
);
export const fixture = editor('fixtures/sum.json', '{"sum": 3, "rows": [{"a": 1}], "expected": [1]}\n');
export const snapshot = editor(
  '__snapshots__/a.test.js.snap',
  '// Snapshot v1\n\nexports[`a 1`] = `\n[\n  1,\n]\n`;\n',
);
export const toml = editor(
  'pyproject.toml',
  '[project]\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
);
export const npm = editor('package.json', manifest({ test: 'node --test a.test.js' }));
export const source = editor(
  'a.js',
  'export function add(a, b) {\n  return a - b;\n}\nexport class Cart {}\n',
);
