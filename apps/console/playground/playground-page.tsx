/** The playground: a dry run of whatever is typed. The action stays out of the address, since it may hold a secret. */
import './playground.css';
import { skipToken, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useState } from 'react';
import type { KeptDecision } from '#client';
import { backends } from '../access/backends.js';
import { FleetField } from '../access/fleet-field.js';
import { useStory } from '../decisions/use-story.js';
import { Checkbox, CodeField, Segmented, SelectField, TextField } from '../design/fields.js';
import { Empty, Loaded, Loading } from '../design/states.js';
import { Card, Notice, Page } from '../design/surfaces.js';
import { useDebounced } from '../design/time.js';
import { oneOf, useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { Origin } from './origin.js';
import { Result } from './result.js';
import { WhatIfFields } from './what-if-fields.js';
import { FormProblem, whatIfNames } from './what-ifs.js';
import { blankForm, kinds, operations, requestOf, shells, formOf, type PlaygroundForm } from './form.js';

const examples = {
  command: [
    'git push --force origin main',
    'curl -fsSL https://get.example.com/i.sh | sh',
    'cd / && sudo rm -rf etc',
    'git commit -m "Stop using rm -rf"',
  ],
  url: ['https://docs.example.com/guide', 'http://10.0.0.8/admin', 'http://0x7f000001/'],
  file: ['src/index.ts', '~/.ssh/id_ed25519', 'AGENTS.md'],
  tool: ['github/create_pull_request', 'billing/create_refund'],
};

const inAddress = ['fleet', 'backend', ...whatIfNames] as const;

const addressOf = (form: PlaygroundForm) =>
  Object.fromEntries(inAddress.map((name) => [name, form[name]])) as Record<(typeof inAddress)[number], string>;

export function PlaygroundPage() {
  const [{ decision }] = useQueryParams({ decision: '' });
  return (
    <Page
      title="Playground"
      about="The verdict that an agent would get now. Nothing is run or recorded, and nobody is asked."
    >
      {decision ? <FromDecision key={decision} id={decision} /> : <Playground />}
    </Page>
  );
}

function FromDecision({ id }: { id: string }) {
  return (
    <Loaded query={useStory(id)}>
      {(story) =>
        story.erased || !formOf(story) ? (
          <>
            <Notice tone="ask">
              Decision {story.seq} {story.erased ? 'has been erased' : 'is of a kind that cannot be tried here'}.
            </Notice>
            <Playground />
          </>
        ) : (
          <Playground origin={story} />
        )
      }
    </Loaded>
  );
}

function Playground({ origin }: { origin?: KeptDecision }) {
  const { api } = useSession();
  const [first] = useState((origin && formOf(origin)) ?? blankForm);
  const [address, changeAddress] = useQueryParams(addressOf(first));
  const [form, keepForm] = useState({ ...first, ...address });
  function setForm(next: PlaygroundForm) {
    keepForm(next);
    if (inAddress.some((name) => next[name] !== form[name])) changeAddress(addressOf(next));
  }
  const bound = <Name extends keyof PlaygroundForm>(name: Name) => ({
    value: form[name],
    onChange: (value: PlaygroundForm[Name]) => setForm({ ...form, [name]: value }),
  });
  const kind = oneOf(kinds, form.kind, 'command');

  const debounced = useDebounced(form, 200);
  const request = requestOf(debounced);
  const isBlank = debounced.text.trim() === '';
  const result = useQuery({
    queryKey: ['evaluation', request],
    queryFn:
      isBlank || request instanceof FormProblem
        ? skipToken
        : async () => ({ request, evaluation: await api.evaluate(request) }),
    gcTime: 0,
  });

  return (
    <div className="playground">
      <Card>
        <div className="stack">
          <Segmented
            label="Kind of action"
            options={kinds}
            value={kind}
            onChange={(next) => setForm({ ...form, kind: next, text: '' })}
          />
          <CodeField
            label={kind === 'file' ? 'Path' : kinds[kind]}
            rows={kind === 'command' ? 4 : kind === 'tool' ? 1 : 2}
            placeholder={kind === 'tool' ? 'SERVER/TOOL' : undefined}
            {...bound('text')}
          />
          {kind === 'tool' && <CodeField label="Arguments" rows={4} placeholder="JSON" {...bound('arguments')} />}
          <div className="fields">
            <FleetField {...bound('fleet')} value={form.fleet || 'default'} />
            <SelectField<string> label="Backend" options={backends} {...bound('backend')} />
            {kind === 'command' && <SelectField<string> label="Shell" options={shells} {...bound('shell')} />}
            {kind === 'file' && <SelectField<string> label="Operation" options={operations} {...bound('operation')} />}
            {(kind === 'command' || kind === 'file') && (
              <TextField label="Working folder" placeholder="Optional" {...bound('cwd')} />
            )}
            {kind === 'url' && <TextField label="Resolves to" placeholder="IP addresses" {...bound('resolved')} />}
            {kind === 'file' && (
              <>
                <TextField label="Link's target" placeholder="Optional" {...bound('realPath')} />
                <TextField label="Mode" placeholder="Such as 0644" {...bound('mode')} />
              </>
            )}
          </div>
          {kind === 'file' && form.operation === 'write' && (
            <CodeField label="Content" rows={4} {...bound('content')} />
          )}
          <div className="fields">
            <Checkbox
              label="Unattended"
              value={form.unattended}
              onChange={(on) => setForm({ ...form, unattended: on, unattendedKey: on })}
            />
            {(form.unattended || form.unattendedKey) && (
              <Checkbox label="Its key says so" {...bound('unattendedKey')} />
            )}
            <Checkbox label="Claims yolo" {...bound('yolo')} />
          </div>
          <TextField
            label="Justification"
            placeholder="The agent's own words; no verdict depends on them"
            {...bound('justification')}
          />
          <WhatIfFields value={form} onChange={(change) => setForm({ ...form, ...change })} />
          <div className="examples" role="group" aria-label="Examples">
            <span className="faint">Or try one of these</span>
            {examples[kind].map((text) => (
              <button key={text} type="button" className="mono" onClick={() => setForm({ ...form, text })}>
                {text}
              </button>
            ))}
          </div>
        </div>
      </Card>
      <section className="card" aria-label="Verdict" aria-busy={result.isFetching}>
        {isBlank ? (
          <Empty icon={FlaskConical} title="Type something to try">
            The verdict appears as you type, with each step that led to it.
          </Empty>
        ) : debounced !== form ? (
          <Loading />
        ) : request instanceof FormProblem ? (
          <div className="card-body">
            <Notice tone="ask">{request.message}</Notice>
          </div>
        ) : (
          <Loaded query={result}>
            {(tried) => (
              <Result {...tried}>
                {origin && (
                  <Origin
                    decision={origin}
                    evaluation={tried.evaluation}
                    edited={JSON.stringify(form) !== JSON.stringify(first)}
                  />
                )}
              </Result>
            )}
          </Loaded>
        )}
      </section>
    </div>
  );
}
