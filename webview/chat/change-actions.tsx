import type { Offer } from '../../src/domain/chat';
import { Button } from '../controls/toolkit';
import { act } from '../host';
import { awaitsAnswer, task } from '../store';
import { isUrged, Offers } from './offers';

const SANDBOX_OFFERS: Offer[] = ['apply-sandbox', 'discard-sandbox'];

/** What can be done with the task's changes as they stand now, after the offers of its closing card if it has one. */
export function ChangeActions({
  offers = [],
  urgesCommit = false,
}: {
  offers?: Offer[];
  urgesCommit?: boolean;
}) {
  if (!task.value) return null;
  const {
    sandboxed,
    changes: { any, canCommit, canRedo, hasEarlier, lastSetId },
  } = task.value;
  const own = offers.filter((offer) => !SANDBOX_OFFERS.includes(offer));
  const onlyAsks = !any && awaitsAnswer.value;
  if (sandboxed) return <Offers offers={onlyAsks ? ['discard-sandbox'] : [...own, ...SANDBOX_OFFERS]} />;
  const undo = (changeSetId?: string) => () => act({ type: 'undo', changeSetId });
  return (
    <Offers offers={own}>
      {(any || canRedo) && (
        <>
          {canCommit && (
            <Button primary={urgesCommit && !own.some(isUrged)} onClick={() => act({ type: 'commit' })}>
              Commit
            </Button>
          )}
          {lastSetId && <Button onClick={undo(lastSetId)}>Undo last change</Button>}
          {any && <Button onClick={undo()}>{hasEarlier ? 'Undo whole task' : 'Undo'}</Button>}
          {canRedo && <Button onClick={() => act({ type: 'redo' })}>Redo</Button>}
        </>
      )}
    </Offers>
  );
}
