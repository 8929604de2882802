import type { ApprovalItem } from '../domain/approval';
import type { Card, StepState } from '../domain/chat';
import type { CheckRun, Work } from '../domain/checks';
import { newWork } from '../domain/checks';
import type { StepEvent } from '../domain/step-event';
import type {
  MemberReport,
  Phase,
  PlanRun,
  RestingPhase,
  Task,
  Team,
  TeamResult,
  WorkingPhase,
} from '../domain/task';
import { newTask } from '../domain/task';
import type { CallStep } from '../domain/tools';
import { newId } from '../platform/hash';

type Version1Run = Omit<PlanRun, 'ruledOut' | 'facts'> & {
  settled: { afterStep: string; id: string; card: Card }[];
  facts: string[];
  checkRuns: CheckRun[];
};

type Version1Team = Omit<Team, 'reports'> & {
  reports: (Omit<MemberReport, 'message' | 'facts'> & { answer: string })[];
};

type Version1Working =
  | Exclude<WorkingPhase, { kind: 'running' | 'team' }>
  | { kind: 'running'; run: Version1Run }
  | { kind: 'team'; team: Version1Team };

type WithVersion1Next<T> = T extends { next: WorkingPhase } ? Omit<T, 'next'> & { next: Version1Working } : T;

export type Version1Task = Omit<Task, 'phase'> & {
  phase: Version1Working | WithVersion1Next<RestingPhase>;
  events: Task['notes'];
  answers: Task['modelMessages'];
  ledger: string[];
  touched: Task['relevant'];
  brief?: string;
  work: Pick<Work, 'consent'> & { changed: string[] };
};

const TEAM_QUESTIONS = ['Start a team run?', "Apply the team's result?"];

function eventOf(id: string, card: Card): StepEvent[] {
  const failure = (text: string) => (text ? { ok: false, text } : undefined);
  switch (card.kind) {
    case 'changes': {
      const { changeSetId, files, problems } = card;
      return [
        {
          type: 'step',
          step: { id, kind: 'changes', changeSetId, files },
          state: card.state as StepState,
          problems,
        },
      ];
    }
    case 'command':
      return [
        {
          type: 'step',
          step: { id, kind: 'command', command: card.command, reason: card.reason },
          state: card.state,
          result: failure(card.output),
        },
      ];
    case 'tool':
      return [
        {
          type: 'step',
          step: { id, kind: 'tool', title: card.title },
          state: card.state,
          result: failure(card.detail),
        },
      ];
    default:
      return [];
  }
}

function factStep(text: string): CallStep {
  const call = { name: 'memory_add', arguments: { text } };
  return {
    kind: 'call',
    id: newId(),
    call,
    title: `Remember: ${text}`,
    effect: 'act',
    decision: { verdict: 'allow', reason: '', grants: [] },
  };
}

function workingPhaseOf(phase: Version1Working): WorkingPhase {
  if (phase.kind === 'team') {
    const reports = phase.team.reports.map(({ answer, ...report }) => ({
      ...report,
      message: answer,
      facts: [],
    }));
    return { ...phase, team: { ...phase.team, reports } };
  }
  if (phase.kind !== 'running') return phase.kind === 'verifying' ? { kind: 'verifying' } : phase;
  const { settled, facts, checkRuns: _, ...run } = phase.run;
  const ruledOut = settled.flatMap(({ afterStep, id, card }) =>
    eventOf(id, card).map((event) => ({ afterStep, event })),
  );
  return { ...phase, run: { ...run, ruledOut, facts: facts.map(factStep) } };
}

function phaseOf(phase: Version1Task['phase']): Phase {
  if (phase.kind === 'ended') return phase;
  if (!('next' in phase)) return workingPhaseOf(phase);
  const next = workingPhaseOf(phase.next);
  if (phase.kind === 'paused') return { ...phase, next };
  const acts =
    next.kind === 'running'
      ? next.run.steps.filter((step) => step.kind === 'call' && step.effect === 'act')
      : [];
  const items = phase.approval.items.map((item, index): ApprovalItem => {
    if (item.kind !== 'other') return item;
    if (index === 0 && TEAM_QUESTIONS.includes(phase.approval.title)) return { ...item, role: 'question' };
    return acts.some(({ id }) => id === item.id) ? { ...item, role: 'act' } : item;
  });
  return { ...phase, approval: { ...phase.approval, items }, next };
}

function teamResultOf(phase: Phase): TeamResult | undefined {
  if (phase.kind !== 'approving' || phase.next.kind !== 'running') return undefined;
  const [question] = phase.approval.items;
  if (question?.kind !== 'other' || question.role !== 'question') return undefined;
  const files = phase.next.run.steps.flatMap((step) => (step.kind === 'changes' ? step.set.files : []));
  return {
    teamId: question.id,
    winner: question.title.replace('The work of ', ''),
    reason: question.detail,
    files,
    facts: [],
  };
}

/** Version 1 did not note a name, but a title that is not the first message's first line was given by the user. */
function wasNamed({ title, messages: [first] }: Version1Task): boolean {
  const line = first?.trim().split('\n', 1)[0]?.trim();
  return (
    line !== undefined && line !== title && !(title.endsWith('…') && line.startsWith(title.slice(0, -1)))
  );
}

export function fromVersion1(stored: Version1Task): Task {
  const { events, answers, ledger, touched, brief, work, ...same } = stored;
  const { consent, changed } = work;
  const phase = phaseOf(stored.phase);
  return {
    ...newTask(stored.id, stored.folder, stored.updatedAt),
    ...same,
    phase,
    named: wasNamed(stored),
    notes: events,
    modelMessages: answers,
    doneSoFar: ledger,
    relevant: touched,
    assignment: brief,
    // Version 1 did not keep which files a run was on, so its runs say nothing now. Their cards stay.
    verification: { work: { ...newWork([]), consent } },
    teamResult: teamResultOf(phase),
    changedInVersion1: changed,
  };
}
