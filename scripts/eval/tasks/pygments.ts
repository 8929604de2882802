import type { Project, Task } from '../task';
import { pythonGrader } from './graders';

const project: Project = {
  id: 'pygments',
  language: 'Python',
  published: { registry: 'pypi-source', name: 'pygments', version: '2.17.2' },
  drop: [
    'tests/{contrast,examplefiles,snippets}/**',
    'tests/test_{basic_api,cmdline,guess,latex_formatter,unistring}.py',
    'doc/_static/**',
  ],
  suite: 'python3 -m pytest -q',
  grader: pythonGrader(
    'from pygments import highlight\nfrom pygments.formatters import HtmlFormatter\nfrom pygments.lexers import PythonLexer, TextLexer',
  ),
};

export const pygmentsTasks: Task[] = [
  {
    id: 'pygments-line-ends',
    project,
    kind: 'bug',
    messages: [
      'Files saved on Windows come out double spaced when highlighted, whatever the language or output format.',
    ],
    setup: [
      {
        file: 'pygments/lexer.py',
        old: "        text = text.replace('\\r\\n', '\\n')\n        text = text.replace('\\r', '\\n')",
        new: "        text = text.replace('\\r', '\\n')",
      },
    ],
    hiddenTest: String.raw`for lexer in (PythonLexer(), TextLexer()):
    assert "".join(text for _, text in lexer.get_tokens("a\r\n\r\nb\rc\n")) == "a\n\nb\nc\n"`,
  },
  {
    id: 'pygments-line-ranges',
    project,
    kind: 'feature',
    frozen: true,
    messages: ['Let hl_lines in the HTML output take ranges too, so "2-4 7" highlights lines 2, 3, 4 and 7.'],
    solution: [
      {
        file: 'pygments/formatters/html.py',
        old: 'self.hl_lines.add(int(lineno))',
        new: "first, _, last = str(lineno).partition('-')\n                self.hl_lines.update(range(int(first), int(last or first) + 1))",
      },
    ],
    hiddenTest: String.raw`def marked(option):
    html = highlight("\n".join("12345678"), TextLexer(), HtmlFormatter(hl_lines=option))
    return [part[0] for part in html.split('<span class="hll">')[1:]]
assert marked("2-4 7") == list("2347")
assert marked([1, "3", "x", "5-6"]) == list("1356")`,
  },
  {
    id: 'pygments-option-question',
    project,
    kind: 'question',
    messages: [
      'Which words can I use to switch on a boolean option with -O on the command line in this version?',
    ],
    setup: [
      {
        file: 'pygments/util.py',
        old: "('1', 'yes', 'true', 'on')",
        new: "('1', 'yes', 'true', 'on', 'enabled')",
      },
    ],
    expected: [/\byes\b/i, /\btrue\b/i, /\benabled\b/i],
    referenceAnswer: '1, yes, true, on and enabled, in any case.',
  },
];
