/** The sidebar, and the bars that take its place on a phone. */
import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { NavLink, useLocation } from 'react-router';
import { Text } from '../actions/text.js';
import { Dialog, DialogBody } from '../design/dialog.js';
import logo from '../design/logo.svg';
import { usePendingCount } from '../inbox/use-pending.js';
import { useSession } from '../sign-in/session.js';
import { Account } from './account.js';
import type { Section } from './sections.js';

const tabsOnAPhone = 4;

function Brand() {
  const { tenant } = useSession();
  return (
    <div className="brand">
      <img src={logo} alt="" width="28" height="28" />
      <strong>Gatehouse</strong>
      <span>
        <Text>{tenant.name}</Text>
      </span>
    </div>
  );
}

function Links({ sections, onFollow }: { sections: readonly Section[]; onFollow?: () => void }) {
  const waiting = usePendingCount();
  return sections.map(({ path, name, icon: Icon }) => (
    <NavLink key={path} to={path} onClick={onFollow}>
      <Icon />
      {name}
      {path === '/inbox' && waiting && (
        <span className="waiting-count">
          {waiting}
          <span className="unseen"> waiting</span>
        </span>
      )}
    </NavLink>
  ));
}

export function Sidebar({ sections }: { sections: readonly Section[] }) {
  return (
    <header className="sidebar">
      <Brand />
      <nav className="menu" aria-label="Sections">
        <Links sections={sections} />
      </nav>
      <Account />
    </header>
  );
}

export function PhoneBars({ sections }: { sections: readonly Section[] }) {
  const [more, setMore] = useState(false);
  const close = () => setMore(false);
  const { pathname } = useLocation();
  const isInMore = sections.slice(tabsOnAPhone).some(({ path }) => pathname.startsWith(path));
  return (
    <header className="phone-bars">
      <Brand />
      <nav className="tab-bar" aria-label="Sections">
        <Links sections={sections.slice(0, tabsOnAPhone)} />
        <button type="button" aria-haspopup="dialog" aria-current={isInMore || undefined} onClick={() => setMore(true)}>
          <Ellipsis />
          More
        </button>
      </nav>
      {more && (
        <Dialog title="More" onClose={close}>
          <DialogBody>
            {sections.length > tabsOnAPhone && (
              <nav className="menu" aria-label="More sections">
                <Links sections={sections.slice(tabsOnAPhone)} onFollow={close} />
              </nav>
            )}
            <Account />
          </DialogBody>
        </Dialog>
      )}
    </header>
  );
}
