import * as vscode from 'vscode';
import { freecodeHome } from '../config/home';
import { messageOf } from '../domain/errors';
import { type Disposable, DisposableStore } from '../domain/lifecycle';
import { createCommands } from './commands';
import { offerQuickFixes } from './editor-actions';
import type { CommandName } from './manifest';
import { Panels } from './panel/panels';
import { answerRequest } from './panel/requests';
import { Project } from './project';
import { Reviews } from './review/reviews';
import { Status } from './status';
import { asPlainText } from './status-text';
import { Terminals } from './terminals';
import { Viewer } from './viewer';
import { WindowState } from './window-state';

export interface FrontEnd extends Disposable {
  panels: Panels;
  run(name: CommandName, args: unknown[]): Promise<void>;
}

/** Puts the editor's front end together. */
export function start(context: vscode.ExtensionContext): FrontEnd {
  const owned = new DisposableStore();
  const log = owned.add(vscode.window.createOutputChannel('FreeCode', { log: true }));
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const workspace = (workspaceFile ?? workspaceFolders?.[0]?.uri)?.toString();
  const kept = owned.add(
    new WindowState(freecodeHome(process.env), workspace, (error) => log.warn(messageOf(error))),
  );
  const project = owned.add(new Project(context, kept, log));
  const viewer = owned.add(new Viewer());
  const terminals = owned.add(new Terminals(project));
  const reviews = owned.add(new Reviews(project, viewer, kept));
  const panels: Panels = owned.add(
    new Panels(context.extensionUri, kept, project, reviews, (request) => answerRequest(parts, request)),
  );
  const parts = { context, project, viewer, terminals, reviews, panels };
  const commands = createCommands(parts);
  owned.add(new Status(project, panels));
  owned.add(offerQuickFixes());
  project.open();
  return {
    panels,
    async run(name, args) {
      try {
        await commands[name](...args);
      } catch (error) {
        void vscode.window.showErrorMessage(asPlainText(messageOf(error)));
      }
    },
    dispose: () => owned.dispose(),
  };
}
