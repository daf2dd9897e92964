/** The actions of a discrepancy: in a line for a list, and in full. */
import { useState } from 'react';
import { Link } from 'react-router';
import type { Discrepancy } from '#client';
import { conductText, discrepancyTexts, ifAskedText, ranUnjudged } from '#contract';
import { ActionBlock, ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { Dialog, DialogBody } from '../design/dialog.js';
import { moment } from '../design/format.js';
import { Facts, Notice } from '../design/surfaces.js';
import { useSession } from '../sign-in/session.js';

const noAction = <span className="faint">The report names no action.</span>;

/** It shows only what ran unjudged: a decision's own action is on its page already. */
export function DiscrepancyDetails({ discrepancy }: { discrepancy: Discrepancy }) {
  const { name, advice } = discrepancyTexts[discrepancy.kind];
  const ifAsked = ifAskedText(discrepancy);
  const unjudged = ranUnjudged(discrepancy);
  return (
    <div className="stack tight">
      <Notice tone="deny">
        <strong>{name}.</strong> {advice}
      </Notice>
      {discrepancy.offline_verdict && (
        <p>
          <Text>{`The agent decided ${discrepancy.offline_verdict}. The server would have said ${ifAsked}.`}</Text>
        </p>
      )}
      {unjudged.length > 0 && (
        <p>
          This is what ran. <Text>{`A dry run of it says ${ifAsked}.`}</Text>
        </p>
      )}
      {unjudged.map((each, index) => (
        <ActionBlock key={index} action={each} />
      ))}
    </div>
  );
}

function UnaskedDialog({ discrepancy, onClose }: { discrepancy: Discrepancy; onClose: () => void }) {
  const { api, may, key } = useSession();
  const { id, at, call_id } = discrepancy;
  return (
    <Dialog title="A call without a decision" onClose={onClose}>
      <DialogBody>
        <DiscrepancyDetails discrepancy={discrepancy} />
        <Facts
          facts={{ Reported: moment(at), Result: conductText(discrepancy), Call: call_id && <Text>{call_id}</Text> }}
        />
        {may('admin') && !key.fleet && (
          <div className="row">
            <Confirm
              action="Erase"
              subject="this discrepancy"
              run={() => api.discrepancies.erase(id)}
              refreshes={['decisions', 'summary', 'exports']}
              confirmation="The discrepancy is erased."
            >
              <p>Its text goes for good, and so does any export that holds it. The chain records that you erased it.</p>
            </Confirm>
          </div>
        )}
      </DialogBody>
    </Dialog>
  );
}

/** Leads to its decision. Without one, it opens in place. */
export function WhatRan({ discrepancy }: { discrepancy: Discrepancy }) {
  const [isOpen, setOpen] = useState(false);
  const { decision_id, action } = discrepancy;
  const line = action ? <ActionLine action={action} /> : noAction;
  if (decision_id)
    return (
      <Link className="row-link" to={`/decisions/${decision_id}`}>
        {line}
      </Link>
    );
  return (
    <>
      <button type="button" className="row-link" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {line}
      </button>
      {isOpen && <UnaskedDialog discrepancy={discrepancy} onClose={() => setOpen(false)} />}
    </>
  );
}
