import type { ApprovalItem } from '../../src/domain/approval';
import { isQuestion } from '../../src/domain/card-choices';
import { makeVisible } from '../../src/domain/visible';
import { Icon, IconButton } from '../controls/basics';
import { CommandText } from '../controls/command-text';
import { InlineEditor } from '../controls/inline-editor';
import { Checkbox } from '../controls/toolkit';
import { dotted } from '../format';
import { act } from '../host';
import { reviewed } from '../store';
import { FileRow } from './files';

interface BodyProps {
  item: ApprovalItem;
  edited?: string;
  editing: boolean;
  onEdit(command: string): void;
  onEditing(editing: boolean): void;
}

function ItemBody({ item, edited, editing, onEdit, onEditing }: BodyProps) {
  if (item.kind === 'file') {
    return <FileRow file={item.file} onOpen={() => act({ type: 'reviewProposal', itemId: item.id })} />;
  }
  if (item.kind === 'other') {
    return (
      <>
        <div class="line top">
          {!isQuestion(item) && <Icon name="tools" tone="plain" label="Tool" />}
          <p class="grow item-title">{makeVisible(item.title)}</p>
        </div>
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

interface RowProps extends BodyProps {
  included: boolean;
  /** It will not run, because something before it is left out. */
  skipped: boolean;
  /** Neighbours that ask for the same reason give it once. */
  givesReason: boolean;
  /** Absent for the only item of a card and for its question, which have no tick. */
  onInclude?(included: boolean): void;
}

export function ApprovalRow({ included, skipped, givesReason, onInclude, ...body }: RowProps) {
  const { item, edited } = body;
  const outcome = reviewed.value[item.id];
  const why = dotted(
    skipped && 'Skipped, since a step before it is left out',
    outcome && `You ${outcome} this file`,
    edited !== undefined && 'You edited this command',
    item.kind === 'command' && item.purpose,
    !outcome && !skipped && givesReason && item.reason,
  );
  return (
    <li
      data-step={item.kind === 'file' ? undefined : ''}
      class={`line top ${included && !skipped ? '' : 'left-out'}`}
    >
      {onInclude && (
        <Checkbox
          label={`Include ${nameOf(item)}`}
          checked={included && !skipped}
          disabled={skipped || outcome === 'rejected'}
          onChange={onInclude}
        />
      )}
      <div class="grow">
        <ItemBody {...body} />
        <p class="small muted why">{why}</p>
      </div>
    </li>
  );
}
