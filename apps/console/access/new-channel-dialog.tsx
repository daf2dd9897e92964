/** Adds a Slack, Telegram or webhook channel. */
import { useState } from 'react';
import type { NewChannel } from '#client';
import { Button } from '../design/button.js';
import { Dialog, DialogBody, FormDialog } from '../design/dialog.js';
import { CodeField, Segmented, TextField } from '../design/fields.js';
import { Snippet } from '../design/surfaces.js';
import { listIn } from '../design/typed-lists.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { FleetField } from './fleet-field.js';
import { GroupsField } from './groups-field.js';
import { ShownOnce } from './shown-once.js';

export const channelKinds = { slack: 'Slack', telegram: 'Telegram', webhook: 'Webhook' };

const blank = { name: '', fleet: '', target: '', token: '', secret: '', approvers: '', groups: '' };

const targets = {
  slack: { label: 'Channel id', placeholder: 'C0123456789' },
  telegram: { label: 'Chat id', placeholder: '-1001234567890' },
  webhook: { label: 'URL', placeholder: 'https://hooks.example.com/gatehouse' },
};

function approversOf(text: string): Record<string, string> {
  const entries = text.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [, id, name] = /^\s*([^\s=]+)[\s=]+(\S.*)$/.exec(line) ?? [];
    if (!id || !name) throw new Error(`Approvers, line ${index + 1}: write a user id, a space, and the person's name.`);
    return [[id, name.trim()] as const];
  });
  return Object.fromEntries(entries);
}

function channelOf(kind: NewChannel['kind'], form: typeof blank): NewChannel {
  const common = { name: form.name, fleet: form.fleet || undefined, groups: listIn(form.groups) };
  const target = form.target.trim();
  if (kind === 'webhook') return { ...common, kind, url: target };
  const bot = { ...common, bot_token: form.token, approvers: approversOf(form.approvers) };
  return kind === 'slack'
    ? { ...bot, kind, channel: target, signing_secret: form.secret }
    : { ...bot, kind, chat_id: target };
}

export function NewChannelDialog({ onClose }: { onClose: () => void }) {
  const { api } = useSession();
  const [kind, setKind] = useState<NewChannel['kind']>('slack');
  const [form, setForm] = useState(blank);
  const bound = (name: keyof typeof blank) => ({
    value: form[name],
    onChange: (value: string) => setForm({ ...form, [name]: value }),
  });
  const add = useChange(async () => api.channels.create(channelOf(kind, form)), {
    what: 'Adding the channel',
    ifUnseen: 'It was added after you had left, so nobody has seen how to finish it. Remove it, and add it again.',
    refreshes: ['channels'],
    confirmation: () => 'The channel is added.',
    onDone: ({ secret, callback_url }) => !secret && !callback_url && onClose(),
  });

  if (add.data?.secret) {
    return (
      <ShownOnce what="signing secret" secret={add.data.secret} onClose={onClose}>
        Check each delivery against it, with a Standard Webhooks library.
      </ShownOnce>
    );
  }
  if (add.data?.callback_url) {
    return (
      <Dialog title="One step is left" onClose={onClose}>
        <DialogBody
          footer={
            <Button type="submit" look="primary" onClick={onClose}>
              Done
            </Button>
          }
        >
          <p>In the Slack app's settings, turn on Interactivity and give it this request URL.</p>
          <Snippet text={add.data.callback_url} label="the request URL" />
        </DialogBody>
      </Dialog>
    );
  }
  return (
    <FormDialog title="Add a channel" action="Add" change={add} onSubmit={add.submit} onClose={onClose}>
      <Segmented label="Kind" options={channelKinds} value={kind} onChange={setKind} />
      <div className="fields">
        <TextField label="Name" required {...bound('name')} />
        <FleetField none="All fleets" {...bound('fleet')} />
      </div>
      <TextField {...targets[kind]} required {...bound('target')} />
      {kind !== 'webhook' && <TextField label="Bot token" type="password" required {...bound('token')} />}
      {kind === 'slack' && <TextField label="Signing secret" type="password" required {...bound('secret')} />}
      {kind !== 'webhook' && (
        <CodeField
          label="Approvers"
          rows={3}
          required
          {...bound('approvers')}
          hint="One a line: a user id, a space, and the name for the log. Nobody else can answer there."
        />
      )}
      <GroupsField
        {...bound('groups')}
        hint="It then gets only what these groups may answer, and its approvers count as their members."
      />
    </FormDialog>
  );
}
