import { useState } from 'preact/hooks';
import type { Approval, ApprovalAnswer, ApprovalItem } from '../../src/domain/approval';
import { answerOf } from '../../src/domain/card-choices';
import { makeVisible } from '../../src/domain/visible';
import { focusComposer } from '../composer/draft';
import { Caution } from '../controls/banner';
import { Icon, IconButton, Select } from '../controls/basics';
import { CommandText } from '../controls/command-text';
import { InlineEditor } from '../controls/inline-editor';
import { Button, Checkbox, TextField } from '../controls/toolkit';
import { dotted } from '../format';
import { act } from '../host';
import { panel } from '../store';
import { asAnswered, useApprovalChoices } from './approval-choices';
import { FileRow } from './files';
import { useStepsInView } from './steps-in-view';

/** Where edits ask, the choices say that they would stop asking, and the commands can be allowed without them. */
function scopesOf(items: ApprovalItem[]): Partial<Record<ApprovalAnswer['scope'], string>> {
  const asks = (kind: ApprovalItem['kind']) => items.some((item) => item.kind === kind && !item.allowed);
  const once = 'Allow this time only';
  if (!asks('file')) return { once, task: 'Allow for this task', project: 'Always allow in this project' };
  const what = asks('command') ? 'edits and commands' : 'edits';
  return {
    once,
    ...(asks('command') && { 'project-commands': 'Always allow the commands' }),
    task: `Allow ${what} for this task`,
    project: `Always allow ${what}`,
  };
}

interface ItemProps {
  item: ApprovalItem;
  edited?: string;
  editing: boolean;
  onEdit(command: string): void;
  onEditing(editing: boolean): void;
}

function ItemBody({ item, edited, editing, onEdit, onEditing }: ItemProps) {
  if (item.kind === 'file') {
    return <FileRow file={item.file} onOpen={() => act({ type: 'reviewProposal', itemId: item.id })} />;
  }
  if (item.kind === 'other') {
    return (
      <>
        <p class="item-title">{makeVisible(item.title)}</p>
        {item.detail && <pre class="output">{makeVisible(item.detail)}</pre>}
      </>
    );
  }
  const command = edited ?? item.command;
  const save = (text: string) => {
    onEdit(text);
    return true;
  };
  if (editing)
    return <InlineEditor label="Command" text={command} onSave={save} onClose={() => onEditing(false)} />;
  return (
    <div class="line top">
      <Icon
        name={item.isCheck ? 'beaker' : 'terminal'}
        tone="plain"
        label={item.isCheck ? 'Check' : 'Command'}
      />
      <CommandText command={command} />
      <IconButton icon="edit" label="Edit command" onClick={() => onEditing(true)} />
    </div>
  );
}

const nameOf = (item: ApprovalItem) =>
  makeVisible(item.kind === 'file' ? item.file.path : item.kind === 'command' ? item.command : item.title);

export function ApprovalCard({ approval }: { approval: Approval }) {
  const { id, title, items, grantable, grantWarning } = approval;
  const [choices, choose] = useApprovalChoices(id);
  const { commands, leftOut, scope, note } = choices;
  const list = useStepsInView(id);
  const [editing, setEditing] = useState<string>();
  const [answering, setAnswering] = useState(false);

  const reviewed = panel.value.kind === 'ready' ? panel.value.reviewed : {};
  const isIncluded = (item: ApprovalItem) => !leftOut.includes(item.id) && reviewed[item.id] !== 'rejected';
  const include = (itemId: string, included: boolean) =>
    choose({ leftOut: included ? leftOut.filter((other) => other !== itemId) : [...leftOut, itemId] });
  const answer = async (accept: boolean) => {
    setAnswering(true);
    focusComposer();
    await act({ type: 'answer', answer: answerOf(id, accept, asAnswered(choices)) });
    setAnswering(false);
  };

  return (
    <section class="card roomy asks" aria-label="Approval">
      <div class="line top card-head">
        <h2 class="grow">{title}</h2>
        {items.some((item) => item.kind === 'file') && (
          <span class="actions">
            <IconButton
              icon="diff-multiple"
              label="Review all files"
              onClick={() => act({ type: 'reviewProposal' })}
            />
          </span>
        )}
      </div>
      <ul ref={list} class="stack tight">
        {items.map((item, index) => (
          <li
            key={item.id}
            data-step={item.kind === 'file' ? undefined : ''}
            class={`line top ${isIncluded(item) ? '' : 'left-out'}`}
          >
            {items.length > 1 && (
              <Checkbox
                label={`Include ${nameOf(item)}`}
                checked={isIncluded(item)}
                disabled={reviewed[item.id] === 'rejected'}
                onChange={(included) => include(item.id, included)}
              />
            )}
            <div class="grow">
              <ItemBody
                item={item}
                edited={commands[item.id]}
                editing={editing === item.id}
                onEditing={(on) => setEditing(on ? item.id : undefined)}
                onEdit={(command) => choose({ commands: { ...commands, [item.id]: command } })}
              />
              <p class="small muted why">
                {dotted(
                  reviewed[item.id] && `You ${reviewed[item.id]} this file`,
                  item.id in commands && 'You edited this command',
                  item.kind === 'command' && item.purpose,
                  // Neighbours that ask for the same reason give it once.
                  !reviewed[item.id] && item.reason !== items[index + 1]?.reason && item.reason,
                )}
              </p>
            </div>
          </li>
        ))}
      </ul>
      <TextField
        label="Note for the model"
        placeholder="Note for the model (optional)"
        value={note}
        onInput={(text) => choose({ note: text })}
      />
      {(scope === 'task' || scope === 'project') && grantWarning && <Caution text={grantWarning} />}
      <div class="buttons">
        <Button
          primary
          disabled={answering || editing !== undefined || !items.some(isIncluded)}
          onClick={() => answer(true)}
        >
          Accept
        </Button>
        <Button disabled={answering} onClick={() => answer(false)}>
          Reject
        </Button>
        {grantable && (
          <Select
            label="Permission"
            value={scope}
            options={scopesOf(items)}
            onChange={(chosen) => choose({ scope: chosen })}
          />
        )}
      </div>
    </section>
  );
}
