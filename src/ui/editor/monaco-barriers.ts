/** Hovering a barrier says what would race without it. That takes a simulation, so it is worked out on demand. */

import { escapeMarkdown } from '../../base/markdown';
import { LANGUAGE_IDS } from '../../languages/language';
import { type Channel, openChannel } from '../run/channel';
import type { Answer } from '../run/protocol';
import { currentRun } from '../state/run';
import { experiment } from '../state/work';
import { monaco } from './monaco';

type BarrierNeeds = Extract<Answer, { kind: 'barriers' }>['needs'];

let asked: { readonly needs: Promise<BarrierNeeds>; readonly abandon: () => void } | undefined;

experiment.subscribe(() => {
  asked?.abandon();
  asked = undefined;
});

function barrierNeeds(): Promise<BarrierNeeds> {
  if (asked) return asked.needs;
  let abandon = (): void => undefined;
  const needs = new Promise<BarrierNeeds>((settle) => {
    const channel: Channel = openChannel((answer) => {
      settle(answer.kind === 'barriers' ? answer.needs : []);
      channel.close();
    });
    channel.ask(1, { kind: 'barriers', experiment: experiment.value });
    abandon = () => {
      settle([]);
      channel.close();
    };
  });
  asked = { needs, abandon };
  return needs;
}

monaco.languages.registerHoverProvider(LANGUAGE_IDS, {
  async provideHover(model, position) {
    // A barrier may hide behind a macro of any name, which by custom is in capitals.
    const mayBeBarrier = /barrier|sync|^[A-Z][A-Z_\d]+$/.test(model.getWordAtPosition(position)?.word ?? '');
    if (!mayBeBarrier || !currentRun.value?.picture) return undefined;
    const offset = model.getOffsetAt(position);
    const here = (await barrierNeeds()).filter(({ span }) => span.start <= offset && offset <= span.end);
    return { contents: [...new Set(here.map(({ message }) => escapeMarkdown(message)))].map((value) => ({ value })) };
  },
});
