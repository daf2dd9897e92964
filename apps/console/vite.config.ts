/** Bundles the console. Every asset stays a file of its own, because the Content-Security-Policy allows no `data:` URL. */
import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  cacheDir: '../../.cache/vite',
  resolve: { conditions: ['gatehouse-source', ...defaultClientConditions] },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    license: { fileName: 'assets/licenses.txt' },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 600,
    rolldownOptions: {
      checks: { pluginTimings: false },
      // The console takes types and a few functions from the contract. This leaves its schemas, and zod, behind.
      treeshake: {
        moduleSideEffects: [{ test: /[\\/](libs[\\/]contract|node_modules[\\/]zod)[\\/]/, sideEffects: false }],
      },
    },
  },
});
