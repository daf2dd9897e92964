/** Labelled form controls. */
import './controls.css';
import { ChevronDown } from 'lucide-react';
import { useId, type ComponentProps, type ReactNode } from 'react';

interface Labelled<Value> {
  label: string;
  /** Keeps the label for screen readers only. */
  bare?: boolean;
  hint?: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
}

type Native<Tag extends 'input' | 'textarea'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'>;

/** Labels by value. */
type Options<Value extends string> = Readonly<Partial<Record<Value, string>>>;

const entriesOf = <Value extends string>(options: Options<Value>) => Object.entries(options) as [Value, string][];

const verbatim = { autoComplete: 'off', autoCapitalize: 'off', autoCorrect: 'off', spellCheck: false };

interface FieldProps extends Pick<Labelled<never>, 'label' | 'bare' | 'hint'> {
  children: (ids: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

function Field({ label, bare, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={bare ? 'unseen' : undefined}>
        {label}
      </label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="faint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, bare, hint, onChange, ...input }: Labelled<string> & Native<'input'>) {
  const notBlank = input.required && { pattern: '.*\\S.*', title: 'Spaces alone do not count.' };
  return (
    <Field {...{ label, bare, hint }}>
      {(ids) => (
        <input {...ids} {...verbatim} {...notBlank} {...input} onChange={(event) => onChange(event.target.value)} />
      )}
    </Field>
  );
}

export function CodeField({ label, bare, hint, onChange, ...textarea }: Labelled<string> & Native<'textarea'>) {
  return (
    <Field {...{ label, bare, hint }}>
      {(ids) => (
        <textarea
          className="mono"
          {...ids}
          {...verbatim}
          {...textarea}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function SelectField<Value extends string>({
  label,
  bare,
  hint,
  value,
  onChange,
  options,
}: Labelled<Value> & { options: Options<Value> }) {
  return (
    <Field {...{ label, bare, hint }}>
      {(ids) => (
        <div className="select">
          <select {...ids} value={value} onChange={(event) => onChange(event.target.value as Value)}>
            {entriesOf(options).map(([option, text]) => (
              <option key={option} value={option}>
                {text}
              </option>
            ))}
            {!Object.hasOwn(options, value) && <option>{value}</option>}
          </select>
          <ChevronDown />
        </div>
      )}
    </Field>
  );
}

export function Segmented<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Labelled<Value> & { options: Options<Value> }) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {entriesOf(options).map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Checkbox({ label, value, onChange }: Labelled<boolean>) {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
