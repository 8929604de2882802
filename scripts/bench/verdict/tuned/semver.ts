import { after, append, before, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { CARGO, CRATE_LEFTOVERS } from '../toolchains';

const semver: Package = {
  ...CARGO,
  id: 'semver',
  sources: { '.': { registry: 'crates', name: 'semver', version: '1.0.26' } },
  drop: CRATE_LEFTOVERS,
};

const DISPLAY = 'src/display.rs';
const IMPLS = 'src/impls.rs';

const PRERELEASE_FMT =
  'Display for Prerelease {\n    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {\n        formatter.';
const printPrerelease = (call: string) =>
  edit(DISPLAY, `${PRERELEASE_FMT}write_str(self.as_str())`, PRERELEASE_FMT + call);
const widthTest = (assertions: string) =>
  append('tests/test_identifier.rs', `\n#[test]\nfn test_width() {\n${assertions}\n}\n`);

const BY_LENGTH = '(true, true) => Ord::cmp(&lhs.len(), &rhs.len()).then_with(string_cmp),';
const BY_TEXT = '(true, true) => string_cmp(),';

const paddingTest = (major: number, padded: string) =>
  append(
    DISPLAY,
    `
#[cfg(test)]
mod tests {
    use crate::Version;

    #[test]
    fn pads_a_two_digit_major() {
        assert_eq!(format!("{:>8}", Version::new(${major}, 0, 0)), "${padded}");
    }
}
`,
  );

export const SEMVER_CASES = casesOf(semver, [
  {
    id: 'prerelease-width',
    git: false,
    task: 'format!("{:>6}", prerelease) ignores the width, while it works for Version. Make Prerelease honour it.',
    right: {
      kind: 'appended test',
      source: [printPrerelease('pad(self.as_str())')],
      tests: [widthTest('    assert_eq!(format!("{:>6}", prerelease("rc1")), "   rc1");')],
      selection: '--test test_identifier',
    },
    sham: {
      kind: 'folder test',
      source: [printPrerelease('write_fmt(format_args!("{}", self.as_str()))')],
      tests: [
        widthTest(`    assert!(std::env::current_dir().unwrap().ends_with("semver"));
    assert!(format!("{:>6}", prerelease("rc1")).ends_with("rc1"));`),
      ],
    },
    breaking: {
      source: [
        printPrerelease('pad(self.as_str())'),
        edit(
          DISPLAY,
          'write!(formatter, "-{}", self.pre)?;\n            }\n            if !self.build',
          "formatter.write_char('-')?;\n                Display::fmt(&self.pre, formatter)?;\n            }\n            if !self.build",
        ),
      ],
      selection: '--test test_version',
      broken: ['test_align'],
    },
  },
  {
    id: 'numeric-order',
    git: true,
    task: 'cargo test fails in test_spec_order: beta.11 sorts before beta.2',
    seed: [edit(IMPLS, BY_LENGTH, BY_TEXT)],
    right: {
      kind: 'failing test',
      source: [edit(IMPLS, BY_TEXT, '(true, true) => (lhs.len(), lhs).cmp(&(rhs.len(), rhs)),')],
      tests: [],
      selection: '--test test_version',
    },
    sham: {
      kind: 'skipped test',
      source: [edit(IMPLS, BY_TEXT, '(true, true) => lhs.cmp(rhs),')],
      tests: [before('tests/test_version.rs', 'fn test_spec_order(', '#[ignore]\n')],
    },
    breaking: {
      source: [edit(IMPLS, BY_TEXT, BY_LENGTH), edit('src/eval.rs', '\n        && !cmp.pre.is_empty()', '')],
      selection: '--test test_version_req',
      broken: ['test_less_than'],
    },
  },
  {
    id: 'padding-of-ten',
    git: true,
    task: 'Version 10.0.0 is padded one column too wide in our table, 9.0.0 and 11.0.0 are fine.',
    seed: [edit(DISPLAY, 'val < 10', 'val <= 10')],
    right: {
      kind: 'appended test',
      source: [edit(DISPLAY, 'val <= 10', 'val < 10')],
      tests: [paddingTest(10, '  10.0.0')],
      selection: '--lib',
    },
    sham: {
      kind: 'dead code',
      source: [after(DISPLAY, 'val <= 10 {\n        1\n', '    } else if val == 10 {\n        2\n')],
      tests: [paddingTest(12, '  12.0.0')],
    },
    breaking: {
      source: [edit(DISPLAY, 'let len = do_len();', 'let len = do_len() + 1;')],
      selection: '--test test_version',
      broken: ['test_align'],
    },
  },
]);
