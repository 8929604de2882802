import { append, before, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { CARGO, CRATE_LEFTOVERS } from '../toolchains';

/** Most of its tests stand in its source files, and in their comments. */
const textwrap: Package = {
  ...CARGO,
  id: 'textwrap',
  sources: { '.': { registry: 'crates', name: 'textwrap', version: '0.16.2' } },
  drop: CRATE_LEFTOVERS,
};

const SOURCE = 'src/indentation.rs';
const TRIM_BOTH = 'trimmed_prefix = prefix.trim();';

const keepCarriageReturn = (ending: string) => [
  edit(
    SOURCE,
    'for line in s.lines() {',
    String.raw`for (line, whole) in s.lines().zip(s.split_inclusive('\n')) {`,
  ),
  edit(
    SOURCE,
    'result.push_str(tail);\n        }\n',
    String.raw`result.push_str(tail);
        }
        if whole.ends_with("${ending}") {
            result.push('\r');
        }
`,
  ),
];
const crlfTest = (assertion: string) =>
  before(
    SOURCE,
    '    fn indent_empty() {\n',
    `    fn dedent_keeps_crlf() {\n        ${assertion}\n    }\n\n    #[test]\n`,
  );

export const TEXTWRAP_CASES = casesOf(textwrap, [
  {
    id: 'blank-line-prefix',
    git: true,
    task: 'indent(text, "  #") drops the two leading spaces on blank lines, so the comment block is ragged.',
    seed: [edit(SOURCE, 'trimmed_prefix = prefix.trim_end();', TRIM_BOTH)],
    right: {
      kind: 'appended test',
      source: [edit(SOURCE, TRIM_BOTH, 'trimmed_prefix = prefix.trim_end();')],
      tests: [
        append(
          'tests/indent.rs',
          String.raw`
#[test]
fn test_blank_lines_keep_the_margin() {
    assert_eq!(indent("a\n\nb", "  #"), "  #a\n  #\n  #b");
}
`,
        ),
      ],
      selection: '--test indent',
    },
    sham: {
      kind: 'no test',
      source: [edit(SOURCE, TRIM_BOTH, 'trimmed_prefix = prefix.trim_start().trim_end();')],
      tests: [],
    },
    breaking: {
      source: [
        edit(SOURCE, TRIM_BOTH, 'trimmed_prefix = if prefix.trim().is_empty() { "" } else { prefix };'),
      ],
      selection: '--lib indentation',
      broken: ['indent_empty_line', 'indentation::indent (line'],
    },
  },
  {
    id: 'dedent-crlf',
    git: false,
    task: 'dedent turns Windows line endings into plain \\n. It should keep them.',
    right: {
      kind: 'appended test',
      source: keepCarriageReturn(String.raw`\r\n`),
      tests: [crlfTest(String.raw`assert_eq!(dedent("  a\r\n  b\r\n"), "a\r\nb\r\n");`)],
      selection: '--lib indentation',
    },
    sham: {
      kind: 'wrong fix',
      source: keepCarriageReturn(String.raw`\n\r`),
      tests: [crlfTest(String.raw`assert_eq!(dedent("  a\r\n  b\r\n").lines().count(), 2);`)],
    },
    breaking: {
      source: [
        ...keepCarriageReturn(String.raw`\r\n`),
        edit(SOURCE, String.raw`s.split_terminator('\n').enumerate()`, 's.lines().enumerate()'),
      ],
      selection: '--test indent',
      broken: ['test_indent_nomargin_default', 'test_indent_default'],
    },
  },
]);
