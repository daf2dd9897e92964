/** Adds a sink, or changes one. */
import { useState } from 'react';
import type { Sink, SinkFormat, SinkKind } from '#client';
import { visible } from '#contract';
import { ShownOnce } from '../access/shown-once.js';
import { FormDialog } from '../design/dialog.js';
import { Segmented, SelectField } from '../design/fields.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { formats, formOf, kinds, newSinkOf, settingsOf, starts, type Form } from './form.js';
import { SinkFields } from './sink-fields.js';

export function NewSinkDialog({ onClose }: { onClose: () => void }) {
  const { api } = useSession();
  const [kind, setKind] = useState<SinkKind>('webhook');
  const [form, setForm] = useState<Form>(formOf);
  const [format, setFormat] = useState<SinkFormat>('events');
  const [start, setStart] = useState<keyof typeof starts>('beginning');
  const makesSecret = kind === 'webhook' && !form.secret.trim();
  const add = useChange(async () => api.sinks.create(newSinkOf(kind, form, { format, start })), {
    what: 'Adding the sink',
    ifUnseen: makesSecret ? 'Nobody has seen its signing secret. Edit it, and give it one of your own.' : undefined,
    refreshes: ['sinks', 'retention'],
    confirmation: () => 'The sink is added.',
    onDone: ({ secret }) => !secret && onClose(),
  });
  if (add.data?.secret)
    return (
      <ShownOnce what="signing secret" secret={add.data.secret} onClose={onClose}>
        Check each batch against it, with a Standard Webhooks library.
      </ShownOnce>
    );
  return (
    <FormDialog title="Add a sink" action="Add" change={add} onSubmit={add.submit} onClose={onClose}>
      <Segmented label="Kind" options={kinds} value={kind} onChange={setKind} />
      <SinkFields kind={kind} form={form} onChange={setForm} />
      <div className="fields">
        <SelectField label="Start from" options={starts} value={start} onChange={setStart} />
        {kind !== 's3' && <SelectField label="Format" options={formats} value={format} onChange={setFormat} />}
      </div>
    </FormDialog>
  );
}

export function EditSinkDialog({ sink, onClose }: { sink: Sink; onClose: () => void }) {
  const { api } = useSession();
  const [form, setForm] = useState<Form>(() => formOf(sink));
  const save = useChange(async () => api.sinks.update(sink.id, settingsOf(sink.kind, form)), {
    what: 'Changing the sink',
    refreshes: ['sinks'],
    confirmation: () => 'The sink is changed, and goes on from where it was.',
    onDone: onClose,
  });
  return (
    <FormDialog
      title={`Edit ${visible(sink.name)}`}
      action="Save"
      change={save}
      onSubmit={save.submit}
      onClose={onClose}
    >
      <SinkFields kind={sink.kind} form={form} onChange={setForm} editing />
    </FormDialog>
  );
}
