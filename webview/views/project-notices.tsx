import { useState } from 'preact/hooks';
import type { TrustRequest } from '../../src/domain/settings';
import { makeVisible } from '../../src/domain/visible';
import { Banner } from '../controls/banner';
import { LinkButton } from '../controls/basics';
import { Button } from '../controls/toolkit';
import { act } from '../host';
import { session } from '../store';

function TrustCard({ digest, files }: TrustRequest) {
  const [putOff, setPutOff] = useState(false);
  if (putOff) return <LinkButton onClick={() => setPutOff(false)}>Review this project's settings</LinkButton>;
  return (
    <section class="card roomy edge-warning" aria-label="Project settings">
      <h2>Use this project's settings?</h2>
      <p class="muted">
        They can run programs or send your code elsewhere, so they are ignored until you agree.
      </p>
      {files.map(({ name, lines }) => (
        <div key={name}>
          <h3 class="small">{name}</h3>
          <div class="stack tight output">
            {lines.map((line) => (
              <code key={line} class="verbatim hanging">
                {makeVisible(line)}
              </code>
            ))}
          </div>
        </div>
      ))}
      <div class="buttons">
        <Button primary onClick={() => act({ type: 'trustProject', digest })}>
          Trust these settings
        </Button>
        <Button onClick={() => setPutOff(true)}>Not now</Button>
      </div>
    </section>
  );
}

export function ProjectNotices() {
  const { settingsError, trust } = session.value ?? {};
  return (
    <>
      {settingsError && (
        <section class="card roomy edge-error" aria-label="Settings error">
          <Banner level="error">
            <p class="verbatim">{settingsError}</p>
            <div class="buttons">
              <Button onClick={() => act({ type: 'openSettings' })}>Open settings</Button>
            </div>
          </Banner>
        </section>
      )}
      {trust && <TrustCard key={trust.digest} {...trust} />}
    </>
  );
}
