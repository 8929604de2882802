// A test-only extension. It sets the stage for a story, and runs FreeCode's adapters inside the extension host.
import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { createEditor } from '../../src/vscode/adapters/editor';
import { openEditorWorkspace } from '../../src/vscode/adapters/workspace';
import { workspaceContract } from '../workspace/contract';

const run = vscode.commands.executeCommand;
const problems = vscode.languages.createDiagnosticCollection('probe');
const root = () => vscode.workspace.workspaceFolders[0].uri;
const uriOf = (name) => vscode.Uri.joinPath(root(), name);
const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

const modelPrompts = [];

const calls = {
  command: async (id, ...args) => void (await run(id, ...args)),
  tabs: () => tabs().map(({ label }) => label),
  terminals: () => vscode.window.terminals.map(({ name }) => name),
  activeText: () => vscode.window.activeTextEditor?.document.getText(),
  setting: (name, value, scope) =>
    vscode.workspace.getConfiguration().update(name, value ?? undefined, scope === 'user'),
  async open(name, selection) {
    await vscode.window.showTextDocument(uriOf(name), {
      selection: selection && new vscode.Range(...selection),
    });
  },
  async typeInto(name, text) {
    const editor = await vscode.window.showTextDocument(uriOf(name));
    // The editor may not have noticed yet that the file was written, and would then refuse to save it.
    if (!editor.document.isDirty) await run('workbench.action.files.revert');
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
  },
  /** Types above the first cell's text, and gives the last cell an output. */
  async workInNotebook(name, text, output) {
    const notebook = await vscode.workspace.openNotebookDocument(uriOf(name));
    await vscode.window.showNotebookDocument(notebook);
    const last = notebook.cellAt(notebook.cellCount - 1);
    const run = new vscode.NotebookCellData(last.kind, last.document.getText(), 'python');
    run.outputs = [new vscode.NotebookCellOutput([vscode.NotebookCellOutputItem.stdout(output)])];
    const edit = new vscode.WorkspaceEdit();
    edit.insert(notebook.cellAt(0).document.uri, new vscode.Position(0, 0), text);
    edit.set(notebook.uri, [
      vscode.NotebookEdit.replaceCells(new vscode.NotebookRange(last.index, last.index + 1), [run]),
    ]);
    await vscode.workspace.applyEdit(edit);
  },
  cellsOnShow: (name) =>
    vscode.workspace.notebookDocuments
      .find(({ uri }) => uri.fsPath === uriOf(name).fsPath)
      .getCells()
      .map(({ document }) => document.getText()),
  /** Undefined unless the file has unsaved changes. */
  unsavedText: (name) =>
    vscode.workspace.textDocuments
      .find(({ uri, isDirty }) => isDirty && uri.fsPath === uriOf(name).fsPath)
      ?.getText(),
  problem(name, line, message) {
    problems.set(uriOf(name), [new vscode.Diagnostic(new vscode.Range(line, 0, line, 80), message)]);
  },
  /** code-server keeps GITHUB_TOKEN from its extensions, so a test sets its own from inside. */
  variable: (name, value) => void Object.assign(process.env, { [name]: value }),
  addRoot: (folder) => vscode.workspace.updateWorkspaceFolders(1, 0, { uri: vscode.Uri.file(folder) }),
  offerModel(reply) {
    const model = { id: 'echo', name: 'Echo', family: 'echo', version: '1', capabilities: {} };
    vscode.lm.registerLanguageModelChatProvider('probe', {
      provideLanguageModelChatInformation: () => [
        { ...model, maxInputTokens: 50_000, maxOutputTokens: 1_000, requiresAuthorization: true },
      ],
      provideTokenCount: async () => 1,
      async provideLanguageModelChatResponse(_model, [message], _options, progress) {
        modelPrompts.push(message.content[0].value);
        progress.report(new vscode.LanguageModelTextPart(reply));
      },
    });
  },
  modelPrompts: () => modelPrompts,
  async tidy() {
    problems.clear();
    // Saving would be refused where a command has written the file since.
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      await vscode.window.showTextDocument(document);
      await run('workbench.action.revertAndCloseActiveEditor');
    }
    await vscode.window.tabGroups.close(tabs());
    await run('workbench.action.closePanel');
    await run('notifications.clearAll');
  },
  async contract(name, folder) {
    const workspace = await openEditorWorkspace([folder]);
    await workspaceContract.find((each) => each.name === name).run({ workspace, folder });
  },
  async workspace(method, ...args) {
    return (await openEditorWorkspace([root().fsPath]))[method](...args);
  },
  async editor(method, ...args) {
    const answer = await createEditor(await openEditorWorkspace([root().fsPath]))[method](...args);
    return answer instanceof Map ? Object.fromEntries(answer) : answer;
  },
};

export function activate(context) {
  const server = http.createServer(async (request, response) => {
    try {
      const [name, ...args] = await json(request);
      response.end(JSON.stringify({ value: await calls[name](...args) }));
    } catch (error) {
      response.end(JSON.stringify({ error: error.stack ?? String(error) }));
    }
  });
  server.listen(0, '127.0.0.1', () => fs.writeFileSync(process.env.PROBE_FILE, `${server.address().port}`));
  context.subscriptions.push({ dispose: () => server.close() });
}
