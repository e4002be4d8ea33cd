import axe from 'axe-core';
import type { Page } from 'playwright-core';

const screenshots = process.env.WL_TEST_SCREENSHOTS;
let pagesChecked = 0;

/** Serious and critical findings on the page as it is now, in light and in dark. */
export async function seriousFindings(page: Page) {
  await page.evaluate(axe.source);
  const findings: string[] = [];
  const name = String(++pagesChecked).padStart(2, '0') + new URL(page.url()).pathname.replaceAll('/', '-');
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const violations = await page.evaluate(async () => {
      // A colour in the middle of its transition is not the one that people read.
      await new Promise(requestAnimationFrame);
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
      return (await (window as any).axe.run({ resultTypes: ['violations'] })).violations as axe.Result[];
    });
    if (screenshots) await page.screenshot({ path: `${screenshots}/${name}${colorScheme}.png` });
    for (const { id, impact, nodes } of violations) {
      if (impact !== 'serious' && impact !== 'critical') continue;
      findings.push(...nodes.map(({ html, failureSummary }) => `${colorScheme}, ${id}: ${html} ${failureSummary}`));
    }
  }
  return findings;
}
