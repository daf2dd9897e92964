/** The labels of a key or a fleet: shown, and typed one a line. */
import { labelWords, readLabels, type Labels } from '#contract';
import { Text } from '../actions/text.js';
import { CodeField } from '../design/fields.js';

export const labelsIn = (text: string): Labels => readLabels(text.split('\n').filter((line) => line.trim() !== ''));

export function LabelList({ labels }: { labels: Labels }) {
  const words = labelWords(labels);
  if (words.length === 0) return null;
  return (
    <p className="faint">
      <Text>{words.join(', ')}</Text>
    </p>
  );
}

export function LabelsField({ hint, ...field }: { hint: string; value: string; onChange: (text: string) => void }) {
  return <CodeField {...field} label="Labels" rows={3} placeholder="tier=intern" hint={`One a line. ${hint}`} />;
}
