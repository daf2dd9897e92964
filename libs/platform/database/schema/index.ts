/** Every table as Kysely sees it. `tenant_id` fills itself in, and row-level security filters on it. */
import type { ApprovalsTables } from './approvals.js';
import type { ComplianceTables } from './compliance.js';
import type { DecisionsTables } from './decisions.js';
import type { LogTables } from './log.js';
import type { NotificationsTables } from './notifications.js';
import type { PublishingTables } from './publishing.js';
import type { SuggestionsTables } from './suggestions.js';
import type { TenancyTables } from './tenancy.js';

export interface Tables
  extends
    LogTables,
    TenancyTables,
    PublishingTables,
    DecisionsTables,
    ApprovalsTables,
    NotificationsTables,
    SuggestionsTables,
    ComplianceTables {}
