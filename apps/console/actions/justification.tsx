/** Why the agent says that it wants to act. It is set apart, so that it cannot pass for anything that was checked. */
import './actions.css';
import { justificationLabel } from '#contract';
import { Text } from './text.js';

export function Justification({ text }: { text?: string }) {
  if (!text?.trim()) return null;
  return (
    <figure className="justification">
      <figcaption>{justificationLabel}</figcaption>
      <blockquote tabIndex={0}>
        <Text>{text}</Text>
      </blockquote>
    </figure>
  );
}
