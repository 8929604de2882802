import type { Check } from '../domain/checks';
import { asksOnlyForReview } from '../domain/jobs';

/** What the user's words ask for, as far as that decides what would prove it. */
export interface Intent {
  kind: 'change' | 'refactoring' | 'tests' | 'failing-test' | 'question';
  /** The kinds of check that the task is to make pass. */
  failing: Check['kind'][];
  /** What may be the names of the tests that it is about. */
  testNames: string[];
  text: string;
}

/** Sent for "Prove it". */
export const PROVE_IT = 'Prove it: add a test that fails without your change and passes with it.';

const CHECK_WORDS: [Check['kind'], string][] = [
  ['test', 'tests?|specs?|suite|pytest|checks?|ci'],
  [
    'types',
    String.raw`type[ -]?check(?:er|s|ing)?|(?<!\ba )types?|typing|tsc|mypy|pyright|compil\w+|checks|ci`,
  ],
  ['build', String.raw`build|compil\w+|checks|ci`],
  ['lint', 'lint(?:er|ing)?|eslint|biome|ruff|flake8|clippy|rubocop|vet|checks|ci'],
];
const TEST_FUNCTION = /\b(?:test_\w{4,}|[Tt]est[A-Z]\w{3,})\b(?!\()/g;
const QUOTED = /(?<=^|[\s(])["“`']([^"“”`\n]{8,120}?)["”`'](?!\w)/g;
const FAILING = '(?:fail(?:s|ed|ing|ures?)?|broke|broken|red|errors?|warnings?|complain\\w*)';
const aboutFailing = (checks: string) =>
  new RegExp(
    [
      String.raw`\b(?:${checks})\b(?: [^\s.]+){0,3} ${FAILING}\b`,
      String.raw`\b${FAILING}(?: \w+)? (?:${checks})\b`,
      String.raw`\b(?:${checks}) (?:do(?:es)?n.t|do(?:es)? not|won.t) pass`,
      String.raw`\b(?:make|get) (?:all |the )*(?:${checks}) (?:pass|green)`,
      String.raw`\bfix (?:all |the |my |our )*(?:${checks})\b(?! (?:of|for|on|that))`,
      String.raw`(?:n.t|not|no longer|fails to) (?:${checks})\b(?<=build|compile|check)`,
    ].join('|'),
    'i',
  );
const ABOUT_FAILING = CHECK_WORDS.map(([kind, words]) => [kind, aboutFailing(words)] as const);

/** Asks for a test as the proof of a change, which says nothing of the checks as they are. */
const PROOF_CLAUSE = /\b(?:add|write|with|include)\b[^.\n]{0,30}\btests?\b[^.\n]*/gi;
const ASKS_PROOF = /\bprove\b|\bfails? without\b/i;
const ASKS_TESTS =
  /^\W*(?:please |now |also |can you |could you )*(?:(?:add|write|create|generate|extend|improve) (?:(?!with|and)[\w-]+ ){0,3}(?:tests?|specs?|coverage)\b|(?:unit[ -])?test |cover )/i;
const ASKS_FAILING_TEST =
  /\b(?:add|write|create)\b[^.\n]{0,20}\b(?:failing test|test[^.\n]{0,30}\breproduc)/i;
const RESHAPES =
  /\b(?:refactor\w*|renam(?:e|ing)|extract|inline|move|split|simplify|clean ?up|tidy|reformat|reorgani[sz]e|restructure|deduplicate|document|docstrings?|comments?|type (?:hints|annotations)|dead code|unused)\b/i;
const KEEPS_BEHAVIOUR =
  /\b(?:without chang\w+|no change (?:in|of|to)|same|keep\w*|preserv\w+)\b[^.\n]{0,15}\bbehaviou?r/i;
const MENDS =
  /\b(?:fix(?:es|ing)?|bugs?|wrong(?:ly)?|incorrect(?:ly)?|crash\w*|broken|should(?:n.t)?|must|instead|implement|support|throws?|raises?|returns?|fails?|doesn.t|does not)\b/i;
const OPENS_WITH_RESHAPING = new RegExp(
  String.raw`^\W*(?:please |can you |could you )?(?:\w+ )?${RESHAPES.source}`,
  'i',
);
const ONLY_DOCUMENTS =
  /^\W*(?:please |now |also |can you |could you )*(?:mention|note|say|put|add|write|update)\b(?:(?! and )[^.\n]){0,60}\b(?:docstrings?|doc comments?|jsdoc|javadoc)\b(?:(?! and )[^.\n])*\W*$/i;
const ASKS =
  /^\W*(?:what|why|how|where|when|which|who|is|are|does|do|did|explain|describe|summari[sz]e|tell|show|list|review)\b|\?\s*$/i;
const ONLY_REPORTS =
  /^\W*(?:please )?(?:look|find|check|read|search|fetch)\b(?:(?! and )[^.\n])* and tell me\b(?:(?! and )[^.\n])*\W*$/i;
const REQUESTS = /^\W*(?:can|could|would|will) you (?!explain|describe|tell|show|list|summari|review)/i;

function kindOf(text: string): Intent['kind'] {
  if (ASKS_PROOF.test(text)) return 'change';
  if (asksOnlyForReview(text) || ONLY_REPORTS.test(text)) return 'question';
  if (ASKS_FAILING_TEST.test(text) && !/\bfix\b/i.test(text)) return 'failing-test';
  if (KEEPS_BEHAVIOUR.test(text) && !/\bfix\b/i.test(text)) return 'refactoring';
  const rest = text.replace(PROOF_CLAUSE, '');
  if ((OPENS_WITH_RESHAPING.test(text) || ONLY_DOCUMENTS.test(text)) && !MENDS.test(rest))
    return 'refactoring';
  if (ASKS_TESTS.test(text) && !MENDS.test(rest)) return 'tests';
  return ASKS.test(text) && !REQUESTS.test(text) ? 'question' : 'change';
}

/** Reads English. Words that it does not know count as asking for a change, which is held to the most. */
export function intentOf(text: string): Intent {
  const rest = text.replace(PROOF_CLAUSE, '');
  // A test's title may be long, and says nothing of what is asked.
  const wordings = [rest, rest.replace(QUOTED, 'it').replace(TEST_FUNCTION, 'test')];
  const failing = ABOUT_FAILING.filter(([, pattern]) => wordings.some((each) => pattern.test(each))).map(
    ([kind]) => kind,
  );
  const titles = failing.includes('test') ? [...rest.matchAll(QUOTED)].map(([, title = '']) => title) : [];
  return { kind: kindOf(text), failing, testNames: [...(rest.match(TEST_FUNCTION) ?? []), ...titles], text };
}
