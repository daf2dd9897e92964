/** All that a person needs to know of a request to answer it. */
import {
  actionText,
  approvalAsker,
  approvalContext,
  approvalRisks,
  approvalScriptLines,
  changeCaveat,
  justificationText,
  type Approval,
} from '#contract';

/** Behind a bar, so that no line of the agent's can pose as one of ours. */
const quoted = (text: string): string[] => text.split('\n').map((line) => `│ ${line}`);

export function requestLines(approval: Approval): string[] {
  const { id, action, change } = approval;
  const context = approvalContext(approval, Infinity);
  const paragraphs = [
    quoted(actionText(action)),
    [...(change ? quoted(change.replace(/\n$/, '')) : []), changeCaveat(approval)],
    approvalScriptLines(approval).flatMap(quoted),
    [context && `Context, on the agent's word: ${context}`, justificationText(approval, Infinity)],
    approvalRisks(approval).map((risk) => `- ${risk}`),
  ];
  const filled = paragraphs.map((lines) => lines.filter(Boolean)).filter((lines) => lines.length > 0);
  return [
    `Approval ${id}`,
    approvalAsker(approval),
    ...filled.flatMap((lines) => ['', ...lines.map((line) => `  ${line}`)]),
  ];
}
