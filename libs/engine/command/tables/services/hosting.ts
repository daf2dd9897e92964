/** Platforms that host applications and sites. */
import type { Table } from '../row.js';

export const hosting: Table = {
  'vercel vc': {
    'publish.deploy': '$, deploy|redeploy|promote|rollback, --prod',
    'credentials.print-secret': 'env pull',
    except: 'build|dev',
  },
};
