/** The frame around every page, and the routes to the pages that this role may see. */
import './shell.css';
import { Lock } from 'lucide-react';
import { Suspense, useEffect } from 'react';
import { Navigate, Route, Routes, useLocation } from 'react-router';
import type { Role } from '#client';
import { rolesOf } from '#contract';
import { FailureList } from '../design/failure.js';
import { Empty, Loading } from '../design/states.js';
import { Card, Page } from '../design/surfaces.js';
import { toast, Toasts } from '../design/toasts.js';
import { usePendingCount } from '../inbox/use-pending.js';
import { refusal } from '../sign-in/arrival.js';
import { DevicePage } from '../sign-in/device-page.js';
import { useSession } from '../sign-in/session.js';
import { ErrorBoundary } from './error-boundary.js';
import { PhoneBars, Sidebar } from './navigation.js';
import { sections, type Section } from './sections.js';

const homes: Partial<Record<Role, string>> = { author: '/policy', developer: '/agents' };

export function Shell() {
  const { may, key } = useSession();
  const { pathname } = useLocation();
  const open = sections.filter(({ roles }) => !roles || roles.some(may));
  const home = homes[key.role] ?? open[0]?.path ?? '/playground';
  // The earlier sign-in stands when another is refused, as for a fleet in which the person has no role.
  useEffect(() => {
    if (refusal && key.person_id) toast(refusal, 'deny');
  }, [key.person_id]);
  useEffect(() => {
    scrollTo(0, 0);
  }, [pathname]);

  return (
    <div className="shell">
      <a className="button skip-link" href="#content">
        Skip to the content
      </a>
      <Sidebar sections={open} />
      <PhoneBars sections={open} />
      <main id="content" tabIndex={-1}>
        <Routes>
          {sections.map((section) => (
            <Route
              key={section.path}
              path={`${section.path}/*`}
              element={<SectionPage key={section.path} section={section} allowed={open.includes(section)} />}
            />
          ))}
          <Route path="/device" element={<DevicePage />} />
          <Route path="*" element={<Navigate to={home} replace />} />
        </Routes>
      </main>
      <Toasts />
      <FailureList />
    </div>
  );
}

function SectionPage({ section: { name, roles, page: Content }, allowed }: { section: Section; allowed: boolean }) {
  const { key } = useSession();
  const waiting = usePendingCount();
  return (
    <ErrorBoundary>
      <title>{`${waiting ? `(${waiting}) ` : ''}${name} · Gatehouse`}</title>
      {allowed ? (
        <Suspense fallback={<Loading />}>
          <Content />
        </Suspense>
      ) : (
        <Page title={name}>
          <Card>
            <Empty icon={Lock} title={`This page needs the role ${roles?.join(' or ')}`}>
              You are signed in as {key.role === 'developer' ? 'a' : 'an'} {rolesOf(key).join(' and ')}. An admin can
              give you another role.
            </Empty>
          </Card>
        </Page>
      )}
    </ErrorBoundary>
  );
}
