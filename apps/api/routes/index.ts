/** Every controller of the API. */
import { AgentPackageController } from './agent-package.js';
import { ApprovalsController } from './approvals.js';
import { ChannelsController } from './channels.js';
import { complianceControllers } from './compliance.js';
import { DecisionsController } from './decisions.js';
import { GuardsController } from './guards.js';
import { HealthController } from './health.js';
import { AgentsController, IdentityController, PeopleController } from './identity.js';
import { OutagesController } from './outages.js';
import { OutcomesController } from './outcomes.js';
import { PairingsController } from './pairings.js';
import { policyControllers } from './policy.js';
import { RootKeysController } from './root-keys.js';
import { SignInsController } from './sign-ins.js';
import { SingleSignOnController } from './single-sign-on.js';
import { SinksController } from './sinks.js';
import { SuggestionsController } from './suggestions.js';
import { FleetsController, KeysController, TenantsController } from './tenancy.js';

export const controllers = [
  DecisionsController,
  OutcomesController,
  OutagesController,
  ApprovalsController,
  ...policyControllers,
  SuggestionsController,
  ...complianceControllers,
  SinksController,
  GuardsController,
  ChannelsController,
  PairingsController,
  TenantsController,
  RootKeysController,
  FleetsController,
  KeysController,
  AgentsController,
  IdentityController,
  PeopleController,
  SignInsController,
  SingleSignOnController,
  AgentPackageController,
  HealthController,
];
