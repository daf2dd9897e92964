/** A real Chromium on the built console. A script error, a breach of its policy or a request to another host fails the test. */
import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';

const executablePath = process.env.GATEHOUSE_TEST_BROWSER;
export const hasBrowser = Boolean(executablePath);

const quiet = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export const desktop = { viewport: { width: 1280, height: 800 } };
export const phone = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

/** Call it inside a suite. What it returns opens a page, signed in if there is a key. Only `provider` may be visited too. */
export function useBrowser(provider?: () => string) {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: quiet });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async function visit(
    { url, key }: { url: string; key?: string },
    path: string,
    options: BrowserContextOptions = desktop,
  ) {
    const context = await browser.newContext({ baseURL: url, reducedMotion: 'reduce', ...options });
    if (key)
      await context.request.post('/v1/sign-in', {
        headers: { authorization: `Bearer ${key}` },
        failOnStatusCode: true,
      });
    const page = await context.newPage();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) =>
        [url, provider?.() ?? url].some((own) => request.url().startsWith(own)) ||
        faults.push(`a request to ${request.url()}`),
    );
    page.on(
      'console',
      (message) =>
        message.type() === 'error' &&
        !message.text().startsWith('Failed to load resource') &&
        faults.push(message.text()),
    );
    page.on('dialog', (dialog) => {
      if (dialog.type() !== 'beforeunload') faults.push(`a script opened a dialog: ${dialog.message()}`);
      void dialog.accept();
    });
    await page.goto(path);
    return page;
  };
}

export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });

/** Waits for the text to be on the screen. */
export const sees = (within: Page | Locator, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

/** Waits for the elements' texts to be these. */
export const reads = (locator: Locator, texts: unknown[]) =>
  expect.poll(() => locator.allTextContents(), { timeout: 30_000 }).toEqual(texts);

/** Presses a button, and then the one of the dialog that it opens. */
export async function confirm(page: Page, opener: string, action: string) {
  await button(page, opener).click();
  await button(page.getByRole('dialog'), action).click();
}

/** What axe-core finds, of any impact, and whether the page is wider than the screen. */
export async function accessibilityProblems(page: Page) {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('.loading'));
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const overflows = await page.evaluate(
    () => document.documentElement.scrollWidth > document.documentElement.clientWidth,
  );
  return [
    ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ...(overflows ? ['it is wider than the screen'] : []),
  ];
}

/**
 * Holds the page's next such request once the server has answered it. The result resolves when that has happened, with
 * ways to let the answer arrive or to lose it.
 */
export async function holdAnswer(page: Page, method: string, url: string | RegExp) {
  let onHeld: (held: { deliver: () => Promise<void>; lose: () => Promise<void> }) => void;
  const held = new Promise<Parameters<typeof onHeld>[0]>((resolve) => (onHeld = resolve));
  let taken = false;
  await page.route(url, async (route) => {
    if (taken || route.request().method() !== method) return route.fallback();
    taken = true;
    const response = await route.fetch();
    onHeld({ deliver: () => route.fulfill({ response }), lose: () => route.abort() });
  });
  return () => held;
}

/** Answers such requests with 503 until the returned function is called. */
export async function breakRoute(page: Page, url: string | RegExp | ((url: URL) => boolean), detail = 'It is down.') {
  await page.route(url, (route) => route.fulfill({ status: 503, json: { detail } }));
  return () => page.unroute(url);
}

export const failureList = (page: Page) => page.getByRole('region', { name: 'Failures' });
