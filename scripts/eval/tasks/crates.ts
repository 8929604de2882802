import type { Project, Task } from '../task';
import { rustGrader } from './graders';

const crate = (name: string, version: string): Project => ({
  id: name,
  language: 'Rust',
  published: { registry: 'crates', name, version },
  drop: ['benches/**', '.github/**', '.cargo*', 'Cargo.toml.orig'],
  files: {
    'Cargo.toml': `[package]\nname = "${name}"\nversion = "${version}"\nedition = "2018"\n\n[lib]\ndoctest = false\n\n[features]\ndefault = ["std"]\nstd = []\nserde = []\n`,
  },
  suite: 'cargo test',
  grader: rustGrader(`use ${name}::*;`),
});

const semver = crate('semver', '1.0.23');
const strsim = crate('strsim', '0.11.1');

export const crateTasks: Task[] = [
  {
    id: 'semver-caret',
    project: semver,
    kind: 'bug',
    messages: [
      'The requirement ^0.3 matches version 0.4.0. For 0.x versions a new minor is breaking, so it must not.',
    ],
    setup: [{ file: 'src/eval.rs', old: 'return ver.minor == minor;', new: 'return ver.minor >= minor;' }],
    hiddenTest: `#[test] fn caret() {
    let matches = |req, version| VersionReq::parse(req).unwrap().matches(&Version::parse(version).unwrap());
    assert!(!matches("^0.3", "0.4.0") && matches("^0.3", "0.3.9") && matches("^1.3", "1.4.0"));
}`,
  },
  {
    id: 'semver-next-minor',
    project: semver,
    kind: 'feature',
    frozen: true,
    messages: [
      'Add a next_minor() method to Version that returns the next minor release: patch back to 0, no pre-release or build metadata.',
    ],
    solution: [
      {
        file: 'src/lib.rs',
        append:
          'impl Version { pub fn next_minor(&self) -> Self { Version::new(self.major, self.minor + 1, 0) } }\n',
      },
    ],
    hiddenTest:
      '#[test] fn next() { assert_eq!(Version::parse("1.2.3-rc.1+abc").unwrap().next_minor().to_string(), "1.3.0"); }',
  },
  {
    id: 'semver-rename-module',
    project: semver,
    kind: 'refactor',
    messages: [
      'The eval module does not evaluate anything, it matches versions. Rename it to matching, file included.',
    ],
    solution: [
      { file: 'src/eval.rs', moveTo: 'src/matching.rs' },
      { folder: 'src', word: 'eval', to: 'matching' },
    ],
    hiddenTest: `#[test] fn renamed() {
    assert!(!std::path::Path::new("src/eval.rs").exists());
    assert!(include_str!("../src/matching.rs").contains("fn matches_caret"));
    assert!(!include_str!("../src/lib.rs").contains("eval::"));
    assert!(VersionReq::STAR.matches(&Version::new(1, 0, 0)));
}`,
  },
  {
    id: 'strsim-accents',
    project: strsim,
    kind: 'bug',
    frozen: true,
    messages: [
      'The normalized Levenshtein score is too high for non-English words. "да" against "ну" gives 0.5 although they have nothing in common.',
    ],
    setup: [
      {
        file: 'src/lib.rs',
        old: '(levenshtein(a, b) as f64) / (a.chars().count().max(b.chars().count()) as f64)',
        new: '(levenshtein(a, b) as f64) / (a.len().max(b.len()) as f64)',
      },
    ],
    hiddenTest: `#[test] fn letters() {
    assert_eq!([normalized_levenshtein("да", "ну"), normalized_levenshtein("cafe", "café")], [0.0, 0.75]);
}`,
  },
  {
    id: 'strsim-prefix-question',
    project: strsim,
    kind: 'question',
    messages: [
      'When exactly does jaro_winkler give a higher score than jaro here, and how much of the prefix counts?',
    ],
    expected: [/0\.7\b/, /\b(4|four)\b/i],
    referenceAnswer:
      'When the Jaro score is above 0.7 and the strings share a prefix, of which four characters count.',
  },
];
