/** What a write would change, masked. */
import type { Approval } from '#client';
import { changeCaveat } from '#contract';
import { Patch } from '../actions/patch.js';
import { Notice, Part } from '../design/surfaces.js';

export function Change({ approval }: { approval: Approval }) {
  const { change } = approval;
  if (change === undefined) return null;
  const caveat = changeCaveat(approval);
  return (
    <Part title="Change">
      {caveat && <Notice tone="ask">{caveat}</Notice>}
      {change && <Patch patch={change} label="The change, with secrets masked" />}
    </Part>
  );
}
