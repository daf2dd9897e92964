/** Words that the CLI and the chats share, with their quotes set as code. */
import type { Phrase } from '#contract';
import { Code } from './text.js';

export function PhraseText({ phrase, excerpt }: { phrase: Phrase; excerpt?: boolean }) {
  return phrase.map((part, index) =>
    typeof part === 'string' ? (
      part
    ) : (
      <span key={index} className="quoted">
        <Code excerpt={excerpt}>{part.quote}</Code>
      </span>
    ),
  );
}
