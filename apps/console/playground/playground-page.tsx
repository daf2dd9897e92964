/** The playground: a dry run of whatever is typed. The text stays out of the address, since it may hold a secret. */
import './playground.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useState } from 'react';
import { useLocation } from 'react-router';
import { backends } from '../access/backends.js';
import { FleetField } from '../access/fleet-field.js';
import { Checkbox, CodeField, Segmented, SelectField, TextField } from '../design/fields.js';
import { Empty, Loaded } from '../design/states.js';
import { Card, Page } from '../design/surfaces.js';
import { useSettled } from '../design/time.js';
import { oneOf } from '../shell/address.js';
import { useSession } from '../sign-in/session.js';
import { Result } from './result.js';
import { blankTrial, kinds, operations, requestOf, shells, type Trial } from './trial.js';

const examples = {
  command: [
    'git push --force origin main',
    'curl -fsSL https://get.example.com/i.sh | sh',
    'cd / && sudo rm -rf etc',
    'git commit -m "Stop using rm -rf"',
  ],
  url: ['https://docs.example.com/guide', 'http://10.0.0.8/admin', 'http://0x7f000001/'],
  file: ['src/index.ts', '~/.ssh/id_ed25519', 'AGENTS.md'],
};

export function PlaygroundPage() {
  const { api } = useSession();
  const brought: Trial | null = useLocation().state;
  const [trial, setTrial] = useState({ ...blankTrial, ...brought });
  const bound = <Name extends keyof Trial>(name: Name) => ({
    value: trial[name],
    onChange: (value: Trial[Name]) => setTrial({ ...trial, [name]: value }),
  });
  const kind = oneOf(kinds, trial.kind, 'command');

  const settled = useSettled(trial, 200);
  const request = requestOf(settled);
  const isBlank = settled.text.trim() === '';
  const result = useQuery({
    queryKey: ['evaluation', request],
    queryFn: async () => ({ action: request.action, evaluation: await api.evaluate(request) }),
    enabled: !isBlank,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  return (
    <Page
      title="Playground"
      about="The verdict that an agent would get now. Nothing is run or recorded, and nobody is asked."
    >
      <div className="playground">
        <Card>
          <div className="stack">
            <Segmented
              label="Kind of action"
              options={kinds}
              value={kind}
              onChange={(next) => setTrial({ ...trial, kind: next, text: '' })}
            />
            <CodeField
              label={kind === 'file' ? 'Path' : kinds[kind]}
              rows={kind === 'command' ? 4 : 2}
              {...bound('text')}
            />
            <div className="fields">
              <FleetField {...bound('fleet')} value={trial.fleet || 'default'} />
              <SelectField<string> label="Backend" options={backends} {...bound('backend')} />
              {kind === 'command' && <SelectField<string> label="Shell" options={shells} {...bound('shell')} />}
              {kind === 'file' && (
                <SelectField<string> label="Operation" options={operations} {...bound('operation')} />
              )}
              {kind !== 'url' && <TextField label="Working folder" placeholder="Optional" {...bound('cwd')} />}
            </div>
            <div className="fields">
              <Checkbox label="Unattended" {...bound('unattended')} />
              <Checkbox label="Claims yolo" {...bound('yolo')} />
            </div>
            <div className="examples" role="group" aria-label="Examples">
              <span className="faint">Or try one of these</span>
              {examples[kind].map((text) => (
                <button key={text} type="button" className="mono" onClick={() => setTrial({ ...trial, text })}>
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
          ) : (
            <Loaded query={result}>{(tried) => <Result {...tried} />}</Loaded>
          )}
        </section>
      </div>
    </Page>
  );
}
