/** The least that a child of `serve --processes` does, with no service in it. */
import { supervisor } from '../../dist/libs/platform/processes/supervisor-link.js';

supervisor.on('stop', () => process.exit());
await supervisor.ready();
supervisor.send({ type: 'listening', url: 'http://127.0.0.1:1' });
