import { useState } from 'preact/hooks';
import type { RecalledFact } from '../../src/domain/memory';
import { Banner, Caution } from '../controls/banner';
import { IconButton } from '../controls/basics';
import { InlineEditor } from '../controls/inline-editor';
import { TextField } from '../controls/toolkit';
import { dotted } from '../format';
import { useAnswer } from '../hooks';
import { act } from '../host';
import { FileLink } from '../markdown/links';
import { Page } from './page';

const SOURCES: Record<RecalledFact['source'], string> = {
  model: 'From the model',
  user: 'From you',
  check: 'From a check',
};

function FactEntry({ fact, onSave }: { fact: RecalledFact; onSave(text: string): Promise<boolean> }) {
  const [editing, setEditing] = useState(false);
  return (
    <li class="entry">
      {editing ? (
        <InlineEditor label="Fact" text={fact.text} onSave={onSave} onClose={() => setEditing(false)} />
      ) : (
        <>
          <p class="verbatim">{fact.text}</p>
          {fact.stale && <Caution text="Stale: a file that it mentions has changed." />}
          <div class="line">
            <span class="grow clip small muted">{dotted(SOURCES[fact.source], fact.date.slice(0, 10))}</span>
            <span class="line actions on-hover">
              <IconButton icon="edit" label="Edit fact" onClick={() => setEditing(true)} />
              <IconButton icon="trash" label="Delete fact" onClick={() => onSave('')} />
            </span>
          </div>
        </>
      )}
    </li>
  );
}

export function Memory() {
  const [query, setQuery] = useState('');
  const [adding, setAdding] = useState(false);
  const { value, error, refresh } = useAnswer({ type: 'facts', query }, { delay: 120 });
  const save = (id?: string) => (text: string) => act({ type: 'saveFact', id, text }).finally(refresh);
  return (
    <Page title="Memory" error={error}>
      <div class="line">
        <TextField label="Search memory" value={query} onInput={setQuery} takesFocus />
        <IconButton icon="add" label="Add a fact" onClick={() => setAdding(true)} />
      </div>
      {adding && <InlineEditor label="New fact" text="" onSave={save()} onClose={() => setAdding(false)} />}
      {value && value.conflicts.length > 0 && (
        <Banner level="warning">
          <p>These shared facts have conflict markers or cannot be read, and stay out of prompts:</p>
          {value.conflicts.map((path) => (
            <FileLink key={path} path={path}>
              {path}
            </FileLink>
          ))}
        </Banner>
      )}
      {value?.facts.length === 0 && (
        <p class="muted">
          {query
            ? 'No fact matches.'
            : 'What FreeCode learns about this project is kept here. The facts that matter to a task go into its prompt.'}
        </p>
      )}
      <ul aria-label="Facts">
        {value?.facts.map((fact) => (
          <FactEntry key={fact.id} fact={fact} onSave={save(fact.id)} />
        ))}
      </ul>
    </Page>
  );
}
