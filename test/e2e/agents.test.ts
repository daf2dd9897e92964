import { describeServer } from '../support/modes.js';
import { clientSuite } from './agents/client.js';
import { doctorSuite } from './agents/doctor.js';
import { hookSuite } from './agents/hook.js';
import { mcpProxySuite } from './agents/mcp-proxy.js';
import { runSuite } from './agents/run.js';

// One server for all, since starting it costs more than the tests do.
describeServer('enforcement', (running) => {
  for (const suite of [hookSuite, doctorSuite, runSuite, mcpProxySuite, clientSuite]) suite(running);
});
