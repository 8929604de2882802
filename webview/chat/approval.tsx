import { useEffect, useState } from 'preact/hooks';
import type { Approval, ApprovalAnswer, ApprovalItem } from '../../src/domain/approval';
import { makeVisible } from '../../src/domain/visible';
import { focusComposer } from '../composer/draft';
import { Icon, IconButton, Select } from '../controls/basics';
import { InlineEditor } from '../controls/inline-editor';
import { Button, Checkbox, TextField } from '../controls/toolkit';
import { dotted } from '../format';
import { act, post } from '../host';
import { panel } from '../store';
import { useApprovalChoices } from './approval-choices';
import { Caution, FileRow } from './files';

const SCOPES: Record<ApprovalAnswer['scope'], string> = {
  once: 'Allow this time only',
  task: 'Allow for this task',
  project: 'Always allow in this project',
};

interface ItemProps {
  item: ApprovalItem;
  edited?: string;
  onEdit(command: string): void;
  onEditing(editing: boolean): void;
}

function ItemBody({ item, edited, onEdit, onEditing, editing }: ItemProps & { editing: boolean }) {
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
      <code class="grow command">{makeVisible(command)}</code>
      <IconButton icon="edit" label="Edit command" onClick={() => onEditing(true)} />
    </div>
  );
}

const nameOf = (item: ApprovalItem) =>
  makeVisible(item.kind === 'file' ? item.file.path : item.kind === 'command' ? item.command : item.title);

export function ApprovalCard({ approval }: { approval: Approval }) {
  const { id, title, items, grantable, grantWarning } = approval;
  const [{ commands, leftOut, scope, note }, choose] = useApprovalChoices(id);
  const [editing, setEditing] = useState<string>();
  const [answering, setAnswering] = useState(false);

  const revisions = { ...commands, ...Object.fromEntries(leftOut.map((itemId) => [itemId, null])) };
  useEffect(() => {
    void post({ type: 'reviseCard', approvalId: id, revisions });
  }, [id, commands, leftOut]);

  const reviewed = panel.value.kind === 'ready' ? panel.value.reviewed : {};
  const isIncluded = (item: ApprovalItem) => !leftOut.includes(item.id) && reviewed[item.id] !== 'rejected';
  const include = (itemId: string, included: boolean) =>
    choose({ leftOut: included ? leftOut.filter((other) => other !== itemId) : [...leftOut, itemId] });
  const answer = async (accept: boolean) => {
    setAnswering(true);
    focusComposer();

    const choices = accept ? { scope, revisions } : { scope: 'once' as const, revisions: {} };
    await act({
      type: 'answer',
      answer: { approvalId: id, accept, note: note.trim() || undefined, ...choices },
    });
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
      <ul class="stack tight">
        {items.map((item, index) => (
          <li key={item.id} class={`line top ${isIncluded(item) ? '' : 'left-out'}`}>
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
                  item.reason !== items[index + 1]?.reason && item.reason,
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
      {scope !== 'once' && grantWarning && <Caution text={grantWarning} />}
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
            options={SCOPES}
            onChange={(chosen) => choose({ scope: chosen })}
          />
        )}
      </div>
    </section>
  );
}
