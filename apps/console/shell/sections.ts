/** The console's sections, and the roles that may see each. The server names the same paths, in apps/api/http/console.ts. */
import {
  Bot,
  ChartColumn,
  Eye,
  FileArchive,
  FlaskConical,
  Inbox,
  KeyRound,
  Lightbulb,
  ListChecks,
  ListOrdered,
  ScrollText,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import type { Role } from '#client';
import { AccessPage } from '../access/access-page.js';
import { AgentsPage } from '../agents/agents-page.js';
import { DecisionsPage } from '../decisions/decisions-page.js';
import { DiscrepanciesPage } from '../discrepancies/discrepancies-page.js';
import { ExportsPage } from '../exports/exports-page.js';
import { InboxPage } from '../inbox/inbox-page.js';
import { MonitoringPage } from '../monitoring/monitoring-page.js';
import { OverviewPage } from '../overview/overview-page.js';
import { PlaygroundPage } from '../playground/playground-page.js';
import { SessionsPage } from '../sessions/sessions-page.js';
import { SuggestionsPage } from '../suggestions/suggestions-page.js';

/** The editor is half of all the code, and an approver's phone never needs it. */
const PolicyPage = lazy(() => import('../policy/policy-page.js'));

export interface Section {
  path: string;
  name: string;
  icon: LucideIcon;
  /** Any one will do. Absent when anybody may see it. */
  roles?: readonly Role[];
  page: ComponentType;
}

export const sections: readonly Section[] = [
  { path: '/inbox', name: 'Inbox', icon: Inbox, roles: ['approver'], page: InboxPage },
  { path: '/overview', name: 'Overview', icon: ChartColumn, roles: ['auditor'], page: OverviewPage },
  { path: '/decisions', name: 'Decisions', icon: ListChecks, roles: ['auditor'], page: DecisionsPage },
  { path: '/sessions', name: 'Sessions', icon: ListOrdered, roles: ['auditor'], page: SessionsPage },
  { path: '/discrepancies', name: 'Discrepancies', icon: TriangleAlert, roles: ['auditor'], page: DiscrepanciesPage },
  { path: '/playground', name: 'Playground', icon: FlaskConical, page: PlaygroundPage },
  { path: '/policy', name: 'Policy', icon: ScrollText, roles: ['author', 'auditor'], page: PolicyPage },
  { path: '/monitoring', name: 'Monitoring', icon: Eye, roles: ['auditor'], page: MonitoringPage },
  { path: '/suggestions', name: 'Suggestions', icon: Lightbulb, roles: ['admin'], page: SuggestionsPage },
  { path: '/exports', name: 'Exports', icon: FileArchive, roles: ['auditor'], page: ExportsPage },
  { path: '/agents', name: 'Agents', icon: Bot, roles: ['auditor', 'developer'], page: AgentsPage },
  { path: '/access', name: 'Access', icon: KeyRound, roles: ['approver', 'auditor'], page: AccessPage },
];
