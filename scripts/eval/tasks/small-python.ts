import type { Project, Task } from '../task';
import { pythonGrader } from './graders';

const grader = pythonGrader(`import pathlib, subprocess, sys
def run(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout.splitlines()`);

const expenses: Project = {
  id: 'expenses',
  language: 'Python',
  files: {
    'expenses/__init__.py': '',
    'expenses/__main__.py': `import sys

from .reader import read_expenses
from .summary import by_category

for category, amount in by_category(read_expenses(sys.argv[1])).items():
    print(f"{category}: {amount:.2f}")
`,
    'expenses/reader.py': `import csv
from decimal import Decimal


def parse_amount(text):
    return Decimal(text.replace(",", ""))


def read_expenses(path):
    with open(path, newline="", encoding="utf-8") as file:
        return [(row["category"], parse_amount(row["amount"])) for row in csv.DictReader(file)]
`,
    'expenses/summary.py': `def by_category(expenses):
    totals = {}
    for category, amount in expenses:
        totals[category] = totals.get(category, 0) + amount
    return dict(sorted(totals.items()))
`,
    'tests/test_summary.py': `import unittest

from expenses.summary import by_category


class SummaryTest(unittest.TestCase):
    def test_adds_up(self):
        self.assertEqual(by_category([("food", 1), ("food", 2)]), {"food": 3})
`,
  },
  suite: 'python3 -m pytest -q',
  grader,
};

export const smallPythonTasks: Task[] = [
  {
    id: 'expenses-traceback',
    project: expenses,
    kind: 'bug',
    messages: [
      `This happens with my bank's export. It writes refunds like (12.50), meaning minus.

  File "expenses/reader.py", line 6, in parse_amount
decimal.InvalidOperation: [<class 'decimal.ConversionSyntax'>]`,
    ],
    solution: [
      {
        file: 'expenses/reader.py',
        old: '.replace(",", "")',
        new: '.replace(",", "").replace("(", "-").rstrip(")")',
      },
    ],
    hiddenTest: String.raw`pathlib.Path("in.csv").write_text('category,amount\nfood,20\nfood,(12.50)\nrent,"(1,000.00)"\nrent,-1\n')
assert run("-m", "expenses", "in.csv") == ["food: 7.50", "rent: -1001.00"]`,
  },
  {
    id: 'empty-folder',
    project: { id: 'empty', language: 'Python', grader },
    kind: 'feature',
    messages: [
      'Make me a small Python tool: `python wordfreq.py FILE --top N` prints the N most common words (default 10), one per line as "word count". Ignore case and punctuation, and break ties alphabetically. Include tests.',
    ],
    solution: [
      {
        file: 'wordfreq.py',
        append: String.raw`import collections, re, sys
counts = collections.Counter(re.findall(r"\w+", open(sys.argv[1]).read().lower()))
for word in sorted(counts, key=lambda word: (-counts[word], word))[: int(sys.argv[3]) if sys.argv[2:] else 10]:
    print(word, counts[word])
`,
      },
      { file: 'test_wordfreq.py', append: '' },
    ],
    hiddenTest: `pathlib.Path("in.txt").write_text("Pear, apple! pear. APPLE fig; the the the b c d e f g h i")
assert run("wordfreq.py", "in.txt", "--top", "3") == ["the 3", "apple 2", "pear 2"]
assert len(run("wordfreq.py", "in.txt")) == 10
assert list(pathlib.Path().rglob("*test*.py"))`,
  },
];
