/** What the page shows of the link that it has open. The recording and its replay both read it here. */
export async function screenOf(page) {
  const field = async (label) =>
    (await page.getByLabel(label, { exact: true }).filter({ visible: true }).all()).at(0)?.inputValue();
  const has = async (locator) => (await locator.count()) > 0;
  return {
    title: await page.title(),
    place: (await page.getByRole('button', { name: /group \d+ of/ }).allTextContents()).at(0),
    step: await field('Step'),
    by: await field('Granularity'),
    length: await field('n'),
    groupSize: await field('group size'),
    input: await field('input'),
    isPresented: await has(page.locator('.presentation')),
    isEmbedded: await has(page.locator('.embed')),
    isCompared: await has(page.getByRole('region', { name: 'Compared with' })),
  };
}
