import { TreeReader } from '../../agent/tree';
import { ContextEngine } from '../../context/engine';
import type { Edits } from '../../domain/changes';
import type { Disposable } from '../../domain/lifecycle';
import type { Redactor } from '../../domain/policy';
import type { Clock, Log } from '../../domain/runtime';
import type { Sandbox } from '../../domain/sandbox';
import type { Editor, Workspace } from '../../domain/workspace';
import { createEdits } from '../../edits/edits';

/** One set of files with all that reads and writes them: the project itself, or a sandbox. */
export interface WorkingCopy extends Disposable {
  workspace: Workspace;
  editor?: Editor;
  compiler: ContextEngine;
  edits: Edits;
  tree: TreeReader;
  sandbox?: Sandbox;
}

export function openWorkingCopy(options: {
  workspace: Workspace;
  editor?: Editor;
  folders: { index: string; edits: string };
  indexOnDemand?: boolean;
  redactor: Redactor;
  clock: Clock;
  log: Log;
}): WorkingCopy {
  const { workspace, editor, folders, redactor, clock, log } = options;
  const compiler = new ContextEngine({
    workspace,
    cacheFolder: folders.index,
    mask: (text, path) => redactor.mask(text, path),
    log,
    onDemand: options.indexOnDemand,
  });
  return {
    workspace,
    editor,
    compiler,
    edits: createEdits({ workspace, folder: folders.edits, redactor, editor, clock }),
    tree: new TreeReader(workspace),
    dispose: () => compiler.dispose(),
  };
}
