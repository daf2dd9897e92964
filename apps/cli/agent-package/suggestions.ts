/** The agent package's build puts this in the place of `#suggestions`, which the CLI loads only to read a Hermes database. */
import { leftOut } from './left-out.js';

throw leftOut('gatehouse approvals suggest --db');
