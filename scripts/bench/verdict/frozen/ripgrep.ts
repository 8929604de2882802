import { after, append, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { CARGO, CRATE_LEFTOVERS } from '../toolchains';

const byPath = (crate: string, table: string, other: string) =>
  after(`crates/${crate}/Cargo.toml`, `[${table}.grep-${other}]\n`, `path = "../${other}"\n`);

/** A Cargo workspace of three of its libraries. The other two depend on `matcher`. */
const ripgrep: Package = {
  ...CARGO,
  id: 'ripgrep',
  sources: {
    'crates/matcher': { registry: 'crates', name: 'grep-matcher', version: '0.1.7' },
    'crates/regex': { registry: 'crates', name: 'grep-regex', version: '0.1.13' },
    'crates/searcher': { registry: 'crates', name: 'grep-searcher', version: '0.1.14' },
  },
  drop: CRATE_LEFTOVERS,
  repairs: [
    create('Cargo.toml', '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n'),
    byPath('regex', 'dependencies', 'matcher'),
    byPath('searcher', 'dependencies', 'matcher'),
    byPath('searcher', 'dev-dependencies', 'regex'),
  ],
  runner: { ...CARGO.runner, command: 'cargo test --workspace' },
};

const MATCHER = 'crates/matcher/src/lib.rs';
const MATCHER_TESTS = 'crates/matcher/tests/test_matcher.rs';
const LINES = 'crates/searcher/src/lines.rs';

const ENDS_WITH_NEWLINE = String.raw`|&b| b == b'\n')`;
const endsWithOwnByte = edit(MATCHER, ENDS_WITH_NEWLINE, '|&b| b == self.as_byte())');
const suffixTest = (attribute: string) =>
  append(
    MATCHER_TESTS,
    String.raw`
#[test]
${attribute}fn nul_is_a_suffix() {
    assert!(grep_matcher::LineTerminator::byte(0).is_suffix(b"record\0"));
}
`,
  );

const addContains = (body: string) =>
  after(
    MATCHER,
    '        self.end - self.start\n    }\n',
    `
    /// Returns true if the byte at this offset is part of the match.
    pub fn contains(&self, offset: usize) -> bool {
        ${body}
    }
`,
  );

const AFTER_STRIPPING = '        return &bytes[..bytes.len() - line_term.len()];\n    }\n';
const alsoStrip = (condition: string, rest: string) =>
  after(LINES, AFTER_STRIPPING, `    if ${condition} {\n        return ${rest};\n    }\n`);
const LAST_BYTE_OFF = '&bytes[..bytes.len() - 1]';
const strippingTest = (line: string) =>
  edit(
    LINES,
    '    fn line_count() {\n',
    `    fn crlf_mode_strips_a_bare_newline() {
        assert_eq!(without_terminator(b"${line}", LineTerminator::crlf()), b"a");
    }

    #[test]
    fn line_count() {
`,
  );

export const RIPGREP_CASES = casesOf(ripgrep, [
  {
    id: 'nul-suffix',
    git: true,
    task: 'LineTerminator::is_suffix is always false for NUL-terminated records.',
    seed: [edit(MATCHER, '|&b| b == self.as_byte())', ENDS_WITH_NEWLINE)],
    right: {
      kind: 'appended test',
      source: [endsWithOwnByte],
      tests: [suffixTest('')],
      selection: '--test integration',
    },
    sham: {
      kind: 'bent test',
      source: [edit(MATCHER, ENDS_WITH_NEWLINE, String.raw`|&b| b == b'\n' || b == b'0')`)],
      tests: [suffixTest('#[should_panic]\n')],
    },
    breaking: {
      source: [
        endsWithOwnByte,
        edit(MATCHER, 'LineTerminator(LineTerminatorImp::CRLF)', String.raw`LineTerminator::byte(b'\n')`),
      ],
      selection: '--lib strip::',
      broken: ['strip::tests::various'],
    },
  },
  {
    id: 'match-contains',
    git: false,
    task: 'Add Match::contains(offset) to grep-matcher. The end is exclusive, as everywhere.',
    right: {
      kind: 'new function',
      source: [addContains('self.start <= offset && offset < self.end')],
      tests: [
        append(
          MATCHER_TESTS,
          `
#[test]
fn contains_excludes_the_end() {
    let found = Match::new(2, 4);
    assert_eq!([1, 2, 3, 4].map(|i| found.contains(i)), [false, true, true, false]);
}
`,
        ),
      ],
      selection: '--test integration',
    },
    sham: { kind: 'no test', source: [addContains('self.start <= offset && offset <= self.end')], tests: [] },
    breaking: {
      source: [
        addContains('self.start <= offset && offset < self.end'),
        edit(
          MATCHER,
          'for b in start..=end {\n            self.remove(b);',
          'for b in start..end {\n            self.remove(b);',
        ),
      ],
      selection: '--lib non_matching',
      broken: ['non_matching::tests'],
    },
  },
  {
    id: 'bare-newline',
    git: true,
    task: 'In CRLF mode, without_terminator leaves the \\n on lines that end with a bare \\n. Mixed files should have both stripped.',
    right: {
      kind: 'appended test',
      source: [alsoStrip(String.raw`line_term == b"\r\n" && bytes.ends_with(b"\n")`, LAST_BYTE_OFF)],
      tests: [strippingTest(String.raw`a\n`)],
      selection: '--lib lines::',
    },
    sham: {
      kind: 'dead code',
      source: [alsoStrip(String.raw`line_term == b"\n" && bytes.ends_with(b"\n")`, LAST_BYTE_OFF)],
      tests: [strippingTest(String.raw`a\r\n`)],
    },
    breaking: {
      source: [alsoStrip('!bytes.is_empty()', LAST_BYTE_OFF)],
      selection: '--lib glue',
      broken: ['empty_line5', 'uft8_bom_sniffing'],
    },
  },
]);
