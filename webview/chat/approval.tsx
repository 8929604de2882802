import { useState } from 'preact/hooks';
import type { Approval, ApprovalItem } from '../../src/domain/approval';
import { answerOf, isQuestion, skippedItems } from '../../src/domain/card-choices';
import { needsApproval } from '../../src/domain/phrases';
import { focusComposer } from '../composer/draft';
import { Caution } from '../controls/banner';
import { IconButton, Select } from '../controls/basics';
import { Button, TextField } from '../controls/toolkit';
import { act } from '../host';
import { reviewed } from '../store';
import { asAnswered, useApprovalChoices } from './approval-choices';
import { ApprovalRow } from './approval-item';
import { scopesOf, warningFor } from './approval-scopes';
import { useStepsInView } from './steps-in-view';

export function ApprovalCard({ approval }: { approval: Approval }) {
  const { id, title, items, grantable, takesNoNote } = approval;
  const [choices, choose] = useApprovalChoices(id);
  const { commands, leftOut, scope, note } = choices;
  const list = useStepsInView(id);
  const [editing, setEditing] = useState<string>();
  const [answering, setAnswering] = useState(false);

  const warning = warningFor(approval, scope);
  // That a listed command needs approval goes without saying.
  const obvious = items.flatMap((item) => (item.kind === 'command' ? needsApproval(item.command) : []));
  const isIncluded = (item: ApprovalItem) =>
    !leftOut.includes(item.id) && reviewed.value[item.id] !== 'rejected';
  const skipped = skippedItems(
    items,
    (itemId) => leftOut.includes(itemId) || reviewed.value[itemId] === 'rejected',
  );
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
          <ApprovalRow
            key={item.id}
            item={item}
            included={isIncluded(item)}
            skipped={skipped.includes(item.id)}
            givesReason={item.reason !== items[index + 1]?.reason && !obvious.includes(item.reason)}
            edited={commands[item.id]}
            editing={editing === item.id}
            onInclude={
              items.length > 1 && !isQuestion(item) ? (included) => include(item.id, included) : undefined
            }
            onEditing={(on) => setEditing(on ? item.id : undefined)}
            onEdit={(command) => choose({ commands: { ...commands, [item.id]: command } })}
          />
        ))}
      </ul>
      {!takesNoNote && (
        <TextField
          label="Note for the model"
          placeholder="Note for the model (optional)"
          value={note}
          onInput={(text) => choose({ note: text })}
        />
      )}
      {warning && <Caution text={warning} />}
      <div class="buttons">
        <Button
          primary
          disabled={
            answering ||
            editing !== undefined ||
            !items.some((item) => isIncluded(item) && !skipped.includes(item.id))
          }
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
