/** The console's entry point. */
import './design/tokens.css';
import './design/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { Shell } from './shell/shell.js';
import { applyTheme, savedTheme } from './shell/theme.js';
import { queryClient } from './requests/query-client.js';
import { SignedIn } from './sign-in/signed-in.js';

const container = document.getElementById('console');
if (!container) throw new Error('index.html has no #console.');

applyTheme(savedTheme());
createRoot(container).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      {/* Filters live in the address, and a control must show its new value at once. */}
      <BrowserRouter useTransitions={false}>
        <SignedIn>
          <Shell />
        </SignedIn>
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
