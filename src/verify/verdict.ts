import type { Conclusion, Objection, Proof, VerdictOffer } from '../domain/checks';
import { holdsCode } from '../domain/code-paths';
import type { ChangedLines } from '../domain/context';
import { isConclusive } from './checks/runs';
import type { Intent } from './intent';
import { type Failure, failuresIn, type Observation, observed } from './observations';
import { type Reach, reachOf } from './reach';
import type { Problem } from './reading/problem';
import { failuresOfTheTask } from './relevance';
import { evidenceLines, namesOf, problemLine, problemsInBrief, TO_MODEL, titleOf } from './wording';

/** The model's `done`, with all that has been found out about it. */
export interface Claim {
  observations: readonly Observation[];
  intent: Intent;
  tree: string;
  hasChanges: boolean;
  sources: ChangedLines[];
  /** The changed files that hold tests. */
  tests: string[];
  hasChecks: boolean;
  knownFailures: string[];
  /** Why the checks may not have run on these files: a sandbox's leaks, or a change while they ran. */
  doubts: string[];
}

interface Standing {
  reach: Reach;
  fixed: string[];
  problems: Problem[];
  fresh: Failure[];
  /** Not new, but the task's to mend. */
  owed: Failure[];
  earlier: Failure[];
  bent: string[];
  obstacles: string[];
  testsHaveRun: boolean;
}

function standingOf({ observations, sources, intent, knownFailures }: Claim): Standing {
  const reach = reachOf(observations, sources);
  const fixed = observed(observations, 'proof').flatMap(({ names }) => names);
  const fresh = failuresIn(observations, 'new');
  const earlier = failuresIn(observations, 'earlier');
  // A grammar may not know the newest syntax. The real compiler does.
  const isRefuted = ({ kind, path }: Problem) =>
    kind === 'syntax' && fresh.length === 0 && reach.loaded.includes(path);
  const unexcused = earlier.filter(({ name }) => !knownFailures.includes(name));
  return {
    reach,
    fixed,
    problems: observed(observations, 'problem')
      .map(({ problem }) => problem)
      .filter((problem) => !isRefuted(problem)),
    fresh,
    owed: [...failuresIn(observations, 'unknown'), ...failuresOfTheTask(unexcused, intent, fixed.length > 0)],
    earlier,
    bent: observed(observations, 'bent').map(({ text }) => text),
    obstacles: [...new Set(observed(observations, 'obstacle').map(({ text }) => text))],
    testsHaveRun: observed(observations, 'ran').some(
      ({ finding: { run } }) => run.check.kind === 'test' && isConclusive(run),
    ),
  };
}

const hollowIn = ({ observations }: Claim) => [
  ...new Set(observed(observations, 'hollow').flatMap(({ names }) => names)),
];

const isExpected = ({ file }: Failure, { intent, tests }: Claim) =>
  intent.kind === 'failing-test' && (file ? tests.includes(file) : tests.length > 0);

/** What is worth a request. `told` holds the keys of the objections that the model has had. */
export function objectionTo(claim: Claim, told: (key: string) => boolean): Objection | undefined {
  const { problems, fresh: failing, owed, earlier, fixed, bent, obstacles, testsHaveRun } = standingOf(claim);
  const { tree, intent, tests } = claim;
  // A page may fail for want of a service, so it is sent back only for as long as the model changes something.
  const isTold = ({ run }: Failure) => run.check.kind === 'page' && told(`page ${tree}`);
  const fresh = failing.filter((failure) => !isExpected(failure, claim) && !isTold(failure));
  // A broken file is sent back for as long as the model works on it. What may be a false alarm is sent once.
  const keyOf = ({ kind, path, message }: Problem) =>
    `${path} ${message} ${kind === 'syntax' || kind === 'conflict' ? tree : ''}`;
  const untold = problems.filter((problem) => !told(keyOf(problem)));
  const isOwed = owed.length > 0 && !told(`owed ${tree}`);
  const isToothless =
    intent.kind === 'change' &&
    intent.failing.length === 0 &&
    tests.length > 0 &&
    testsHaveRun &&
    [fixed, failing, owed, bent, obstacles, claim.doubts].every((list) => list.length === 0) &&
    !told('toothless');
  if (untold.length + fresh.length === 0 && !isOwed && !isToothless) return undefined;
  const unrelated = earlier.filter((failure) => !owed.includes(failure));
  const parts = [
    problems.length > 0 && TO_MODEL.problems(problems),
    fresh.length > 0 && TO_MODEL.newFailures(fresh),
    isOwed && TO_MODEL.stillFailing(owed),
    isToothless &&
      (hollowIn(claim).length > 0
        ? TO_MODEL.testsUnusedCode(hollowIn(claim))
        : TO_MODEL.provesNothing(tests)),
    unrelated.length > 0 && (fresh.length > 0 || isOwed) && TO_MODEL.unrelated(unrelated),
  ];
  return {
    failures: [
      ...problems.map(problemLine),
      ...[...fresh, ...(isOwed ? owed : [])].map(({ name }) => name),
      ...(isToothless ? ['The tests pass without the change'] : []),
    ],
    text: parts.filter(Boolean).join('\n\n'),
    keys: [
      ...problems.map(keyOf),
      ...(isOwed ? [`owed ${tree}`] : []),
      ...(isToothless ? ['toothless'] : []),
      ...(fresh.some(({ run }) => run.check.kind === 'page') ? [`page ${tree}`] : []),
    ],
  };
}

interface Outcome {
  proof: Proof;
  headline: string;
  needsNoProof?: boolean;
  offer?: VerdictOffer;
}

const unverified = (why: string, offer?: VerdictOffer): Outcome => ({
  proof: 'none',
  headline: `Not verified: ${why}`,
  offer,
});

/** What rules out any proof. The first that fits wins. */
function blocked(claim: Claim, { problems, fresh, owed, bent, fixed }: Standing): Outcome | undefined {
  const names = (failures: Failure[]) => namesOf(failures.map(({ name }) => name));
  const refused = observed(claim.observations, 'left-out').filter(
    ({ check, why }) => why === 'refused' && check.kind === 'test',
  );
  const unfinished = observed(claim.observations, 'ran').find(
    ({ isNear, finding }) => isNear && finding.tests && finding.run.outcome === 'timed-out',
  );
  if (problems.length > 0) return unverified(`the change has errors. ${problemsInBrief(problems)}`);
  if (fresh.length > 0 && fresh.every((failure) => isExpected(failure, claim)))
    return { proof: 'none', headline: `The new test fails, as asked: ${names(fresh)}.`, needsNoProof: true };
  if (fresh.length > 0) return unverified(`these fail since the change: ${names(fresh)}.`);
  if (claim.doubts.length > 0) return unverified(claim.doubts.join(' '));
  if (bent.length > 0)
    return unverified(
      `the checks were changed, so passing them proves less. ${namesOf(bent)}.`,
      'accept-test-changes',
    );
  if (owed.length > 0) return unverified(`what the task is about still fails: ${names(owed)}.`, 'mark-known');
  if (unfinished)
    return unverified(`the nearest tests of ${titleOf(unfinished.finding.run.check)} timed out.`);
  if (refused.length > 0 && fixed.length === 0) return unverified('a check was not allowed to run.');
  return undefined;
}

/** Nothing stands against the change, and nothing proves it. */
function unproved(claim: Claim, { reach, obstacles, testsHaveRun }: Standing): Outcome {
  const { intent, sources, tests, hasChecks, observations } = claim;
  const code = sources.filter(({ path }) => holdsCode(path));
  const isReached = (code.length > 0 ? code : sources).some(({ path }) => reach.reached.includes(path));
  const isOnlyTests =
    (intent.kind !== 'change' || intent.failing.length > 0) &&
    tests.length > 0 &&
    (sources.length === 0 || intent.kind === 'tests');
  const calm = (proof: Proof, headline: string) => ({ proof, headline, needsNoProof: true });
  if (isOnlyTests && testsHaveRun) return calm('unbroken', 'The tests pass.');
  if (code.length + tests.length === 0 && !isReached && observed(observations, 'page').length === 0)
    return calm('none', 'The latest change touches no code, so there was nothing to test.');
  if (!testsHaveRun && observed(observations, 'page').some(({ reaches }) => reaches.length > 0)) {
    const why = obstacles.join(' ') || 'Nothing has tried what it does.';
    return intent.kind === 'refactoring'
      ? calm('unbroken', 'Refactored, and the page still loads.')
      : { proof: 'unbroken', headline: `The page loads, but that is no proof. ${why}` };
  }
  if (!hasChecks && observed(observations, 'page').length > 0)
    return unverified('the page did not show that the change works, and no other check exists.');
  if (!hasChecks) {
    const outcome = unverified('no check exists for this project. Name one in checks.commands.');
    return { ...outcome, needsNoProof: intent.kind === 'refactoring' };
  }
  const hasRun = observed(observations, 'ran').some(({ finding }) => isConclusive(finding.run));
  if (!hasRun) return unverified('no check got to an answer.');
  if (sources.length === 0)
    return unverified('only tests changed, and they do not fail on the code as it was.');
  const offer = testsHaveRun && obstacles.length === 0 && intent.kind !== 'refactoring' ? 'prove' : undefined;
  if (!isReached) return unverified('no check reaches the changed files.', offer);
  if (intent.kind === 'refactoring') return calm('unbroken', 'Refactored, and nothing new fails.');
  const why =
    obstacles.join(' ') ||
    (hollowIn(claim).length > 0 &&
      `The new tests call ${namesOf(hollowIn(claim))}, which is new and which no other code uses.`) ||
    (tests.length > 0 ? 'The new tests pass without the change too.' : 'No test fails without the change.');
  return { proof: 'unbroken', headline: `Nothing new fails, but that is no proof. ${why}`, offer };
}

function outcomeOf(claim: Claim, standing: Standing): Outcome {
  if (!claim.hasChanges)
    return claim.intent.kind === 'question'
      ? { proof: 'none', headline: 'Answered. No files changed.', needsNoProof: true }
      : { proof: 'none', headline: 'No files changed.', offer: 'ask-for-edits' };
  const proved = standing.fixed.length > 0 && { proof: 'proved' as const, headline: 'Verified.' };
  return blocked(claim, standing) ?? (proved || unproved(claim, standing));
}

/** How the work stands, if the model has nothing more to add. */
export function conclusionOf(claim: Claim): Conclusion {
  const standing = standingOf(claim);
  const { proof, headline, needsNoProof = false, offer } = outcomeOf(claim, standing);
  // A test that was bent to pass is not shown as one that passes.
  const shown = claim.observations.filter(
    ({ kind }) => kind !== 'proof' || standing.bent.length + claim.doubts.length === 0,
  );
  const lines = evidenceLines(shown, standing.reach);
  const remaining = [...new Set(standing.earlier.map(({ name }) => name))];
  const hasRest = observed(claim.observations, 'left-out').some(({ why }) => why === 'budget');
  const earlier = remaining.length > 0 && `Failing before this task too: ${namesOf(remaining)}.`;
  return {
    proof,
    reason: [headline, ...lines.map(({ text }) => text), earlier].filter(Boolean).join(' '),
    evidence: { headline, lines, app: observed(claim.observations, 'page')[0]?.app },
    needsNoProof,
    offers: [...(offer ? [offer] : []), ...(hasRest ? (['run-rest'] as const) : [])],
    remaining,
    fixed: standing.fixed,
  };
}

/** Whether a team may land it: it is proved, or breaks nothing, or mends some of what was failing and harms nothing. */
export function isSound(claim: Claim): boolean {
  const standing = standingOf(claim);
  const outcome =
    standing.fixed.length > 0 ? blocked(claim, { ...standing, owed: [] }) : outcomeOf(claim, standing);
  return claim.hasChanges && outcome?.proof !== 'none';
}
