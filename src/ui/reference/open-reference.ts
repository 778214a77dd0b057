import { codeTab } from '../state/panes';

/** Shows the Reference tab. With no reference yet, it holds an empty function that fits the kernel. */
export function openReference(): void {
  codeTab.value = 'Reference';
  document.querySelector('.code-pane')?.scrollIntoView({ block: 'nearest' });
}
