/** When the control that has the focus goes, the nearest panel around it takes over, so that the keyboard keeps its place. */
export function keepFocusInPlace(): void {
  let path: HTMLElement[] = [];
  addEventListener('focusin', (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  const isThere = (element: HTMLElement): boolean => element.isConnected && !element.closest('[hidden], [inert]');
  new MutationObserver(() => {
    const [focused, ...around] = path;
    if (!focused || isThere(focused)) return;
    path = [];
    if (document.activeElement !== document.body && document.activeElement !== focused) return;
    const panel = around.find((element) => element.hasAttribute('tabindex') && isThere(element));
    (panel ?? document.querySelector('main'))?.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['hidden', 'inert'] });
}
