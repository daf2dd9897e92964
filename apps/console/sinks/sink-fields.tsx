/** The fields of one kind of sink. */
import type { SinkKind } from '#client';
import { CodeField, SelectField, TextField } from '../design/fields.js';
import { Notice } from '../design/surfaces.js';
import { lockModes, type Form } from './form.js';

const addresses = {
  webhook: 'https://hooks.example.com/gatehouse',
  splunk: 'https://splunk.example.com:8088',
  otlp: 'https://collector.example.com:4318',
  s3: 'https://s3.eu-west-1.amazonaws.com/bucket/prefix',
};

interface SinkFieldsProps {
  kind: SinkKind;
  form: Form;
  onChange: (form: Form) => void;
  /** The sink has its address and its secrets already. */
  editing?: boolean;
}

export function SinkFields({ kind, form, onChange, editing }: SinkFieldsProps) {
  const bound = (name: keyof Form) => ({
    value: form[name],
    onChange: (value: string) => onChange({ ...form, [name]: value }),
  });
  const needed = (placeholder?: string) => (editing ? { placeholder: 'Unchanged' } : { required: true, placeholder });
  const optional = (placeholder = 'None') => ({ placeholder: editing ? 'Unchanged' : placeholder });
  // Browsers ignore "off" for a password, and would fill in the key that signed in.
  const secret = { type: 'password', autoComplete: 'new-password' };
  return (
    <>
      <TextField label="Name" placeholder={kind} {...bound('name')} />
      <TextField label="URL" {...needed(addresses[kind])} {...bound('url')} />
      {kind === 'webhook' && (
        <TextField label="Signing secret" {...secret} {...optional('Made for you')} {...bound('secret')} />
      )}
      {(kind === 'webhook' || kind === 'otlp') && (
        <>
          <TextField label="Bearer token" {...secret} {...optional()} {...bound('token')} />
          <CodeField
            label="Headers"
            rows={2}
            hint="One a line, as Name: value."
            {...optional()}
            {...bound('headers')}
          />
        </>
      )}
      {kind === 'splunk' && (
        <>
          <TextField label="HEC token" {...secret} {...needed()} {...bound('token')} />
          <div className="fields">
            <TextField label="Index" placeholder="The token's default" {...bound('index')} />
            <TextField label="Source type" placeholder="By the format" {...bound('sourcetype')} />
          </div>
        </>
      )}
      {kind === 's3' && (
        <>
          <div className="fields">
            <TextField label="Access key id" {...needed()} {...bound('accessKeyId')} />
            <TextField label="Secret access key" {...secret} {...needed()} {...bound('secretAccessKey')} />
          </div>
          <div className="fields">
            <TextField label="Session token" {...secret} {...optional()} {...bound('sessionToken')} />
            <TextField label="Region" placeholder="From the URL" {...bound('region')} />
          </div>
          <TextField
            label="Seconds between segments"
            inputMode="numeric"
            placeholder="5"
            {...bound('segmentSeconds')}
          />
          <div className="fields">
            <SelectField<string> label="Object Lock" options={lockModes} {...bound('lockMode')} />
            {form.lockMode !== 'none' && (
              <TextField label="Days locked" inputMode="numeric" required {...bound('lockDays')} />
            )}
          </div>
          {form.lockMode === 'compliance' && (
            <Notice tone="ask">Nobody can delete a segment until then, even one with a decision that you erase.</Notice>
          )}
        </>
      )}
    </>
  );
}
