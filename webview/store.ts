import { computed, signal } from '@preact/signals';
import type { PanelState } from '../src/domain/panel';

export type View = 'chat' | 'history' | 'backlog' | 'permissions' | 'memory' | 'connections';

export interface Problem {
  text: string;
  /** `info` where nothing has gone wrong, as when an optional part is missing. */
  level: 'error' | 'info';
}

/** The host's state, as last sent. The panel never changes it. */
export const panel = signal<PanelState>({ kind: 'starting' });
export const session = computed(() => (panel.value.kind === 'ready' ? panel.value.session : undefined));
/** What the user has made of the pending approval's files in the diffs, by item id. */
export const reviewed = computed(() => (panel.value.kind === 'ready' ? panel.value.reviewed : {}));
export const voice = computed(() => (panel.value.kind === 'ready' ? panel.value.voice : undefined));
export const task = computed(() => session.value?.task);
export const isBusy = computed(() => !['idle', 'paused'].includes(task.value?.activity.kind ?? 'idle'));
export const awaitsAnswer = computed(() => {
  const activity = task.value?.activity;
  return activity?.kind === 'idle' && activity.result?.status === 'needs_input';
});

export const view = signal<View>('chat');
/** Why the host refused the user's last request. */
export const problem = signal<Problem | undefined>(undefined);

// A refusal is about what was on show when it came.
computed(() => `${view.value} ${task.value?.id}`).subscribe(() => (problem.value = undefined));
