import type { ApprovalAnswer } from '../../domain/approval';
import type { FileChange } from '../../domain/changes';
import type { Disposable } from '../../domain/lifecycle';
import type { Task, Team } from '../../domain/task';
import type { ChangeStep } from '../../domain/tools';
import type { ProgressView } from '../progress-view';

export const MAX_CANDIDATES = 8;
/** What the planner, each candidate and the merge may each spend. */
export const REQUESTS_A_MEMBER = 2;

export const mostRequests = (candidates: number) => REQUESTS_A_MEMBER * (candidates + 2);

export const candidateName = (number: number) => `candidate-${number}`;

export function memberSandboxIds(teamId: string): string[] {
  const candidates = Array.from({ length: MAX_CANDIDATES }, (_, index) => candidateName(index + 1));
  return [...candidates, 'merge', 'final'].map((name) => `${teamId}-${name}`);
}

/** The ordinary loop, on a task of its own. */
export interface Member extends Disposable {
  task: Task;
  progress: ProgressView;
  answer(answer: ApprovalAnswer): Promise<void>;
  resume(): Promise<void>;
  settled(): Promise<void>;
  changes(): Promise<FileChange[]>;
}

export interface MemberSpec {
  name: string;
  /** Its task if none is stored yet. Without a sandbox id it may only read. */
  fresh: Task;
  requests: number;
}

/** Gives a team run its members, and keeps them across a restart. */
export interface Crew {
  open(team: Team, spec: MemberSpec): Promise<Member>;
  /** These changes as a step, judged by the policy of the real folder. */
  stepFor(files: FileChange[]): Promise<ChangeStep>;
  /** Stores the run's manifest, and says where. */
  publish(team: Team, manifest: object): Promise<string>;
  /** Removes the members and their sandboxes. */
  dismiss(team: Team): Promise<void>;
}
