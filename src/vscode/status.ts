import * as vscode from 'vscode';
import type { Disposable } from '../domain/lifecycle';
import type { TaskSummary } from '../domain/session';
import { CHAT_VIEW } from './manifest';
import type { Panels } from './panel/panels';
import type { Project } from './project';
import { asPlainText, needsUser, newsSince, statusText } from './status-text';

const REFRESH_MILLISECONDS = 100;
const TICK_MILLISECONDS = 1_000;
const MAX_TITLE = 60;

/** Mirrors the tasks outside the chat: in the status bar, on the view's icon and in notifications. */
export class Status implements Disposable {
  private readonly item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right, 100);
  private readonly following: Disposable;
  private announced: TaskSummary[] = [];
  private soon?: NodeJS.Timeout;
  private tick?: NodeJS.Timeout;

  constructor(
    private readonly project: Project,
    private readonly panels: Panels,
  ) {
    this.item.name = 'FreeCode';
    this.item.command = `${CHAT_VIEW}.focus`;
    this.following = project.onEvent(({ type }) => {
      if (type === 'state') this.soon ??= setTimeout(() => this.refresh(), REFRESH_MILLISECONDS);
    });
  }

  async dispose(): Promise<void> {
    await this.following.dispose();
    this.stopTimers();
    this.item.dispose();
  }

  private stopTimers(): void {
    clearTimeout(this.soon);
    clearTimeout(this.tick);
    this.soon = undefined;
  }

  private refresh(): void {
    this.stopTimers();
    const { task: shown, openTasks = [] } = this.project.session?.state() ?? {};
    const waiting = openTasks.filter(needsUser);
    const isAtWork = ({ activity }: TaskSummary) =>
      activity.kind === 'waiting' || activity.kind === 'working';
    const task = waiting[0] ?? (shown && isAtWork(shown) ? shown : (openTasks.find(isAtWork) ?? shown));
    this.item.text = statusText(task?.activity, Date.now());
    this.item.tooltip = task ? `FreeCode: ${task.title}` : 'Open FreeCode';
    this.item.backgroundColor = waiting[0] && new vscode.ThemeColor('statusBarItem.warningBackground');
    this.item.show();
    if (task?.activity.kind === 'waiting') this.tick = setTimeout(() => this.refresh(), TICK_MILLISECONDS);
    this.panels.setBadge(waiting[0] && { value: waiting.length, tooltip: 'Waiting for you' });
    this.announce(openTasks, this.panels.visible ? shown?.id : undefined);
  }

  private announce(tasks: TaskSummary[], watchedId: string | undefined): void {
    for (const { task, news } of newsSince(this.announced, tasks, watchedId)) {
      this.notify(task, news).catch(this.project.warn);
    }
    this.announced = tasks;
  }

  private async notify({ id, title }: TaskSummary, news: string): Promise<void> {
    const name = title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE)}…` : title;
    if (!(await vscode.window.showInformationMessage(asPlainText(`"${name}": ${news}`), 'Show'))) return;
    await this.project.session?.dispatch({ type: 'openTask', id });
    await this.panels.show({ focus: true });
  }
}
